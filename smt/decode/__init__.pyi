from .class_models import ClassModels as ClassModels
from .class_models import ClassModelSettings as ClassModelSettings
from .decoder import Decoder as Decoder
from .decoder import DecodeSettings as DecodeSettings
from .decoder import Hypothesis as Hypothesis
from .features import Weights as Weights
