"""What the measures of `evaluate` ask about a language's spelling."""


class Proofreader:
    """A scored file does not name its language, so each language is asked, and must answer for its own words alone.

    Quotes and apostrophes are straight in every text that is passed.
    """

    def full_spelling(self, lemma: str, form: str) -> str:
        """The one spelling that stands for all those which are equally right. Both words are in lower case."""
        return form

    def is_misspelt(self, text: str) -> bool:
        """Whether words that are right alone stand together as nobody writes them."""
        return False

    def in_one_style(self, text: str) -> str:
        """The text with each choice of style, which no tree records, made in the same way."""
        return text
