"""Punctuation is placed once the words are in order: each mark goes to a gap, with the whole sentence in view."""
