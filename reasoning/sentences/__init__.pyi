from .learning.model import SentenceModel as SentenceModel
from .learning.model_trees import M5PRegressor as M5PRegressor
from .logic.comparison import sentence_similarities as sentence_similarities
from .logic.comparison import sentence_similarity as sentence_similarity
from .pair_files import read_pairs as read_pairs
from .pair_files import read_scored_sets as read_scored_sets
from .resources import text_available as text_available
