"""How well `align` and the deep converter agree with the official SR'19 files. Prints Markdown tables.

DATA holds UD 2.3 in UD/ and the official deep inputs in T2/, plain or compressed.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.sentence import Sentence
from imsurreal.inputs.task.align import match
from imsurreal.inputs.task.deep import to_deep
from imsurreal.inputs.task.graft import graft
from imsurreal.inputs.task.prepare import attested
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

Pairs = Iterator[tuple[Sentence, Sentence]]


def file_pairs(data: Path, split: str, names: tuple[str, ...]) -> Iterator[tuple[str, Pairs]]:
    """The sentences of each official file that has a UD file."""
    for deep in sorted(data.glob(f"T2/*-ud-{split}_DEEP.conllu*")):
        name = deep.name.partition("-")[0]
        ud = min(data.glob(f"UD/{name}-ud-{split}.conllu*"), default=None)
        if ud and (name in names or not names):
            yield name, zip(read_sentences(ud), read_sentences(deep), strict=True)


def count_hidden(ud: Sentence, sr: Sentence) -> Counter[str]:
    given = sr.original_ids
    sr.original_ids = [None] * len(given)
    found = [
        (place + 1 if place is not None else None, answer) for place, answer in zip(match(ud, sr), given) if answer
    ]
    return Counter(words=len(found), same=sum(guess == answer for guess, answer in found))


def kept_words(gold: Draft) -> dict[int, tuple[Word, int]]:
    """Each spoken word of the deep tree by its place in the sentence, with the place of its head."""
    tree, places = gold.tree, {word: place for place, word in enumerate(gold.sequence)}
    kept = [word for word in places if not tree.words[word].added]
    return {places[word]: (tree.words[word], places.get(tree.heads[word], -1)) for word in kept}


def dropped_subjects(gold: Draft) -> set[int]:
    """The places of the words that have one."""
    heads = {head for word, head in zip(gold.tree.words, gold.tree.heads) if word.silent and word.lemma == "_"}
    return {place for place, word in enumerate(gold.sequence) if word in heads}


def count_converted(ud: Sentence, sr: Sentence) -> Counter[str]:
    gold = attested(ud)
    nodes = [None if place is None else gold.sequence[place] for place in match(ud, sr)]
    official = graft(gold, sr.words, sr.parsed.heads, nodes, complete=True, sent_id=None)[0]
    converted = to_deep(gold)
    theirs, ours = kept_words(official), kept_words(converted.gold)
    spoken = sum(not word.silent for word in sr.words)
    their_subjects, our_subjects = dropped_subjects(official), dropped_subjects(converted.gold)
    counts = Counter(
        sentences=1,
        trees=converted.tree == sr.tree,
        spoken=spoken,
        placed=len(theirs),
        both=spoken + len(ours),
        subjects=len(their_subjects & our_subjects),
        both_subjects=len(their_subjects) + len(our_subjects),
    )
    for place in theirs.keys() & ours.keys():
        (their_word, their_head), (word, head) = theirs[place], ours[place]
        counts["kept"] += 1
        counts["arcs"] += (word.relation, head) == (their_word.relation, their_head)
        counts["tags"] += (word.lemma, word.upos) == (their_word.lemma, their_word.upos)
        counts["features"] += word.features == their_word.features
        counts["marked"] += bool(word.lin or their_word.lin)
        counts["marks"] += word.lin == their_word.lin != 0
    return counts


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2f}" if whole else "-"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("treebanks", nargs=-1)
def main(data: Path, treebanks: tuple[str, ...]) -> None:
    if not any(file_pairs(data, "dev", treebanks)):
        raise click.ClickException(f"{data} has no T2/NAME-ud-dev_DEEP.conllu with its UD/NAME-ud-dev.conllu")
    header(
        *("Dev file", "Spoken words", "Placed", "Kept, F1", "Head and label, F1", "Lemma and UPOS", "Features"),
        *("`lin=`", "Dropped subjects, F1", "Whole trees"),
    )
    for name, pairs in file_pairs(data, "dev", treebanks):
        total: Counter[str] = Counter()
        for ud, sr in pairs:
            total.update(count_converted(ud, sr))
        row(
            name,
            f"{total['spoken']:,}",
            percent(total["placed"], total["spoken"]),
            percent(2 * total["kept"], total["both"]),
            percent(2 * total["arcs"], total["both"]),
            percent(total["tags"], total["kept"]),
            percent(total["features"], total["kept"]),
            percent(total["marks"], total["marked"]),
            percent(2 * total["subjects"], total["both_subjects"]),
            percent(total["trees"], total["sentences"]),
        )
    print()
    header("Train file", "Words with `original_id`", "Same place with it hidden")
    for name, pairs in file_pairs(data, "train", treebanks):
        total = Counter()
        for ud, sr in pairs:
            total.update(count_hidden(ud, sr))
        row(name, f"{total['words']:,}", percent(total["same"], total["words"]))


if __name__ == "__main__":
    main()
