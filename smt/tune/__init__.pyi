from .loop import TuneResult as TuneResult
from .loop import TuneSettings as TuneSettings
from .loop import tune as tune
from .mert import MertSettings as MertSettings
from .metrics import Bleu as Bleu
from .metrics import ExactMatch as ExactMatch
from .metrics import Metric as Metric
