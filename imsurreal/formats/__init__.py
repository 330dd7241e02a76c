"""Reading and writing files: CoNLL-U, shared-task files and outputs. Nothing here needs DyNet."""
