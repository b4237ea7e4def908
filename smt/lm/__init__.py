"""N-gram language models: modified Kneser-Ney estimation, ARPA files, and scoring."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
