"""Edits within a phrase: the degree of an adjective or adverb, and the article of a noun."""

from imsurreal.grammar import lexicon, nominals
from imsurreal.grammar.expansion import Grammar
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Line
from imsurreal.syntax.phrase import Phrase

_OF_A_NOUN = ("amod", "compound", "nummod")


def set_degree(line: Line, word: Phrase, degree: str, grammar: Grammar, language: Language) -> None:
    if "PronType" in word.features and degree != "Pos":
        raise word.cannot(f"Degree={degree}", "a pronominal word has no degrees")
    old = language.editing.degree_words(word)
    if degree in old.values():
        word.features.pop("Degree", None)
        return
    language.editing.before_grading(line, word, degree)
    word.features["Degree"] = degree
    grammar.compare(word)
    if degree == "Pos" and not grammar.habits.answers("value", f"Degree {word.upos}"):
        del word.features["Degree"]
    added = sorted((each for each in word.below if each.place < 0), key=lambda each: each.base != "det")
    for each in added:
        if each.base == "advmod":
            each.form = language.degree_words.get(degree, each.lemma)
        else:
            grammar.features.add_agreement(each)
    line.put(added, min([word.place, *(line.span(each)[0].place for each in word.all("compound"))]))
    line.remove(*old)
    word.form = ""
    language.editing.after_grading(line, word, degree)


def set_article(line: Line, noun: Phrase, definite: str, grammar: Grammar, language: Language) -> None:
    if noun.base in ("compound", "flat"):
        raise noun.cannot(f"Definite={definite}", f"as {noun.relation}, it takes no article of its own")
    old = nominals.article_of(noun)
    if old and old.features["Definite"] == definite:
        return
    place = old.place if old else min([noun.place, *(line.span(each)[0].place for each in noun.all(*_OF_A_NOUN))])
    line.remove(*filter(None, [old]))
    if not language.editing.takes_article(noun, definite):
        return
    noun.features["Definite"] = definite
    nominals.add_article(noun, grammar.habits)
    for article in [each for each in noun.below if each.place < 0]:
        lexicon.add_inherent(article, grammar.habits)
        grammar.features.add_agreement(article)
        line.put([article], place)
        line.free.update([] if old or language.editing.knows_order else [article])
