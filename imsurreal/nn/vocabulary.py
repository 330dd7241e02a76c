"""Numbers for feature strings of the form `field=value`."""

from collections import Counter
from collections.abc import Collection, Mapping

OPEN_FIELDS = ("lemma", "form", "prefix", "suffix", "ending")  # those with a long tail of rare values


def choose_vocabulary(counts: Counter[str], min_count: int, limit: int) -> dict[str, int]:
    """The features worth an embedding, with their counts. `field` alone stands for a field's unknown values."""
    kept = dict.fromkeys(sorted({feature.partition("=")[0] for feature in counts}), 0)
    taken: Counter[str] = Counter()
    for feature, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        field = feature.partition("=")[0]
        if field not in OPEN_FIELDS or (count >= min_count and taken[field] < limit):
            kept[feature] = count
            taken[field] += 1
    return kept


class Vocabulary(dict[str, int]):
    """Number 0 stands for nothing: an empty slot, or a field that training never met."""

    def __init__(self, features: Collection[str] | Mapping[str, int]) -> None:
        super().__init__(zip(features, range(1, len(features) + 1)))
        self.size = len(self) + 1

    def __missing__(self, feature: str) -> int:
        return self.get(feature.partition("=")[0], 0)
