"""Search: nearest neighbours, term translation and list matching."""
