"""The questions that stages ask about a language, with the answers that suit most."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple
from unicodedata import normalize

from imsurreal.languages.edits import EditRules
from imsurreal.languages.proofreading import Proofreader
from imsurreal.languages.sketching import SketchRules
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.spelling import shared_length
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_OPENING_MARKS = frozenset(['"', "'", "''", "``", "“", "‘", "«", "(", "["])


class Morphemes(NamedTuple):
    stem: str
    ending: str
    tags: list[str]


class Language:
    proofreader: ClassVar[Proofreader] = Proofreader()  # for the measures of `evaluate`
    # Ten lemmas, with spaces between, that are common in any text and that tell the language from its kin.
    commonest_lemmas: ClassVar[str] = ""
    morpheme_separator: ClassVar[str] = ""  # in a lemma, and not in its form
    overrules_moses: ClassVar[bool] = False  # whether `space_between` holds in a model that has no spacing too
    negation: ClassVar[Word | None] = None  # the word that says `Polarity=Neg`, if one word does
    negative_lemmas: ClassVar[frozenset[str]] = frozenset()  # the words that say so by themselves
    perfect_auxiliaries: ClassVar[frozenset[str]] = frozenset()  # after these, a participle ignores the subject
    mixed_gender: ClassVar[str] = "Masc"  # that conjuncts of several genders have, if one of them has it
    plural_endings: ClassVar[tuple[str, ...]] = ()  # a parser may take a rare singular that ends so for a plural
    # The lemmas that the shared task's deep files treat unlike others of the same UD annotation, with spaces between.
    # The keys are "kept articles", "kept verbs", "complementizers", and the features that auxiliaries leave behind.
    deep_lemmas: ClassVar[Mapping[str, str]] = {}
    editing: ClassVar[EditRules] = EditRules()
    sketching: ClassVar[SketchRules] = SketchRules()
    # For sketches: what function words mean, where their UD annotation does not tell.
    auxiliary_meanings: ClassVar[Mapping[str, str]] = {}  # by lemma, the feature that it stands for
    supporting_verb: ClassVar[str] = ""  # an auxiliary with no meaning, which negations and questions need
    past_modals: ClassVar[Mapping[str, str]] = {}  # where the past of a modal has a lemma of its own
    degree_words: ClassVar[Mapping[str, str]] = {}  # by value of Degree
    degree_lemmas: ClassVar[Mapping[tuple[str, str], str]] = {}  # by lemma and Degree, where it has a lemma of its own
    disjunctions: ClassVar[frozenset[str]] = frozenset()  # a negation reaches across these to the next verb
    indirect_question: ClassVar[str] = ""  # the conjunction that opens one

    def morphemes(self, lemma: str, xpos: str) -> Morphemes | None:
        """The parts of a lemma, if the language's treebanks spell them out."""
        return None

    def spellings(self, folded: str, upos: str) -> list[str]:
        """All the forms that a folded lemma can have, the usual one first, if rules tell them from its morphemes."""
        return []

    def lower(self, text: str) -> str:
        return text.replace("İ", "i").lower()

    def upper(self, text: str) -> str:
        return text.upper()

    def capitalized(self, text: str) -> str:
        return text[:1].title() + text[1:]

    def letters(self, text: str) -> str:
        """Lower case, with accents and Hangul syllables taken apart so that an edit can touch one piece."""
        return normalize("NFD", self.lower(text))

    def fold(self, text: str) -> str:
        """Its `letters`, with one kind of apostrophe."""
        return self.letters(text).replace("’", "'")

    def cased_like(self, lemma: str, folded: str, *, by_letter: bool = False) -> str:
        """A folded form written out again, as the lemma is written for as long as the two agree.

        With `by_letter` it undoes `letters`, and leaves the rest of a word in capitals to the stage that cases.
        """
        form, plain = normalize("NFC", folded), self.lower(lemma if by_letter else lemma.replace("’", "'"))
        if form == plain:
            return lemma
        if len(plain) != len(lemma):
            return form
        shared = shared_length(plain, form)
        is_in_capitals = lemma.isupper() and 1 < len(lemma) > shared  # and no acronym with an ending
        return self.upper(form) if is_in_capitals and not by_letter else lemma[:shared] + form[shared:]

    def implied_features(self, word: Word) -> Mapping[str, str]:
        """Those that a pronoun's lemma tells, if a treebank may know the pronoun under another."""
        return {}

    def regular_form(self, word: Word) -> str | None:
        """A name, an acronym or a code with the ending that its features ask for, if it takes one by rule."""
        return None

    def ruled_form(self, word: Word) -> str | None:
        """In lower case, a form that rules give from the lemma and features alone, whatever the treebank has."""
        return None

    def convert_spacy_parse(self, sentence: Sequence[Phrase]) -> None:
        """Turn the words, left to right, into UD, if spaCy's models of the language have a scheme of their own."""

    def spacy_features(
        self, form: str, lemma: str, tag: str, morph: Mapping[str, str]
    ) -> tuple[Mapping[str, str], list[str]]:
        """The features of a word in that scheme, and the names of those that were set by hand or by a new tag."""
        return morph, []

    def in_full(self, word: Word, form: str) -> str:
        """The spelling of an attested word in formal text."""
        return form

    def in_short(self, word: Word, form: str) -> str:
        """Its opposite. `respelled` spells the word out again if it has nothing to lean on."""
        return form

    def spells(self, word: Word) -> bool:
        """Whether `respelled` decides this word's form, so that no network need be asked."""
        return False

    def certain_form(self, word: Word, forms: Sequence[str], before: str) -> str | None:
        """The form, if `respelled` would make the same of all these candidates after a word with this lemma."""
        return None

    def hangs_on_next(self, word: Word) -> bool:
        """Whether the next word may decide this one's form, in a way that `respelled` does not know."""
        return word.upos in ("DET", "ADP")

    def controller(self, word: Phrase, subject: Phrase | None) -> Phrase | None:
        """What a predicate, its auxiliary or its reflexive agrees with. A participle in a perfect tense may not."""
        if not self.perfect_auxiliaries:
            return subject
        if word.base in ("aux", "cop"):
            return None if word.features.get("VerbForm") == "Part" else subject
        auxiliaries = {each.key for each in word.all("aux", "cop")}
        return None if auxiliaries and auxiliaries <= self.perfect_auxiliaries else subject

    def agreeing_part(self, subject: Phrase) -> Phrase:
        """The word of a subject whose features its verb takes: *files*, in *some of the files*."""
        is_open = subject.upos in ("PRON", "DET", "ADJ", "SYM") and not {"Number", "Person"} & subject.features.keys()
        return (subject.first("nmod") or subject) if is_open else subject

    def follows_predicate(self, demonstrative: Phrase) -> bool:
        """Whether it agrees with the noun after its copula, as in *these are keys*, and unlike in *das sind*."""
        return demonstrative.features.get("Gender") != "Neut"

    def is_dropped(self, tree: Tree, determiner: int) -> bool:
        """Whether a determiner has no form for the features that its head has been given."""
        return False

    def reordered(self, draft: Draft) -> tuple[int, ...]:
        """The order of a UD tree, mended where grammar leaves no choice and the treebank has too few examples."""
        return draft.sequence

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        """The forms, mended where they hang on a neighbour. `words` are the tree's, with their agreement filled in."""
        return forms

    def space_between(self, left: str, right: str, right_word: Word) -> bool | None:
        """Whether two tokens must have a space between them, or must not; None leaves it to the treebank."""
        return None

    def joins(self, left: str, right: str, right_word: Word) -> bool | None:
        """Whether two words must be written as one token, or must not; None leaves it to the treebank."""
        return None

    def joined(self, *forms: str) -> str | None:
        """The token that these words in lower case make, if a rule spells it."""
        return None

    def required_tokens(self, draft: Draft) -> Iterable[Token]:
        """In lower case, the multiword tokens that the tree calls for, whatever the treebank would make of them."""
        return ()


def next_spoken(forms: Sequence[str], place: int) -> str:
    """The form after this place, past any quote or bracket that opens; empty at the end of the sentence."""
    return next((form for form in forms[place + 1 :] if form not in _OPENING_MARKS), "")
