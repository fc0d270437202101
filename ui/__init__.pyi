from .drawing.animation import save_gif as save_gif
from .drawing.plots import draw_accuracy as draw_accuracy
from .drawing.plots import draw_beliefs as draw_beliefs
from .drawing.plots import draw_scene as draw_scene
from .drawing.plots import draw_world as draw_world
from .replay.page import Replay as Replay
