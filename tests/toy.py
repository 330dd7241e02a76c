"""A generated treebank of a toy English, regular enough for every stage to learn in seconds.

It has agreement, a/an, two contractions (*inna* for *in the*, *withit* for *with it*) that may end a sentence or
follow each other, and a non-projective rule: the subject's *about* phrase goes to the end.
"""

import random

NOUNS = ["owl", "cat", "apple", "dog", "report", "egg", "box", "garden", "fox", "song", "engine", "bird"]
VERBS = ["paint", "want", "visit", "follow", "lift", "open"]
ADJECTIVES = ["old", "small", "odd", "green"]


class _Sentence:
    def __init__(self, rng):
        self.rng, self.rows, self.contractions = rng, [], {}

    def add(self, form, lemma, upos, features, head, relation):
        """`head` is a row, or a list that will hold one by the time the sentence is written."""
        self.rows.append([form, lemma, upos, features, head, relation])
        return len(self.rows)

    def phrase(self, head, relation, preposition=None):
        rng, noun = self.rng, []
        lemma, plural = rng.choice(NOUNS), rng.random() < 0.3
        adjective = rng.choice(ADJECTIVES) if rng.random() < 0.4 else None
        if preposition:
            self.add(preposition, preposition, "ADP", "_", noun, "case")
        if plural or rng.random() < 0.5:
            if preposition == "in":
                self.contractions[len(self.rows)] = "inna"
            self.add("the", "the", "DET", "Definite=Def|PronType=Art", noun, "det")
        else:
            self.add(
                "an" if (adjective or lemma)[0] in "aeiou" else "a",
                "a",
                "DET",
                "Definite=Ind|PronType=Art",
                noun,
                "det",
            )
        if adjective:
            self.add(adjective, adjective, "ADJ", "Degree=Pos", noun, "amod")
        form = lemma + ("es" if lemma.endswith("x") else "s") * plural
        noun.append(self.add(form, lemma, "NOUN", f"Number={'Plur' if plural else 'Sing'}", head, relation))
        return noun, plural

    def generate(self):
        rng, verb = self.rng, []
        subject, plural = self.phrase(verb, "nsubj")
        lemma, past = rng.choice(VERBS), rng.random() < 0.5
        features = f"Mood=Ind|Number={'Plur' if plural else 'Sing'}|Tense={'Past' if past else 'Pres'}|VerbForm=Fin"
        verb.append(self.add(lemma + ("ed" if past else "" if plural else "s"), lemma, "VERB", features, [0], "root"))
        self.phrase(verb, "obj")
        if rng.random() < 0.3:
            self.contractions[self.add("with", "with", "ADP", "_", [len(self.rows) + 2], "case")] = "withit"
            self.add("it", "it", "PRON", "Person=3|PronType=Prs", verb, "obl")
        if rng.random() < 0.4:
            self.phrase(verb, "obl", "in")
        if rng.random() < 0.25:
            self.phrase(subject, "nmod", "about")
        if rng.random() < 0.85:
            self.add(".", ".", "PUNCT", "_", verb, "punct")
        self.rows[0][0] = self.rows[0][0].capitalize()

    def write(self, sent_id):
        lines, text = [], ""
        for number, (form, lemma, upos, features, head, relation) in enumerate(self.rows, 1):
            width, inside = 1 + (number in self.contractions), number - 1 in self.contractions
            tight = not inside and [row[0] for row in self.rows[number + width - 1 : number + width]] == ["."]
            misc = "SpaceAfter=No" if tight else "_"
            if not inside:
                text += self.contractions.get(number, form) + " " * (not tight)
            if width == 2:
                lines.append("\t".join([f"{number}-{number + 1}", self.contractions[number], *"_" * 7, misc]))
            columns = [number, form, lemma, upos, "_", features, head[0], relation, "_", misc if width == 1 else "_"]
            lines.append("\t".join(map(str, columns)))
        return f"# sent_id = {sent_id}\n# text = {text.strip()}\n" + "\n".join(lines) + "\n\n"


def treebank(size, seed):
    """`size` sentences as UD."""
    rng, blocks = random.Random(seed), []
    for number in range(1, size + 1):
        sentence = _Sentence(rng)
        sentence.generate()
        blocks.append(sentence.write(f"toy-{seed}-{number}"))
    return "".join(blocks)


def riddles(size, seed):
    """`size` sentences as UD, in which no word's own columns tell its place. `riddle_answers` has the three rules."""
    rng, blocks = random.Random(seed), []
    for _ in range(size):
        verb, adverb = rng.choice(["paint", "lift"]), rng.choice(["today", "again"])
        rows = [[verb, "VERB", 0, "root"]]
        leads = {"old": verb == "paint", "green": adverb == "today"}
        for noun, adjective in zip(rng.sample(NOUNS[:4], 2), leads):
            if leads[adjective]:
                rows += [[adjective, "ADJ", len(rows) + 2, "amod"], [noun, "NOUN", 1, "obj"]]
            else:
                rows += [[noun, "NOUN", 1, "obj"], [adjective, "ADJ", len(rows) + 1, "amod"]]
        rows.append([adverb, "ADV", 1, "advmod"])
        for number, (lemma, upos, head, relation) in enumerate(rows, 1):
            blocks.append(f"{number}\t{lemma}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n")
        blocks.append("\n")
    return "".join(blocks)


def riddle_answers(draft):
    """Whether an ordered riddle keeps each rule, by the part of the tree that a noun must hear of to keep it."""
    lemmas = draft.lemmas

    def leads(adjective):
        place = lemmas.index(adjective)
        return place < draft.order.index(draft.tree.heads[draft.order[place]])

    return {
        "subtree": lemmas.index("old") < lemmas.index("green"),
        "head": leads("old") == ("paint" in lemmas),
        "sibling": leads("green") == ("today" in lemmas),
    }
