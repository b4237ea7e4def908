"""The commands of ``python -m embeddings``. Each defers its imports, so that help is fast."""
