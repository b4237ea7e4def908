"""The builder of semeval/data: `python -m scripts.bundle --help`."""
