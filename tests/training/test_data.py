import logging
import random
from collections import Counter
from itertools import islice

import pytest
from support import DATA, conllu, needs_data, run

import imsurreal
from imsurreal.languages.recognition import recognised_language
from imsurreal.model_file import load_model
from imsurreal.training.data import load_data, read_corpus
from imsurreal.training.extra import ExtraData

CYCLE = conllu("1 owls owl NOUN _ _ 2 nsubj\n2 hoot hoot VERB _ _ 1 dep")


def hoots(noun, count):
    return conllu(f"1 {noun} {noun} NOUN _ _ 2 nsubj\n2 hoots hoot VERB _ _ 0 root") * count


def test_every_extra_file_is_used_and_recorded(tmp_path):
    for noun in ("owl", "elk", "gnu"):
        (tmp_path / noun).write_text(hoots(noun, 5))
    run("train", "-t", "owl", "-e", "elk", "-e", "gnu", "-m", "m", "--tasks", "tsp", "--max-step", 4, cwd=tmp_path)
    model = load_model(tmp_path / "m")
    assert [each["file"] for each in model.about["extra"]] == ["elk", "gnu"]
    assert {"lemma=elk", "lemma=gnu"} <= model.stages[0].tables["vocabulary"].keys()


def test_a_short_run_sees_an_extra_file_that_follows_a_long_one(tmp_path):
    for noun, count in (("elk", 1500), ("gnu", 100)):
        (tmp_path / noun).write_text(hoots(noun, count))
    gold = read_corpus(tmp_path / "gnu", "shallow", None, None).references
    extra = ExtraData([tmp_path / "elk", tmp_path / "gnu"], gold, "shallow", 1)
    first = islice(extra.forever(bool, random.Random(0)), 1000)
    assert Counter(each.gold.lemmas[0] for each in first) == {"elk": 900, "gnu": 100}


def test_a_bad_tree_in_any_file_is_skipped_on_request_with_one_warning(tmp_path):
    for name in ("train", "dev", "extra"):
        (tmp_path / name).write_text(hoots("owl", 1) + CYCLE + hoots("elk", 2))
    command = ["train", "-t", "train", "-d", "dev", "-e", "extra", "-m", "m", "--tasks", "tsp", "--max-step", 20]
    assert "train, line 4" in run(*command, status=1, cwd=tmp_path).stderr
    said = run(*command, "--skip-invalid", cwd=tmp_path).stderr
    warned = [line.split()[1] for line in said.splitlines() if line.endswith("sentence 2 is skipped")]
    assert warned == ["train,", "dev,", "extra,"]
    about = load_model(tmp_path / "m").about
    assert (about["train"][0]["sentences"], about["dev"]["sentences"]) == (3, 3)


LEMMAS = {
    "pt": "o de em que e um ser por para com se não ter seu ele este mais estar como poder fazer dizer",
    "gl": "o de en que e un ser por para con se non ter seu el este máis estar como poder facer dicir",
    "es": "el de en que y uno ser por para con él no tener su este más estar como poder hacer decir pero haber",
    "ca": "el de en que i un ser per amb ell no tenir seu aquest més estar com poder fer dir però haver",
    "tr": "ve bir bu ol için et yap değil çok gibi ben daha o de ile",
    "az": "və bir bu ol üçün et ilə deyil çox kimi mən də o daha",
    "ko": "하+다 책+을 나+는 집+에 너+의 먹+고 돈+은 비+가 것+이",
    None: "der die das und in sein zu von mit auf für nicht haben werden ein",
}


@pytest.mark.parametrize("code", LEMMAS)
def test_a_language_is_told_from_its_kin_by_its_commonest_lemmas(code):
    assert recognised_language(Counter(LEMMAS[code].split())) == code


def test_a_file_without_an_official_name_gets_its_languages_rules(tmp_path, caplog):
    path = tmp_path / "train.conllu"
    path.write_text("".join(conllu(f"1 {each} {each} X _ _ 0 root") for each in LEMMAS["pt"].split()), encoding="utf-8")
    with caplog.at_level(logging.INFO, "imsurreal"):
        model = imsurreal.train(path, tmp_path / "m", tasks=["tsp"], changes={"max_step": 1}).model
    assert model.about["language"] == model.stages[0].settings.language == "pt"
    assert "train.conllu are Portuguese" in caplog.text
    assert load_data([path], None, None, separate=False, language="gl").language == "gl"


@needs_data
@pytest.mark.parametrize("treebank", ["en_lines", "fr_partut", "ja_gsd", "ko_gsd", "pt_gsd", "es_gsd", "zh_gsd"])
def test_treebanks_are_recognised(treebank):
    data = load_data([DATA / "UD" / f"{treebank}-ud-dev.conllu.xz"], None, None, separate=False, first=150)
    assert data.language == (None if treebank == "zh_gsd" else treebank[:2])
