"""Letter case. Inflection leaves each word cased as its lemma is; this stage adds what the sentence calls for."""

from collections.abc import Callable, Sequence

from imsurreal.nn.layers import as_array
from imsurreal.stages.base import Part
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.spelling import cased_like


def _capitalize(form: str) -> str:
    """A form with capitals of its own keeps them as they are: *iPhones*."""
    return form[0].title() + form[1:] if form.islower() else form


CHANGES: tuple[Callable[[str], str], ...] = (str, _capitalize, str.upper, str.lower)
# In log-probability. After the first token a change must win by this much, or odd input gets capitals at random.
_RELUCTANCE = 2.5


class Casing(Tagger):
    supplies = frozenset({Part.CAPITALS})
    measure = "exact"
    labels = len(CHANGES)

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        return super().is_needed(train, dev) and any(each.gold.text != each.gold.text.lower() for each in train)

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        gold = reference.gold
        forms = tuple(cased_like(lemma, form.lower()) for lemma, form in zip(gold.lemmas, gold.words))
        tokens = [
            token._replace(form=cased_like(forms[token.start], token.form.lower())) for token in gold.contractions or ()
        ]
        return Draft(gold.tree, gold.order, forms, tuple(tokens))

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        return [
            0
            if form == gold
            else next((n for n, change in enumerate(CHANGES) if change(form) == gold), gold[0].isupper())
            for form, gold in zip(given.tokens, reference.gold.tokens)
        ]

    def predict(self, draft: Draft) -> Draft:
        scores = as_array(self.output(self.encoder(draft, None))).reshape(-1, self.labels)
        scores[1:, 0] += _RELUCTANCE
        labels = scores.argmax(axis=1).tolist()
        starts = [span.start for span in draft.spans] if draft.contractions else range(len(labels))
        changes = {start: CHANGES[label] for start, label in zip(starts, labels) if label}
        forms = list(draft.words)
        for start, change in changes.items():
            forms[start] = change(forms[start])
        contractions = draft.contractions and tuple(
            token._replace(form=changes.get(token.start, str)(token.form)) for token in draft.contractions
        )
        return Draft(draft.tree, draft.order, tuple(forms), contractions, draft.spaces)
