"""The stage that makes a whole tree of a sketch."""
