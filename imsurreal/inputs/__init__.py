"""UD, the shared task's files, parsers' objects, sketches and edits. Each gives a tree with its pins."""
