"""Telling whether an input fits a model."""
