"""Time one short sketch beside the same sentence as a tree, and beside pyrealb.

    python benchmarks/sketches.py

Each figure is CPU time in a warm process, and includes building the input. The last row needs `pyrealb`.
"""

import json
import time
from collections.abc import Callable, Mapping, Sized
from importlib.util import find_spec
from itertools import product, starmap
from pathlib import Path
from statistics import median

from measuring import show

import imsurreal
from imsurreal import Node, Realizer, Word, build_tree

NOUNS = ["payment", "order", "report", "request", "letter", "ticket", "claim", "offer", "bank", "company"]
VERBS = ["accept", "reject", "approve", "receive", "review"]
VARIED = Path(__file__).parent.parent / "tests/sketches-en.jsonl"
SKETCH, TREE = "A sketch, `en-sketch`", "A tree, `en`"
ROUNDS = 7

Say = Callable[[str, str, str], str]  # "The SUBJECT was not VERBed by the AGENT."


def by_sketch(realizer: Realizer) -> Say:
    def say(subject: str, verb: str, agent: str) -> str:
        nouns = {"nsubj_pass": Node(subject, Definite="Def"), "obl_agent": Node(agent, Definite="Def")}
        return realizer.realize(Node(verb, Tense="Past", Voice="Pass", Polarity="Neg", **nouns)).text

    return say


def by_tree(realizer: Realizer) -> Say:
    finite = ("Mood=Ind", "Number=Sing", "Person=3", "Tense=Past", "VerbForm=Fin")

    def say(subject: str, verb: str, agent: str) -> str:
        the = Word("the", "DET", "DT", ("Definite=Def", "PronType=Art"), "det")
        words = [
            Word(verb, "VERB", "VBN", ("Tense=Past", "VerbForm=Part", "Voice=Pass"), "root"),
            Word(subject, "NOUN", "NN", ("Number=Sing",), "nsubj:pass"),
            Word(agent, "NOUN", "NN", ("Number=Sing",), "obl"),
            Word("be", "AUX", "VBD", finite, "aux:pass"),
            Word("not", "PART", "RB", (), "advmod"),
            Word(".", "PUNCT", ".", (), "punct", 1),
            the,
            the,
            Word("by", "ADP", "IN", (), "case"),
        ]
        return realizer.realize(build_tree(words, [-1, 0, 0, 0, 0, 0, 1, 2, 2])[0]).text

    return say


def by_pyrealb() -> Say:
    import pyrealb as p

    p.loadEn()

    def say(subject: str, verb: str, agent: str) -> str:
        clause = p.S(p.NP(p.D("the"), p.N(agent)), p.VP(p.V(verb).t("ps"), p.NP(p.D("the"), p.N(subject))))
        return clause.typ({"neg": True, "pas": True}).realize().strip()

    return say


def milliseconds(jobs: Mapping[str, Callable[[], Sized]]) -> dict[str, str]:
    """For each sentence that a job gives. The jobs run by turns, so that a slow spell of the machine meets all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _, (name, job) in product(range(ROUNDS), jobs.items()):
        start = time.process_time()
        count = len(job())
        times[name].append(1000 * (time.process_time() - start) / count)
    return {name: f"{median(own):.2f}" for name, own in times.items()}


def main() -> None:
    sketcher, plain = imsurreal.load("en-sketch"), imsurreal.load("en")
    systems = {SKETCH: by_sketch(sketcher), TREE: by_tree(plain)}
    if find_spec("pyrealb"):
        systems["pyrealb"] = by_pyrealb()
    cases = list(product(NOUNS, VERBS, NOUNS))
    one = milliseconds({name: lambda say=say: list(starmap(say, cases)) for name, say in systems.items()})

    sketches = [json.loads(line)["tree"] for line in VARIED.read_text(encoding="utf-8").splitlines()]
    trees = [sketcher.realize(sketch).tree for sketch in sketches]
    varied = milliseconds(
        {
            SKETCH: lambda: list(map(sketcher.realize, sketches)),
            TREE: lambda: [plain.realize(build_tree(tree.words, tree.heads)[0]) for tree in trees],
        }
    )
    rows = [[name, one[name], varied.get(name, ""), say("payment", "accept", "bank")] for name, say in systems.items()]
    show("Milliseconds a sentence", ["Input", "One pattern", f"{len(sketches)} varied sentences", "Output"], rows)


if __name__ == "__main__":
    main()
