"""The subcommands of ``python -m smt``."""
