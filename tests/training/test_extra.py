"""Extra data: all of it gives the vocabulary, little of it is held, and training ends on gold."""

import gc
import pickle
from itertools import islice

from support import conllu, sentences

from imsurreal.nn.features import word_tables
from imsurreal.settings import Settings
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.system.spool import Spool
from imsurreal.training.extra import ExtraData
from imsurreal.training.schedule import Schedule


def sentence(noun, number="Sing", sent_id=1):
    return conllu(f"# sent_id = {sent_id}\n1 {noun} {noun} NOUN _ Number={number} 2 nsubj\n2 ran run VERB _ _ 0 root")


def extra_data(path, nouns, ratio=1):
    path.write_text("".join(map(sentence, nouns)))
    gold = [sentences(sentence("owl"))[0].reference]
    return gold, ExtraData([path], gold, "shallow", ratio)


def test_the_last_sentences_give_words_too_and_none_is_held(tmp_path):
    gold, extra = extra_data(tmp_path / "extra", ["elk"] * 2500 + ["gnu"] * 2)
    assert len(pickle.dumps(extra)) < 2000
    vocabulary = TspOrder.build_tables([gold, extra.where(bool)], Settings())["vocabulary"]
    assert (vocabulary["lemma=elk"], vocabulary["lemma=gnu"]) == (2500, 2)


def test_a_spool_serves_its_copies_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    spool = Spool(range(2500))
    assert list(pickle.loads(pickle.dumps(spool))) == list(spool) == list(range(2500))
    del spool
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_a_sentence_in_two_releases_counts_once():
    trees = [each.tree for each in sentences(sentence("owl") + sentence("owl", sent_id=2) + sentence("owl", "Ptan"))]
    vocabulary = word_tables([trees], Settings(count_once=True))["vocabulary"]
    assert (vocabulary["lemma=owl"], vocabulary["morph=Number=Ptan"]) == (2, 1)
    assert word_tables([trees], Settings())["vocabulary"]["lemma=owl"] == 3


def test_gold_takes_over_towards_the_end(tmp_path):
    gold, extra = extra_data(tmp_path / "extra", ["elk"] * 10, ratio=3)
    schedule = Schedule([gold], extra, bool, Settings(max_step=1000, treebanks=2, gold_finish=1.0))
    is_extra = [number for number, _ in islice(schedule.sentences(1), 1000)]
    assert sum(is_extra[:100]) == 74
    assert sum(is_extra[-20:]) <= 1
