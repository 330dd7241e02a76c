"""Turns a clause round: its subject and its object or agent change roles and places."""

from typing import NamedTuple

from imsurreal.errors import InputError
from imsurreal.grammar.counts import Habits
from imsurreal.grammar.inflectional_features import FeatureFiller
from imsurreal.grammar.markers import usual_marker
from imsurreal.grammar.phrase import function_word
from imsurreal.grammar.questions import is_wh_phrase
from imsurreal.grammar.subjects import SUBJECTS
from imsurreal.syntax.line import Line, written
from imsurreal.syntax.phrase import Phrase

_SET_OFF = ("appos", "acl", "parataxis", "nmod", "advcl")


class Roles(NamedTuple):
    subject: Phrase
    other: Phrase  # the object or the agent, which is to be the subject


class VoiceTurner:
    def __init__(self, habits: Habits, filler: FeatureFiller) -> None:
        self._filler, self._marker = filler, usual_marker("obl:agent", habits)
        self._marker_follows = habits.usual("marker side", "case") == "after"

    def other_role(self, verb: Phrase, *, passive: bool) -> Phrase | None:
        """What would be the subject in that voice."""
        if passive:
            return next(iter(verb.labelled("obj")), None) if not self._has_recipient(verb) else verb.first("iobj")
        by = [each for each in verb.all("obl") if any(case.entry == self._marker for case in each.all("case"))]
        return verb.first("obl:agent") or next(
            (each for each in by if not each.first("nummod") and each.upos != "NUM"), None
        )

    @staticmethod
    def _has_recipient(verb: Phrase) -> bool:
        """As in *gave him a book*, where it follows the verb with no marker."""
        recipient = verb.first("iobj")
        return recipient is not None and recipient.place > verb.place and not recipient.first("case")

    def roles(self, verb: Phrase, *, passive: bool) -> Roles:
        feature, subject = "Voice=Pass" if passive else "Voice=Act", verb.first(*SUBJECTS)
        if (other := self.other_role(verb, passive=passive)) is None:
            raise verb.cannot(feature, "it has no object" if passive else "it has no agent to be its subject")
        if subject is None or verb.first("expl"):
            raise verb.cannot(feature, "it has no subject of its own")
        if "Reflex" in other.features:
            raise verb.cannot(feature, f"{other.form or other.lemma!r:.40} is reflexive")
        if is_wh_phrase(subject) and (passive or verb.leader.base == "root"):
            raise verb.cannot(feature, f"its subject, {subject.lemma!r:.40}, is a question word or a relative pronoun")
        if passive and not self._marker:
            raise verb.cannot(feature, "the model's treebank has no word that marks an agent")
        return Roles(subject, other)

    def can_turn(self, verb: Phrase, *, passive: bool) -> bool:
        try:
            self.roles(verb, passive=passive)
        except InputError:
            return False
        return (verb.first("aux:pass") is None) == passive

    def turn(self, line: Line, verb: Phrase, roles: Roles, last: Phrase, *, passive: bool) -> None:
        """`last` is the last of the conjoined verbs that share these roles."""
        subject, other = roles
        if not passive:
            line.remove(*(word for case in other.all("case") for word in reversed(case.walk())))
        demoted, promoted = _lifted(line, subject), _lifted(line, other)
        behind = line.words[self._place_behind(line, last, other if passive else None) :]
        anchor = next((word for word in behind if word not in promoted), None)
        if not (is_wh_phrase(other) and other.place < verb.place):
            line.put(promoted, demoted[0].place)
        if not is_wh_phrase(subject):
            line.put(demoted, anchor.place if anchor else len(line.words))
        other.relabel("nsubj:pass" if passive else "nsubj")
        subject.relabel(
            "obl:agent" if passive else "ccomp" if subject.base == "csubj" else "iobj" if verb.first("obj") else "obj"
        )
        if passive:
            marker = subject.attach(function_word(self._marker))
            marker.form = marker.lemma
            line.put([marker], demoted[-1].place + 1 if self._marker_follows else demoted[0].place)
        for phrase in roles:
            _close_commas(line, phrase)
            self._set_case(phrase)

    @staticmethod
    def _place_behind(line: Line, verb: Phrase, former_object: Phrase | None) -> int:
        """After the verb and its particle. An agent also follows an object that stays, and a short result."""
        place = verb.place + 1
        while word := line.at(place):
            owner = next((each for each in (word, *word.ancestors()) if each.head in (verb, verb.leader)), word)
            is_short = (
                owner.base == "xcomp"
                and owner.upos != "VERB"
                and not owner.first("mark", "cop")
                and len(owner.walk()) < 4
            )
            stays = former_object and (owner is former_object or owner.base in ("obj", "iobj") or is_short)
            if owner.place < verb.place or not (owner.relation == "compound:prt" or stays):
                break
            place = max(place, line.span(owner)[-1].place) + 1
        return place

    def _set_case(self, phrase: Phrase) -> None:
        attributes = [each for noun in (phrase, *phrase.all("conj")) for each in noun.all("det", "amod", "nummod")]
        for word in (phrase, *phrase.all("conj")):
            before = word.features.pop("Case", None)
            self._filler.add_case(word)
            if word.upos == "PRON" and word.features.get("Case") != before:
                word.form = ""
        for word in attributes:
            if word.features.pop("Case", None):
                self._filler.add_agreement(word)


def _lifted(line: Line, phrase: Phrase) -> list[Phrase]:
    """The words that move, without the commas at their edges."""
    words = line.span(phrase)
    while words[-1].lemma == "," and words[-1] is not phrase:
        line.remove(words.pop())
    while words[0].lemma == "," and words[0] is not phrase:
        del words[0]
    return words


def _close_commas(line: Line, phrase: Phrase) -> None:
    """What a comma sets off at the end of a phrase needs another, unless a mark follows: *Ann, the cook, left*."""
    last = line.span(phrase)[-1]
    following = line.at(last.place + 1)
    if following is None or following.base == "punct":
        return
    for each in (last, *last.ancestors()):
        if each is phrase:
            break
        start = line.span(each)[0]
        if each.base in _SET_OFF and "," in (start.lemma, line.words[start.place - 1].lemma):
            line.put([each.attach(written(",", "PUNCT", "punct"))], last.place + 1)
            break
