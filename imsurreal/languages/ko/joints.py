"""How Korean morphemes are written together: 돕+았+다 is 도왔다, and 하+었+다 is 했다 or 하였다.

Each joint has one spelling or a few, the most usual first. Text here is composed, one character to a syllable.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_ONSETS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_CODAS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
_MOST_SPELLINGS = 12

# Stems by their ends. Those in ㅂ and ㅎ are irregular but for a few, and those in ㄷ and ㅅ regular but for a few.
_REGULAR = (
    "입",
    "잡",
    "씹",
    "좁",
    "접",
    "뽑",
    "업",
    "집",
    "꼽",
    "수줍",
    "좋",
    "놓",
    "넣",
    "낳",
    "닿",
    "쌓",
    "찧",
    "땋",
    "빻",
)
_IRREGULAR = ("듣", "싣", "긷", "붇", "눋", "깨닫", "내닫", "치닫", "일컫", "짓", "잇", "낫", "붓", "긋", "젓")
_EITHER = ("걷", "묻", "굽")  # two verbs are spelt alike
_PLAIN_REU = ("따르", "치르", "들르", "다다르", "우러르")

_VOWEL_ENDING = re.compile(r"[았었였].*|[아어]([서도야요라다선지].*)?")
_NEEDS_EU = re.compile(r"(면|며|니|므로|려|러|리|시|나)(?!다$).*")  # endings that have 으 before them after a consonant
_DROPS_L = tuple("는니느시셨세네나오노냐")
_FUSED = {
    ("시", "어요"): "세요",
    ("이", "에요"): "예요",
    ("이", "어요"): "예요",
    ("지", "요"): "죠",
    ("하", "ㅆ"): "했",
}
_SHORTENS_HA = ("게", "기", "고", "건대", "도록", "지")  # 하+게 may be 케
_GLIDES = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅚ": "ㅙ", "ㅣ": "ㅕ"}
_ASPIRATED = {"ㄱ": "ㅋ", "ㄷ": "ㅌ", "ㅈ": "ㅊ"}


class _Syllable(NamedTuple):
    onset: str
    vowel: str
    coda: str

    def __call__(self, **changes: str) -> str:
        """The character, with these parts changed."""
        onset, vowel, coda = self._replace(**changes)
        block = _ONSETS.index(onset) * len(_VOWELS) + _VOWELS.index(vowel)
        return chr(ord("가") + block * len(_CODAS) + _CODAS.index(coda))


def _syllable(character: str) -> _Syllable | None:
    if not "가" <= character <= "힣":
        return None
    block, coda = divmod(ord(character) - ord("가"), len(_CODAS))
    onset, vowel = divmod(block, len(_VOWELS))
    return _Syllable(_ONSETS[onset], _VOWELS[vowel], _CODAS[coda])


def final_consonant(character: str) -> str | None:
    """Empty in an open syllable, and None in any other character."""
    return syllable.coda if (syllable := _syllable(character)) else None


def spellings(morphemes: list[str]) -> list[str]:
    """No morpheme may be empty."""
    found = morphemes[:1]
    for before, morpheme in pairwise(morphemes):
        joined = (each for left in found for each in _joined(left, before, morpheme))
        found = list(dict.fromkeys(joined))[:_MOST_SPELLINGS]
    return found


def _joined(left: str, before: str, morpheme: str) -> Iterator[str]:
    """`left` is the word so far, and `before` its last morpheme."""
    last, first = _syllable(left[-1]), _syllable(morpheme[0])
    is_copula = before == "이" and len(left) > 1 and left[-1] == "이"
    if last is None:
        yield left + morpheme
    elif (before, morpheme) in _FUSED and not (is_copula and (_syllable(left[-2]) or last).coda):
        yield left[:-1] + _FUSED[before, morpheme]
        if first:
            yield left + morpheme
    elif morpheme[0] in "ㄴㄹㅁㅂㅆ":
        yield from _with_coda(left, last, before, morpheme[0], morpheme[1:])
    elif first and (_VOWEL_ENDING.fullmatch(morpheme) or (last() == "하" and morpheme[0] == "여")):
        yield from (each + morpheme[1:] for each in _with_vowel(left, last, before, first, is_copula=is_copula))
    elif morpheme[0] == "으" and not morpheme.startswith("으로"):
        yield from (stem + morpheme[1:] for stem in _with_eu(left, last, before))
    else:
        yield from _with_consonant(left, last, before, morpheme, is_copula=is_copula)


def _is_irregular(before: str, last: _Syllable) -> tuple[bool, ...]:
    """Both answers, for a stem that may be either."""
    if before.endswith(_EITHER):
        return True, False
    return (before.endswith(_IRREGULAR) or (last.coda in ("ㅂ", "ㅎ") and not before.endswith(_REGULAR)),)


def _with_eu(left: str, last: _Syllable, before: str) -> Iterator[str]:
    """The stem before an ending that starts with 으, with as much of that 으 as stays."""
    if last.coda in ("", "ㄹ"):
        yield left
        return
    opened = left[:-1] + last(coda="")
    changed = {"ㅂ": opened + "우", "ㅎ": opened, "ㅅ": opened + "으", "ㄷ": left[:-1] + last(coda="ㄹ") + "으"}
    for is_irregular in _is_irregular(before, last):
        yield changed.get(last.coda, left + "으") if is_irregular else left + "으"


def _with_coda(left: str, last: _Syllable, before: str, coda: str, rest: str) -> Iterator[str]:
    """For an ending that starts with a lone consonant, which closes the syllable before it."""
    if last.coda == "ㄹ":
        yield left[:-1] + last(coda="ㄻ" if coda == "ㅁ" else coda) + rest
        return
    if last.coda and coda == "ㅂ" and rest.startswith(("니", "디")):
        yield left + "습" + rest
        return
    if last.coda and coda == "ㄴ" and rest.startswith(("다", "가", "데", "지")):
        yield left + "는" + rest
    for stem in _with_eu(left, last, before):
        end = _syllable(stem[-1])
        assert end
        yield stem[:-1] + end(coda=coda) + rest
    if before.endswith("스럽") and coda == "ㄴ":
        yield left[:-1] + "런" + rest


def _with_vowel(left: str, last: _Syllable, before: str, ending: _Syllable, *, is_copula: bool) -> Iterator[str]:
    """For an ending that starts with 아 or 어: the word up to the end of that syllable."""
    start, plain, coda = left[:-1], left + ending(), ending.coda
    earlier = _syllable(start[-1]) if start else None
    if last.coda:
        yield from _closed_with_vowel(left, last, before, ending)
    elif last() == "하":
        yield from (start + last(vowel="ㅐ", coda=coda), left + ending(vowel="ㅕ"))
    elif last.vowel in "ㅏㅓㅕ":
        yield start + last(coda=coda)
    elif last.vowel in "ㅐㅔ":
        yield from (start + last(coda=coda), plain)
    elif last.vowel == "ㅡ" or before == "푸":
        earlier = earlier if len(before) > 1 else None
        fused = last(vowel="ㅏ" if earlier and earlier.vowel in "ㅏㅗ" else "ㅓ", coda=coda)
        doubles = earlier and not earlier.coda and last() == "르" and not before.endswith(_PLAIN_REU)
        yield start[:-1] + earlier(coda="ㄹ") + fused if earlier and doubles else start + fused
        if before.endswith(("이르", "푸르")):
            yield left + fused
    elif before.endswith("아니") or last.vowel not in _GLIDES or (is_copula and earlier and earlier.coda):
        yield plain
    else:
        yield start + last(vowel=_GLIDES[last.vowel], coda=coda)
        if last() not in "오우":
            yield plain


def _closed_with_vowel(left: str, last: _Syllable, before: str, ending: _Syllable) -> Iterator[str]:
    start, opened = left[:-1], left[:-1] + last(coda="")
    changed = {
        "ㅂ": opened + ending(vowel="ㅘ" if before.endswith(("돕", "곱")) else "ㅝ"),
        "ㅎ": start + last(vowel="ㅒ" if last.vowel == "ㅑ" else "ㅐ", coda=ending.coda),
        "ㅅ": opened + ending(),
        "ㄷ": start + last(coda="ㄹ") + ending(),
    }
    for is_irregular in _is_irregular(before, last):
        yield changed.get(last.coda, left + ending()) if is_irregular else left + ending()


def _with_consonant(left: str, last: _Syllable, before: str, morpheme: str, *, is_copula: bool) -> Iterator[str]:
    """A noun and its particle are only set side by side, so that spelling is always among these."""
    start, first = left[:-1], _syllable(morpheme[0])
    if last.coda == "ㄹ" and morpheme.startswith(_DROPS_L):
        yield start + last(coda="") + morpheme
    yield left + morpheme
    if last.coda and _NEEDS_EU.fullmatch(morpheme) and len(morpheme) <= 3:
        yield from (stem + morpheme for stem in _with_eu(left, last, before))
    earlier = _syllable(start[-1]) if start else None
    if is_copula and not (earlier and earlier.coda):
        yield start + morpheme
    elif before == "하" and earlier and first and morpheme.startswith(_SHORTENS_HA):
        yield start + first(onset=_ASPIRATED[first.onset]) + morpheme[1:]
    elif (
        morpheme in ("은", "을", "음") and last.coda in ("ㅂ", "ㄷ", "ㅅ", "ㅎ") and first
    ):  # an ending, and no particle
        yield from _with_coda(left, last, before, first.coda, "")
