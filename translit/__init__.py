"""Transliteration for any two scripts: mined without labels, applied to words, and used in translation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
