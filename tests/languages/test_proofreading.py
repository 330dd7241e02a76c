"""Choices of style, which the count of garbled sentences overlooks."""

import pytest

from imsurreal.languages import language_rules


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("It's late, and we're sure they won't.", "It is late, and we are sure they will not."),
        ("I can't; you can not; Won't he? Can't she?", "I cannot; you cannot; Will not he? Cannot she?"),
        ("The bandit's 'red' hat", "The bandit's 'red' hat"),
        ("L'eau n'est qu'à moi", "L'eau n'est qu'à moi"),
    ],
)
def test_english_short_forms_are_written_out(text, plain):
    assert language_rules("en").proofreader.in_one_style(text) == plain
