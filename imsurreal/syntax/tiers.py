"""How far out from its head a dependent of a sketch stands. Before the head, the same numbers are negative."""

QUOTATION = 10
PLACED = 20  # a phrase that opens or ends its clause
NEXT_CLAUSE = 30
MARKER = 40  # outside all else in its phrase, but for conjunctions and punctuation
CONJUNCTION = 50
COMMA = 60
ENCLOSING = 70  # brackets and quotes
STOP = 80
