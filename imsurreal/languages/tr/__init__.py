"""Turkish, and Azerbaijani."""
