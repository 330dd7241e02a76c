"""Reruns the published experiments, and sets the results beside the published figures."""
