"""The features that come with a word, such as a noun's gender and a pronoun's person, and those it can be given."""

from collections.abc import Iterable, Mapping

from imsurreal.grammar.counts import ONCE, SEVERAL, Evidence, Habits, Tally
from imsurreal.grammar.phrase import SLIPS, bundle, unbundled
from imsurreal.grammar.pronouns import IDENTITY
from imsurreal.grammar.tags import shape_of
from imsurreal.languages.base import Language
from imsurreal.languages.sketching import Listed
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import NOMINALS

_CLOSED_CLASSES = ("PRON", "DET")
_IDLE = (*SLIPS, "ExtPos")
_AGREEING = ("Case", "Number", "Gender", "Animacy")
_NEUTRAL = ("Polarity=Pos", "Voice=Act", "Mood=Ind", "Degree=Pos", "Number=Sing")  # said by saying nothing
_ALWAYS_PLURAL = Evidence(share=0.9, misses=1)  # of its uses, for a noun to need no Number=Plur
_MOSTLY_A_FORM = Evidence(share=0.84)  # of a spelling's uses that are as the form of another lemma
_WITHIN_CLAUSE = frozenset(["nsubj", "obj", "iobj", "obl", "nmod", "det", "advmod", "amod", "xcomp"])


def inherent(phrase: Phrase) -> dict[str, str]:
    """The features of an attested word that neither its sentence nor a sketch's author decides."""
    features = {name: value for name, value in phrase.features.items() if name not in _IDLE}
    if phrase.upos in ("VERB", "AUX"):
        return {name: value for name, value in features.items() if name in ("Aspect", "Voice") and value != "Pass"}
    if phrase.upos == "PRON":
        return {name: value for name, value in features.items() if name != "Case"}
    if phrase.upos in NOMINALS:
        is_plural_lemma = phrase.upos == "NOUN" and phrase.form.lower() == phrase.lemma  # as *people* is
        if features.get("Number", "Ptan") != "Ptan" and not is_plural_lemma:
            features["Number"] = "Sing"
        return {name: value for name, value in features.items() if name not in ("Case", "Definite")}
    if "Degree" in features and phrase.form.lower() != phrase.key:
        features["Degree"] = "Pos"
    return {name: value for name, value in features.items() if name not in _AGREEING}


def _contexts(phrase: Phrase) -> list[str]:
    lemma, upos = phrase.lemma, phrase.upos
    if phrase.pinned:
        return [upos] if upos in NOMINALS[:2] else []
    contexts = [f"{upos} {lemma}"]
    if upos in (*_CLOSED_CLASSES, "ADV"):  # *who* is relative or interrogative by the clause that it is in
        clause = phrase
        while clause.head and clause.base in _WITHIN_CLAUSE:
            clause = clause.head
        is_relative = clause is not phrase and clause.leader.relation.endswith(":relcl")
        contexts.insert(0, f"{upos} {lemma} {is_relative} {phrase.base if is_relative else ''}")
    if upos == "NOUN":
        contexts.append(f"{upos} -{lemma[-2:]}")
    return contexts if upos in _CLOSED_CLASSES else [*contexts, f"{upos} ={shape_of(lemma)}", upos]


def learn(tally: Tally, phrases: Iterable[Phrase]) -> None:
    for phrase in phrases:
        tally.add("relation", [""], phrase.relation)
        if any(name in phrase.features for name in SLIPS):
            continue
        features, closed = inherent(phrase), phrase.upos in _CLOSED_CLASSES
        tally.add("inherent", _contexts(phrase), bundle(features))
        for name, value in phrase.features.items():
            if name not in _IDLE:
                tally.add("value", [name, f"{name} {phrase.upos}"], value)
                if closed or name == "Aspect":
                    tally.add("value", [f"{name} {phrase.upos} {phrase.lemma}"], value)
        if phrase.upos == "PRON" and "Poss" in features and phrase.base == "nmod":
            tally.add("possessive", [_identity(features)], phrase.lemma)
        plural = {"Number": "Plur"} if phrase.features.get("Number") == "Plur" else {}
        if closed:  # *she* and *he* may have one lemma, and so may *your* and *his*
            told = {name: value for name, value in features.items() if name.partition("[")[0] in IDENTITY}
            tally.add("form of", [phrase.form.lower()], f"{phrase.lemma}\t{bundle(plural | told)}")
        elif plural and phrase.upos == "NOUN" and phrase.form.lower() != phrase.key:
            tally.add("form of", [phrase.form.lower()], f"{phrase.lemma}\t{bundle(plural)}")


def _identity(features: dict[str, str]) -> str:
    kind = features.get("PronType", "").replace("Rel", "Int")  # *whose* serves both
    return f"{kind} {bundle(features, IDENTITY)}"


def find_lemma(phrase: Phrase, habits: Habits) -> None:
    """Where a form is given for a lemma, as *them* or *tickets*, take the lemma and the features that it stands for."""
    if phrase.pinned or phrase.upos not in ("_", "NOUN", *_CLOSED_CLASSES) or phrase.base in ("compound", "flat"):
        return
    forms = habits.answers("form of", phrase.lemma)
    if not forms or {"Tense", "Mood"} & phrase.features.keys():
        return
    lemma, features = next(iter(forms)).split("\t")
    as_form = sum(count for answer, count in forms.items() if answer.startswith(f"{lemma}\t"))
    as_lemma = habits.answers("tag of lemma", phrase.lemma)
    is_closed = lemma == phrase.lemma and next(iter(as_lemma)) in _CLOSED_CLASSES
    if is_closed or _MOSTLY_A_FORM.shows(as_form, as_form + sum(as_lemma.values())):
        if _loses_owner(phrase.lemma, lemma, habits):
            raise phrase.cannot("its owner", f"the model's treebank does not tell it from {lemma!r}; give it as a form")
        phrase.lemma, phrase.features = lemma, {**unbundled(features), **phrase.features}


def _loses_owner(form: str, lemma: str, habits: Habits) -> bool:
    """A treebank may give *votre* the lemma *son*, and no feature to say whose it is."""
    usual = habits.usual("inherent", f"DET {lemma}", f"PRON {lemma}")
    return form[0] != lemma[0] and "Poss=Yes" in usual and "Person" not in usual


def split_verb(phrase: Phrase, habits: Habits) -> None:
    """Of an unknown lemma such as *sign up*, only the verb is inflected."""
    verb, _, rest = phrase.lemma.partition(" ")
    is_unknown = (
        rest and phrase.upos == "VERB" and not phrase.pinned and not habits.answers("tag of lemma", phrase.lemma)
    )
    if is_unknown and "compound:prt" in habits.answers("relation", ""):
        phrase.lemma = verb
        phrase.attach(Phrase(rest, "ADP", "compound:prt")).pinned = True


def check_features(phrase: Phrase, names: Iterable[str], habits: Habits) -> None:
    """Refuse a given feature that the word has no form for. One that needs no form is dropped."""
    for name in list(names):
        value = phrase.features[name]
        own = habits.answers("value", f"{name} {phrase.upos} {phrase.lemma}")
        is_known = (ONCE if phrase.upos == "PRON" else SEVERAL).verdict(own) is not None
        if is_known and value not in own and not phrase.pinned:
            raise phrase.cannot(f"{name}={value}", f"the word is always {name}={' or '.join(own)}")
        is_for_agreement = name in IDENTITY and (phrase.pinned or phrase.upos in ("PRON", "PROPN", "NUM", "SYM"))
        if is_for_agreement or value in habits.answers("value", f"{name} {phrase.upos}"):
            if not own and phrase.upos in _CLOSED_CLASSES and name not in IDENTITY and not phrase.pinned:
                raise phrase.cannot(f"{name}={value}", "the word has no such form; give the lemma of one that has")
        elif f"{name}={value}" in _NEUTRAL:
            del phrase.features[name]
        else:
            raise phrase.cannot(f"{name}={value}", f"no {phrase.upos} of the model's treebank has that feature")


def usual_features(phrase: Phrase, habits: Habits, given: Mapping[str, str]) -> dict[str, str]:
    contexts = _contexts(phrase)
    answers = habits.answers("inherent", *contexts)
    usual = next(iter(answers), "")
    if phrase.upos in _CLOSED_CLASSES and given and len(answers) > 1:  # the lemma may be that of several words
        usual = max(answers, key=lambda answer: len(unbundled(answer).items() & given.items()), default="")
    features = dict(unbundled(usual))
    is_plural_noun = phrase.upos == "NOUN" and features.get("Number") == "Plur"
    if is_plural_noun and not habits.shows(_ALWAYS_PLURAL, "inherent", usual, contexts[0]):
        features["Number"] = "Sing"
    return features


def add_listed_gender(noun: Phrase, listed: Listed, habits: Habits, language: Language) -> None:
    """The dictionary's, if it knows one only. A treebank may have *patient* mostly as *patiente*.

    The ending says nothing of a noun that has several genders, so it is unmarked unless the treebank knows it.
    """
    if noun.upos != "NOUN" or noun.pinned or "Gender" in noun.features:
        return
    lemma = language.sketching.as_listed(noun.lemma)
    genders = [name for name, nouns in listed.items() if lemma in nouns and name.startswith("Gender=")]
    if len(genders) == 1 and genders != ["Gender="]:
        noun.features |= unbundled(genders[0])
    elif genders and f"Gender={language.mixed_gender}" in listed and not habits.answers("inherent", f"NOUN {lemma}"):
        noun.features["Gender"] = language.mixed_gender


def add_inherent(phrase: Phrase, habits: Habits) -> None:
    features = usual_features(phrase, habits, phrase.features)
    if phrase.upos == "PRON" and phrase.leader.relation == "nmod:poss" and "Poss" not in features:
        possessive = habits.usual("possessive", _identity(features | phrase.features), _identity(features))
        if possessive and not phrase.pinned:
            phrase.lemma = possessive
            features = usual_features(phrase, habits, phrase.features)
    phrase.features = features | phrase.features
