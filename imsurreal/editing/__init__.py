"""Realizing a parsed sentence again after an edit, with what the user has asked to keep."""
