"""Inflection never alters data, and says every feature that it is given."""

import random
import string
from functools import cache

import pytest
from support import conllu, ordered, sentences

import imsurreal
from imsurreal.errors import InputError
from imsurreal.languages import language_rules
from imsurreal.model_file import shipped_models
from imsurreal.stages.inflect.data_words import with_data_whole
from imsurreal.syntax.features import split_features
from imsurreal.syntax.word import Word

load = cache(imsurreal.load)

VERBS = {"en": "see", "fr": "voir", "pt": "ver", "lv": "redzēt", "ja": "見る", "ko": "보+았+다", "zh": "看"}
FINITE = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def random_values(rng):
    """Each with the tag and the features that a parser would give it."""

    def some(letters, size):
        return "".join(rng.choices(letters, k=size))

    name = "".join(rng.choice("bdklmnrstv") + rng.choice("aeiou") for _ in range(3))
    numbers = [
        str(rng.randrange(1000, 12_000)),
        str(rng.randrange(1, 400) * 10 ** rng.randrange(2, 8)),
        f"{rng.randrange(10**7):,}",
        f"{rng.uniform(0, 9000):.3f}",
        f"{rng.randrange(1990, 2040)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}",
        f"+{rng.randrange(1, 99)}-{some(string.digits, 6)}",
    ]
    others = [
        f"${rng.randrange(10**5):,}.{some(string.digits, 2)}",
        f"{some(string.ascii_uppercase, 2)}-{some(string.digits, 4)}{some(string.ascii_letters, 2)}",
        f"{name}+{some(string.ascii_lowercase, 3)}@example.org",
        f"https://{name}.example.com/{some(string.ascii_letters + string.digits, 6)}?q={rng.randrange(5000)}",
    ]
    return [
        *((each, "NUM", rng.choice(["NumType=Card", "Number=Plur"])) for each in numbers),
        *((each, "PROPN", rng.choice(["_", "Number=Sing"])) for each in others),
        (name.title(), "PROPN", "Case=Nom|Number=Sing"),
    ]


@pytest.mark.parametrize("model", shipped_models())
def test_random_data_comes_out_whole(model):
    realizer, rng = load(model), random.Random(model)
    verb = VERBS[realizer.language]
    for value, upos, features in (each for _ in range(6) for each in random_values(rng)):
        if realizer.track == "sketch":
            clause = {"lemma": verb, "nsubj": "Ana"}
            texts = [realizer.realize(clause | {"obj": each}).text for each in (value, {"form": value})]
        else:
            relation = "A2" if realizer.track == "deep" else "obj"
            rows = f"1 {verb} {verb} VERB _ {FINITE} 0 root\n2 {{}} {upos} _ {features} 1 {relation}"
            parsed = [sentences(conllu(rows.format(f"{form} {value}")), "ud")[0] for form in (value, "_")]
            texts = [realizer.realize(each, keep=keep).text for each in parsed for keep in ((), "nothing")]
            texts += [draft.text for _, draft in realizer.nbest(parsed[1], 3, keep="nothing")]
        for text in texts:
            before, found, after = text.partition(value)
            assert found, (value, text)
            assert not any(map(str.isdigit, before + after)), (value, text)
            assert realizer.language in ("ja", "zh") or not after[:1].isalnum(), (value, text)


@pytest.mark.parametrize(
    ("language", "word", "form", "right"),
    [
        ("en", "4500 NUM NumType=Card", "4,500", "4500"),
        ("en", "1980 NOUN Number=Plur", "1980s", "1980s"),
        ("en", "1980 NOUN Number=Sing", "1980s", "1980"),
        ("en", "1980 NOUN Number=Plur", "19800", "1980"),
        ("en", "a.org NOUN Number=Plur", "a.orgs", "a.org"),
        ("en", "X7y NOUN Number=Plur", "X7ies", "X7y"),
        ("en", "B2B-agency NOUN Number=Plur", "B2B-agencies", "B2B-agencies"),
        ("en", "for ADP _", "4", "for"),
        ("fr", "12 NUM Number=Plur", "12s", "12"),
        ("fr", "1er ADJ Gender=Fem", "1re", "1re"),
        ("fr", "1er ADJ Gender=Fem", "2e", "1er"),
        ("tr", "1980 NUM Case=Loc", "1980'de", "1980'de"),
        ("ko", "7+시+이+었+다 VERB _", "7시였다", "7시였다"),
        ("ko", "제+5+GB+를 NOUN _", "제5gb를", "제5GB를"),
        ("ko", "3천5조 NUM _", "3천5저", "3천5조"),
        ("ko", "+82-10+으로 NUM _", "82-10으로", "+82-10으로"),
    ],
)
def test_only_an_ending_that_is_asked_for_is_added(language, word, form, right):
    lemma, upos, features = word.split()
    assert with_data_whole(Word(lemma, upos, "_", split_features(features)), form, language_rules(language)) == right


def form_of(model, word):
    lemma, upos, features = word.split()
    return dict(load(model).stages)["inf"].apply(ordered(f"{lemma}/{upos}/0/root/{features}")).words[0]


@pytest.mark.parametrize(
    ("model", "word", "form"),
    [
        ("en", "tooth NOUN Number=Sing", "tooth"),
        ("en-sketch", "tooth NOUN Number=Sing", "tooth"),
        ("en", "tooth NOUN Number=Plur", "teeth"),
        ("en", "sleep VERB Mood=Ind|Number=Plur|Person=1|Tense=Pres|VerbForm=Fin", "sleep"),
        ("pt", "procurar VERB Gender=Fem|Number=Sing|VerbForm=Part", "procurada"),
        ("pt", "dizer VERB Mood=Ind|Number=Sing|Person=1|Tense=Past|VerbForm=Fin", "disse"),
        (
            "lv",
            "pacelt VERB Evident=Fh|Mood=Ind|Number=Sing|Person=1|Polarity=Pos|Tense=Past|VerbForm=Fin|Voice=Act",
            "pacēlu",
        ),
        (
            "lv",
            "lūgt VERB Evident=Fh|Mood=Ind|Number=Plur|Person=1|Polarity=Pos|Tense=Past|VerbForm=Fin|Voice=Act",
            "lūdzām",
        ),
        ("en", "GIF PROPN Number=Plur", "GIFs"),
        ("en", "iPad PROPN Number=Plur", "iPads"),
        ("en", "Xbox PROPN Number=Plur", "Xboxes"),
        ("en", "A380 NOUN Number=Plur", "A380s"),
        ("en", "Seychelles PROPN Number=Plur", "Seychelles"),
        ("en", "Maltese PROPN Number=Plur", "Maltese"),
        ("en", "CHILD NOUN Number=Plur", "CHILDren"),
        ("en", "CC VERB Mood=Ind|Tense=Past|VerbForm=Fin", "CCed"),
        ("en", "PUT VERB Mood=Ind|Tense=Past|VerbForm=Fin", "PUT"),
        ("en", "Skype VERB VerbForm=Ger", "Skyping"),
    ],
)
def test_a_form_says_the_features_that_are_given(model, word, form):
    assert form_of(model, word) == form


def edited(model, word):
    lemma, upos, features = word.split()
    [sentence] = sentences(conllu(f"1 _ {lemma} {upos} _ {features} 0 root"), "ud")
    return load(model).realize(sentence, keep="order,forms").text.lower()


@pytest.mark.parametrize(
    ("model", "word"),
    [
        ("en", "table NOUN Degree=Cmp"),
        ("en", "table NOUN Case=Dat"),
        ("en", "table NOUN Gender=Fem"),
        ("en", "green ADJ Number=Plur"),
        ("fr", "vite ADV Number=Plur"),
        ("fr", "table NOUN Gender=Neut"),
        ("ja", "本 NOUN Number=Plur"),
    ],
)
def test_an_edit_that_cannot_be_said_is_an_error(model, word):
    with pytest.raises(InputError, match=f"{word.split()[2]} cannot be said of '{word.split()[0]}'"):
        edited(model, word)


@pytest.mark.parametrize(
    ("model", "word", "form"),
    [
        ("en", "table NOUN Case=Nom|Number=Plur|Person=3", "tables"),
        ("en", "Ana PROPN Gender=Fem|Number=Sing", "ana"),
        ("en", "never ADV Polarity=Neg", "never"),
        ("fr", "douze NUM Number=Plur|NumType=Card", "douze"),
        ("lv", "māsa NOUN Case=Dat|Gender=Fem|Number=Plur", "māsām"),
    ],
)
def test_features_that_ask_for_no_form_pass(model, word, form):
    assert edited(model, word) == form


@pytest.mark.parametrize("keep", [(), "nothing"])
def test_a_room_number_gets_no_separator_and_a_singular_stays_one(keep):
    rows = f"""1 The the DET DT Definite=Def|PronType=Art 2 det
        2 _ tooth NOUN NN Number=Sing 3 nsubj
        3 fits fit VERB VBZ {FINITE} 0 root
        4 model model NOUN NN Number=Sing 3 obj
        5 2210 2210 NUM CD NumType=Card 4 flat"""
    assert load("en").realize(sentences(conllu(rows), "ud")[0], keep=keep).text == "The tooth fits model 2210"


def test_the_parts_of_a_name_keep_their_order():
    rows = """1 Sarah Sarah PROPN NNP Number=Sing 4 nsubj
        2 Jane Jane PROPN NNP Number=Sing 1 flat
        3 Lee Lee PROPN NNP Number=Sing 1 flat
        4 sang sing VERB VBD Mood=Ind|Tense=Past|VerbForm=Fin 0 root
        5 . . PUNCT . _ 4 punct"""
    assert load("en").realize(sentences(conllu(rows), "ud")[0]).text == "Sarah Jane Lee sang."


def test_a_mistyped_value_in_an_edit_is_named():
    with pytest.raises(InputError, match=r"Number=Singular .* Number=Sing\?"):
        edited("en", "cat NOUN Number=Singular")


@pytest.fixture(scope="module")
def by_letter(tmp_path_factory):
    """A model of the paper's recipe, whose treebank groups digits and has a plural among its singulars."""
    rows = [f"1 {n}x {n}x NOUN _ Number=Sing 0 root" for n in string.ascii_lowercase for n in (n, n * 2, n * 3)]
    rows += ["1 geese goose NOUN _ Number=Sing 0 root", "1 7,000 7000 NUM _ _ 0 root"]
    rows += ["1 geese goose NOUN _ Number=Plur 0 root"]
    folder = tmp_path_factory.mktemp("letters")
    (path := folder / "en_x-ud-train.conllu").write_text("".join(map(conllu, rows)) * 3)
    changes = {"max_step": 20, "eval_every": 20, "width": 8}
    imsurreal.train(path, folder / "m.safetensors", path, recipe="sr19", tasks=["inf"], changes=changes)
    return folder / "m.safetensors"


def test_the_rules_bind_a_model_that_spells_letter_by_letter(by_letter):
    assert form_of(by_letter, "7000 NUM _") == "7000"
    assert form_of(by_letter, "AB-12 NOUN Number=Sing") == "AB-12"
    assert form_of(by_letter, "goose NOUN Number=Sing") == "goose"
    assert form_of(by_letter, "goose NOUN Number=Plur") == "geese"
    with pytest.raises(InputError, match="Degree=Cmp cannot be said of 'goose'"):
        edited(by_letter, "goose NOUN Degree=Cmp")
