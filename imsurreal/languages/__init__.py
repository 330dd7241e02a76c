"""What is true of one language, and its treebank cannot teach."""
