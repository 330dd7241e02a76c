"""Clause edits with no grammar: what the form of a verb can show is said, and the rest is refused."""

from collections.abc import Collection

from imsurreal.grammar.edits.reading import Features, is_question, negations_of
from imsurreal.grammar.edits.requests import OF_PHRASES
from imsurreal.grammar.nominals import article_of
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, finite_verb, predicate_of

_NEEDS_WORDS = "that takes other words, and the model has no grammar to find them; edit those, or use a sketch model"
_PASSIVE = ("aux:pass", "nsubj:pass", "csubj:pass", "obl:agent")


class FormEditor:
    def __init__(self, known: Collection[str], language: Language) -> None:
        """`known` holds the treebank's features, as `Name=Value`."""
        self._known, self._language = known, language
        self._names = {pair.partition("=")[0] for pair in known}

    def edit(self, word: Phrase, asked: Features, unshown: Collection[str], *, is_named: bool) -> Features:
        """Hand each feature to the verb that can show it, and return those that are not the word's own to say.

        `unshown` names the features that the treebank never has on this kind of word. Unless the asked ones are
        named as set, the word may have had them all along.
        """
        head, taken = predicate_of(word), Features()
        finite = finite_verb(head)
        for name, value in asked.items():
            feature = f"{name}={value}"
            is_of_clause = is_named or name in unshown or name == "Tense"
            if name in OF_PHRASES:  # inflection refuses any other that it cannot say
                if name == "Definite" and (article := article_of(word)) and article.features[name] != value:
                    raise word.cannot(feature, _NEEDS_WORDS)
            elif finite and finite is not word and is_of_clause and self._shows(finite, name):
                finite.features[name] = taken[name] = word.features.pop(name)
            elif self._says_by_words(head, feature):
                if name in unshown or feature not in self._known or name == "Polarity":
                    taken[name] = word.features.pop(name)
            else:
                is_foreign = name not in self._names if self._known else finite is None
                is_unshown = name in unshown and not (name == "Tense" and finite is word)
                if is_foreign or is_unshown or self._is_barred(word, feature, is_named=is_named):
                    raise word.cannot(feature, _NEEDS_WORDS)
        return taken

    @staticmethod
    def _shows(auxiliary: Phrase, name: str) -> bool:
        """An auxiliary of tense is left alone, as *vai* says the future itself."""
        is_plain = auxiliary.relation in ("cop", "aux:pass")
        return name in auxiliary.features and (name == "Polarity" or (is_plain and name in ("Tense", "Mood")))

    def _is_negated(self, head: Phrase) -> bool:
        """By a word, in a language whose verbs do not show it."""
        auxiliaries = [each for each in head.all(*AUXILIARIES) if each.features.get("Polarity") == "Neg"]
        return "Polarity=Pos" not in self._known and bool(auxiliaries or negations_of(head, self._language))

    def _says_by_words(self, head: Phrase, feature: str) -> bool:
        if feature == "Polarity=Neg":
            return self._is_negated(head)
        return is_question(head) if feature == "ClauseType=Int" else feature == "Voice=Pass" and _is_passive(head)

    def _is_barred(self, word: Phrase, feature: str, *, is_named: bool) -> bool:
        """Whether other words of the clause say the opposite."""
        head = predicate_of(word)
        if feature == "Polarity=Pos":
            return self._is_negated(head) and word.base not in AUXILIARIES
        if feature == "Voice=Pass":
            is_active = head.first("nsubj", "aux") and (is_named or head.first("aux") or "Voice=Act" in self._known)
            return bool(is_active or head.first("obj"))
        return _is_passive(head) and word is head if feature == "Voice=Act" else feature.startswith("ClauseType=")


def _is_passive(head: Phrase) -> bool:
    return head.first(*_PASSIVE) is not None
