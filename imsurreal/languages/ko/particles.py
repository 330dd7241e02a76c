"""Korean particles that have one form after a consonant and another after a vowel: 책은, but 의사는."""

import re
from collections.abc import Sequence
from itertools import pairwise

from imsurreal.languages.ko.joints import final_consonant

# After a consonant, and after a vowel. Those in 으로 take the second form after ㄹ too.
_PAIRS = (
    *(("은", "는"), ("이", "가"), ("을", "를"), ("과", "와")),
    *((f"으{each}", each) for each in ("로", "로서", "로써", "로부터", "로의", "로는", "로도")),
    *((f"이{each}", each) for each in ("나", "나마", "랑", "란", "라고", "라도", "든지", "며", "야말로")),
)
_BY_FORM = {form: pair for pair in _PAIRS for form in pair}
# The last consonant of each digit's name, and of the letters' names that have one. 10, 100 and 1000 all have one.
_OF_SIGNS = dict(zip("013678LRMN", "ㅇㄹㅁㄱㄹㄹㄹㄹㅁㄴ")) | dict.fromkeys("2459%", "")
_FUSING = ("거", "이거", "그거", "저거", "요거")  # short for 것, and with 이 they are 게
_BEFORE_GA = {"나": "내", "너": "네", "저": "제", "누구": "누"}
_NOMINAL = ("NOUN", "NUM", "PRON", "PROPN")


def _last_sound(text: str) -> str | None:
    """Its last consonant, empty after a vowel, and None if the spelling does not tell."""
    if re.search(r"(?<![A-Za-z])[A-Z]{1,3}$|[\d%]$", text):
        return _OF_SIGNS.get(text[-1], "")
    return final_consonant(text[-1]) if text else None


def fitting(before: str, particle: str) -> str:
    """The particle as it is after this text; any other morpheme as it is."""
    if particle not in _BY_FORM or (sound := _last_sound(before)) is None:
        return particle
    closed, opened = _BY_FORM[particle]
    return opened if not sound or (sound == "ㄹ" and closed.startswith("으")) else closed


def with_fitting_particles(morphemes: Sequence[str], tags: Sequence[str], upos: str) -> list[str]:
    """A verb's endings and the copula look like particles, so the tags must tell, or else the word must be a noun."""
    mended = list(morphemes)
    for place, (before, morpheme) in enumerate(pairwise(morphemes), 1):
        if len(tags) == len(morphemes):
            is_particle = tags[place][:1] in "jJ" and tags[place] != "jp" and tags[place - 1][:1] not in "eE"
        else:
            is_noun = upos in _NOMINAL or (upos in ("ADV", "CCONJ") and morpheme.endswith(("로", "와", "과")))
            is_particle = is_noun and place == len(morphemes) - 1
        if is_particle and before and not (morpheme == "이" and before in _FUSING):
            mended[place] = fitting(mended[place - 1], morpheme)
    if upos == "PRON" and mended[1:] == ["가"] and mended != list(morphemes):
        mended[0] = _BEFORE_GA.get(mended[0], mended[0])
    return mended
