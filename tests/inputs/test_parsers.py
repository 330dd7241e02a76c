"""The objects of spaCy and Stanza, and the examples of docs/parsers.md.

Stand-ins have the attributes that are read. Where the libraries are installed, their own classes are tested too.
"""

import re
import shlex
from types import SimpleNamespace

import pytest
from support import ROOT, conllu, run, sentences

import imsurreal
from imsurreal.errors import InputError
from imsurreal.inputs.reader import from_token_list

PAGE = (ROOT / "docs" / "parsers.md").read_text(encoding="utf-8")
KEPT = ("order", "forms")
FRENCH = conllu("""
    # text = Il va au marché.
    1 Il il PRON _ Number=Sing|Person=3 2 nsubj
    2 va aller VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root
    3-4 au
    3 à à ADP _ _ 5 case
    4 le le DET _ Definite=Def|Gender=Masc|Number=Sing|PronType=Art 5 det
    5 marché marché NOUN _ Gender=Masc|Number=Sing 2 obl:arg _ SpaceAfter=No
    6 . . PUNCT _ _ 2 punct
""")


class Token(SimpleNamespace):
    @property
    def ancestors(self):
        token = self
        while token.head is not token:
            yield (token := token.head)

    @property
    def sent(self):
        return SimpleNamespace(start=[self, *self.ancestors][-1].i)


class Span:
    sents = ()

    def __init__(self, tokens, doc=None, language="en"):
        self.tokens, self.doc, self.lang_ = tokens, doc or self, language
        self.text = "".join(token.text + token.whitespace_ for token in tokens)

    def __iter__(self):
        return iter(self.tokens)

    def __getitem__(self, places):
        return Span(self.tokens[places], self.doc)


@pytest.fixture(params=["stand-in", "spacy"])
def make_doc(request):
    """Makes a Doc of words with their heads, counted from 0, and labels. A word with `+` touches the next."""
    spacy = pytest.importorskip("spacy") if request.param == "spacy" else None

    def make(text, heads, labels, language="en"):
        words, spaces = zip(*((word.rstrip("+"), not word.endswith("+")) for word in text.split(" ")))
        lemmas = [word.lower() for word in words]
        if spacy:
            vocab = spacy.blank(language).vocab
            return spacy.tokens.Doc(vocab, list(words), list(spaces), lemmas=lemmas, heads=heads, deps=labels)
        tokens = [
            Token(i=i, text=word, whitespace_=" " * spaces[i], lemma_=lemmas[i], pos_="", tag_="", morph="", dep_="")
            for i, word in enumerate(words)
        ]
        for token, head, label in zip(tokens, heads or (), labels or ()):
            token.head, token.dep_ = tokens[head], label
        return Span(tokens, language=language)

    return make


def relations(sentence):
    return [word.relation for word in sentence.words]


def test_a_doc_is_converted_and_keeps_its_spacing(make_doc):
    doc = make_doc("Sit+ \n+ on mats+ .", [0, 0, 0, 2, 0], ["ROOT", "dep", "prep", "pobj", "punct"])
    sentence = from_token_list(doc)
    assert relations(sentence) == ["root", "case", "obl", "punct"]
    assert sentence.reference.gold.text == "Sit on mats."
    assert relations(from_token_list(doc, "ud")) == ["root", "prep", "pobj", "punct"]


@pytest.mark.parametrize(("language", "label", "head"), [("en", "dobj", 3), ("en", "obj", 1), ("fr", "dobj", 1)])
def test_only_spacys_english_labels_are_converted(make_doc, language, label, head):
    doc = make_doc("Buy tea and jam", [0, 0, 1, 1], ["ROOT", label, "cc", "conj"], language)
    assert from_token_list(doc).parsed.heads[2] == head
    assert from_token_list(doc).words[0].relation == "root"


def test_a_span_is_a_sentence_or_a_phrase(make_doc):
    doc = make_doc("Go Buy green tea today", [0, 1, 3, 1, 1], ["ROOT", "ROOT", "amod", "dobj", "npadvmod"])
    assert relations(from_token_list(doc[1:])) == ["root", "amod", "obj", "obl:unmarked"]
    assert relations(from_token_list(doc[2:4])) == ["amod", "root"]
    with pytest.raises(InputError, match="is not one phrase"):
        from_token_list(doc[3:])
    with pytest.raises(InputError, match=r"has 2 sentences.*doc\.sents"):
        from_token_list(doc)
    with pytest.raises(InputError, match="has no words"):
        from_token_list(doc[1:1])


def test_a_doc_without_a_parse_is_refused(make_doc):
    with pytest.raises(InputError, match="is not parsed"):
        from_token_list(make_doc("Buy tea", None, None))


def stanza_stand_in(text):
    [sentence] = sentences(text)
    names = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel")
    words = [SimpleNamespace(**dict(zip(names, row)), misc=None) for row in sentence.parsed.rows]
    tokens, whole, end = [], sentence.reference.gold.text, 0
    for span in sentence.reference.gold.spans:
        start = whole.index(span.form, end)
        end = start + len(span.form)
        inside = words[span.start : span.end]
        tokens.append(SimpleNamespace(text=span.form, words=inside, start_char=start, end_char=end, misc=None))
    found = SimpleNamespace(tokens=tokens, words=words, dependencies=[], text=whole)
    return SimpleNamespace(sentences=[found], num_words=len(words))


@pytest.fixture(params=["stand-in", "stanza"])
def document(request):
    if request.param == "stand-in":
        return stanza_stand_in(FRENCH)
    return pytest.importorskip("stanza.utils.conll").CoNLL.conll2doc(input_str=FRENCH)


def test_a_stanza_sentence_keeps_its_tokens(document):
    for source in (document, document.sentences[0]):
        assert from_token_list(source).reference.gold == sentences(FRENCH)[0].reference.gold
    assert imsurreal.load("fr").realize(document.sentences[0]).text.endswith(" va au marché.")


def test_stanza_objects_that_are_not_one_tree_are_refused(document):
    document.sentences[0].words[0].deprel = None
    with pytest.raises(InputError, match="depparse"):
        from_token_list(document)
    document.sentences = document.sentences * 2
    with pytest.raises(InputError, match=r"has 2 sentences.*doc\.sentences"):
        from_token_list(document)


def test_realize_all_takes_a_whole_document(document):
    document.sentences = document.sentences * 2
    texts = [each.text for each in imsurreal.load("fr").realize_all(document, keep=KEPT)]
    assert texts == ["Il va au marché."] * 2


@pytest.mark.parametrize(
    ("word", "field", "value", "text"),
    [
        (4, "feats", "Gender=Masc|Number=Plur", "Il va aux marchés."),
        (4, "lemma", "bureau", "Il va au bureau."),
        (1, "feats", "Mood=Ind|Number=Sing|Person=3|Tense=Fut|VerbForm=Fin", "Il ira au marché."),
        (1, "lemma", "courir", "Il court au marché."),
    ],
)
def test_an_edited_stanza_word_takes_effect(document, word, field, value, text):
    setattr(document.sentences[0].words[word], field, value)
    assert imsurreal.load("fr").realize(document, keep=KEPT).text == text


OTTER = [
    ("This", "this", "DET", "DT", "Number=Sing|PronType=Dem", 2, "det"),
    ("old", "old", "ADJ", "JJ", "Degree=Pos", 2, "amod"),
    ("otter", "otter", "NOUN", "NN", "Number=Sing", 3, "nsubj"),
    ("likes", "like", "VERB", "VBZ", "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", 3, "ROOT"),
    ("a", "a", "DET", "DT", "Definite=Ind|PronType=Art", 5, "det"),
    ("boat", "boat", "NOUN", "NN", "Number=Sing", 3, "dobj"),
]


def otter_doc():
    tokens = [
        Token(i=i, text=text, whitespace_=" ", lemma_=lemma, pos_=pos, tag_=tag, morph=morph, dep_=label)
        for i, (text, lemma, pos, tag, morph, _, label) in enumerate(OTTER)
    ]
    for token, row in zip(tokens, OTTER):
        token.head = tokens[row[5]]
    return Span(tokens)


@pytest.fixture(scope="module")
def english():
    return imsurreal.load("en")


@pytest.mark.parametrize(
    ("word", "changes", "text"),
    [
        (0, {}, "This old otter likes a boat"),
        (2, {"morph": "Number=Plur"}, "These old otters like a boat"),
        (2, {"tag_": "NNS"}, "These old otters like a boat"),
        (2, {"tag_": "NNS", "morph": "Number=Plur"}, "These old otters like a boat"),
        (5, {"lemma_": "island"}, "This old otter likes an island"),
        (5, {"lemma_": "coat"}, "This old otter likes a coat"),
        (3, {"tag_": "VBD"}, "This old otter liked a boat"),
        (3, {"morph": "Tense=Past"}, "This old otter liked a boat"),
        (3, {"morph": "Polarity=Neg"}, "This old otter does not like a boat"),
        (3, {"morph": "Tense=Fut|Voice=Pass"}, "A boat will be liked by this old otter"),
        (1, {"tag_": "JJR"}, "This older otter likes a boat"),
    ],
)
def test_an_edited_spacy_token_takes_effect(english, word, changes, text):
    doc = otter_doc()
    vars(doc.tokens[word]).update(changes)
    assert english.realize(doc, keep=KEPT).text == text


@pytest.mark.parametrize(("text", "lemma", "tag"), [("bote", "boat", "NN"), ("salami", "salami", "NNS")])
def test_a_parsers_slip_is_no_edit(english, text, lemma, tag):
    doc = otter_doc()
    vars(doc.tokens[5]).update(text=text, lemma_=lemma, tag_=tag, morph=f"Number={'Sing' if tag == 'NN' else 'Plur'}")
    assert english.realize(doc, keep=KEPT).text == f"This old otter likes a {text}"


def test_edit_names_a_word_in_three_ways_and_leaves_the_doc_alone(english):
    doc = otter_doc()
    for word in ("boat", 6, doc.tokens[5]):
        assert english.realize(imsurreal.edit(doc, word, Number="Plur")).text == "This old otter likes boats"
    twice = imsurreal.edit(imsurreal.edit(doc, lemma="sink"), "old", lemma="young")
    assert english.realize(twice).text == "This young otter sinks a boat"
    assert english.realize(doc, keep=KEPT).text == "This old otter likes a boat"


@pytest.mark.parametrize(
    ("word", "features", "message"),
    [("ship", {}, "no word 'ship'"), (9, {}, "no word 9"), ("boat", {"number": "plural"}, "did you mean Number=Plur")],
)
def test_edit_refuses_what_is_not_there(word, features, message):
    with pytest.raises(InputError, match=message):
        imsurreal.edit(otter_doc(), word, **features)


def test_realize_all_takes_a_whole_doc(english):
    spacy = pytest.importorskip("spacy")
    words = ["Go", "home", "Sit", "down"]
    doc = spacy.tokens.Doc(spacy.blank("en").vocab, words, heads=[0, 0, 2, 2], deps=["ROOT", "advmod"] * 2)
    assert [each.text for each in english.realize_all(doc, keep=KEPT)] == ["Go home", "Sit down"]


def example(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_command_in_the_docs(tmp_path):
    (tmp_path / "parse.conllu").write_text(example("conllu"), encoding="utf-8")
    command, _, output = example("console").partition("\n")
    result = run(*shlex.split(command)[2:], cwd=tmp_path)
    assert (result.stdout, result.stderr) == (output, "")


def test_the_program_in_the_docs(capsys):
    pytest.importorskip("en_core_web_sm")
    exec(example("python"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", example("python"), re.MULTILINE)
