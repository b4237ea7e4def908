"""Where data comes from: corpora directories, downloads and the cache."""
