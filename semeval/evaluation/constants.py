"""Enumerations that commands need for their options, importable without NumPy."""

from enum import StrEnum


class Metric(StrEnum):
    """A measure of the agreement between a model's scores and the gold scores."""

    OFFICIAL = "official"
    """The harmonic mean of the other two, as in SemEval-2017 Task 2."""
    PEARSON = "pearson"
    SPEARMAN = "spearman"


class TableFormat(StrEnum):
    """The format of a benchmark's table."""

    TSV = "tsv"
    MARKDOWN = "markdown"
    LATEX = "latex"
