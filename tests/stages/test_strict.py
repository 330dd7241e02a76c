"""The networks of `sr19-strict` against the same networks in NumPy, one word and one step at a time."""

from functools import cache, partial
from unicodedata import normalize

import numpy as np
import pytest
from conftest import QUICK
from search.test_beam import best_derivation, random_sentence

import imsurreal
from imsurreal.languages.base import Language
from imsurreal.model_file import load_model
from imsurreal.nn.attending import COPY, DELETE, END, PointerEditor, SequenceWriter, character_tables, edit_operations
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import dy
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.search.beam import RIGHT
from imsurreal.stages import stage_class
from imsurreal.stages.contract.stage import OUTSIDE, spelling_pairs
from imsurreal.stages.order.decoder import SIDES
from imsurreal.stages.order.glimpse import GlimpseDecoder
from imsurreal.training.data import read_corpus
from imsurreal.training.recipes import RECIPES

STRICT = RECIPES["sr19-strict"]
PAIRS = [("go", "went"), ("a", "an"), ("être", "été"), ("하+았다", "했다"), ("de le", "du"), ("sheep", "sheep")]


def with_random_weights(build, scale=1.0):
    """The network that `build` makes of its weights, with every one of them far from zero, and their arrays."""
    shapes, rng = Weights(0), np.random.default_rng(1)
    build(shapes)
    weights = Weights({name: scale * rng.normal(size=array.shape) for name, array in shapes.arrays().items()})
    return build(weights), weights


def softmax(values):
    powers = np.exp(values - values.max())
    return powers / powers.sum()


class Plain:
    """Layers by their names, for one vector at a time."""

    def __init__(self, weights, prefix):
        self.weights = weights  # DyNet's parameters do not keep their own collection alive
        self.arrays = {name.removeprefix(prefix): array for name, array in weights.arrays().items()}

    def linear(self, name, inputs):
        return self.arrays[f"{name}.matrix"] @ inputs + self.arrays.get(f"{name}.bias", 0)

    def mlp(self, name, inputs):
        return self.linear(f"{name}.output", np.tanh(self.linear(f"{name}.hidden", inputs)))

    def lstm(self, name, sequence, context=0):
        outputs, output = [], np.zeros(len(self.arrays[f"{name}.bias"]) // 4)
        memory = output
        for inputs in sequence:
            gates = self.linear(f"{name}.input", inputs) + self.linear(f"{name}.recurrent", output) + context
            *opened, update = np.split(gates + self.arrays[f"{name}.bias"], 4)
            admit, keep, show = (1 / (1 + np.exp(-gate)) for gate in opened)
            memory = admit * np.tanh(update) + keep * memory
            outputs.append(output := show * np.tanh(memory))
        return outputs

    def bilstm(self, name, sequence):
        ahead, back = self.lstm(f"{name}.forward", sequence), self.lstm(f"{name}.backward", sequence[::-1])
        return np.hstack([ahead, back[::-1]])


class PlainSpeller(Plain):
    def __init__(self, weights, kind, alphabet):
        super().__init__(weights, "speller.")
        self.alphabet, self.operations = alphabet, [*kind.symbols, *alphabet]
        # The decoder keeps the matrices' columns for the binary feature apart; here it is concatenated, as published.
        self.keys, self.values = self.arrays["key.matrix"].T, self.arrays["value.matrix"]
        self.has_pointer = kind is PointerEditor
        if self.has_pointer:
            self.keys = np.hstack([self.keys, self.arrays["pointer_key.matrix"].T])
            self.values = np.hstack([self.values, self.arrays["pointer_value.matrix"]])

    def embed(self, character):
        return self.arrays["characters"][2 + self.alphabet.index(character) if character else 0]

    def chances(self, context, source, done):
        """Of each operation after those `done`, and the text so far."""
        characters = self.bilstm("reader", [self.embed(each) for each in source])
        context, inputs = self.linear("context", context), [self.arrays["start"]]
        pointer, text, last = 0, "", ""
        for operation in [*done, None]:
            marked = np.column_stack([characters, np.arange(len(source)) == pointer])
            memory = (marked if self.has_pointer else characters).T
            query = self.linear("query", self.lstm("decoder", inputs, context)[-1])
            attention = softmax(query @ self.keys @ memory / np.sqrt(len(query)))
            inputs.append(np.concatenate([self.values @ memory @ attention, self.embed(last)]))
            if operation is not None:
                last = source[pointer] if operation == COPY else "" if operation == DELETE else operation
                pointer, text = pointer + (operation in (COPY, DELETE)), text + last
        return dict(zip(self.operations, softmax(self.mlp("output", self.lstm("decoder", inputs, context)[-1])))), text


def random_speller(kind):
    tables = character_tables(PAIRS)
    speller, weights = with_random_weights(lambda weights: kind(weights, tables, 5, 12), 0.7)
    contexts = np.random.default_rng(2).normal(size=(5, len(PAIRS)))
    dy.renew_cg()
    return speller, PlainSpeller(weights, kind, tables["alphabet"]), contexts


@pytest.mark.parametrize(
    ("lemma", "form", "operations"),
    [
        ("try", "tries", [COPY, COPY, DELETE, "i", "e", "s", END]),
        ("man", "men", [COPY, DELETE, "e", COPY, END]),
        ("sag", "gesagt", ["g", "e", COPY, COPY, COPY, "t", END]),
        ("le", "l", [COPY, DELETE, END]),
        ("ox", "ox", [COPY, COPY, END]),
    ],
)
def test_edits_have_no_substitution(lemma, form, operations):
    assert edit_operations(lemma, form) == operations


def test_characters_stay_whole():
    assert character_tables([(Language().letters("하다"), Language().letters("É"))]) == {"alphabet": ["é", "다", "하"]}


@pytest.mark.parametrize("kind", [PointerEditor, SequenceWriter])
def test_words_in_step_have_the_losses_that_they_would_alone(kind):
    speller, plain, contexts = random_speller(kind)
    expected = []
    for word, (source, target) in enumerate(PAIRS):
        gold = edit_operations(source, target) if kind is PointerEditor else [*target, END][: 2 * len(source)]
        for time, operation in enumerate(gold):
            chances, _ = plain.chances(contexts[:, word], source, gold[:time])
            expected.append((time, word, -np.log(chances[operation])))
    sources, targets = ([normalize("NFD", text) for text in texts] for texts in zip(*PAIRS))
    losses = speller.losses(dy.inputTensor(contexts, batched=True), sources, targets, TrainingMode(0))
    assert losses.vec_value() == pytest.approx([loss for *_, loss in sorted(expected)], abs=1e-3)


@pytest.mark.parametrize("kind", [PointerEditor, SequenceWriter])
def test_words_in_step_are_spelt_as_they_would_be_alone(kind, monkeypatch):
    monkeypatch.setattr(PointerEditor, "most_steps", SequenceWriter.most_steps)  # rounding errors grow with each step
    speller, plain, contexts = random_speller(kind)
    sources, expected = [source for source, _ in PAIRS], []
    for word, source in enumerate(sources):
        done = []
        while True:
            chances, text = plain.chances(contexts[:, word], source, done)
            best = max(chances, key=chances.get)
            is_past = best in (COPY, DELETE) and done.count(COPY) + done.count(DELETE) == len(source)
            if best == END or is_past or len(done) == 2 * len(source):
                break
            done.append(best)
        expected.append(text)
    assert len(set(expected)) > 3
    assert speller.spell(dy.inputTensor(contexts, batched=True), sources, [()] * len(sources)) == expected


@pytest.mark.parametrize(("operation", "spelling"), [(COPY, "øx"), (DELETE, ""), ("a", "a" * 100)])
def test_editing_ends_whatever_the_network_says_and_copies_unseen_characters(operation, spelling):
    shapes, tables = Weights(0), {"alphabet": ["a", "x"]}
    PointerEditor(shapes, tables, 5, 8)
    bias = 99.0 * np.array([each == operation for each in (*PointerEditor.symbols, "a", "x")])
    weights = Weights(shapes.arrays() | {"speller.output.output.bias": bias})
    dy.renew_cg()
    assert PointerEditor(weights, tables, 5, 8).spell(dy.zeros(5), ["øx"], [()]) == [spelling]


def random_contraction(dev_file):
    references = read_corpus(dev_file, "shallow", None, None).references
    settings = STRICT.settings("con", {"width": 8, "rare_dropout": 0})
    kind = stage_class("con", settings)
    tables = kind.build_tables([references], settings)
    stage, weights = with_random_weights(partial(kind, settings=settings, tables=tables))
    return stage, weights, tables, references


def tag_logits(plain, vectors, earlier):
    """Of the word that follows those with the `earlier` tags."""
    place, absent = len(earlier), plain.arrays["absent"]
    before = vectors[place - 1] if place else absent[0]
    after = [vectors[place + step] if place + step < len(vectors) else absent[step] for step in (1, 2)]
    in_group = before if earlier and earlier[-1] != OUTSIDE else absent[3]
    return plain.mlp("tagger", np.concatenate([vectors[place], before, *after, in_group]))


def test_each_contraction_tag_hears_whether_a_group_is_open(dev_file):
    stage, weights, _, _ = random_contraction(dev_file)
    plain, vectors, tags = Plain(weights, ""), np.random.default_rng(3).normal(size=(40, stage.encoder.size)), []
    for _ in vectors:
        tags.append(int(tag_logits(plain, vectors, tags).argmax()))
    dy.renew_cg()
    words = dy.inputTensor(vectors.T, batched=True)
    assert len(set(tags)) == 3
    assert stage._tags(words) == tags
    summaries = [plain.bilstm("groups", vectors[start:end])[-1] for start, end in ((0, 2), (5, 8))]
    assert stage._contexts(words, [(0, 2), (5, 8)]).vec_value() == pytest.approx(np.ravel(summaries), abs=1e-3)


def test_the_contraction_loss_follows_the_gold_tags_and_spells_each_group(dev_file):
    stage, weights, tables, references = random_contraction(dev_file)
    plain, speller = Plain(weights, ""), PlainSpeller(weights, SequenceWriter, tables["alphabet"])
    reference = next(each for each in references if each.gold.contractions)
    given, groups = stage.given(reference), reference.gold.contractions
    dy.renew_cg()
    vectors, tags = stage.encoder(given, None).npvalue().T, stage.gold_labels(reference, given)
    chances = [softmax(tag_logits(plain, vectors, tags[:place]))[tag] for place, tag in enumerate(tags)]
    for group, (source, target) in zip(groups, spelling_pairs(reference.gold, Language())):
        summary = plain.bilstm("groups", vectors[group.start : group.end])[-1]
        for time, operation in enumerate([*target, END]):
            chances.append(speller.chances(summary, source, target[:time])[0][operation])
    expected = -np.log(chances).sum() / (len(tags) + len(groups))
    assert stage.loss(reference, TrainingMode(0)).value() == pytest.approx(expected, abs=1e-3)


def test_later_stages_add_a_bilstm_over_the_sentence_to_each_tree_vector(dev_file):
    drafts = [each.ordered for each in read_corpus(dev_file, "shallow", 5, None).references]
    settings = STRICT.settings("inf", {"width": 8})
    tables = context_tables([drafts], settings)
    encoder, weights = with_random_weights(partial(ContextEncoder, settings=settings, tables=tables))
    plain, of_trees = Plain(weights, ""), Weights(weights.arrays())
    tree_encoder = Encoder(of_trees, settings, tables)
    for draft in drafts:
        dy.renew_cg()
        encoded = tree_encoder(draft.tree, None).npvalue().T
        words = np.array([plain.linear("projection", encoded[word]) for word in draft.sequence])
        found = encoder(draft, None).npvalue().T
        assert found == pytest.approx(words + plain.bilstm("sentence", words), abs=1e-3)


def glimpse_gain(plain, decoder, vectors, tour, run, word, side):
    words, outward = vectors[:, list(tour)].T, run if side == RIGHT else run[::-1]
    read = [words[each] for each in (outward[outward.index(0) :] if decoder == "h2d" else outward)]
    output = plain.lstm(f"lstm{side}", read if decoder == "h2d" else [plain.arrays["start"][0], *read])[-1]
    waiting = np.delete(words, list(run), axis=0)
    glimpsing, pointing = np.hsplit(plain.arrays[f"pointer{side}"], [len(output)])
    glimpse = softmax(waiting @ glimpsing @ output) @ waiting
    return words[word] @ pointing @ np.concatenate([output, glimpse])


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("seed", range(2))
def test_the_glimpse_sees_only_the_words_left_in_its_domain(name, seed):
    decoder, weights = with_random_weights(lambda weights: GlimpseDecoder(weights, name, 6))
    layout, _, vectors = random_sentence(seed)
    dy.renew_cg()
    search = decoder.search(dy.inputTensor(vectors, batched=True), layout, 1000)
    for tour, ranking in zip(layout.tours, search.results):
        alone = cache(partial(glimpse_gain, Plain(weights, f"{name}."), name, vectors, tour))
        expected = [best_derivation(order, SIDES[name], alone) for _, order in ranking]
        assert [score for score, _ in ranking] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("width", [1, 4])
def test_the_glimpses_replayed_loss_is_the_hinge_that_the_search_found(name, width):
    decoder, _weights = with_random_weights(lambda weights: GlimpseDecoder(weights, name, 6))
    for seed in range(5):
        layout, gold, vectors = random_sentence(seed)
        dy.renew_cg()
        encoded = dy.inputTensor(vectors, batched=True)
        search = decoder.search(encoded, layout, width, gold)
        scores = [score for *_, score in search.history]
        hinge = sum(scores[each] - scores[right] for right, wrong in search.violations for each in wrong)
        assert dy.esum(decoder.loss(encoded, layout, width, gold)).value() == pytest.approx(hinge, abs=1e-2)


@pytest.mark.parametrize("always", [True, False])
def test_a_narrow_win_teaches_only_with_hinge_when_best(always):
    decoder, _weights = with_random_weights(
        lambda weights: GlimpseDecoder(weights, "l2r", 6, hinge_when_best=always), 0.1
    )
    layout, other, vectors = random_sentence(0)
    dy.renew_cg()
    encoded = dy.inputTensor(vectors, batched=True)
    best = [ranking[0][1] for ranking in decoder.search(encoded, layout, 1000).results]
    assert bool(decoder.loss(encoded, layout, 1000, best)) == always
    assert decoder.loss(encoded, layout, 1000, other)


@pytest.mark.parametrize(("language", "tasks"), [("en", ["lin", "inf"]), ("fr", ["lin", "inf", "con"])])
def test_the_recipe_has_the_papers_stages_and_no_lexicon(language, tasks, train_file, dev_file, tmp_path):
    changes = {"max_step": 10, "eval_every": 10, "width": 8, "beam_size": 2}
    imsurreal.train(train_file, tmp_path / "m", dev_file, recipe="sr19-strict", language=language, changes=changes)
    stages = load_model(tmp_path / "m").stages
    assert [stage.task for stage in stages] == tasks
    assert not any(stage.tables.get(name) for stage in stages for name in ("lexicon", "groups", "closed"))


def test_moments_last_through_a_check_only_if_kept(train_file, dev_file, tmp_path):
    def weights(**changes):
        changes = QUICK | {"max_step": 40, "width": 8, "rare_dropout": 0, "decay": True} | changes
        imsurreal.train(train_file, tmp_path / "m", dev_file, recipe="sr19-strict", tasks=["inf"], changes=changes)
        return load_model(tmp_path / "m").stages[0].weights["speller.start"]

    unchecked = weights(eval_every=40)
    assert np.array_equal(weights(eval_every=10), unchecked)
    assert not np.array_equal(weights(eval_every=10, keep_moments=False), unchecked)
