"""Edit scripts. A script is all that turns one lemma into one form, and it applies whole or not at all."""

from functools import lru_cache
from typing import Literal, NamedTuple

from imsurreal.stages.inflect.whole_words.endings import apply_script, longest_shared


class Edit(NamedTuple):
    # Inside, it takes the last place where `old` is found. Twice, the lemma is repeated after `old`, and `new` ends it.
    where: Literal["start", "inside", "end", "whole", "twice"]
    old: str
    new: str


Script = tuple[Edit, ...]  # from the end of the word to its start
COPY: Script = ()

_SHORTEST_MATCH = 2  # a lone shared letter inside an ending is a coincidence


@lru_cache(maxsize=100_000)
def find_script(lemma: str, form: str, separator: str = "") -> Script:
    """The script from `lemma` to `form`. The `separator` of a lemma's morphemes goes without saying."""
    if apply_script(COPY, lemma, separator) == form:
        return COPY
    if len(lemma) > _SHORTEST_MATCH and form.startswith(doubled := f"{lemma}-{lemma}"):
        return (Edit("twice", "-", form[len(doubled) :]),)
    edits, read, written = [], 0, 0
    for start, form_start, size in [*_matches(lemma, form), (len(lemma), len(form), 0)]:
        old, new = lemma[read:start], form[written:form_start]
        if new or old.strip(separator):
            if not size:
                edits.append(Edit("end" if read else "whole", old, new))
            elif not read:
                edits.append(Edit("start", old, new))
            else:
                before = "" if old.strip(separator) else lemma[read - 1]  # an insertion needs something to find
                edits.append(Edit("inside", before + old, before + new))
        read, written = start + size, form_start + size
    shared = longest_shared(lemma, [form])
    for script in (tuple(reversed(edits)), (Edit("end" if shared else "whole", lemma[shared:], form[shared:]),)):
        if apply_script(script, lemma, separator) == form:
            return script
    return (Edit("whole", lemma, form),)


def _matches(lemma: str, form: str) -> list[tuple[int, int, int]]:
    """Where the stretches that stay begin in the lemma and in the form, and their lengths."""
    shared = longest_shared(lemma, [form])
    if shared < _SHORTEST_MATCH and lemma in form:
        return [(0, form.index(lemma), len(lemma))]
    stretches = (lemma[start : start + _SHORTEST_MATCH] for start in range(shared, len(lemma) - _SHORTEST_MATCH + 1))
    if not any(stretch in form[shared:] for stretch in stretches):
        return [(0, 0, shared)] if shared else []
    from rapidfuzz.distance import Indel  # slow to import, and seldom needed

    blocks = Indel.opcodes(lemma[shared:], form[shared:]).as_matching_blocks()
    later = [(shared + start, shared + form_start, size) for start, form_start, size in blocks]
    later = [block for block in later if block[2] >= _SHORTEST_MATCH]
    return [(0, 0, shared), *later] if shared else later


def script_from_json(edits: list[list[str]]) -> Script:
    return tuple(Edit(*edit) for edit in edits)  # type: ignore[arg-type]
