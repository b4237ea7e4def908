"""Scripts that reproduce the experiments of the three papers."""
