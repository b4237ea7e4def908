"""word2vec's text and binary formats and their variants, for `Vectors.read` and `Vectors.write`."""
