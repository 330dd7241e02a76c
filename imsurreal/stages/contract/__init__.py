"""The stages that write several words as one token."""
