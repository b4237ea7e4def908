"""The optional steps of the pipeline."""

from enum import StrEnum


class Step(StrEnum):
    """A step that `without` can drop from a recipe."""

    DICTIONARY = "dictionary"
    DECODER = "decoder"
    LEMMAS = "lemmas"
    COMPOUNDS = "compounds"
    TRANSLIT = "translit"
    SPELLING = "spelling"
    TRANSGRAM = "transgram"
    SENSES = "senses"
    PARAPHRASES = "paraphrases"
    NEIGHBOURS = "neighbours"
    OVERLAP = "overlap"
    CALIBRATION = "calibration"
