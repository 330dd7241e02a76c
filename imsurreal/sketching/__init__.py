"""What a treebank teaches about the words, features and order that a sketch leaves out.

Each module has a `learn` function, which counts what attested sentences do, and functions that do the same to a sketch.
`grammar` calls them in turn.
"""
