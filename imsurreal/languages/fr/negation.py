"""The words that negate a French clause other than *pas*: *jamais*, *rien*, *aucun*, *ni* and the *que* of *ne que*."""

from imsurreal.languages.fr.clitics import negative_particles
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase

_NEGATIVE_ADVERBS = ("pas", "point", "jamais", "guère", "nulle part", "aucunement", "nullement")
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl")


def complete_negation(clause: Phrase, outer: Phrase) -> None:
    """These take the place of *pas*, and need *ne* as it does. `outer` is the clause's outermost verb."""
    is_negated, is_finite = bool(negative_particles(clause)), outer.features.get("VerbForm") == "Fin"
    words = [each for each in clause.all("advmod") if each.given and each.key == "plus" and is_negated]
    words += [clause] if _is_joined_by_ni(clause) or clause.lemmas("cc") == "ni" else []
    waiting, restricts = [clause], False
    for each in waiting:
        words += [adverb for adverb in each.all("advmod") if adverb.given and adverb.key in _NEGATIVE_ADVERBS]
        words += filter(_is_negative, each.all(*_ARGUMENTS))
        restricts |= any(adverb.key == "que" for adverb in each.all("advmod"))
        waiting += [inner for inner in each.all("xcomp") if not negative_particles(inner)]
    for word in words:
        if word.upos == "ADV":
            word.features["Polarity"] = "Neg"
    for usual in [each for each in clause.all("advmod") if words and each.key == "pas" and not each.given]:
        usual.detach()
    needs_ne = is_finite or (clause.leader.base != "xcomp" and clause.lemmas("mark") != "sans")
    if (words or restricts) and needs_ne and not is_negated:
        clause.attach(Phrase("ne", "ADV", "advmod", {"Polarity": "Neg"}))


def _is_negative(nominal: Phrase) -> bool:
    has_word = any(each.features.get("PronType") == "Neg" for each in (nominal, *nominal.all("det")))
    return has_word or _is_joined_by_ni(nominal)


def _is_joined_by_ni(word: Phrase) -> bool:
    return word.lemmas("case") != "sans" and any(each.lemmas("cc") == "ni" for each in word.all("conj"))


def repeat_ni(first: Phrase) -> None:
    """*Ni thé ni café*: each conjunct has it, and none has an indefinite article or a comma."""
    if not ((first.base in _ARGUMENTS or first.first("cop")) and _is_joined_by_ni(first)):
        return
    for each in (first, *first.all("conj")):
        if not each.first("cc"):  # that of a predicate stands after its copula
            each.attach(Phrase("ni", "CCONJ", "cc:preconj")).tier = 0 if each.first("cop") else -tiers.CONJUNCTION
        for word in each.all("det", "punct"):
            is_indefinite = word.features.get("Definite") == "Ind"
            if not word.given and (is_indefinite or (word.tier == -tiers.COMMA and each is not first)):
                word.detach()
