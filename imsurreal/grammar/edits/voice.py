"""Turns a clause round: its subject and its object or agent change roles and places."""

from typing import NamedTuple

from imsurreal.errors import InputError
from imsurreal.grammar.counts import Habits
from imsurreal.grammar.edits.marks import close_commas, lifted
from imsurreal.grammar.edits.reading import clause_of, is_question
from imsurreal.grammar.inflectional_features import FeatureFiller
from imsurreal.grammar.markers import usual_marker
from imsurreal.grammar.phrase import SLIPS, function_word
from imsurreal.grammar.questions import is_main, is_wh_phrase
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Line
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import SUBJECTS


class Roles(NamedTuple):
    subject: Phrase
    other: Phrase  # the object or the agent, which is to be the subject


class VoiceTurner:
    def __init__(self, habits: Habits, filler: FeatureFiller, language: Language) -> None:
        self._language, self._rules = language, language.editing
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
        if passive and not self._marker:
            raise verb.cannot(feature, "the model's treebank has no word that marks an agent")
        self._rules.check_turning(clause_of(verb, self._language), other, passive=passive)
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
            markers = [case for each in (other, *other.all("conj")) for case in each.all("case")]
            line.remove(*(word for case in markers for word in reversed(case.walk())))
        stays_in_front = is_fronted(subject, verb)
        demoted, promoted = lifted(line, subject), lifted(line, other)
        behind = line.words[self._place_behind(line, last, subject, other if passive else None) :]
        anchor = next((word for word in behind if word not in promoted), None)
        if not is_fronted(other, verb):
            line.put(promoted, demoted[-1].place + 1)
        if not stays_in_front:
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
            close_commas(line, phrase)
            self._set_case(phrase)

    def _place_behind(self, line: Line, verb: Phrase, subject: Phrase, former_object: Phrase | None) -> int:
        """After the verb and its particle. An agent follows the old object's place, one that stays, and a result."""
        place = verb.place + 1
        if former_object is None and subject.upos == "PRON" and not subject.below:
            return place  # *woke me up*
        if former_object and former_object.place > place and not is_fronted(former_object, verb):
            place = line.span(former_object)[0].place
        while word := line.at(place):
            owner = next((each for each in (word, *word.ancestors()) if each.head in (verb, verb.leader)), word)
            is_short = (
                owner.base == "xcomp"
                and owner.upos != "VERB"
                and not owner.first("mark", "cop")
                and len(owner.walk()) < 4
            )
            is_medial = self._rules.is_raised(verb) and self._rules.is_medial(owner)
            is_object = owner.base in ("obj", "iobj") and not owner.first("acl:relcl")
            stays = former_object and (owner is former_object or is_object or is_short)
            if owner.place < verb.place or not (owner.relation == "compound:prt" or stays or is_medial):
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
                word.features = {name: value for name, value in word.features.items() if name not in SLIPS}
        for word in attributes:
            if word.features.pop("Case", None):
                self._filler.add_agreement(word)


def is_fronted(phrase: Phrase, verb: Phrase) -> bool:
    """Whether it opens its clause as a question word or a relative pronoun does. *What to do is unclear* has none."""
    return phrase.place < verb.place and is_wh_phrase(phrase) and (is_question(verb) or not is_main(verb))
