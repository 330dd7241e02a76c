"""Metrics and intervals. Nothing here needs DyNet."""
