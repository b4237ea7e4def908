from .moses_features import generate_nbest_entries as generate_nbest_entries
from .moses_ini import read_moses as read_moses
from .moses_ini import write_moses as write_moses
from .tokens import build_tokenisers as build_tokenisers
from .training import TrainSettings as TrainSettings
from .training import train as train
from .training import tune_translator as tune_translator
from .translator import Translator as Translator
