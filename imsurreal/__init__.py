"""A multilingual surface realizer."""
