from .explanation import Comparison as Comparison
from .explanation import Reading as Reading
from .explanation import Route as Route
from .system import System as System
from .system import load as load
