"""A verb that a pronoun leans on may have a form of its own, *far* in *farlo*, and no feature tells that."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from imsurreal.grammar.counts import Evidence
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS
from imsurreal.syntax.word import Word

_ENCLITIC = Evidence(share=0.8, uses=5)  # of the pronouns right after a kind of verb, those written together with it


def _hosts(draft: Draft) -> Iterator[tuple[int, str]]:
    """The place and the kind of each verb that has a bare pronoun of its clause right after it."""
    tree, order = draft.tree, draft.sequence
    for place, number in enumerate(order[1:]):
        if (pronoun := tree.words[number]).upos == "PRON" and not tree.dependents[number]:
            verb = tree.words[host := order[place]]
            clause = tree.heads[host] if verb.base_relation in AUXILIARIES else host
            if verb.upos in ("AUX", "VERB") and tree.heads[number] == clause and pronoun.base_relation not in SUBJECTS:
                yield place, by_name(verb.features).get("VerbForm", "")


def host_kinds(golds: Iterable[Draft]) -> list[str]:
    """The values of VerbForm after which such a pronoun is part of the verb's token, or has no space before it.

    Finite verbs are left out: their tags are so many that few would keep enough examples.
    """
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for gold in golds:
        for place, kind in _hosts(gold):
            apart = [span.end for span, space in zip(gold.spans, gold.spaces or gold.tokens) if space]
            counts[kind][place + 1 not in apart] += 1
    return sorted(kind for kind, joined in counts.items() if kind not in ("", "Fin") and _ENCLITIC.verdict(joined))


def with_hosts(draft: Draft, words: list[Word], kinds: Collection[str]) -> list[Word]:
    """The tree's words, changed in place so that each host has a feature that says so."""
    for place, kind in _hosts(draft) if kinds else ():
        if kind in kinds:
            word = words[number := draft.sequence[place]]
            words[number] = word._replace(features=as_features(by_name(word.features) | {"Host": "Yes"}))
    return words
