from .model import LanguageModel as LanguageModel
from .scorers import open_scorer as open_scorer
from .scorers import perplexity as perplexity
from .scorers import rescore as rescore
