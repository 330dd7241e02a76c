"""Making shared-task inputs from a UD treebank."""

import random

from imsurreal.errors import SettingError
from imsurreal.formats.names import treebank_of
from imsurreal.formats.writer import COPIED, shared_task_rows
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.sentence import Sentence
from imsurreal.inputs.task.deep import to_deep
from imsurreal.inputs.task.graft import as_aligned
from imsurreal.inputs.task.plain import as_expanded
from imsurreal.languages import language_rules
from imsurreal.languages.codes import language_code
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import with_marks, without_marks
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath, refuse_overwrite, write_text


def attested(sentence: Sentence) -> Draft:
    """The finished sentence of a UD block. A shared-task block is refused."""
    if sentence.format != "ud" or sentence.attested is None:
        raise sentence.error("this is a shared-task file, where a UD file (forms in column 2, in order) is needed")
    return sentence.attested.gold


def _as_input(sentence: Sentence) -> Draft:
    """The sentence over the words that `realize` would read. A stray word with no lemma is as the organisers had it."""
    gold = attested(sentence)
    if not sentence.lacks_lemmas and sentence.as_written is sentence:
        return gold
    tree, numbers = sentence.numbered_input
    words = [
        word._replace(features=(*word.features, COPIED)) if number in tree.pins.copied else word
        for word, number in zip(sentence.input_words, numbers)
    ]
    by_number = dict(zip(sentence.numbered[1], words))
    return gold.with_words([by_number[number] for number in range(len(by_number))])


def prepare_reference(gold: Draft, track: Track, *, marks: bool = True) -> Reference:
    """A UD sentence as a training example of the track, with or without `lin=` marks."""
    if track == "shallow":
        return Reference((with_marks(gold) if marks else without_marks(gold)).rebuilt())
    if track == "deep":
        return to_deep(gold, marks=marks)
    if track == "sketch":  # the first stage makes the sketch, once it knows the treebank
        return Reference(as_expanded(gold))
    raise SettingError(f"the track is shallow, deep or sketch, not {track!r}")


def prepare_file(
    ud_path: FilePath,
    out_path: FilePath = "-",
    track: Track = "shallow",
    *,
    blind: bool = False,
    marks: bool = True,
    seed: int = 1,
    language: str | None = None,
) -> int:
    """Write a UD file as shared-task input with shuffled rows, and return the number of sentences.

    A blind file holds the input trees alone. Any other is in the aligned layout, and can train every stage.
    The track "sketch" gives lines of JSON instead, and is the only one to use `language`.
    """
    refuse_overwrite([out_path], [ud_path])
    if track == "sketch":
        return _prepare_sketches(ud_path, out_path, language or treebank_of(ud_path))
    shuffler = random.Random(seed)
    number = 0
    with write_text(out_path) as out:
        for number, sentence in enumerate(read_sentences(ud_path), 1):
            reference = prepare_reference(_as_input(sentence) if blind else attested(sentence), track, marks=marks)
            draft = Draft(reference.tree) if blind else reference.gold
            words = draft.tree.words
            rows = [row for row, word in enumerate(words) if not word.added]
            shuffler.shuffle(rows)
            if blind:
                out.write(f"# sent_id = {sentence.sent_id or number}\n")
                out.write(shared_task_rows(draft, rows, forms=False, ids=False))
            else:
                out.write(as_aligned(draft, rows + [row for row in draft.sequence if words[row].added], number))
    return number


def _prepare_sketches(ud_path: FilePath, out_path: FilePath, language_name: str | None) -> int:
    """The whole file is read first, as it tells which function words go without saying."""
    from imsurreal.grammar.counts import Habits
    from imsurreal.grammar.expansion import learn_habits
    from imsurreal.grammar.stripping import to_sketch
    from imsurreal.inputs.sketches import as_json

    language = language_rules(language_name and language_code(language_name))
    sentences = [as_expanded(attested(sentence)) for sentence in read_sentences(ud_path)]
    habits = Habits(learn_habits(sentences, language))
    with write_text(out_path) as out:
        out.writelines(as_json(to_sketch(gold, habits, language)) + "\n" for gold in sentences)
    return len(sentences)
