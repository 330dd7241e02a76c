"""Runs a model's stages on its input: the public `Realizer`, the runner under it, and streaming."""
