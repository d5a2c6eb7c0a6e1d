"""Constrained decoding with a transformers model in this process."""
