"""From the encodings of two terms to a score."""
