"""The known forms of a model and those of new data, as one set of tables.

Tags and scripts are numbered, and the numbers differ in the two, so each table is taken apart and put together again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from imsurreal.stages.inflect.whole_words.paradigms import Entry, Paradigms, paradigm_tables, with_listed
from imsurreal.stages.inflect.whole_words.respelling import Respelling
from imsurreal.stages.inflect.whole_words.scripts import Script, script_from_json
from imsurreal.stages.inflect.whole_words.tags import Tag, upos_of
from imsurreal.stages.merging import Merge, by_key, by_name, extended, filled_in, merged, tallied

Tables = dict[str, Any]


def merged_tables(old: Tables, new: Tables) -> Tables:
    respelling = merged(old["respelling"], new["respelling"], {"starts": filled_in})
    paradigms = _paradigms(old["paradigms"], new["paradigms"], Respelling(respelling))
    numbers = {tag: number for number, (tag, _) in enumerate(paradigms["tags"])}
    old, new = (_renumbered(tables, numbers) for tables in (old, new))
    agreement = by_name(clues=filled_in, expected=by_key(extended), implied=filled_in, tags=extended)
    merges: dict[str, Merge] = {"agreement": agreement, "analogy": _analogy, "letters": _letters, "word_list": _words}
    merges |= {"sandhi": tallied, "mutations": tallied}
    return merged(old, new, merges) | {"paradigms": paradigms, "respelling": respelling}


def _entries(tables: Tables, kind: str, respelt: Respelling) -> Iterator[tuple[str, Tag, Entry]]:
    """The entries that are `attested`, or those that are `listed`."""
    paradigms = Paradigms(tables)
    for lemma in tables[kind]:
        for entry in paradigms.entries(lemma):
            if bool(entry.uses) == (kind == "attested"):
                tag = paradigms.tags[entry.tag]
                yield respelt(lemma, upos_of(tag)), tag, entry


def _paradigms(old: Tables, new: Tables, respelt: Respelling) -> Tables:
    counts = Counter[tuple[str, Tag, str]]()
    for lemma, tag, entry in (*_entries(old, "attested", respelt), *_entries(new, "attested", respelt)):
        counts[lemma, tag, entry.form] += entry.uses
    entries = (*_entries(new, "listed", respelt), *_entries(old, "listed", respelt))
    listed = [(lemma, tag, entry.form) for lemma, tag, entry in entries]
    return with_listed(paradigm_tables(counts), listed) if listed else paradigm_tables(counts)


def _renumbered(tables: Tables, numbers: Mapping[str, int]) -> Tables:
    """With these numbers for the tags. Each cue keeps its place, and so its embedding."""
    renamed = {str(own): numbers[tag] for own, (tag, _) in enumerate(tables["paradigms"]["tags"])}
    cues = [f"cell={renamed[cue[5:]]}" if cue.startswith("cell=") else cue for cue in tables["form_cues"]]
    groups = [(*key.split(), lines) for key, lines in tables["analogy"]["examples"].items()]
    examples = {f"{renamed[tag]} {shape}": lines for tag, shape, lines in groups}
    return tables | {"form_cues": cues, "analogy": tables["analogy"] | {"examples": examples}}


def _analogy(old: Tables, new: Tables) -> Tables:
    scripts: dict[Script, int] = {}
    examples: dict[str, Counter[str]] = defaultdict(Counter)
    for tables in (old, new):
        numbers = [scripts.setdefault(script_from_json(script), len(scripts)) for script in tables["scripts"]]
        for key, lines in tables["examples"].items():
            pairs = (line.split("\t", 1) for line in lines.split("\n"))
            # A union, so that a lemma that both have is one example.
            examples[key] |= Counter(f"{numbers[int(script)]}\t{ending}" for script, ending in pairs)
    joined = {key: "\n".join(lines.elements()) for key, lines in examples.items()}
    return {"scripts": list(scripts), "examples": joined, "overlaps": filled_in(old["overlaps"], new["overlaps"])}


def _letters(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    once, often = ({*old[kind].split("\t"), *new[kind].split("\t")} - {""} for kind in ("once", "often"))
    return {"once": "\t".join(sorted(once - often)), "often": "\t".join(sorted(often))}


def _words(old: str, new: str) -> str:
    return "\n".join(sorted({*old.splitlines(), *new.splitlines()}))
