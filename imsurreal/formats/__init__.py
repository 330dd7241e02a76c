"""Rows in and out: CoNLL-U, dictionaries and tables. Nothing here knows a language or a parser's labels."""
