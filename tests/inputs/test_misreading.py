"""Files that look like something else, or that hold more or less than usual. The trees are model-labelled."""

import copy
import random
import re
from collections import Counter

import pytest
from conllu import Token, TokenList, parse
from support import conllu, sentences

import imsurreal
from imsurreal.analysis.baselines import baseline
from imsurreal.analysis.reorder import reorder_treebank
from imsurreal.errors import InputError, SettingError
from imsurreal.formats.columns import NAMES
from imsurreal.formats.writer import OUTPUT_FORMATS, as_prediction, ranked
from imsurreal.inputs.reader import SentenceParser, from_token_list, read, read_blocks, read_sentences
from imsurreal.inputs.task.prepare import prepare_file
from imsurreal.scoring.outputs import read_outputs
from imsurreal.scoring.scores import score_drafts, score_files
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

UD = conllu("""
    # text = Herons left the marshes.
    1 Herons heron NOUN NNS Number=Plur 2 nsubj
    2 left leave VERB VBD Mood=Ind|Tense=Past|VerbForm=Fin 0 root
    3 the the DET DT Definite=Def|PronType=Art 4 det
    4 marshes marsh NOUN NNS Number=Plur 2 obj _ SpaceAfter=No
    5 . . PUNCT . _ 2 punct
""")
SPLIT = conllu("""
    # text = The light houses faded.
    1 The the DET DT Definite=Def|PronType=Art 2 det
    2 light lighthouse NOUN GW Number=Plur|Typo=Yes 4 nsubj
    3 houses _ X NNS _ 2 goeswith
    4 faded fade VERB VBD Mood=Ind|Tense=Past|VerbForm=Fin 0 root _ SpaceAfter=No
    5 . . PUNCT . _ 4 punct
""")


def in_columns(text, names):
    """The same rows as CoNLL-U Plus."""

    def rearranged(row):
        cells = dict(zip(NAMES, row[0].split("\t")))
        return "\t".join(cells.get(name, "*") for name in names.split())

    return f"# global.columns = {names}\n" + re.sub(r"(?m)^[0-9].*", rearranged, text)


def blanked(text, *columns):
    rows = [line.split("\t") for line in text.split("\n")]
    return "\n".join("\t".join("_" if n in columns and row[1:] else cell for n, cell in enumerate(row)) for row in rows)


def lemmas(tree):
    return sorted(word.lemma for word in tree.words)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="in.conllu"):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        return path

    return save


@pytest.fixture(scope="module")
def english():
    return imsurreal.load("en")


@pytest.mark.parametrize("text", [UD, blanked(UD, 9), blanked(UD, 9).split("\n", 1)[1], blanked(UD, 1, 9)])
def test_a_mark_leaves_a_ud_file_ud(text):
    (sentence,) = sentences(text.replace("Plur\t2\tobj", "Plur|lin=-1\t2\tobj"))
    assert sentence.format == "ud"
    assert {word.lemma: word.lin for word in sentence.tree.words} == {
        "heron": 0, "leave": 0, "the": 0, "marsh": -1, ".": 0
    }  # fmt: skip


@pytest.mark.parametrize(
    "rows",
    [
        "# text = Owls hoot.\n1 hoot _ VERB _ _ 0 root\n2 owl _ NOUN _ Number=Plur 1 nsubj",
        "# text = owl hoot\n1 owl _ NOUN _ lin=-1 2 nsubj\n2 hoot _ VERB _ _ 0 root",
        "# text = Owls hoot\n1 owl Owls NOUN _ _ 2 nsubj\n2 hoot hoot VERB _ _ 0 root",
    ],
    ids=["blind, with its text", "ordered by the original", "inflected by the original"],
)
def test_shared_task_rows_under_a_text_are_not_ud(rows):
    (sentence,) = sentences(conllu(rows))
    assert (sentence.format, lemmas(sentence.tree)) == ("sr", ["hoot", "owl"])


LAYOUTS = [
    " ".join(NAMES) + " MY:NOTES",
    "FORM ID UPOS LEMMA XPOS FEATS HEAD DEPREL DEPS MISC",
    "ID LEMMA FORM UPOS XPOS FEATS MY:NOTES DEPREL HEAD MISC",
]


@pytest.mark.parametrize("names", LAYOUTS)
def test_conllu_plus(saved, names):
    plain = (UD + SPLIT).replace("Herons", "#Herons")
    path = saved(in_columns(plain, names).replace("\n", "\n\n", 1))
    assert [each.reference for each in read_sentences(path)] == [each.reference for each in sentences(plain)]
    assert score_files(path, saved(plain, "plain")).exact == 100
    assert "".join(reorder_treebank(path, baseline("OBS", 1))).count("\t") == plain.count("\t")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_columns(UD, "ID FORM LEMMA UPOS"), "line 1: global.columns lacks HEAD"),
        (in_columns(UD, "ID FORM LEMA HEAD DEPREL"), "line 1: .*unknown name LEMA"),
        (in_columns(UD, "ID FORM FORM HEAD DEPREL"), "line 1: .*FORM twice"),
        (in_columns(UD, LAYOUTS[0]).replace("det\t_", "det"), "line 5: the row has 10 .* names 11"),
    ],
)
def test_bad_conllu_plus(saved, text, message):
    with pytest.raises(InputError, match=message):
        list(read(saved(text)))


def test_a_split_word_is_one_word(saved, english):
    (sentence,) = sentences(SPLIT)
    assert Word("lighthouse", "NOUN", "NNS", ("Number=Plur",), "nsubj") in sentence.tree.words
    realized = english.realize(sentence.tree)
    assert realized.text == "The lighthouses faded."
    assert sentence.reference.gold.text == "The light houses faded."
    scores = score_drafts([sentence.reference.gold], [realized])
    assert (scores.emf, scores.blemishes.sentences) == (100, 0)
    assert "\thouses\t_\tX\t" in "".join(reorder_treebank(saved(SPLIT), baseline("FREE", 1)))


def copied(tree):
    return [tree.words[word].lemma for word in tree.pins.copied]


def test_no_piece_of_a_split_word_is_lost():
    own_lemmas = SPLIT.replace("lighthouse", "light").replace("houses\t_", "houses\thouse")
    assert lemmas(sentences(own_lemmas)[0].tree) == [".", "fade", "house", "light", "the"]
    for text in (SPLIT.replace("lighthouse", "light"), blanked(SPLIT, 2)):
        assert "lighthouses" in copied(sentences(text)[0].tree)
    no_typo = SPLIT.replace("lighthouse", "lamp").replace("|Typo=Yes", "")
    assert "houses" in lemmas(sentences(no_typo)[0].tree)


def test_a_split_word_inside_a_multiword_token():
    rows = "1 Mc McKay PROPN _ Typo=Yes 0 root\n2-3 Kay's\n2 Kay _ X _ _ 1 goeswith\n3 's 's PART _ _ 1 case"
    gold = sentences(conllu(rows))[0].reference.gold
    assert (gold.lemmas, gold.text) == (["McKay", "'s"], "Mc Kay's")


def test_forms_without_lemmas_are_not_inflected_again(saved, english, caplog):
    path = saved(blanked(UD, 2) * 3)
    assert [english.realize(tree).text for tree in read(path)] == ["Herons left the marshes."] * 3
    (warning,) = [record.getMessage() for record in caplog.records if "no lemmas" in record.getMessage()]
    assert "in.conllu, line 2" in warning
    prepare_file(path, blind := path.with_name("blind"), blind=True)
    assert english.realize(next(read(blind))).text == "Herons left the marshes."


def test_missing_lemmas_stay_missing_in_ud_output(english):
    (sentence,) = sentences(blanked(UD, 2))
    written = OUTPUT_FORMATS["conllu"](english.realize(sentence.tree), 1)
    assert written == "# sent_id = 1\n" + blanked(UD, 2)


def test_the_warning_is_given_once_however_the_file_is_shared_out(saved, caplog):
    blocks, parser = list(read_blocks(saved(UD + blanked(UD, 2) * 3))), SentenceParser()
    for batch in (blocks[:2], blocks[2:]):
        worker = copy.copy(parser)
        parser.skip(batch)
        list(map(copy.deepcopy(worker).parse, batch))
    assert caplog.text.count("no lemmas") == 1


def test_one_missing_lemma_pins_one_word_and_not_in_the_reference(caplog):
    (sentence,) = sentences(UD.replace("leave", "_"))
    assert copied(sentence.tree) == ["left"]
    assert not copied(sentence.reference.tree)
    assert not caplog.text


def test_a_treebank_without_its_text(saved, tmp_path):
    path = saved(blanked(UD, 1, 2) * 3)
    with pytest.raises(InputError, match=r"in\.conllu, line 2: every form and lemma is _"):
        score_files(path, path)
    with pytest.raises(InputError, match="every form and lemma is _"):
        imsurreal.train(path, tmp_path / "model.safetensors")
    assert len(list(reorder_treebank(path, baseline("FREE", 1)))) == 3
    assert sentences(blanked(UD, 1))[0].reference.gold.forms is None


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u3000", "\u2028"])
def test_white_space_is_no_word(saved, space):
    text = UD.replace("the\tthe", f"{space}\t{space}").replace("\t2\tpunct", "\t3\tpunct")
    gold = sentences(text)[0].reference.gold
    assert gold.text == "Herons left marshes."
    assert score_files(saved(text), saved(OUTPUT_FORMATS["conllu"](gold, 1), "out")).exact == 100
    assert "left" in lemmas(sentences(UD.replace("leave", space))[0].tree)
    built = Draft(build_tree([Word(space)], [-1])[0], (0,))
    assert len(list(read_outputs(saved(OUTPUT_FORMATS["conllu"](built, 1))))) == 1


@pytest.mark.parametrize("separator", "\v\f\x1c\x1d\x1e\x85\u2028\u2029")
def test_no_word_breaks_an_output_line(saved, separator):
    (sentence,) = read_sentences(saved(f"# note = a{separator}b\n" + UD.replace("marsh", f"salt{separator}marsh")))
    assert "salt marsh" in lemmas(sentence.tree)
    built = Draft(build_tree([Word(f"salt{separator}marsh")], [-1])[0], (0,))
    written = [as_prediction(sentence.reference.gold, 1)]
    written += [write(built, 1, sentence.comments) for write in OUTPUT_FORMATS.values()]
    assert all(len(text.splitlines()) == text.count("\n") for text in written)


def test_comments_that_still_hold_are_kept():
    header = "# newdoc id = d\n\n# newpar\n# sent_id = s\n# text_fr = Partis.\n# translit = x\n"
    (sentence,) = sentences(header + in_columns(UD, LAYOUTS[0]))
    gold = sentence.reference.gold
    assert OUTPUT_FORMATS["conllu"](gold, 1, sentence.comments).startswith(
        "# newdoc id = d\n# newpar\n# text_fr = Partis.\n# sent_id = s\n# text = Herons left the marshes.\n1\t"
    )
    assert OUTPUT_FORMATS["sr"](gold, 1, sentence.comments) == OUTPUT_FORMATS["sr"](gold, 1)
    first, second = parse(ranked([(2.0, gold), (1.0, gold)], 1, OUTPUT_FORMATS["conllu"], sentence.comments))
    assert (first.metadata["newdoc id"], first.metadata["sent_id"]) == ("d", "s-1")
    assert list(second.metadata) == ["text_fr", "sent_id", "rank", "score", "text"]


@pytest.mark.parametrize("file_format", ["UD", "conllu", "", 1])
def test_a_wrong_format_is_refused_at_the_call(file_format):
    for call, source in ((read, "absent"), (read_sentences, "absent"), (from_token_list, parse(UD)[0])):
        with pytest.raises(SettingError, match="file_format is 'ud'"):
            call(source, file_format)


@pytest.mark.parametrize(
    "feats",
    [{"Person": 3, "Case": "Nom"}, "Person=3|Case=Nom", ["Person=3", "Case=Nom"], {"Person": "3", "Case": {"Nom"}}],
)
def test_the_features_of_a_token_list(feats):
    tokens = [Token(id=1, form="She", lemma="she", head=2, feats=feats), Token(id=2, lemma="#", head=0, feats=None)]
    words = from_token_list(TokenList(tokens)).tree.words
    assert [(word.lemma, word.features) for word in words] == [("#", ()), ("she", ("Case=Nom", "Person=3"))]


@pytest.mark.parametrize("wrong", [UD, parse(UD), None])
def test_what_is_no_token_list(wrong):
    with pytest.raises(InputError, match="expected one sentence"):
        from_token_list(wrong)


GOOD = conllu("""
    # sent_id = 1
    1 w1s w1 NOUN _ Number=Plur 2 nsubj
    2 w2ed w2 VERB _ Tense=Past 0 root
    3-4 both
    3 w3 w3 ADP _ _ 5 case
    4 w4 w4 DET _ _ 5 det
    5 w5 w5 NOUN _ _ 2 obl _ SpaceAfter=No

    1 w6 w6w7 NOUN _ Typo=Yes 3 nsubj
    2 w7 _ X _ _ 1 goeswith
    3 w8s w8 VERB _ Number=Sing 0 root
""")
BLIND = conllu("1 w1 _ VERB _ _ 0 root\n2 w2 _ PUNCT _ lin=+1 1 punct\n\n1 w3 _ NOUN _ _ 2 A1\n2 w4 _ VERB _ _ 0 ROOT")
SCRAPS = [*'\t\n \u00a0\u2028\x85\ufeff\0"|=_029', "\n\n", "\r\n"]
SCRAPS += ["-1", "٣", "é", "lin=+1", "lin=", "Typo=Yes", "goeswith", "A1", "SpaceAfter=No", "9" * 30]


def mangled(text, rng):
    """One slip of an editor or a script. It may move, repeat or pad a word, but never takes one out."""
    lines, cells = text.split("\n"), re.split(r"([\t\n])", text)
    line, other, cell = rng.randrange(len(lines)), rng.randrange(len(lines)), rng.randrange(len(cells))
    slip = rng.choice(["swap lines", "repeat a line", "pad a cell", "change a cell", "change a cell"])
    if slip == "swap lines":
        lines[line], lines[other] = lines[other], lines[line]
    elif slip == "repeat a line":
        lines.insert(other, lines[line])
    else:
        scrap = rng.choice(SCRAPS)
        if slip == "pad a cell" or re.search("w[0-9]", cells[cell]):
            scrap = rng.choice([scrap + cells[cell], cells[cell] + scrap])
        return "".join([*cells[:cell], scrap, *cells[cell + 1 :]])
    return "\n".join(lines)


def test_a_mangled_file_gives_every_word_or_file_line_and_cause(saved):
    rng, outcomes = random.Random(15), Counter()
    files = [GOOD, BLIND, blanked(GOOD, 2), *(in_columns(GOOD, names) for names in LAYOUTS)]
    for _ in range(1500):
        text = rng.choice(files)
        for _ in range(rng.randint(1, 2)):
            text = mangled(text, rng)
        try:
            trees = list(read(saved(text)))
        except InputError as error:
            found = re.fullmatch(r".*in\.conllu, line ([0-9]+): .{15,}", str(error))
            assert found and int(found[1]) <= text.count("\n") + 1, (text, error)
            outcomes["refused"] += 1
            continue
        drafts = [Draft(tree, tuple(range(len(tree)))) for tree in trees]
        written = "".join(OUTPUT_FORMATS["conllu"](draft, 1) for draft in drafts)
        said = " ".join(output.sentence for output in read_outputs(saved(written, "out")))
        rows = [line for line in text.split("\n") if not line.lstrip("\ufeff").startswith("#")]
        missing = set(re.findall("w[0-9]", " ".join(rows))) - set(re.findall("w[0-9]", said))
        # A scrap in an empty lemma column is a lemma, and is said in place of the form.
        scraps = [word for tree in trees for word in tree.words if not re.search("w[0-9]|^_$", word.lemma)]
        assert scraps or not missing, text
        outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 300
