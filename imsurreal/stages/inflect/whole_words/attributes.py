"""Agreement inside a noun phrase, for a word whose own features leave it out: *duas casas*, *um milhão*."""

from collections.abc import Sequence

from imsurreal.grammar.agreement import is_attribute
from imsurreal.syntax.phrase import Phrase


def attribute_cues(sentence: Sequence[Phrase], place: int) -> list[str]:
    """The same number of cues for every word."""
    word = sentence[place]
    noun = word.leader.head if is_attribute(word) and "Number" not in word.features else None
    shown = f"{noun.features.get('Number')} {noun.features.get('Gender')}" if noun else ""
    numeral = word.first("nummod", "det") if word.upos == "NUM" else None
    return [
        f"noun={shown}" if noun else "",
        f"own noun={word.key} {shown}" if noun else f"counted={numeral.key}" if numeral else "",
    ]
