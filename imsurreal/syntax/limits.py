"""The largest inputs that are accepted. They bound the time and memory that one sentence can take."""

MAX_WORDS = 2_000
MAX_DEPENDENTS = 500
MAX_WORD_LENGTH = 2_000
