"""What the chooser is told of a word and of each form that it might have."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from imsurreal.languages.scripts import VOWELS
from imsurreal.stages.inflect.whole_words.analogy import LONGEST_ENDING, Guess
from imsurreal.stages.inflect.whole_words.endings import longest_shared
from imsurreal.stages.inflect.whole_words.letters import LENGTHS
from imsurreal.stages.inflect.whole_words.scripts import Script
from imsurreal.stages.inflect.whole_words.tags import Tag

_MOST_FEATURES = 9
_MOST_RELATIVES = 3  # other forms of the lemma, whose scripts tell its class
_MOST_RUNS = 3
_STEPS = 12  # of a figure that is given to the chooser in steps
_FIGURES = ("chance", "ending", "lemmas", "votes", "share", "uses", "alike", "conflicts", "stem", "listed", "derived")


def figure_cues() -> Iterator[str]:
    """Every cue that gives a figure. Each has an embedding, however rare it is."""
    yield from (f"{name}={step}" for name in _FIGURES for step in range(-_STEPS, _STEPS + 1))
    yield from (cue for count in range(_MOST_RUNS + 1) for cue in letter_cues(*[count] * len(LENGTHS)))


def _step(name: str, figure: float) -> str:
    return _whole_step(name, round(figure))


@lru_cache(maxsize=1024)
def _whole_step(name: str, step: int) -> str:
    return f"{name}={max(-_STEPS, min(_STEPS, step))}"


def _padded(cues: list[str], size: int) -> list[str]:
    return cues[:size] + [""] * (size - len(cues))


def word_cues(lemma: str, tag: Tag, shape: str, relatives: Sequence[Script]) -> list[str]:
    text = normalize("NFC", lemma)
    vowels = [letter for letter in text if normalize("NFD", letter)[0] in VOWELS]
    skeleton = "".join("v" if letter in vowels else "c" for letter in text[-4:])
    cues = [f"end={text[-length:]}" if len(text) >= length else "" for length in range(1, 5)]
    cues += [f"start={text[:2]}", f"before={text[-2:-1]}", f"skeleton={skeleton}", f"shape={shape}"]
    cues += [f"vowel={''.join(vowels[-1:])}", f"vowel before={''.join(vowels[-2:-1])}", f"vowels={min(len(vowels), 4)}"]
    changes = [script_cues(script) for script in relatives[:_MOST_RELATIVES]]
    cues += _padded([f"also {cue}" for change in changes for cue in change[:2]], 2 * _MOST_RELATIVES)
    return [*cues, f"tag={'|'.join(tag)}", *_padded(list(tag), _MOST_FEATURES)]


@lru_cache(maxsize=50_000)
def script_cues(script: Script) -> list[str]:
    """The script whole, and in the parts that it shares with others."""
    old, new = (script[0].old, script[0].new) if script else ("", "")
    new = normalize("NFC", new)
    whole = " ".join(f"{where} {old}>{new}" for where, old, new in script)
    cues = [f"script={whole}", f"joint={old}>{new[:1]}", f"opens={new[:2]}"]
    return [*cues, f"closes={new[-1:]}", f"closes two={new[-2:]}", f"closes three={new[-3:]}"]


def guess_cues(guess: Guess | None) -> list[str]:
    if guess is None:
        return ["", "", ""]
    chance = _odds("chance", guess.chance)
    return [chance, _step("ending", min(guess.ending, LONGEST_ENDING)), _step("lemmas", math.log2(1 + guess.lemmas))]


def derived_cues(form: str, derived: Mapping[str, float]) -> list[str]:
    return [_odds("derived", derived.get(form, 0.0)) if derived else ""]


def _odds(name: str, chance: float) -> str:
    return _step(name, 1.5 * math.log(max(1e-6, chance) / max(1e-6, 1 - chance)))


def vote_cues(form: str, votes: Mapping[str, float]) -> list[str]:
    total = sum(votes.values())
    if form not in votes:
        return [_step("votes", -1 - math.log2(1 + total)), ""]
    return [_step("votes", math.log2(1 + votes[form])), _step("share", 10 * votes[form] / total)]


def known_cues(likeness: float | None, conflicts: int, uses: int, listed_tags: Sequence[int]) -> list[str]:
    """For a form that the lemma is known to have, in whatever tag."""
    cues = [_step("alike", -1 if likeness is None else 5 * likeness), _step("conflicts", min(conflicts, 3))]
    return [*cues, _step("uses", math.log1p(uses)), *_padded([f"cell={tag}" for tag in listed_tags], 2)]


def unknown_cues(has_dictionary_entry: bool) -> list[str]:
    return ["", "", "", _step("listed", has_dictionary_entry), ""]


def stem_cue(lemma: str, form: str, known_forms: Sequence[str]) -> str:
    """By how many letters the form follows one of the lemma's other forms further than it follows the lemma."""
    longest = longest_shared(form, [known for known in known_forms if known not in (form, lemma)])
    return _step("stem", max(-3, min(4, longest - longest_shared(form, [lemma])))) if longest >= 0 else ""


def listed_cue(in_word_list: bool) -> str:
    return _step("listed", 2) if in_word_list else ""


@lru_cache(maxsize=4096)
def letter_cues(*strange_runs: int) -> list[str]:
    return [f"strange {length}={min(count, _MOST_RUNS)}" for length, count in zip(LENGTHS, strange_runs)]
