"""The parses of spaCy's English models as UD, in the manner of the English Web Treebank.

spaCy follows the ClearNLP scheme, in which a preposition heads its noun, a copula its predicate, and each conjunct the
next.
"""
