"""Pairing the sentences of several files: by position, unless their IDs show that the order differs.

An ID that is a number may be no more than a position, since submissions count their sentences whatever the input
called them. So such IDs are followed only if the sentences that they pair have more words in common.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple, TypeVar

from imsurreal.errors import InputError
from imsurreal.system.files import FilePath, display_name

log = logging.getLogger(__name__)

Item = TypeVar("Item")
_Ids = Sequence[str | None]


class Label(NamedTuple):
    """What pairing needs to know of a sentence."""

    sent_id: str | None
    text: str  # empty if the sentence was skipped
    is_blank_line: bool = False  # at the end of a file, this need not be a sentence


def paired(
    files: Sequence[Iterator[Item]], paths: Sequence[FilePath], label: Callable[[Item], Label]
) -> Iterator[tuple[Item, ...]]:
    """Each sentence of the first file with its counterparts. Files stream for as long as nothing is in doubt."""
    for done in count():
        items = [next(file, None) for file in files]
        present = [item for item in items if item is not None]
        if len(present) < len(files) or not _in_agreement(list(map(label, present)), done + 1):
            break
        yield tuple(present)
    rests = [[] if item is None else list(chain([item], file)) for item, file in zip(items, files)]
    shortest = min(map(len, rests))
    if not all(label(item).is_blank_line for rest in rests for item in rest[shortest:]):
        listed = ", ".join(f"{display_name(path)} has {done + len(rest):,}" for path, rest in zip(paths, rests))
        raise InputError(f"the files must hold the same sentences, but their numbers differ: {listed}")
    first, *others = (rest[:shortest] for rest in rests)
    wanted = list(map(label, first))
    for index, (other, path) in enumerate(zip(others, paths[1:])):
        names = display_name(paths[0]), display_name(path)
        places = _places(wanted, list(map(label, other)), done, names)
        if places != sorted(places):
            log.warning("%s and %s have their sentences in different orders, so they are paired by sent_id", *names)
            others[index] = [other[place] for place in places]
    yield from zip(first, *others)


def _in_agreement(labels: Sequence[Label], position: int) -> bool:
    """Whether the IDs give no reason to think that these are different sentences."""
    ids = {label.sent_id for label in labels if label.sent_id and label.text} - {str(position)}
    return not ids or (len(ids) == 1 and not ids.pop().isdecimal())


def _places(wanted: Sequence[Label], given: Sequence[Label], done: int, names: tuple[str, str]) -> list[int]:
    """For each wanted sentence, its place among the given ones. `done` sentences come before both."""
    in_order = list(range(len(wanted)))
    positions = [str(done + place + 1) for place in in_order]
    wanted_ids, given_ids = ([label.sent_id for label in side] for side in (wanted, given))
    if set(positions) in (set(wanted_ids), set(given_ids)):
        readings: list[tuple[_Ids, _Ids]] = [(wanted_ids, given_ids), (positions, given_ids), (wanted_ids, positions)]
        options = [in_order, *(places for ids in readings if (places := _by_id(*ids, given)))]
        return max(options, key=lambda places: sum(map(_overlap, wanted, (given[place] for place in places))))
    if places := _by_id(wanted_ids, given_ids, given):
        return places
    known = set(wanted_ids) - {None}
    for position, own, other in zip(positions, wanted_ids, given_ids):
        if other != own and other in known:
            raise InputError(
                f"sentence {position} is {own!r} in {names[0]} but {other!r} in {names[1]}, and the files cannot be "
                "paired by sent_id, since some IDs are missing or repeated; put them in the same order"
            )
    return in_order


def _by_id(wanted: _Ids, ids: _Ids, given: Sequence[Label]) -> list[int] | None:
    """The places, if the IDs pair off. A skipped sentence may have lost its ID, and stands for any that is missing."""
    place_of = {sent_id: place for place, sent_id in enumerate(ids) if sent_id and given[place].text}
    skipped = (place for place, label in enumerate(given) if not label.text)
    places = [place_of[sent_id] if sent_id in place_of else next(skipped, -1) for sent_id in wanted]
    return places if sorted(places) == list(range(len(given))) else None


def _overlap(one: Label, other: Label) -> int:
    return len(set(one.text.lower().split()) & set(other.text.lower().split()))
