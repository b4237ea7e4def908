from .lexical import LexicalTable as LexicalTable
from .settings import PhraseSettings as PhraseSettings
from .settings import Smoothing as Smoothing
from .table import PhraseTable as PhraseTable
from .table import Translation as Translation
