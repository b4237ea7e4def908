from . import evaluate as evaluate
from . import mapping as mapping
from . import train as train
from .vectors import Vectors as Vectors
