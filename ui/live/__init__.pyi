from .views import AccuracyView as AccuracyView
from .views import LiveModel as LiveModel
from .views import MindView as MindView
from .views import WorldView as WorldView
