"""The shipped models stay as good as they are."""

from functools import cache

import everyday
import pytest
from support import DATA, SHARED, needs_data, run

import imsurreal
from imsurreal.inputs.task.prepare import prepare_file
from imsurreal.model_file import shipped_models
from imsurreal.scoring.scores import score_files

# The official dev input, its treebank, and a BLEU just under the model's. Raise a floor when its model improves.
FLOORS = {
    "en": ("T1/en_ewt-ud-dev.conllu.xz", "en_ewt", 86.8),
    "en-deep": ("T2/en_ewt-ud-dev_DEEP.conllu.xz", "en_ewt", 59.5),
    "fr": ("T1/fr_sequoia-ud-dev.conllu.xz", "fr_sequoia", 89.0),
}
# A dev file that is read as plain UD, a BLEU just under the model's, and a share of blemished sentences just over it.
PLAIN_FLOORS = {
    "ja": ("current/ja_gsd", 88.4, 15.2),
    "ko": ("data/UD/ko_kaist", 81.4, 15.2),
    "lv": ("current/lv_lvtb", 72.6, 10.8),
    "pt": ("current/pt_bosque", 82.9, 10.0),
    "zh": ("current/zh_gsd", 84.0, 6.5),
}
SENTENCES = {
    "en": (everyday.ENGLISH, everyday.ENGLISH_TAGS),
    "en-deep": (everyday.ENGLISH_PLAIN, everyday.ENGLISH_TAGS),
    "fr": (everyday.FRENCH, everyday.FRENCH_TAGS),
    "ja": (everyday.JAPANESE, everyday.JAPANESE_TAGS),
    "ko": (everyday.KOREAN, everyday.KOREAN_TAGS),
    "lv": (everyday.LATVIAN, everyday.LATVIAN_TAGS),
    "pt": (everyday.PORTUGUESE, everyday.PORTUGUESE_TAGS),
    "zh": (everyday.CHINESE, everyday.CHINESE_TAGS),
}

load = cache(imsurreal.load)


def test_every_shipped_model_is_guarded():
    assert sorted([*FLOORS, *PLAIN_FLOORS]) == sorted(SENTENCES)
    assert sorted([*SENTENCES, "en-sketch", "fr-sketch"]) == shipped_models()  # tests/grammar guards these


@needs_data
@pytest.mark.parametrize("name", FLOORS)
def test_dev_bleu_is_above_its_floor(name, tmp_path):
    source, treebank, floor = FLOORS[name]
    run("realize", DATA / source, "-m", name, "--to", "sr", "-o", tmp_path / "out.txt")
    assert score_files(DATA / "UD" / f"{treebank}-ud-dev.conllu.xz", tmp_path / "out.txt").bleu > floor


@needs_data
@pytest.mark.parametrize("name", PLAIN_FLOORS)
def test_plain_ud_is_as_readable_as_it_was(name, tmp_path):
    treebank, floor, most_blemished = PLAIN_FLOORS[name]
    gold = SHARED / f"{treebank}-ud-dev.conllu.xz"
    run("realize", gold, "-m", name, "--keep", "nothing", "--to", "conllu", "-o", tmp_path / "out.conllu")
    scores = score_files(gold, tmp_path / "out.conllu")
    assert scores.bleu > floor
    assert scores.blemishes.share < most_blemished


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, (texts, _) in SENTENCES.items() for text in texts])
def test_an_everyday_sentence(name, text, tmp_path):
    (texts, tags), realizer = SENTENCES[name], load(name)
    (tmp_path / "ud.conllu").write_text(everyday.as_ud(text, texts[text], tags), encoding="utf-8")
    prepare_file(tmp_path / "ud.conllu", tmp_path / "input.conllu", realizer.track, blind=True)
    [tree] = imsurreal.read(tmp_path / "input.conllu")
    assert realizer.realize(tree).text == text
