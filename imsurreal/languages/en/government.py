"""The form that an English verb, adjective or conjunction calls for in a clause that is not finite."""

from imsurreal.languages.sketching import Nonfinite
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

_INFINITIVE = {"VerbForm": "Inf"}
_ING = {"Tense": "Pres", "VerbForm": "Part"}
_PARTICIPLE = {"Tense": "Past", "VerbForm": "Part", "Voice": "Pass"}

# Any verb that is not listed takes *to* and the infinitive. A `+` joins a verb to its particle.
_TAKE_ING = lemmas(
    "acknowledge admit adore advocate anticipate appreciate avoid busy carry+on celebrate commence complete consider "
    "contemplate defer delay deny describe detest discontinue discuss dislike dread end+up endure enjoy entail "
    "envisage envision escape evade fancy favor favour finish give+up go+on imagine include involve justify keep "
    "keep+on mention mind miss postpone practice practise propose put+off quit recall recollect regret relish report "
    "resent resist resume risk stop suggest suspend tolerate wind+up worth"
)
_TAKE_ING_WITHOUT_OBJECT = lemmas("advise allow encourage forbid permit prohibit recommend")  # *we advise waiting*
_TAKE_ING_AFTER_OBJECT = lemmas(
    "appreciate catch dislike find imagine keep leave mind picture recall remember resent spend spot waste"
)
_TAKE_BARE_INFINITIVE = lemmas("feel have hear help let make notice observe overhear see watch")  # after an object
_TAKE_PARTICIPLE = lemmas("feel find get have hear keep leave like make need see want")  # *we want it fixed*
_LINKING = lemmas("become feel get look remain sound stay")  # *it remains closed*
_PREPOSITIONS = {
    lemma: preposition
    for preposition, governors in {
        "from": "abstain ban bar block deter discourage dissuade exempt hinder prevent prohibit refrain restrain stop",
        "of": "accuse approve capable consist convict dream fond guilty incapable suspect tired",
        "on": "concentrate congratulate depend focus insist rely",
        "in": "believe interested participate persist specialise specialize succeed",
        "for": "apologise apologize blame criticise criticize forgive praise punish responsible thank",
        "to": "accustomed confess contribute dedicate devote object resort",
        "about": "complain talk worry",
    }.items()
    for lemma in governors.split()
}
_BEFORE_INFINITIVE = lemmas("to whether")
_BEFORE_PARTICIPLE = lemmas("although as if once though unless until when whenever where while")  # *if approved*


def nonfinite(clause: Phrase, form: str, *, passive: bool) -> Nonfinite | None:
    leader = clause.leader
    marks = (clause.lemmas("mark") or leader.lemmas("mark")).split()
    governor = leader.head if leader.base == "xcomp" else None
    has_subject = clause.first("nsubj", "expl") is not None
    if form == "Part" or leader.base == "amod":
        return None
    preposition = _preposition(leader.head) if leader.head and leader.base in ("xcomp", "advcl") else None
    if form == "Ger":
        return _ing(preposition if governor and not marks else None)
    if has_subject and (form == "Inf" or marks[:1] == ["for"]):
        return Nonfinite(_INFINITIVE, [*([] if "for" in marks else [Phrase("for", "SCONJ", "mark")]), _to()])
    if marks and not form:
        if " ".join(marks) in ("in order", "so as") or (marks[-1] in _BEFORE_INFINITIVE and marks != [preposition]):
            return Nonfinite(_INFINITIVE, [_to()])
        return Nonfinite(_PARTICIPLE if passive and marks[-1] in _BEFORE_PARTICIPLE else _ING)
    if governor is None:
        return Nonfinite(_INFINITIVE, [_to()]) if form else None
    if any("Int" in each.features.get("PronType", "") for each in clause.below):  # *what to buy*
        return Nonfinite(_INFINITIVE, [_to()])
    return _governed(governor, preposition, form, passive=passive)


def _governed(governor: Phrase, preposition: str | None, form: str, *, passive: bool) -> Nonfinite:
    lemma, has_object = _with_particle(governor), governor.first("obj", "iobj") is not None
    is_passive = governor.features.get("Voice") == "Pass"  # its object has become its subject
    if not form:
        if passive and lemma in (_TAKE_PARTICIPLE if has_object else _LINKING):
            return Nonfinite(_PARTICIPLE)
        if has_object or is_passive:
            takes_ing = lemma in _TAKE_ING_AFTER_OBJECT
        else:
            takes_ing = lemma in _TAKE_ING or lemma in _TAKE_ING_WITHOUT_OBJECT
        if takes_ing or preposition:
            return _ing(None if takes_ing else preposition)
    is_bare = lemma == "let" or (lemma in _TAKE_BARE_INFINITIVE and has_object and not is_passive)
    return Nonfinite(_INFINITIVE, [] if is_bare else [_to()])


def _preposition(governor: Phrase) -> str | None:
    return "to" if _with_particle(governor) == "look+forward" else _PREPOSITIONS.get(governor.key)


def _with_particle(verb: Phrase) -> str:
    particles = [
        each.key for each in verb.all("compound:prt", "advmod") if each.base != "advmod" or each.key == "forward"
    ]
    return "+".join([verb.key, *particles])


def _ing(preposition: str | None) -> Nonfinite:
    return Nonfinite(_ING, [Phrase(preposition, "SCONJ", "mark")] if preposition else [])


def _to() -> Phrase:
    return Phrase("to", "PART", "mark")
