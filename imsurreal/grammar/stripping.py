"""UD to sketches: each word loses what grammar decides, and function words become features of their heads."""

from collections.abc import Sequence

from imsurreal.grammar import lexicon, markers, nominals, questions, verb_chain
from imsurreal.grammar.counts import Habits
from imsurreal.grammar.phrase import unbundled
from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.phrase import Phrase, attested_phrases
from imsurreal.syntax.sketch import Node
from imsurreal.syntax.subjects import NOMINALS, SUBJECTS, is_finite

_DROPPED = ("punct", "goeswith", "reparandum")


def to_sketch(gold: Draft, habits: Habits, language: Language) -> Node:
    """The sketch of a UD sentence, with no tags. `habits` tell which function words are the treebank's usual ones."""
    nodes: dict[Phrase, Node] = {}
    for phrase in strip(attested_phrases(gold), habits, language):
        node = nodes[phrase] = Node(phrase.lemma)
        node.update(sorted(phrase.features.items()))
        if phrase.head:
            bare = not phrase.features and not phrase.below
            nodes[phrase.head].setdefault(phrase.relation, []).append(phrase.lemma if bare else node)
    for node in nodes.values():
        node.update({key: value[0] for key, value in node.items() if isinstance(value, list) and len(value) == 1})
    return next(iter(nodes.values()))


def strip(phrases: Sequence[Phrase], habits: Habits, language: Language) -> list[Phrase]:
    """Turn an attested sentence into a sketch, in place, and return the words that are left."""
    stripped = [_stripped(phrase, habits, language) for phrase in phrases]
    for phrase, (features, absorbed) in zip(phrases, stripped):
        if phrase.upos == "DET" and "Poss" in phrase.features and phrase.form[:1].lower() != phrase.key[0]:
            has_owner = any(name.startswith("Person") for name in phrase.features)
            phrase.lemma = phrase.lemma if has_owner else phrase.form.lower()  # only *votre* tells it from *son*
        phrase.features = features
        for word in absorbed:
            if not word.below or word.base in _DROPPED:
                word.detach()
    return phrases[0].walk()


def _stripped(phrase: Phrase, habits: Habits, language: Language) -> tuple[dict[str, str], list[Phrase]]:
    """The word's features in a sketch, and the dependents that these stand for."""
    features, absorbed = _of_clause(phrase, habits, language)
    absorbed += phrase.all(*_DROPPED)
    own = {}
    if phrase.upos in ("PRON", "DET"):
        own = {name: value for name, value in lexicon.inherent(phrase).items() if name != "PronType"}
    elif phrase.upos in NOMINALS:
        own = {name: value for name, value in phrase.features.items() if name in ("Number", "Gender", "Definite")}
    if own:
        features.update(own.items() - lexicon.usual_features(phrase, habits, {}).items())
    if phrase.upos in ("ADJ", "ADV") and phrase.features.get("Degree") != lexicon.inherent(phrase).get("Degree"):
        features["Degree"] = phrase.features["Degree"]
    if word := nominals.degree_word_of(phrase, language):
        features["Degree"] = next(name for name, form in language.degree_words.items() if form == word.form.lower())
        absorbed.append(word)
    if (article := nominals.article_of(phrase)) and not article.below and not verb_chain.is_verb(phrase):
        features["Definite"] = article.features["Definite"]
        absorbed.append(article)
    if slot := markers.slot_of(phrase):
        absorbed += [each for each in phrase.all(slot[1]) if each.entry == markers.usual_marker(slot[0], habits)]
    negations = [each for each in phrase.below if verb_chain.is_negation(each, language) and not each.below]
    if negations and "\n".join(each.entry for each in negations) == habits.usual("negation", "True"):
        features["Polarity"] = "Neg"
        absorbed += negations
    if questions.is_main(phrase) and questions.has_question_mark(phrase):
        features["ClauseType"] = "Int"
    return features, absorbed


def _of_clause(clause: Phrase, habits: Habits, language: Language) -> tuple[dict[str, str], list[Phrase]]:
    if not (chain := verb_chain.chain_of(clause, language)):
        return {}, []
    outer, features, absorbed = chain[0].verb, {}, []
    if is_finite(outer):
        names = ["Tense", "Mood", "Polarity"]
        if clause.base != "conj" and not clause.first(*SUBJECTS, "expl") and verb_chain.is_verb(clause):
            names += ["Person", "Number"]
        features = {name: outer.features[name] for name in names if name in outer.features}
        features = {name: value for name, value in features.items() if value not in ("Ind", "Pos")}
    elif marker := verb_chain.marker_of(clause):
        absorbed.append(marker)
    elif clause.base not in ("xcomp", "conj") and not clause.first("mark") and "VerbForm" in outer.features:
        features = {name: outer.features[name] for name in ("VerbForm", "Tense") if name in outer.features}
    if clause.features.get("Voice") == "Pass":
        features["Voice"] = "Pass"
    for verb, meaning in chain:
        if meaning == verb_chain.SUPPORT:
            absorbed.append(verb)
        elif meaning:
            [(name, value)] = unbundled(meaning).items()
            features[name] = f"{features[name]},{value}" if name == "Aspect" and name in features else value
            if verb.entry == habits.usual("auxiliary", meaning):
                absorbed.append(verb)
    return features, absorbed
