"""The parses of spaCy's English models as UD."""
