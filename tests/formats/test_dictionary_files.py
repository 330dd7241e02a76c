"""Files of known forms, as people write them and programs save them."""

import pytest

from imsurreal.errors import InputError
from imsurreal.formats.dictionary import Listed, read_dictionaries
from imsurreal.syntax.word import Word

OXEN = Listed("ox", "oxen", ("Number=Plur",), "NOUN")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "forms.tsv").write_bytes(text.encode())
        return read_dictionaries(tmp_path / "forms.tsv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "ox\toxen\tNumber=Plur\tNOUN",
        "ox\toxen\tNOUN\tNumber=Plur\n",
        "ox\toxen\tN;PL\n",
        "\ufeff# Cattle\r\n\r\nox \t oxen\tNumber=Plur\tNOUN\t\t\r\n\t\t\r\n",
        "Lemma\tForm\tFeatures\tUPOS\nox\toxen\tNumber=Plur\tNOUN\n",
        '"lemma"\t"form"\t"tags"\n"ox"\t"oxen"\t"N;PL"\n',
        '"ox"\t"oxen"\tNumber=Plur\tNOUN\n',
    ],
)
def test_one_entry_in_any_dress(read, text):
    assert read(text).entries == [OXEN]


def test_a_quote_mark_is_a_word_whether_quoted_or_not(read):
    assert read('"\t"\t_\n""""\t""""\t_\n').entries == [Listed('"', '"', ())] * 2


def test_a_list_of_words(read):
    listed = read('"oxen"\ncafe\u0301s\nice cream\n1,000\nice\u2028cap\n')
    assert (listed.words, listed.entries) == (["oxen", "cafés", "ice cream", "1,000", "ice cap"], [])


def test_most_words_of_a_list_may_have_two_syllables(read):
    assert len(read("học sinh\nbàn\nxe đạp\nvui vẻ\n").words) == 4


@pytest.mark.parametrize(
    ("tags", "features"),
    [
        ("V;PST", "Tense=Past|VerbForm=Fin"),
        ("V;V.PTCP;PST", "Tense=Past|VerbForm=Part"),
        ("V;IND;PST;3;SG;IPFV", "Mood=Ind|Number=Sing|Person=3|Tense=Imp|VerbForm=Fin"),
        ("V;IND;PST;1;PL;PRF", "Mood=Ind|Number=Plur|Person=1|Tense=Pqp|VerbForm=Fin"),
        ("N;IN+ESS;PL", "Case=Ine|Number=Plur"),
        ("V;PRS;NOM(3,SG)", "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"),
        ("V;NOM(1;SG);ACC(3;PL)", "Number=Sing|Number[obj]=Plur|Person=1|Person[obj]=3|VerbForm=Fin"),
        ("V;ARGNO1S;ARGAC3P", "Number=Sing|Number[obj]=Plur|Person=1|Person[obj]=3|VerbForm=Fin"),
        ("V;ARGERG2;ARGERGPL", "Number[erg]=Plur|Person[erg]=2|VerbForm=Fin"),
        ("V.PTCP;PST;GEN(PL)", "Case=Gen|Number=Plur|Tense=Past|VerbForm=Part"),
        ("N;DAT(PL;PSS(1,SG))", "Case=Dat|Number=Plur|Number[psor]=Sing|Person[psor]=1"),
        ("N;PL;PSS3SF", "Gender[psor]=Fem|Number=Plur|Number[psor]=Sing|Person[psor]=3"),
        ("ADJ;MASC+FEM;NDEF", "Definite=Ind|Gender=Com,Fem,Masc"),
        ("N;NOM/ACC;SG+PL", "Case=Acc,Nom|Number=Plur,Sing"),
        ("PRO;1+INCL", "Clusivity=In|Person=1"),
    ],
)
def test_unimorph_tags_become_ud_features(read, tags, features):
    assert "|".join(read(f"a\tb\t{tags}\n").entries[0].features) == features


@pytest.mark.parametrize(
    ("features", "forms"),
    [
        ("Case=Nom|Gender=Com", ["a", "b"]),
        ("Case=Acc,Nom|Gender=Fem", ["a", "b"]),
        ("Case=Acc|Gender=Masc", ["a"]),
        ("Case=Dat|Gender=Masc", ["c"]),
        ("Case=Nom|Gender=Neut", []),
    ],
)
def test_all_the_forms_that_fit_best_are_given(read, features, forms):
    dictionary = read("x\ta\tADJ;NOM/ACC;MASC+FEM\nx\tb\tADJ;NOM;MASC+FEM\nx\tc\tADJ;MASC\n")
    assert dictionary.best_forms(Word("x", "ADJ", "_", tuple(features.split("|")))) == forms


def test_an_argument_fits_under_either_name_of_its_layer(read):
    word = Word("x", "VERB", "_", ("Person[io]=2", "Person[subj]=1", "VerbForm=Fin"))
    assert read("x\ta\tV;NOM(1);DAT(2)\nx\tb\tV;NOM(2);DAT(1)\n").best_forms(word) == ["a"]


def test_an_earlier_file_overrules_a_later_one(tmp_path):
    for form in "ab":
        (tmp_path / form).write_text(f"x\t{form}\t_\n")
    assert read_dictionaries([tmp_path / "b", tmp_path / "a"]).best_forms(Word("x")) == ["b"]


def test_entries_that_can_fit_no_word_are_counted(read, caplog):
    text = "ox\toxen\tN;PL\nox\toxes\tN;PL;LGSPEC1\nox\tan ox\tN;SG;INDF\nox\toxed\tV;BEN(1,SG)\n"
    assert read(text).entries == [OXEN]
    assert "3 of 4 entries" in caplog.text
    assert "LGSPEC1 (1); a form of several words (1); BEN (1)" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ox,oxen\n", "line 1: expected one word, or .* separated by tabs"),
        ("ox;oxen\n", "line 1: expected one word"),
        ("ox oxen Number=Plur\n", "line 1: expected one word"),
        ("ox\toxen\n", "line 1: the line has 2 columns"),
        ("oxen\nox\toxen\tN;PL\n", "line 2: the lines before hold one word each"),
        ("ox\toxen\tN;PL\n\toxen\tN;PL\n", "line 2: the lemma is empty"),
        ("ox\toxen\tnumber=plur\n", "line 1: number=plur is not a UD feature"),
        ("ox\toxen\tNumber=Plural\n", "line 1: Number=Plural .* did you mean Number=Plur"),
        ("ox\toxen\tCase=Acc|Case=Nom\n", "line 1: .* gives a feature twice"),
        ("go went\n", "line 1: 'go went' is two words.* separated by tabs"),
        ("sheep\nox oxen\ngoose geese\n", "line 2: 'ox oxen' is two words"),
        ("ox\toxen\tplural\n", "line 1: 'plural' is neither UD features"),
        ("NOUN\tNumber=Plur\toxen\tox\n", "line 1: 'ox' is not a UPOS tag.*expected lemma, form"),
        ("ox\toxen\tN;NOM(PL\n", "line 1: .* is neither UD features"),
        ("ox\toxen\tN;PLUR\n", "1 of 1 entries have what UD cannot express: PLUR"),
        ("# Cattle\n", "has no entries"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=f"forms.tsv.*{message}"):
        read(text)
