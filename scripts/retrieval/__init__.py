"""The data, fitting and reports of scripts/evaluate_retrieval.py."""
