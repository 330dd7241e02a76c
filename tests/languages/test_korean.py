"""The joints of Korean morphemes. The spellings are model-labelled."""

import random
from unicodedata import normalize

import pytest
from support import conllu, sentences

import imsurreal
from imsurreal.languages import language_rules
from imsurreal.languages.ko.joints import spellings
from imsurreal.syntax.domains import combine
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

CASES = """
    학교+에서 학교에서; 가+았+다 갔다; 먹+었+다 먹었다; 공부+하+었+다 공부했다 공부하였다; 오+아서 와서;
    배우+었+다 배웠다; 주+어 줘 주어; 쓰+었+다 썼다; 바쁘+아서 바빠서; 부르+어 불러; 따르+아 따라;
    돕+았+다 도왔다; 춥+ㄴ 추운; 잡+ㄴ 잡은;
    듣+어 들어; 받+아 받아; 걷+어 걸어 걷어; 짓+었+다 지었다; 웃+었+다 웃었다; 파랗+ㄴ 파란; 파랗+아 파래; 좋+아 좋아;
    만들+ㅂ니다 만듭니다; 먹+ㅂ니다 먹습니다; 살+ㅁ 삶; 알+는 아는 알는; 덥+으면 더우면;
    학생+이+었+다 학생이었다; 의자+이+었+다 의자였다 의자이었다; 의자+이+다 의자이다 의자다; 학생+이+다 학생이다;
    가+시+어요 가세요 가시어요; pc+에 pc에
"""
PIECES = "하 이 아 었 ㄴ ㄹ ㅂ니다 ㅆ 으 으면 르 푸 돕 듣 놓 지 요 게 시 어요 에요 면 은 x 7 漢 ㅋ 여 오 그렇"


@pytest.mark.parametrize("case", [case.split() for case in CASES.split(";")], ids=lambda c: c[0])
def test_a_joint(case):
    lemma, *forms = case
    assert spellings(lemma.split("+")) == forms


def test_any_morphemes_have_a_few_spellings():
    rng = random.Random(1)
    for _ in range(5000):
        found = spellings(rng.choices(PIECES.split(), k=rng.randint(1, 7)))
        assert 1 <= len(found) <= 12
        assert all(found)


def test_the_rules_leave_alone_what_is_not_spelt_out():
    rules = language_rules("ko")
    assert rules.spellings("c++", "NOUN") == rules.spellings(rules.fold("먹다"), "VERB") == []
    assert rules.spellings(rules.fold("가+았+다"), "VERB") == [normalize("NFD", "갔다")]


@pytest.mark.parametrize(
    ("lemma", "xpos", "form"),
    [
        ("바다+은", "ncn+jxt", "바다는"),
        ("산+가", "_", "산이"),
        ("서울+으로+는", "nq+jca+jxt", "서울로는"),
        ("책+나", "NNG+JX", "책이나"),
        ("3+를", "nnc+jco", "3을"),
        ("2+으로", "nnc+jca", "2로"),
        ("PC+을", "f+jco", "PC를"),
        ("바다+이+다", "ncn+jp+ef", None),
        ("거+이", "nbn+jcs", None),
        ("증거+이", "ncn+jcs", "증거가"),
        ("먹+는", "pvg+etm", None),
        ("Google+을", "f+jco", None),
    ],
)
def test_a_particle_follows_the_sound_before_it(lemma, xpos, form):
    tree, order = build_tree([Word(lemma, "NOUN", xpos)], [-1])
    assert language_rules("ko").respelled(Draft(tree, tuple(order)), tree.words, ["-"]) == [form or "-"]


def test_a_date_runs_from_the_year_down_with_each_numeral_on_its_counter():
    rows = """
        1 _ 2031 NUM nno _ 2 nummod
        2 _ 년 NOUN nbu _ 4 compound
        3 _ 4 NUM nno _ 4 nummod
        4 _ 월 NOUN nbu _ 6 compound
        5 _ 9 NUM nno _ 6 nummod
        6 _ 일+에 ADV nbu+jca _ 7 obl
        7 _ 오+았+다 VERB pvg+ep+ef _ 0 root
    """
    [sentence], rng = sentences(conllu(rows)), random.Random(1)
    assert imsurreal.load("ko").realize(sentence, keep="nothing").text == "2031년 4월 9일에 왔다"
    tree = sentence.tree
    for _ in range(30):
        domains = {head: rng.sample([head, *below], len(below) + 1) for head, below in enumerate(tree.dependents)}
        draft = Draft(tree, language_rules("ko").reordered(Draft(tree, combine(tree, domains))))
        assert "2031 년 4 월 9 일+에" in " ".join(draft.lemmas)
