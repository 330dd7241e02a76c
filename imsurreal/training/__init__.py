"""The training loop, the recipes and the training data."""
