"""The stage that adds the function words of a deep tree."""
