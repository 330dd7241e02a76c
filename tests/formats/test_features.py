"""The check for mistyped features."""

import json
from importlib.resources import files

import pytest

from imsurreal.formats.features import check_feature


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("Number=Plural", "did you mean Number=Plur?"),
        ("Number=Sg", "did you mean Number=Sing?"),
        ("number=plur", "did you mean Number=Plur?"),
        ("Num=Plur", "did you mean Number=Plur?"),
        ("Tnese=Present", "did you mean Tense=Pres?"),
        ("Number[psor]=Pl", "did you mean Number[psor]=Plur?"),
        ("Gender=Fem,Masculine", "did you mean Gender=Fem,Masc?"),
        ("Person=Third", "Person takes 0, 1, 2, 3, 4"),
        ("plural=yes", "write one as in Number=Plur"),
    ],
)
def test_a_slip_is_named_with_the_right_pair(given, advice):
    with pytest.raises(ValueError, match="is not a UD feature") as caught:
        check_feature(*given.split("="))
    assert str(caught.value) == f"{given} is not a UD feature: {advice}"


def test_every_feature_that_a_language_of_ud_documents_passes():
    languages = json.loads((files("udtools") / "data" / "feats.json").read_text("utf-8"))["features"].values()
    features = [(name, each) for language in languages for name, each in language.items() if each["permitted"]]
    pairs = {(name, value) for name, each in features for value in each["uvalues"] + each["lvalues"]}
    assert len(pairs) > 1000
    for pair in pairs:
        check_feature(*pair)


def test_what_a_model_has_seen_passes():
    check_feature("Tense", "Past,Remote", ["Tense=Remote"])
    check_feature("Cast", "Nom", ["Cast=Acc"])
    with pytest.raises(ValueError, match="Tense=Remote"):
        check_feature("Tense", "Remote")
