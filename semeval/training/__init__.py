"""The stage graph: each model is trained when it is first needed, and then read from the cache."""
