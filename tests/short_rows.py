"""A short way to write the rows of a parsed sentence."""

from support import conllu

SHORT = {"Sg": "Number=Sing", "Pl": "Number=Plur", "M": "Gender=Masc", "F": "Gender=Fem", "Part": "VerbForm=Part"}
SHORT |= {"Pres": "Mood=Ind|Tense=Pres|VerbForm=Fin", "Past": "Mood=Ind|Tense=Past|VerbForm=Fin"}
SHORT |= {"1": "Person=1", "3": "Person=3", "Ind": "Definite=Ind|PronType=Art", "Def": "Definite=Def|PronType=Art"}
SHORT |= {"Prs": "PronType=Prs", "Inf": "VerbForm=Inf", "Imp": "Mood=Imp|VerbForm=Fin", "Neg": "Polarity=Neg"}


def rows(text):
    """A word is form:lemma:UPOS:features:head:relation. After it, `+` is no space and `*` a free place."""
    lines = []
    for number, word in enumerate(text.split(), 1):
        misc = {"+": "SpaceAfter=No", "*": "Place=Free"}.get(word[-1], "_")
        form, lemma, upos, features, head, relation = word.rstrip("+*").split(":", 5)
        features = "|".join(SHORT.get(each, each) for each in features.split(",")) or "_"
        lines.append(f"{number} {form} {lemma or form} {upos} _ {features} {head} {relation} _ {misc}")
    return conllu("\n".join(lines))
