import math
from dataclasses import fields

import numpy as np
import pytest

import imsurreal
from imsurreal.settings import Settings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"speller": "tag"}, "no speller 'tag'"),
        ({"context": "typo"}, "no context 'typo'"),
        ({"width": 0}, "width must be a whole number from 4"),
        ({"width": 8.5}, "width must be a whole number"),
        ({"dropout": math.nan}, "dropout must be a number from 0 to below 1"),
        ({"learning_rate": 0}, "above 0"),
        ({"insertion_bonus": math.inf}, "must be a number"),
        ({"marks": "no"}, "True or False"),
        ({"features": "lemma"}, "a list of names"),
        ({"decoders": ()}, "at least one decoder"),
        ({"droput": 0.1}, "did you mean 'dropout'"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(changes, message, tmp_path):
    with pytest.raises(imsurreal.SettingError, match=message):
        imsurreal.train(tmp_path / "unread.conllu", tmp_path / "model", changes=changes)
    assert not list(tmp_path.iterdir())


def test_lists_and_numpy_numbers_are_taken():
    assert Settings(features=["lemma"], width=np.int64(8), dropout=0) == Settings(features=("lemma",), width=8)
    assert type(Settings(width=np.int64(8)).width) is int


def test_every_setting_is_checked():
    for each in fields(Settings):
        with pytest.raises(imsurreal.SettingError, match=each.name):
            Settings(**{each.name: object()})
