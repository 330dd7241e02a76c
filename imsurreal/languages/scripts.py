"""What is true of a script, whichever language is written in it."""

# For a regular expression's set: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han, which put no spaces between words.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"

VOWELS = frozenset("aeiouyıøæœаеиоуыэюяієαεηιουω")  # of the Latin, Cyrillic and Greek alphabets, without accents
