"""What every package shares: arrays, compilation, the model store, the cache, progress and the command line."""
