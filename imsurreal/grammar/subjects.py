"""Finding the word that a predicate agrees with."""

from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree

SUBJECTS = ("nsubj", "csubj")
AUXILIARIES = ("aux", "cop")


def subject_of(tree: Tree, word: int) -> int | None:
    """The word that a predicate or its auxiliary agrees with. A relative pronoun stands for its antecedent."""
    words, heads = tree.words, tree.heads
    if words[word].base_relation in AUXILIARIES and word:
        word = heads[word]
    while True:
        for below in tree.dependents[word]:
            if words[below].base_relation in SUBJECTS:
                if by_name(words[below].features).get("PronType") != "Rel":
                    return below
                while word and words[word].base_relation == "conj":
                    word = heads[word]
                return heads[word] if word else below
        if not word or words[word].base_relation not in ("conj", "xcomp", "acl"):
            return None
        if words[word].base_relation == "acl":
            return heads[word]
        word = heads[word]


def conjunction_of(tree: Tree, word: int) -> str:
    """What joins a word to its conjuncts; empty if it has none."""
    conjuncts = [below for below in tree.dependents[word] if tree.words[below].base_relation == "conj"]
    joining = [tree.words[below] for conjunct in conjuncts for below in tree.dependents[conjunct]]
    lemmas = [each.lemma.lower() for each in joining if each.base_relation == "cc"]
    return min(lemmas, default=",") if conjuncts else ""
