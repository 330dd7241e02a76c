"""The spellings that hang on a neighbour, and capitals."""

import pytest
from support import ordered

from imsurreal.inputs.negation import with_negation_words
from imsurreal.languages import language_rules
from imsurreal.languages.en.sounds import starts_with_vowel
from imsurreal.languages.fr.sounds import elides

AN = "owl hour honest heir uninvited umbrella upper 8 11 18,000 1800 80th FBI MRI X-ray SUV Étude onerous"
A = "cat union European one once unanimous useful user hotel 1 110 180 NASA UN UFO year ewe Ukrainian"


@pytest.mark.parametrize("word", [*AN.split(), *A.split()])
def test_a_or_an(word):
    assert starts_with_vowel(word) == (word in AN.split())


ELIDING = "eau homme hiver heure hôpital héroïne habitude hier hippique huile œuf yeux y île Italie"
NOT_ELIDING = "hibou haricot héros honte hauteur hasard hennir hiéroglyphe huit onze oui yaourt chat 8"


@pytest.mark.parametrize("word", [*ELIDING.split(), *NOT_ELIDING.split()])
def test_french_elision(word):
    assert elides(word) == (word in ELIDING.split())


def respelled(language, words, forms=None):
    draft = ordered(words)
    return " ".join(
        language_rules(language).respelled(draft, draft.tree.words, forms.split() if forms else draft.lemmas)
    )


@pytest.mark.parametrize(
    ("words", "forms", "expected"),
    [
        ('a/DET/3/det "/PUNCT/3/punct owl/NOUN/0/root', None, 'an " owl'),
        ("an/DET/2/det unit/NOUN/0/root", None, "a unit"),
        ("owl/NOUN/0/root/Number=Plur 's/PART/1/case", "owls 's", "owls '"),
        ("man/NOUN/0/root/Number=Plur 's/PART/1/case", "men '", "men 's"),
        ("will/AUX/3/aux not/PART/3/advmod go/VERB/0/root", "wo not go", "will not go"),
        ("will/AUX/3/aux not/PART/3/advmod go/VERB/0/root", "will n't go", "wo n't go"),
        ("be/AUX/3/cop not/PART/3/advmod old/ADJ/0/root", "am n't old", "am not old"),
        ("do/AUX/4/aux not/PART/4/advmod you/PRON/4/nsubj go/VERB/0/root", None, "do n't you go"),
        ("owl/NOUN/3/nsubj be/AUX/3/cop old/ADJ/0/root", "owls 're old", "owls are old"),
        ("go/VERB/0/root/Style=Vrnc to/PART/3/mark win/VERB/1/xcomp", "going to win", "gon na win"),
        ("do/AUX/3/<LOST> not/PART/3/A1INV go/VERB/0/ROOT/Tense=Past", "do n't went", "did n't go"),
        ("do/AUX/3/<LOST> she/PRON/3/A1 see/VERB/0/ROOT/Tense=Past", "does she saw", "did she see"),
        ("do/AUX/3/<LOST> she/PRON/3/A1 see/VERB/0/ROOT/Tense=Pres", "does she see", "does she see"),
        ("to/ADP/2/case who/PRON/0/root", None, "to whom"),
        ("DVD/NOUN/0/root/Number=Plur", "DVD's", "DVDs"),
    ],
)
def test_english(words, forms, expected):
    assert respelled("en", words, forms) == expected


@pytest.mark.parametrize(
    ("words", "forms", "expected"),
    [
        ("de/ADP/3/case le/DET/3/det eau/NOUN/0/root/Gender=Fem", None, "de l' eau"),
        ("le/DET/2/det hache/NOUN/0/root/Gender=Fem", "l' hache", "la hache"),
        ("ce/DET/3/det beau/ADJ/3/amod arbre/NOUN/0/root/Gender=Masc", None, "ce bel arbre"),
        ("ce/DET/2/det arbre/NOUN/0/root/Gender=Masc", None, "cet arbre"),
        ("son/DET/2/det/Number[psor]=Sing|Person[psor]=1 amie/NOUN/0/root/Gender=Fem", None, "mon amie"),
        ("si/SCONJ/3/mark il/PRON/3/nsubj/Gender=Masc partir/VERB/0/root", "si il part", "s' il part"),
        ("si/SCONJ/3/mark lui/PRON/3/nsubj/Gender=Fem partir/VERB/0/root", "s' lui part", "si elle part"),
        ("un/DET/3/det vieux/ADJ/3/amod/Number=Plur ami/NOUN/0/root/Number=Plur", "des vieux amis", "de vieux amis"),
        ("un/DET/2/det ami/NOUN/0/root/Number=Plur", "de amis", "des amis"),
        ("ne/ADV/2/advmod voir/VERB/0/root pas/ADV/2/advmod un/DET/5/det ami/NOUN/2/obj", None, "ne voir pas d' ami"),
        ("vous/PRON/2/nsubj/Number=Sing|Person=2 partir/VERB/0/root", "vous partez", "vous partez"),
        ("km/NOUN/0/root/Number=Plur", "kms", "km"),
        ("pouvoir/VERB/0/root moi/PRON/1/nsubj", "peux moi", "puis -je"),
        ("moi/PRON/2/nsubj aimer/VERB/0/root", "moi aime", "j' aime"),
        ("il/PRON/2/nsubj/Number=Sing|Person=1 partir/VERB/0/root", "il pars", "je pars"),
        ("aimer/VERB/0/root lui/PRON/1/nsubj/Gender=Masc", "aime lui", "aime -t-il"),
        ("partir/VERB/0/root lui/PRON/1/nsubj/Gender=Masc", "part lui", "part -il"),
    ],
)
def test_french(words, forms, expected):
    assert respelled("fr", words, forms) == expected


@pytest.mark.parametrize(
    ("words", "forms", "expected"),
    [
        ("食べる/VERB/0/root らしい/AUX/1/aux", "食べ らしい", "食べる らしい"),
        ("食べる/VERB/0/root ます/AUX/1/aux", "食べ ます", "食べ ます"),
        ("食べる/VERB/0/root た/AUX/1/aux だけ/ADP/1/case", "食べ た だけ", "食べ た だけ"),
        ("高い/ADJ/2/advcl ない/ADJ/0/root", "高く 無い", "高く ない"),
        ("金/NOUN/3/nsubj が/ADP/1/case ない/ADJ/0/root", "金 が 無い", "金 が 無い"),
        ("読む/VERB/0/root て/SCONJ/1/mark くださる/VERB/2/fixed", "読ん で 下さい", "読ん で ください"),
    ],
)
def test_japanese(words, forms, expected):
    assert respelled("ja", words, forms) == expected


def test_turkish_capitals():
    turkish = language_rules("tr")
    assert [turkish.capitalized(word) for word in ("iyi", "ılık")] == ["İyi", "Ilık"]
    assert turkish.cased_like("Işık", turkish.fold("Işığı")) == "Işığı"
    assert language_rules("en").capitalized("it") == "It"


@pytest.mark.parametrize(
    ("words", "lemmas"),
    [
        ("go/VERB/0/ROOT/Polarity=Neg", ["go", "not"]),
        ("go/VERB/0/ROOT/Polarity=Neg never/ADV/1/A1INV", ["go", "never"]),
        ("go/VERB/0/ROOT not/PART/1/A1INV/Polarity=Neg", ["go", "not"]),
    ],
)
def test_a_negation_that_is_a_feature_is_said_once(words, lemmas):
    tree = with_negation_words(ordered(words).tree, language_rules("en"))
    assert sorted(word.lemma for word in tree.words) == lemmas


@pytest.mark.parametrize(
    ("words", "forms", "expected"),
    [
        ("il/PRON/2/A1/Number=Sing|Person=3 partir/VERB/0/ROOT", "il part", "il part"),
        ("il/PRON/2/nsubj/Number=Sing|Person=3 partir/VERB/0/root", "il part", "on part"),
        ("je/PRON/2/A1/Number=Sing|Person=1 aimer/VERB/0/ROOT", "je aime", "j' aime"),
        ("je/PRON/3/A2/Number=Sing|Person=1 être/AUX/3/<LOST> voir/VERB/0/ROOT", "je suis vu", "je suis vu"),
        ("tu/PRON/3/A1 moi/PRON/3/A2 voir/VERB/0/ROOT", "tu moi vois", "tu me vois"),
        ("penser/VERB/0/ROOT à/ADP/3/<LOST> moi/PRON/1/A2", "pense à me", "pense à moi"),
        ("partir/VERB/0/ROOT nous/PRON/1/A1", "partons nous", "partons -nous"),
        ("le/DET/2/<LOST> Loire/PROPN/0/ROOT", "la Loire", "la Loire"),
        ("le/DET/2/<LOST> pont/NOUN/0/ROOT/Gender=Masc|Number=Sing", "la pont", "le pont"),
    ],
)
def test_french_in_a_deep_tree_which_hides_roles_and_genders(words, forms, expected):
    assert respelled("fr", words, forms) == expected
