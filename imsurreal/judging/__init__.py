"""Choosing among whole sentences."""
