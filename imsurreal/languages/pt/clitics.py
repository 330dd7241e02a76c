"""Portuguese pronouns after and inside their verbs: *torná-la*, *dão-no*, *dar-me-ia*."""

import re
from collections.abc import Iterator, Sequence

from imsurreal.languages.pt.verbs import future_stem
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

_THIRD_PERSON = ("ele", "ela", "eles", "elas", "o", "a", "os", "as", "lo", "la", "los", "las")  # as lemmas
_OBJECT = re.compile("[ln]?([oa]s?)")
_OTHER_CLITICS = ("me", "te", "se", "lhe", "lhes", "nos", "vos")
_STRESSED = {"eu": "mim", "me": "mim", "tu": "ti", "te": "ti", "se": "si"}
_FUSED = {"me": "m", "te": "t", "lhe": "lh", "lhes": "lh", "nos": "no-l", "vos": "vo-l"}  # before o and a


def _object(word: Word, form: str) -> str | None:
    """*o*, *a*, *os* or *as*, if the word is that pronoun in any of its spellings."""
    found = _OBJECT.fullmatch(form.lower())
    is_personal = word.upos == "PRON" and by_name(word.features).get("PronType", "Prs") == "Prs"
    return found[1] if found and is_personal and word.lemma.lower() in _THIRD_PERSON else None


def _is_clitic(draft: Draft, forms: Sequence[str], place: int) -> bool:
    word = draft.tree.words[number := draft.sequence[place]]
    if word.upos != "PRON" or draft.tree.dependents[number] or number in draft.tree.pins.exact:
        return False
    is_subject = word.base_relation == "nsubj" and "Case=Nom" in word.features
    return not is_subject and (forms[place].lower() in _OTHER_CLITICS or _object(word, forms[place]) is not None)


def _groups(draft: Draft, forms: Sequence[str]) -> Iterator[range]:
    """The places of each verb that clitics follow, with theirs."""
    tree, order = draft.tree, draft.sequence
    for place, number in enumerate(order[:-1]):
        verb = tree.words[number]
        if verb.upos in ("AUX", "VERB") and "VerbForm=Part" not in verb.features and forms[place][-1].isalpha():
            # A clitic of the main verb may lean on an auxiliary too, but in Brazil it stands apart there.
            clause, end = (number, tree.heads[number] if verb.base_relation == "cop" else number), place + 1
            while end < len(order) and tree.heads[order[end]] in clause and _is_clitic(draft, forms, end):
                end += 1
            if end > place + 1 and number not in tree.pins.exact:
                yield range(place, end)


def _before_l(verb: str) -> str:
    """A verb in -r, -s or -z, as it is before *lo*."""
    if verb.endswith("ns"):
        return verb[:-2] + "m"
    if verb.endswith("s"):
        return verb[:-1]
    stem = verb[:-1]
    if re.search("([ao]|[^gq]u)i$", stem):
        return stem[:-1] + "í"
    is_open = re.search("(^d|fiz|diss|troux|pud|pus|quis|soub|coub|houv|tiv|vi)er$", verb)  # a future subjunctive
    return stem[:-1] + {"a": "á", "e": "é" if is_open else "ê", "o": "ô"}.get(stem[-1:], stem[-1:])


def _joined(verb: str, clitic: str, *, is_object: bool) -> tuple[str, str]:
    """The two as they are written on either side of their hyphen."""
    if not is_object:
        return verb[:-1] if clitic == "nos" and verb.endswith("mos") else verb, clitic
    if verb.endswith(("r", "s", "z")):
        return "quere" if verb == "quer" else _before_l(verb), clitic if verb == "quer" else "l" + clitic
    return verb, "n" + clitic if verb.endswith(("m", "ão", "õe")) else clitic


def _in_full(word: Word, form: str) -> str:
    """A verb in lower case with the last letter that it may have lost to a clitic in the treebank."""
    lemma, features = word.lemma.lower(), by_name(word.features)
    if features.get("VerbForm") == "Inf" and lemma.endswith("r") and form in (_before_l(lemma), lemma[:-1]):
        return lemma
    if form.endswith("mo") and features.get("Person") == "1" and features.get("Number") == "Plur":
        return form + "s"
    return form[:-2] + {"fá": "faz", "fê": "fez"}[form[-2:]] if form[-2:] in ("fá", "fê") else form


def _future_ending(word: Word, form: str) -> str:
    """What follows the clitic inside a future or a conditional; empty in any other form."""
    features, stem = by_name(word.features), future_stem(word.lemma.lower())
    is_future = features.get("Mood") == "Cnd" or (features.get("Mood"), features.get("Tense")) == ("Ind", "Fut")
    return form[len(stem) :] if is_future and form.startswith(stem) else ""


def spellings(draft: Draft, forms: Sequence[str]) -> dict[int, str]:
    """By place and in lower case, the verbs and the personal pronouns as their neighbours need them."""
    tree, order, found = draft.tree, draft.sequence, {}
    for place, number in enumerate(order):
        word, form = tree.words[number], forms[place].lower()
        if word.upos in ("AUX", "VERB"):
            found[place] = _in_full(word, form)
        elif word.upos == "PRON" and "PronType=Prs" in word.features and _follows_preposition(draft, place):
            found[place] = _stressed(word, form, tree.words[order[place - 1]].lemma.lower())
        elif pronoun := _object(word, form):
            found[place] = pronoun
    for verb, clitic, *others in _groups(draft, forms):
        if not others:
            ending, pronoun = _future_ending(tree.words[order[verb]], found[verb]), _object_at(draft, forms, clitic)
            stem = found[verb].removesuffix(ending)
            stem, found[clitic] = _joined(stem, pronoun or forms[clitic].lower(), is_object=bool(pronoun))
            found[verb] = found[verb] if ending else stem
    return found


def _object_at(draft: Draft, forms: Sequence[str], place: int) -> str | None:
    return _object(draft.tree.words[draft.sequence[place]], forms[place])


def _follows_preposition(draft: Draft, place: int) -> bool:
    tree, order = draft.tree, draft.sequence
    before = tree.words[order[place - 1]]
    is_own = place > 0 and before.relation == "case" and tree.heads[order[place - 1]] == order[place]
    return is_own and before.upos == "ADP" and before.lemma.lower() not in ("como", "até", "exceto", "salvo", "segundo")


def _stressed(word: Word, form: str, preposition: str) -> str:
    if (lemma := word.lemma.lower()) in _THIRD_PERSON and (pronoun := _object(word, form)):
        return "el" + pronoun.replace("o", "e")
    return _STRESSED.get(lemma, form) if form in _STRESSED and preposition != "com" else form


def tokens(draft: Draft) -> Iterator[Token]:
    """Each verb with the clitics after it, in lower case. The forms are those that `spellings` gave."""
    for places in _groups(draft, draft.words):
        verb, *clitics = (draft.words[place].lower() for place in places)
        ending = _future_ending(draft.tree.words[draft.sequence[places[0]]], verb)
        stem, last = verb.removesuffix(ending), _object_at(draft, draft.words, places[-1])
        if last and len(clitics) > 1 and clitics[-2] in _FUSED:
            clitics[-2:] = [_FUSED[clitics[-2]] + last]
        elif last and ending and len(clitics) == 1:
            stem = _before_l(stem)
        yield Token(places.start, places.stop, "-".join([stem, *clitics, *filter(None, [ending])]))


def with_no_clitic_first(draft: Draft) -> tuple[int, ...]:
    """Written Portuguese does not open a sentence with a clitic, so that follows its verb. Marks and pins win."""
    tree, order = draft.tree, draft.sequence
    if len(order) < 2 or tree.pins.places or tree.ranks()[order[0]] or tree.heads[order[0]] != order[1]:
        return order
    pronoun, verb = tree.words[order[0]], tree.words[order[1]]
    is_weak = pronoun.upos == "PRON" and "PronType=Prs" in pronoun.features and not tree.dependents[order[0]]
    if is_weak and pronoun.base_relation in ("expl", "iobj", "obj") and "VerbForm=Fin" in verb.features:
        return order[1], order[0], *order[2:]
    return order
