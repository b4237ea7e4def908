"""Streams, paths and tables: every file is read and written through this package."""
