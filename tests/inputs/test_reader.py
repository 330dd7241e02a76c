"""Reading UD and shared-task files as people save them, and refusing the rest. The trees are model-labelled."""

import lzma
import random
import re
from contextlib import suppress
from unicodedata import normalize

import pytest
from conllu import Token, TokenList, parse
from support import DATA, SHARED, conllu, needs_data, sentences

from imsurreal.errors import InputError
from imsurreal.formats.writer import OUTPUT_FORMATS, as_prediction
from imsurreal.inputs.reader import from_token_list, read, read_sentences
from imsurreal.scoring.outputs import read_outputs
from imsurreal.syntax.limits import MAX_DEPENDENTS, MAX_WORD_LENGTH, MAX_WORDS
from imsurreal.system.files import MAX_LINE_LENGTH

SHALLOW = conllu("""
    1 sing _ VERB VBD Mood=Ind|Tense=Past 0 root
    2 . _ PUNCT . lin=+1 1 punct
    3 Zoë _ PROPN NNP Number=Sing 1 nsubj

    1 owl _ NOUN NNS Number=Plur 3 nsubj
    2 often _ ADV RB _ 3 advmod
    3 hoot _ VERB VBP Mood=Ind|Tense=Pres 0 root
""")
UD = conllu("""
    # sent_id = port-1
    # text = Rentre du port.
    1 Rentre rentrer VERB _ Mood=Imp 0 root
    2-3 du
    2 de de ADP _ _ 4 case
    3 le le DET _ Definite=Def 4 det
    3.1 vieux vieux ADJ _ _ _ _ 4:amod
    4 port port NOUN _ Number=Sing 1 obl _ SpaceAfter=No
    5 . . PUNCT _ _ 1 punct
""")
ALIGNED_DEEP = conllu("""
    1 ferry ferry NOUN _ original_id=3 2 A2 ferry 3
    2 catch Catch VERB _ original_id=1 0 ROOT catch 1
    3 _ _ PRON _ Person=2 2 A1
    4 the the DET _ original_id=2 1 <LOST> the 2
""")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "in.conllu"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def rows_under(heads):
    return "".join(f"{row}\tw{row}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for row, head in enumerate(heads, 1))


SAME = {
    "crlf": SHALLOW.replace("\n", "\r\n"),
    "cr": SHALLOW.replace("\n", "\r"),
    "bom": "\ufeff" + SHALLOW,
    "joined files with boms": "\ufeff" + SHALLOW.replace("\n\n", "\n\n\ufeff", 1),
    "no final newline": SHALLOW.rstrip(),
    "blank lines": "\n \n" + SHALLOW.replace("\n\n", "\n\t\t\t\n  \n\n"),
    "title": "# My trees\n# second draft\n\n" + SHALLOW,
    "decomposed": normalize("NFD", SHALLOW),
    "trailing space": SHALLOW.replace("_\n", "_ \n"),
    "padded cells": SHALLOW.replace("\t", " \t "),
    "feature order": SHALLOW.replace("Mood=Ind|Tense=Past", "Tense=Past|Mood=Ind"),
    "eight columns": SHALLOW.replace("\t_\t_\n", "\n"),
    "unsigned lin": SHALLOW.replace("lin=+1", "lin=1"),
}


@pytest.mark.parametrize("kind", SAME)
def test_the_way_of_saving_changes_nothing(saved, kind):
    assert SAME[kind] != SHALLOW
    assert list(read(saved(SAME[kind]))) == [sentence.tree for sentence in sentences(SHALLOW)]


REFUSED = {
    "cycle": (SHALLOW.replace("Pres\t0", "Pres\t1"), "line 5: .*cycle: 1 -> 3 -> 1"),
    "own head": (SHALLOW.replace("3\tadvmod", "2\tadvmod"), "line 6: .*cycle: 2 -> 2"),
    "missing head": (SHALLOW.replace("3\tadvmod", "99\tadvmod"), "line 6: .*no word 99"),
    "negative head": (SHALLOW.replace("3\tadvmod", "-1\tadvmod"), "line 6: .*no word -1"),
    "repeated id": (SHALLOW.replace("3\thoot", "2\thoot"), "line 7: ID 2 is used twice"),
    "no blank line": (SHALLOW.replace("\n\n", "\n"), "line 4: .*blank line missing"),
    "endless id": (SHALLOW.replace("2\toften", "9" * 5000 + "\toften"), "line 6: the ID must be"),
    "decimal id": (SHALLOW.replace("2\toften", "2.0\toften"), "line 6: the ID must be a whole number"),
    "spreadsheet error": (SHALLOW.replace("2\toften", "#REF!\toften"), "line 6: the ID must be"),
    "stray blank line": (SHALLOW.replace("2\toften", "\n2\toften"), "line 5: .*stray blank line"),
    "short row": (SHALLOW.replace("\tRB\t_\t3\tadvmod\t_\t_", ""), "line 6: .*4 columns"),
    "spaces": (SHALLOW.replace("\t", " "), "line 1: .*separated by tabs"),
    "bad lin": (SHALLOW.replace("lin=+1", "lin=left"), "line 2: lin= takes a signed number"),
    "bad range": (UD.replace("2-3", "2-9"), "line 4: the range 2-9"),
    "added root": (ALIGNED_DEEP.replace("ROOT", "<LOST>"), "<LOST> word must hang"),
    "utf-16": (SHALLOW.encode("utf-16"), "not UTF-8"),
    "latin-1": (SHALLOW.encode("latin-1"), "not UTF-8"),
    "plain text": ("Owls often hoot.\n", "line 1: this is not CoNLL-U"),
    "too many words": (rows_under(range(MAX_WORDS + 1)), "limit of 2,000 words"),
    "too many dependents": (rows_under([0] + [1] * (MAX_DEPENDENTS + 1)), "the limit is 500"),
    "too many roots": (rows_under([0] * (MAX_DEPENDENTS + 2)), "the limit is 500"),
    "long word": (SHALLOW.replace("owl", "o" * (MAX_WORD_LENGTH + 1)), "line 5: .*limit of 2,000 characters"),
    "long line": ("#" * (MAX_LINE_LENGTH + 1), "line 1: .*limit of 1 MB"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_bad_input_names_the_file_and_the_cause(saved, kind):
    content, message = REFUSED[kind]
    with pytest.raises(InputError, match=r"in\.conllu.*" + message):
        list(read(saved(content)))


@pytest.mark.parametrize("heads", [range(MAX_WORDS), [0] + [1] * MAX_DEPENDENTS, [0, 0]], ids=["deep", "wide", "roots"])
def test_odd_shapes_within_the_limits_lose_no_word(saved, heads):
    (tree,) = read(saved(rows_under(heads)))
    assert {word.lemma for word in tree.words} == {f"w{row + 1}" for row in range(len(heads))}
    assert tree.heads.count(-1) == 1


def test_an_empty_file_has_no_sentence(saved):
    assert list(read(saved(""))) == []


@pytest.mark.parametrize("lemma", ["#", "Le  Havre", "_", "&lt;", "<b>", "ᚱᚢᚾ", "a\u00a0b", "o" * MAX_WORD_LENGTH])
def test_lemmas_and_tags_are_plain_text(saved, lemma):
    (tree,) = read(saved(f"1\t{lemma}\t_\tNOVEL\t?!\tKey=x=y\t0\troot\t_\t_\n"))
    assert tree.words[0][:4] == (lemma, "NOVEL", "?!", ("Key=x=y",))


def test_ud_gives_tokens_and_spacing():
    (sentence,) = sentences(UD)
    gold = sentence.reference.gold
    assert (sentence.format, sentence.tree.sent_id, sentence.draft.order) == ("ud", "port-1", None)
    assert gold.lemmas == ["rentrer", "de", "le", "port", "."]
    assert gold.tokens == ["Rentre", "du", "port", "."]
    assert gold.text == "Rentre du port."


def test_a_blind_file_has_no_reference():
    assert [(sentence.format, sentence.reference) for sentence in sentences(SHALLOW)] == [("sr", None)] * 2


def test_an_ambiguous_sentence_follows_the_one_before_unless_a_format_is_given():
    ambiguous = conllu("1 left leave VERB _ _ 0 root")
    assert sentences(ambiguous)[0].tree.words[0].lemma == "leave"
    assert sentences(SHALLOW + ambiguous)[-1].tree.words[0].lemma == "left"
    assert sentences(SHALLOW + ambiguous, "ud")[-1].tree.words[0].lemma == "leave"
    assert sentences(ambiguous, "sr")[0].tree.words[0].lemma == "left"


def test_removed_words_are_in_the_reference_and_not_in_the_input():
    (sentence,) = sentences(ALIGNED_DEEP)
    assert sorted(word.lemma for word in sentence.tree.words) == ["_", "catch", "ferry"]
    assert sentence.reference.gold.tokens == ["Catch", "the", "ferry"]
    assert sentence.reference.ordered.lemmas == ["catch", "ferry"]
    assert sentence.reference.tree == sentence.tree


@pytest.mark.parametrize("text", [SHALLOW, UD])
def test_a_token_list_reads_as_its_file_does(text):
    for tokens, sentence in zip(parse(text), sentences(text), strict=True):
        assert from_token_list(tokens).tree == sentence.tree
        assert from_token_list(tokens).reference == sentence.reference


def test_a_token_list_built_by_a_program():
    words = [Token(id=1, lemma="owl", head=2, feats={"Number": "Plur"}), Token(id=2, lemma="hoot", head=0)]
    tree = from_token_list(TokenList(words)).tree
    assert [(word.lemma, word.features) for word in tree.words] == [("hoot", ()), ("owl", ("Number=Plur",))]
    with pytest.raises(InputError, match="no words"):
        from_token_list(TokenList([]))
    with pytest.raises(InputError, match="no word 2"):
        from_token_list(TokenList(words[:1]))
    with pytest.raises(InputError, match="line break"):
        from_token_list(TokenList([Token(id=1, lemma="two\nlines", head=0)]))


def test_mangled_input_is_read_or_refused(saved):
    rng = random.Random(1)
    predicted = as_prediction(sentences(UD)[0].reference.gold, 1)
    scraps = ["", "\t", "\n", "\n\n", "_", "0", "1", "3", "-", "1-2", "1-5", "٣", "²", "|", "=", "#", "\0", "9" * 30]
    scraps += ["lin=", "original_id=2", "<LOST>", "PRON", "A1", "\ufeff", " "]
    accepted = 0
    for _ in range(1500):
        cells = re.split(r"([\t\n])", rng.choice([SHALLOW, UD, ALIGNED_DEEP, predicted]))
        for _ in range(rng.randint(1, 3)):
            cells[rng.randrange(len(cells))] = rng.choice(scraps)
        path = saved("".join(cells))
        with suppress(InputError):
            list(read_outputs(path))
        with suppress(InputError):
            for sentence in read_sentences(path):
                assert sentence.tree.heads[0] == -1
                for draft in (sentence.draft, sentence.reference and sentence.reference.gold):
                    if draft and draft.order is not None:
                        assert all(write(draft, 1).endswith("\n") for write in OUTPUT_FORMATS.values())
                        assert len(draft.without_added().tree) == len(sentence.tree)
            accepted += 1
    assert 100 < accepted < 1400


@needs_data
@pytest.mark.parametrize("name", ["T1/fr_partut", "T2/en_partut", "UD/fr_partut", "UD-recent/vi_vtb"])
def test_real_files_lose_no_word(name):
    (path,) = DATA.glob(f"{name}-ud-dev*")
    assert sum(map(len, read(path))) == len(re.findall(rb"(?m)^[0-9]+\t", lzma.decompress(path.read_bytes())))


@needs_data
def test_the_shared_cases():
    folder = SHARED / "inputs"
    cases = [line.split("\t") for line in (folder / "cases.tsv").read_text().splitlines() if ".conllu\t" in line]
    assert cases
    for name, expected, _ in cases:
        if expected == "error":
            with pytest.raises(InputError, match=name):
                list(read(folder / name))
        elif expected == "same":
            assert list(read(folder / name)) == list(read(folder / "clean.conllu")), name
        else:
            assert f"ok:{len(list(read(folder / name)))}" == expected, name
