"""All that the stage counts in its treebanks and dictionaries before it trains."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from imsurreal.formats.dictionary import Dictionary
from imsurreal.grammar.counts import Evidence
from imsurreal.languages import language_rules
from imsurreal.languages.base import Language
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.settings import Settings
from imsurreal.stages.base import Tables, Treebanks
from imsurreal.stages.inflect.base import LONGEST_LEMMA
from imsurreal.stages.inflect.whole_words import cues
from imsurreal.stages.inflect.whole_words.agreement import Agreement, agreement_tables
from imsurreal.stages.inflect.whole_words.analogy import analogy_tables
from imsurreal.stages.inflect.whole_words.candidates import shape_of
from imsurreal.stages.inflect.whole_words.chooser import cue_vocabulary
from imsurreal.stages.inflect.whole_words.hosts import host_kinds, with_hosts
from imsurreal.stages.inflect.whole_words.letters import letter_tables
from imsurreal.stages.inflect.whole_words.mutations import mutation_table
from imsurreal.stages.inflect.whole_words.neighbours import neighbour_tables
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms, paradigm_tables, with_listed
from imsurreal.stages.inflect.whole_words.respelling import Respelling, respelling_table
from imsurreal.stages.inflect.whole_words.scripts import find_script
from imsurreal.stages.inflect.whole_words.sentence_cues import SentenceCues, needed_kinds
from imsurreal.stages.inflect.whole_words.tags import SLIPS, Tag, make_tag, tag_of
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.word import Word
from imsurreal.system.spool import joined, mapped

_NATIVE_LETTER = Evidence(uses=3)  # of the lemmas that end in it


def teaches(word: Word) -> bool:
    return set(word.features).isdisjoint(SLIPS) and len(word.lemma) <= LONGEST_LEMMA


def counted_tables(treebanks: Treebanks, settings: Settings, tables: Tables) -> Tables:
    """The encoder's `tables` with the stage's own."""
    language = language_rules(settings.language)
    tables["agreement"] = agreement_tables((each.gold.tree for each in treebanks[0]), language)
    agreement = Agreement(tables["agreement"], language)
    followed = mapped(lambda each: each.gold, treebanks[0])  # spelling is a habit of the treebank
    tables["hosts"] = host_kinds(followed)

    def completed(gold: Draft) -> list[Word]:
        return with_hosts(gold, agreement.completed(gold.tree), tables["hosts"])

    own, others = (_count_uses(references, completed, language) for references in (treebanks[0], joined(treebanks[1:])))
    endings = Counter(language.fold(lemma)[-1] for lemma in {word.lemma for word, _ in own})
    alphabet = {letter for letter, count in endings.items() if _NATIVE_LETTER.shows(count, count)}
    alphabet |= {letter for word, _ in own if word.upos in ("NOUN", "VERB") for letter in language.fold(word.lemma)}
    tables["alphabet"] = sorted(letter for letter in alphabet if letter.isalpha() or not letter.isascii())

    attested = ((language.fold(word.lemma), word.upos, form) for word, form in own)
    tables["respelling"] = respelling_table(attested, language.morpheme_separator)
    respelt = Respelling(tables["respelling"])

    counts, letters = Counter[tuple[str, Tag, str]](), frozenset(tables["alphabet"])
    shapes: dict[tuple[str, Tag], str] = {}
    for uses in (own, others):  # the first treebank's word stands wherever it has one
        settled = set(shapes)
        for (word, form), count in uses.items():
            lemma, tag = respelt(language.fold(word.lemma), word.upos), tag_of(word)
            if (lemma, tag) not in settled:
                counts[lemma, tag, form] += count
                shapes.setdefault((lemma, tag), shape_of(word, lemma, letters))
    tables["paradigms"] = paradigm_tables(counts or {("_", (), "_"): 1})
    tables["letters"] = letter_tables(form for _, _, form in counts)
    tags, separator = sorted({tag for _, tag, _ in counts}), language.morpheme_separator
    tables["analogy"] = analogy_tables(counts, shapes, tags, separator)
    scripts = [(lemma, tag, find_script(lemma, form, separator)) for lemma, tag, form in counts]
    described = (cues.word_cues(lemma, tag, shapes[lemma, tag], [script]) for lemma, tag, script in scripts)
    golds = mapped(lambda each: each.gold, joined(treebanks))
    tables |= needed_kinds(golds, Paradigms(tables["paradigms"]))
    around = map(SentenceCues(tables).all_in, golds)
    tables["word_cues"] = cue_vocabulary(chain.from_iterable(chain(described, around)), settings.max_vocab)
    # A script of one frequent word, such as "be" to "is", is worth an embedding too.
    of_forms = (
        cues.script_cues(script) * min(2, 1 + count // 4) for (*_, script), count in zip(scripts, counts.values())
    )
    tables["form_cues"] = [*cue_vocabulary(chain.from_iterable(of_forms)), *cues.figure_cues()]
    tables |= neighbour_tables(((gold, completed(gold)) for gold in followed), language)
    tables["mutations"] = mutation_table(followed, language)
    return tables | {"word_list": "", "derives": not separator}


def with_entries(tables: Tables, dictionary: Dictionary, language: Language) -> Tables:
    fold, respelt = language.fold, Respelling(tables["respelling"])
    listed = [
        (respelt(fold(each.lemma), each.upos), make_tag(each.upos, each.features), fold(each.form))
        for each in dictionary.entries
    ]
    paradigms = with_listed(tables["paradigms"], listed)
    tags = {"|".join(tag) for _, tag, _ in listed}
    cells = [f"cell={number}" for number, (tag, _) in enumerate(paradigms["tags"]) if tag in tags]
    words = "\n".join(sorted(set(map(fold, dictionary.words))))
    # A dictionary that knows more lemmas than the treebank leaves few forms to be derived.
    tables = tables | {"derives": tables["derives"] and len(paradigms["listed"]) < len(paradigms["attested"])}
    return tables | {"paradigms": paradigms, "word_list": words, "form_cues": tables["form_cues"] + cells}


@lru_cache(CACHED_WORDS)
def _bare(word: Word) -> Word:
    """The word without what its form cannot depend on but through the network."""
    return Word(word.lemma, word.upos, "_", word.features)


def _count_uses(
    references: Sequence[Reference], completed: Callable[[Draft], list[Word]], language: Language
) -> Counter[tuple[Word, str]]:
    """How often each word has each form. A sentence in two releases counts once for each way it is annotated."""
    uses, seen = Counter[tuple[Word, str]](), set[int]()
    for reference in references:
        gold, words = reference.gold, completed(reference.gold)
        text = "".join(gold.words)
        for place, (number, form) in enumerate(zip(gold.sequence, gold.words)):
            if teaches(words[number]):
                use = _bare(words[number]), language.fold(form)
                if (key := hash((use, text, place))) not in seen:  # there may be millions, too many to hold whole
                    seen.add(key)
                    uses[use] += 1
    return Counter(dict(sorted(uses.items())))
