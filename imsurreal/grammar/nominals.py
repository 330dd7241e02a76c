"""Articles, the number of what is counted, and degrees of comparison."""

from collections.abc import Container, Iterable

from imsurreal.grammar.counts import A_FEW, Evidence, Habits, Tally
from imsurreal.grammar.phrase import function_word
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase

_WITH_ARTICLE = Evidence(share=0.25)  # of the uses that its overall rate foretells; *a* has fewer in the plural
_OF_A_NUMBER = Evidence(uses=500)  # for that rate to be known
_BESIDE_ARTICLE = Evidence(share=0.15)  # of a determiner's uses that have an article too, as *all* has
_SINGULAR_NUMERAL = Evidence(share=0.75, uses=5)  # of singular nouns after a numeral such as *one*
_SINGULAR_UNIT = Evidence(share=0.95, uses=5)  # of singulars where a noun such as *percent* is counted
_WITHOUT_ARTICLE = ("VERB", "AUX", "ADP", "CCONJ", "SCONJ", "PART", "PUNCT")
_IMPLIED = {"Def": ("Dem", "Prs", "Tot"), "Ind": ("Ind", "Neg")}  # the PronTypes that say as much as an article


def article_of(noun: Phrase) -> Phrase | None:
    """Of an attested word."""
    return next((each for each in noun.all("det") if "Definite" in each.features), None) if noun.below else None


def degree_word_of(phrase: Phrase, language: Language) -> Phrase | None:
    if phrase.upos not in ("ADJ", "ADV"):
        return None
    words = language.degree_words.values()
    return next((each for each in phrase.all("advmod") if each.form.lower() in words and not each.below), None)


def _determiners(noun: Phrase) -> list[Phrase]:
    return [each for each in noun.all("det", "nmod:poss") if "Definite" not in each.features]


def _determiner_key(determiner: Phrase) -> str:
    return determiner.key if determiner.base == "det" else determiner.relation


def learn(tally: Tally, phrases: Iterable[Phrase], language: Language) -> None:
    for phrase in phrases:
        article, number = article_of(phrase), phrase.features.get("Number", "")
        if phrase.upos == "NOUN":
            definite = article.features["Definite"] if article else ""
            tally.add("definite", [number, "any"], definite)
            for each in _determiners(phrase):
                tally.add("definite", [f"beside {_determiner_key(each)}"], definite)
                if article:
                    tally.add("beside article", [_determiner_key(each)], each.relation)
            if article:
                tally.add("article", [f"{definite} {number}", definite], article.entry)
            if (numeral := phrase.first("nummod")) and phrase.base != "compound" and number:
                tally.add("counted", [f"by {numeral.lemma}", f"of {phrase.lemma}", ""], number)
        elif phrase.upos == "PROPN" and phrase.first("nummod") and number:  # the *May* of *May 3* is not counted
            tally.add("counted", [f"of {phrase.lemma}"], number)
        if word := degree_word_of(phrase, language):
            tally.add("degree word", [word.form.lower()], word.entry)
            tally.add("compared", [phrase.lemma], "by word")
        elif phrase.features.get("Degree") in language.degree_words:
            tally.add("compared", [phrase.lemma], "by form")


def count(noun: Phrase, habits: Habits, language: Language) -> None:
    """A noun or a name with no Number of its own takes the one that its numeral or its determiner calls for."""
    if noun.upos not in ("NOUN", "PROPN") or "Number" in noun.features or noun.base == "compound":
        return
    if numeral := noun.first("nummod"):
        if (is_one := language.sketching.counts_as_one(numeral.key)) is None:
            is_one = habits.shows(_SINGULAR_NUMERAL, "counted", "Sing", f"by {numeral.lemma}")
        is_unit = not noun.pinned and habits.shows(_SINGULAR_UNIT, "counted", "Sing", f"of {noun.lemma}")
        if not is_unit and (not is_one or numeral.first("conj")) and (number := habits.usual("counted", "")):
            noun.features["Number"] = number
    for determiner in noun.all("det"):
        if "Number" in determiner.features:
            noun.features["Number"] = determiner.features["Number"]


def add_article(noun: Phrase, habits: Habits) -> None:
    if (definite := noun.features.get("Definite")) is None or noun.upos == "DET":
        return
    feature, number = f"Definite={definite}", noun.features.get("Number", "")
    if definite in habits.answers("value", f"Definite {noun.upos}") and not noun.pinned:
        return  # the noun's own form says it
    del noun.features["Definite"]
    if not (entry := habits.usual("article", f"{definite} {number}", definite, enough=A_FEW)):
        raise noun.cannot(feature, "the model's treebank has no such article")
    if noun.upos in _WITHOUT_ARTICLE or noun.features.get("PronType") == "Prs":
        raise noun.cannot(feature, f"this {noun.upos} takes no article")
    if given := article_of(noun):
        if given.features["Definite"] != definite:
            raise noun.cannot(feature, f"it has the article {given.lemma!r}")
        return
    for each in _determiners(noun):
        key = _determiner_key(each)
        if habits.shows(_BESIDE_ARTICLE, "definite", definite, f"beside {key}"):
            each.relabel(habits.usual("beside article", key))
        elif each.features.get("PronType", "Prs" if each.base == "nmod" else "") in _IMPLIED.get(definite, ()):
            return
        elif habits.answers("definite", f"beside {key}"):
            raise noun.cannot(feature, f"no article goes with its {each.relation} {each.lemma!r:.40}")
    if definite != "Ind" or not (noun.first("nummod") or number == "Ptan" or _is_bare_if_indefinite(number, habits)):
        noun.attach(function_word(entry)).features["Definite"] = definite


def _is_bare_if_indefinite(number: str, habits: Habits) -> bool:
    rate = habits.share("definite", "Ind", number, "any", enough=_OF_A_NUMBER)
    return not _WITH_ARTICLE.shows(rate, habits.share("definite", "Ind", "any"))


def compare(phrase: Phrase, habits: Habits, language: Language, with_forms: Container[str]) -> None:
    """Say *more useful* where neither the treebank nor the dictionary, in `with_forms`, has *usefuller*."""
    degree = phrase.features.get("Degree", "Pos")
    if degree == "Pos" or phrase.upos not in ("ADJ", "ADV") or language.sketching.compare(phrase, degree):
        return
    if not phrase.pinned and (lemma := language.degree_lemmas.get((phrase.lemma, degree))):
        phrase.lemma = lemma
        return
    usual = habits.usual("compared", phrase.lemma) or ("by form" if phrase.lemma in with_forms else "by word")
    entry = habits.usual("degree word", language.degree_words.get(degree, ""))
    if entry and (usual == "by word" or phrase.pinned):
        phrase.features["Degree"] = "Pos"
        phrase.attach(function_word(entry)).features["Degree"] = degree
    elif phrase.pinned or degree not in habits.answers("value", f"Degree {phrase.upos}"):
        raise phrase.cannot(f"Degree={degree}", "the word has no such form; give the adverb that says it")
