"""Inflection that chooses among whole words: known forms, then edit scripts that fit the lemma, then the lemma."""
