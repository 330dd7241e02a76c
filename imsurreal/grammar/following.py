"""The words that follow an edited word. Each takes only features that it has: one with no gender gets none."""

from collections.abc import Collection, Iterator, Mapping

from imsurreal.grammar.agreement import Agreement, agreement_of
from imsurreal.languages.base import Language
from imsurreal.syntax.features import as_features
from imsurreal.syntax.phrase import Phrase, phrases_of
from imsurreal.syntax.subjects import AUXILIARIES, finite_verb, is_finite, predicate_of, subject_of
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

Features = Mapping[str, str]


def followers(tree: Tree, edited: Collection[int], language: Language) -> dict[int, Word]:
    """The unedited words whose form may have to change, as they now are."""
    phrases, changed = phrases_of(tree), {}
    leaders = {phrases[number] for number in edited}
    offers = dict(pair for noun in leaders for pair in _led_by_predicate(noun, leaders, language))
    unshared = {phrase for phrase in phrases if _has_other_subject(phrase)}
    for phrase in phrases:
        if phrase.number in edited or phrase.pinned:
            continue
        agreement = None if predicate_of(phrase) in unshared else agreement_of(phrase, language)
        if agreement and not leaders.isdisjoint(agreement.sources):
            offers.setdefault(phrase, _offer(agreement, language))
        if taken := _taken(phrase, offers.get(phrase, {})):
            phrase.features |= taken
            changed[phrase.number] = with_features(tree.words[phrase.number], phrase.features)
            leaders.add(phrase)  # of its own determiner, as in *la plus grande*
        elif phrase in offers and phrase.base == "det" and language.is_dropped(tree, phrase.number):
            changed[phrase.number] = tree.words[phrase.number]._replace(silent=True)
        elif phrase in offers and (other := language.editing.replacement(phrase)):
            changed[phrase.number] = other
    return changed


def with_features(word: Word, features: Features) -> Word:
    """The word with other features, and so without its XPOS."""
    return word._replace(xpos="_", features=as_features(features))


def _offer(agreement: Agreement, language: Language) -> Features:
    features = {name: value for name, value in agreement.features.items() if "," not in value}
    if agreement.conjunction and not language.disjunctions:  # it may mean *or*
        return {name: value for name, value in features.items() if name == "Gender"}
    return features if agreement.is_attribute or agreement.controller.upos == "PRON" else {"Person": "3"} | features


def _taken(word: Phrase, offered: Features) -> Features:
    own = word.features
    if is_finite(word) and own.get("Mood") == "Ind" and "Number" not in own:
        # Some treebanks mark a finite verb only where its form shows it: *has*, but not *have*.
        return {name: value for name, value in offered.items() if name in ("Number", "Person")}
    taken = {name: value for name, value in offered.items() if name in own and value not in own[name].split(",")}
    if "Number" in taken and "Gender" in offered and not is_finite(word):
        taken["Gender"] = offered["Gender"]  # a plural may have had no need of one
    return taken


def _led_by_predicate(noun: Phrase, edited: set[Phrase], language: Language) -> Iterator[tuple[Phrase, Features]]:
    """With no subject but a demonstrative, a copula follows its noun, and so does that: *these are the keys*."""
    subject, verbs = subject_of(noun), noun.all(*AUXILIARIES)
    if noun.upos != "NOUN" or not noun.first("cop") or noun.first("case", "expl") or subject in edited:
        return
    if subject and (subject is not noun.first("nsubj") or subject.features.get("PronType") != "Dem"):
        return
    if all(verb.features.get("Person", "3") == "3" for verb in verbs):
        offered: dict[str, str] = {name: noun.features[name] for name in ("Number", "Gender") if name in noun.features}
        yield from ((verb, offered | {"Person": "3"}) for verb in verbs if is_finite(verb))
        if subject and language.follows_predicate(subject):
            yield subject, offered


def _has_other_subject(clause: Phrase) -> bool:
    """Whether it is a conjunct with no subject, whose verb had another person, number or mood than the first."""
    if clause.base != "conj" or clause.head is None or clause.first("nsubj"):
        return False
    own, first = (verb.features if (verb := finite_verb(each)) else {} for each in (clause, clause.head))
    return any(own[name] != first[name] for name in ("Person", "Number", "Mood") if name in own and name in first)
