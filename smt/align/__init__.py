"""Word alignment: IBM Models 1 and 2 and the HMM, trained in both directions at once and by agreement."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
