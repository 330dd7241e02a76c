"""Time sketches beside pyrealb, in English and French.

    python benchmarks/sketches.py

Each figure is CPU time in a warm process, and includes building the input. It needs `pyrealb`. A pattern is filled with
500 choices of words; the last ratio is that of a sketch whose template is new.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import pyrealb as p
from measuring import show

import imsurreal
from imsurreal import Node
from imsurreal.grammar.expansion import Grammar

ROUNDS = 7

Say = Callable[[str, str, str], str]  # a sentence from two nouns and a verb


class Words(NamedTuple):
    nouns: str
    verbs: str
    adjective: str
    the: str
    a: str
    we: str


LANGUAGES = {
    "en": Words(
        "payment order report request letter ticket claim offer bank company",
        "accept reject approve receive review",
        *("new", "the", "a", "we"),
    ),
    "fr": Words(
        "paiement commande rapport demande lettre billet plainte offre banque société",
        "accepter refuser approuver recevoir examiner",
        *("nouveau", "le", "un", "nous"),
    ),
}


def sketches(code: str) -> dict[str, Say]:
    realize, words = imsurreal.load(f"{code}-sketch").realize, LANGUAGES[code]
    past = {"Tense": "Past"} if code == "en" else {"Aspect": "Perf"}

    def passive(first: str, verb: str, second: str) -> str:
        nouns = {"nsubj_pass": Node(first, Definite="Def"), "obl_agent": Node(second, Definite="Def")}
        return realize(Node(verb, Voice="Pass", Polarity="Neg", **past, **nouns)).text

    def question(first: str, verb: str, second: str) -> str:
        nouns = {"nsubj": Node(first, Definite="Def"), "obj": Node(second, Definite="Ind")}
        return realize(Node(verb, Tense="Fut", ClauseType="Int", **nouns)).text

    def listing(first: str, verb: str, second: str) -> str:
        things = Node(first, nummod=3, amod=words.adjective, conj=Node(second, Definite="Ind"))
        return realize(Node(verb, nsubj=words.we, obj=things, **past)).text

    return {"Passive": passive, "Question": question, "List": listing}


def phrase_structures(code: str) -> dict[str, Say]:
    p.load(code)
    words = LANGUAGES[code]
    past, pronoun, conjunction = ("ps", "I", "and") if code == "en" else ("pc", "je", "et")

    def passive(first: str, verb: str, second: str) -> str:
        predicate = p.VP(p.V(verb).t(past), p.NP(p.D(words.the), p.N(first)))
        return p.S(p.NP(p.D(words.the), p.N(second)), predicate).typ({"neg": True, "pas": True}).realize()

    def question(first: str, verb: str, second: str) -> str:
        predicate = p.VP(p.V(verb).t("f"), p.NP(p.D(words.a), p.N(second)))
        return p.S(p.NP(p.D(words.the), p.N(first)), predicate).typ({"int": "yon"}).realize()

    def listing(first: str, verb: str, second: str) -> str:
        counted = p.NP(p.NO(3), p.A(words.adjective), p.N(first))
        things = p.CP(p.C(conjunction), counted, p.NP(p.D(words.a), p.N(second)))
        return p.S(p.Pro(pronoun).pe(1).n("p"), p.VP(p.V(verb).t(past), things)).realize()

    return {"Passive": passive, "Question": question, "List": listing}


def milliseconds(systems: Sequence[Say], cases: Sequence[tuple[str, str, str]]) -> list[float]:
    """For each sentence. The systems run by turns, so that a slow spell of the machine meets all."""
    times: list[list[float]] = [[] for _ in systems]
    for _, (own, say) in product(range(ROUNDS), zip(times, systems)):
        start = time.process_time()
        for case in cases:
            say(*case)
        own.append(1000 * (time.process_time() - start) / len(cases))
    return list(map(median, times))


def rows(code: str) -> Iterator[list[str]]:
    nouns, verbs = LANGUAGES[code].nouns.split(), LANGUAGES[code].verbs.split()
    cases, peers = list(product(nouns, verbs, nouns)), phrase_structures(code)
    for pattern, say in sketches(code).items():
        ours, theirs = milliseconds([say, peers[pattern]], cases)
        with patch.object(Grammar, "expand", Grammar.expand_in_full):
            in_full, again = milliseconds([say, peers[pattern]], cases)
        figures = [f"{each:.2f}" for each in (ours, theirs, ours / theirs, in_full / again)]
        said = [each(*cases[8]).strip() for each in (say, peers[pattern])]
        yield [code, pattern, *figures, *said]


def main() -> None:
    header = [
        "Language",
        "Pattern",
        "Sketch",
        "pyrealb",
        "Ratio",
        "Ratio with no template",
        "The sketch says",
        "pyrealb says",
    ]
    show("Milliseconds a sentence", header, [row for code in LANGUAGES for row in rows(code)])


if __name__ == "__main__":
    main()
