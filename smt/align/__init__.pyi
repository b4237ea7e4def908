from .aligner import Aligner as Aligner
from .aligner import align as align
from .evaluation import Gold as Gold
from .settings import AlignModel as AlignModel
from .settings import AlignSettings as AlignSettings
from .settings import Method as Method
from .symmetrisation import symmetrise as symmetrise
from .translations import dictionary as dictionary
