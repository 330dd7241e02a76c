"""Who agrees with whom, clauses, punctuation, and the counts by which a treebank teaches these."""
