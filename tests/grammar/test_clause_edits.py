"""One feature changes a clause, and nothing else changes. The trees are model-labelled."""

import random
from functools import cache
from itertools import product

import conllu
import pytest
from short_rows import rows
from support import run

import imsurreal
from imsurreal.grammar.expansion import Grammar, learn_habits
from imsurreal.inputs.reader import from_token_list
from imsurreal.languages import language_rules
from imsurreal.realizer import realizer

load = cache(imsurreal.load)

SHE, THEY, ME = "She:she:PRON:Case=Nom,F,Sg,3,Prs", "they::PRON:Case=Nom,Pl,3,Prs", "me:I:PRON:Case=Acc,Sg,1,Prs"
THE, PAST_PARTICIPLE = "the::DET:Def", "Tense=Past,Part"
ENGLISH = {
    "feeds": f"The:the:DET:Def:2:det keeper::NOUN:Sg:3:nsubj feeds:feed:VERB:Pres,Sg,3:0:root {THE}:5:det "
    "otters:otter:NOUN:Pl:3:obj",
    "late": f"{SHE}:4:nsubj is:be:AUX:Pres,Sg,3:4:cop not::PART:Neg:4:advmod late::ADJ:Degree=Pos:0:root",
    "slow": f"{SHE}:4:nsubj is:be:AUX:Pres,Sg,3:4:cop very::ADV::4:advmod slow::ADJ:Degree=Pos:0:root",
    "can": f"{SHE}:3:nsubj can::AUX:VerbForm=Fin:3:aux swim::VERB:Inf:0:root",
    "could": f"{SHE}:2:nsubj could::AUX:VerbForm=Fin:0:root",
    "woke": f"{SHE}:2:nsubj woke:wake:VERB:Past,Sg,3:0:root {ME}:2:obj up::ADP::2:compound:prt",
    "often": f"{SHE}:3:nsubj often::ADV::3:advmod sings:sing:VERB:Pres,Sg,3:0:root and::CCONJ::5:cc "
    "dances:dance:VERB:Pres,Sg,3:3:conj",
    "any": f"{SHE}:4:nsubj did:do:AUX:Past,Sg,3:4:aux+ n't:not:PART:Neg:4:advmod see::VERB:Inf:0:root "
    "any::DET:PronType=Ind:6:det owls:owl:NOUN:Pl:4:obj",
    "no": f"{SHE}:2:nsubj has:have:VERB:Pres,Sg,3:0:root no::DET:PronType=Neg:4:det oar::NOUN:Sg:2:obj",
    "nobody": "Nobody:nobody:PRON:Sg,PronType=Neg:2:nsubj rowed:row:VERB:Past,Sg,3:0:root",
    "who": f"Who:who:PRON:PronType=Int:2:nsubj sank:sink:VERB:Past,Sg,3:0:root {THE}:4:det raft::NOUN:Sg:2:obj+ "
    "?::PUNCT::2:punct",
    "cook": "Ann::PROPN:Sg:6:nsubj+ ,::PUNCT::4:punct the::DET:Def:4:det cook::NOUN:Sg:1:appos+ ,::PUNCT::1:punct "
    "thanked:thank:VERB:Past,Sg,3:0:root Bo::PROPN:Sg:6:obj",
    "short": f"{SHE}:3:nsubj+ 's:be:AUX:Pres,Sg,3:3:aux helping:help:VERB:Tense=Pres,Part:0:root "
    "them:they:PRON:Case=Acc,Pl,3,Prs:3:obj",
    "trouble": "The:the:DET:Def:2:det trouble::NOUN:Sg:6:nsubj:outer is:be:AUX:Pres,Sg,3:6:cop that::SCONJ::6:mark "
    f"{THEY}:6:nsubj left:leave:VERB:Past,Pl,3:0:root",
    "curly": f"{SHE}:3:nsubj+ ’s:be:AUX:Pres,Sg,3:3:cop late::ADJ:Degree=Pos:0:root",
    "said": 'Bo::PROPN:Sg:2:nsubj said:say:VERB:Past,Sg,3:0:root+ ,::PUNCT::6:punct "::PUNCT::6:punct+ '
    "Rats:rat:NOUN:Pl:6:nsubj ate:eat:VERB:Past,Pl,3:2:ccomp it::PRON:Case=Acc,Gender=Neut,Sg,3,Prs:6:obj+ "
    '"::PUNCT::6:punct',
    "oh": "Bo::PROPN:Sg:3:nsubj:pass was:be:AUX:Past,Sg,3:3:aux:pass seen:see:VERB:Tense=Past,Part,Voice=Pass:0:root "
    "oh::INTJ::3:discourse+ ,::PUNCT::4:punct by::ADP::7:case Ann::PROPN:Sg:3:obl:agent",
    "wait": "Wait:wait:VERB:Imp:0:root here::ADV::1:advmod",
}
ELLE, LE = "Elle:lui:PRON:Emph=No,F,Sg,3,Prs", "le::DET:Def,M,Sg"
FRENCH = {
    "vend": f"{ELLE}:2:nsubj vend:vendre:VERB:Pres,Sg,3:0:root des:un:DET:Ind,Pl:4:det pommes:pomme:NOUN:F,Pl:2:obj",
    "tombe": f"{ELLE}:2:nsubj tombe:tomber:VERB:Pres,Sg,3:0:root",
    "voit": "Le:le:DET:Def,M,Sg:2:det garde::NOUN:M,Sg:4:nsubj les:eux:PRON:Emph=No,F,Pl,3,Prs:4:obj "
    "voit:voir:VERB:Pres,Sg,3:0:root",
    "chante": f"{ELLE}:2:nsubj chante:chanter:VERB:Pres,Sg,3:0:root et::CCONJ::4:cc danse:danser:VERB:Pres,Sg,3:2:conj",
    "pars": "Je:moi:PRON:Emph=No,Sg,1,Prs:2:nsubj pars:partir:VERB:Pres,Sg,1:0:root",
    "on": f"On:on:PRON:M,Sg,3,PronType=Ind:2:nsubj ferme:fermer:VERB:Pres,Sg,3:0:root {LE}:4:det parc::NOUN:M,Sg:2:obj",
    "rien": f"{ELLE}:5:nsubj n':ne:ADV:Neg:5:advmod+ a:avoir:AUX:Pres,Sg,3:5:aux:tense rien::PRON:PronType=Neg:5:obj "
    f"vu:voir:VERB:M,Sg,{PAST_PARTICIPLE}:0:root",
    "ni": f"{ELLE}:3:nsubj n':ne:ADV:Neg:3:advmod+ aime:aimer:VERB:Pres,Sg,3:0:root ni::CCONJ::5:cc "
    "Paris::PROPN::3:obj ni::CCONJ::7:cc Lyon::PROPN::5:conj",
    "beau": "C':ce:PRON:M,Sg,3,PronType=Dem:3:nsubj+ est:être:AUX:Pres,Sg,3:3:cop beau::ADJ:M,Sg:0:root",
    "fournie": "Pile:pile:NOUN:F,Sg:0:root fournie:fournir:VERB:F,Sg,Tense=Past,Part,Voice=Pass:1:acl",
    "aidez": "Aidez:aider:VERB:Imp,Tense=Pres,Pl,Person=2:0:root+ -moi:moi:PRON:Emph=No,Sg,1,Prs:1:obj",
    "lente": f"{ELLE}:3:nsubj est:être:AUX:Pres,Sg,3:3:cop lente:lent:ADJ:F,Sg:0:root",
}
PORTUGUESE = {
    "come": "Ana::PROPN:F,Sg:2:nsubj come:comer:VERB:Pres,Sg,3:0:root pão::NOUN:M,Sg:2:obj",
    "alta": "Ana::PROPN:F,Sg:4:nsubj não::ADV:Neg:4:advmod é:ser:AUX:Pres,Sg,3:4:cop alta:alto:ADJ:F,Sg:0:root",
}
SENTENCES = {"en": ENGLISH, "fr": FRENCH, "pt": PORTUGUESE}


def parsed(words):
    if "?" not in words:
        root = next(number for number, word in enumerate(words.split(), 1) if ":0:root" in word)
        words += f"+ .::PUNCT::{root}:punct"
    return conllu.parse(rows(words))[0]


def edited(model, sentence, edits, word=None):
    """Each edit is made on the tree that the one before gave. Features joined by `|` are set at once."""
    for features in edits.split():
        draft = model.realize(imsurreal.edit(sentence, word, **dict(each.split("=") for each in features.split("|"))))
        sentence = imsurreal.to_token_list(draft)
    return draft.text.replace(" ?", "?")


def said(code, name, edits, word=None):
    return edited(load(code), parsed(SENTENCES[code][name]), edits, word)


@pytest.mark.parametrize(
    ("name", "edits", "text"),
    [
        ("feeds", "Polarity=Neg", "The keeper does not feed the otters."),
        ("feeds", "Polarity=Pos Tense=Pres Voice=Act", "The keeper feeds the otters."),
        ("feeds", "Tense=Fut Aspect=Perf Aspect=Prog", "The keeper will have been feeding the otters."),
        ("feeds", "Tense=Past|Voice=Pass|ClauseType=Int", "Were the otters fed by the keeper?"),
        ("feeds", "ClauseType=Int Voice=Pass Voice=Act", "Does the keeper feed the otters?"),
        ("late", "Tense=Fut", "She will not be late."),
        ("late", "Aspect=Perf", "She has not been late."),
        ("late", "ClauseType=Int", "Is she not late?"),
        ("slow", "Degree=Cmp", "She is much slower."),
        ("can", "Tense=Past", "She could swim."),
        ("can", "Tense=Past Tense=Pres", "She can swim."),
        ("could", "ClauseType=Int", "Could she?"),
        ("woke", "Voice=Pass", "I was woken up by her."),
        ("woke", "Voice=Pass Voice=Act", "She woke me up."),
        ("often", "Tense=Fut", "She will often sing and dance."),
        ("often", "Tense=Past", "She often sang and danced."),
        ("any", "Polarity=Pos", "She saw some owls."),
        ("any", "Voice=Pass", "No owls were seen by her."),
        ("any", "Voice=Pass Voice=Act", "She saw no owls."),
        ("no", "Polarity=Pos", "She has an oar."),
        ("no", "Polarity=Neg", "She has no oar."),
        ("nobody", "Polarity=Pos", "Somebody rowed."),
        ("who", "Voice=Pass", "By whom was the raft sunk?"),
        ("who", "Voice=Pass Voice=Act", "Who sank the raft?"),
        ("cook", "Voice=Pass", "Bo was thanked by Ann, the cook."),
        ("cook", "Voice=Pass Voice=Act", "Ann, the cook, thanked Bo."),
        ("short", "Voice=Pass", "They're being helped by her."),
        ("trouble", "Polarity=Neg", "The trouble is not that they left."),
        ("curly", "ClauseType=Int", "Is she late?"),
        ("oh", "Voice=Act", "Ann saw Bo oh."),
        ("wait", "Polarity=Neg", "Do not wait here."),
    ],
)
def test_english(name, edits, text):
    assert said("en", name, edits) == text


@pytest.mark.parametrize(
    ("code", "name"), [("en", "cook"), ("en", "said"), ("en", "any"), ("fr", "rien"), ("fr", "voit")]
)
def test_any_feature_on_any_word_is_said_or_refused(code, name):
    sentence = parsed(SENTENCES[code][name])
    features = "Polarity=Neg Polarity=Pos Tense=Fut Aspect=Perf ClauseType=Int Voice=Pass Degree=Sup Definite=Ind"
    for word, feature in product(sentence, features.split()):
        try:
            assert edited(load(code), sentence, feature, word)
        except imsurreal.InputError as error:
            assert f"{feature} cannot be said" in str(error)


def test_a_bare_participle_gets_no_auxiliary():
    assert said("fr", "fournie", "Polarity=Neg", "fournie") == "Pile non fournie."


def test_an_article_is_set():
    assert said("en", "feeds", "Definite=Ind", "keeper") == "A keeper feeds the otters."


def test_the_capital_of_a_quotation_follows():
    assert said("en", "said", "Voice=Pass", "ate") == 'Bo said, "It was eaten by rats".'


def test_a_verb_under_a_copula_stands_for_its_own_clause():
    assert said("en", "trouble", "Polarity=Neg", "left") == "The trouble is that they did not leave."


@pytest.mark.parametrize(
    ("name", "edits", "text"),
    [
        ("vend", "Polarity=Neg", "Elle ne vend pas de pommes."),
        ("vend", "Polarity=Neg Aspect=Perf ClauseType=Int", "N'a-t-elle pas vendu de pommes?"),
        ("vend", "Aspect=Perf Tense=Pres", "Elle vend des pommes."),
        ("vend", "Aspect=Perf Tense=Imp|Aspect=Perf", "Elle avait vendu des pommes."),
        ("vend", "Voice=Pass", "Des pommes sont vendues par elle."),
        ("tombe", "Aspect=Perf", "Elle est tombée."),
        ("voit", "Aspect=Perf", "Le garde les a vues."),
        ("voit", "Polarity=Neg", "Le garde ne les voit pas."),
        ("voit", "ClauseType=Int", "Le garde les voit-il?"),
        ("voit", "Voice=Pass", "Elles sont vues par le garde."),
        ("chante", "ClauseType=Int", "Chante-t-elle et danse-t-elle?"),
        ("chante", "Aspect=Perf", "Elle a chanté et a dansé."),
        ("pars", "ClauseType=Int", "Est-ce que je pars?"),
        ("on", "Voice=Pass", "Le parc est fermé."),
        ("rien", "Polarity=Pos", "Elle a vu quelque chose."),
        ("ni", "Polarity=Pos", "Elle aime Paris et Lyon."),
        ("beau", "Aspect=Perf", "Cela a été beau."),
        ("aidez", "Polarity=Neg", "Ne m'aidez pas."),
        ("aidez", "Polarity=Neg Polarity=Pos", "Aidez-moi."),
        ("lente", "Degree=Sup", "Elle est la plus lente."),
        ("lente", "Degree=Cmp Aspect=Perf", "Elle a été plus lente."),
    ],
)
def test_french(name, edits, text):
    assert said("fr", name, edits) == text


@pytest.mark.parametrize(
    ("code", "name", "feature"),
    [
        ("en", "can", "Tense=Fut"),
        ("en", "can", "Voice=Pass"),
        ("en", "could", "Aspect=Perf"),
        ("en", "late", "Voice=Pass"),
        ("en", "wait", "ClauseType=Int"),
        ("en", "feeds", "Mood=Imp"),
        ("fr", "tombe", "Voice=Pass"),
        ("fr", "vend", "Aspect=Prog"),
        *(("pt", "come", each) for each in ("Polarity=Neg", "Aspect=Perf", "ClauseType=Int", "Voice=Pass")),
        ("pt", "alta", "Polarity=Pos"),
    ],
)
def test_what_cannot_be_said_is_named(code, name, feature):
    with pytest.raises(imsurreal.InputError, match=f"line .*{feature} cannot be said"):
        said(code, name, feature)


def test_with_no_grammar_a_verb_says_what_its_form_can():
    assert said("pt", "alta", "Tense=Imp") == "Ana não era alta."
    assert said("pt", "alta", "Polarity=Neg") == "Ana não é alta."


def test_a_counted_grammar_serves_a_language_with_no_rules(monkeypatch):
    language, gold = language_rules("pt"), from_token_list(parsed(PORTUGUESE["alta"])).reference.gold
    grammar = Grammar({"habits": learn_habits([gold] * 20, language), "listed": {}}, language, "pt")
    monkeypatch.setattr(realizer, "grammar_for", lambda *_: grammar)
    model = imsurreal.load("pt")
    assert edited(model, parsed(PORTUGUESE["come"]), "Polarity=Neg") == "Ana não come pão."
    with pytest.raises(imsurreal.InputError, match="Aspect=Perf cannot be said"):
        edited(model, parsed(PORTUGUESE["come"]), "Aspect=Perf")


@pytest.mark.parametrize("model", ["en", "en-sketch"])
def test_a_file_asks_by_a_word_with_no_form(model):
    words = ENGLISH["feeds"].replace("feeds:feed:VERB:Pres", "_:feed:VERB:Neg,Past")
    done = run("realize", "-m", model, "--keep", "order,forms", stdin=rows(words))
    assert done.stdout == "The keeper did not feed the otters\n"


def random_english(draw):
    pairs = [("baker", "bakers"), ("child", "children"), ("heron", "herons"), ("pilot", "pilots")]
    (subject, _), (thing, things) = draw.sample(pairs, 2)
    verb, form = draw.choice([("see", "sees"), ("choose", "chooses"), ("carry", "carries"), ("find", "finds")])
    target = draw.choice([f"{thing}::NOUN:Sg", f"{things}:{thing}:NOUN:Pl"])
    words = f"The:the:DET:Def:2:det {subject}::NOUN:Sg:3:nsubj {form}:{verb}:VERB:Pres,Sg,3:0:root {THE}:5:det"
    return f"{words} {target}:3:obj", ["Tense=Past", "Tense=Fut", "Aspect=Perf", "Aspect=Prog", "ClauseType=Int"]


def random_french(draw):
    verb, form = draw.choice([("prendre", "prend"), ("ouvrir", "ouvre"), ("porter", "porte"), ("choisir", "choisit")])
    target = draw.choice(["la:le:DET:Def,F,Sg:5:det valise::NOUN:F,Sg", "des:un:DET:Ind,Pl:5:det sacs:sac:NOUN:M,Pl"])
    words = f"Le:le:DET:Def,M,Sg:2:det pilote::NOUN:M,Sg:3:nsubj {form}:{verb}:VERB:Pres,Sg,3:0:root"
    return f"{words} {target}:3:obj", ["Tense=Imp", "Tense=Fut", "Aspect=Perf"]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("code", "random_clause"), [("en", random_english), ("fr", random_french)])
def test_an_edit_and_its_opposite_give_the_clause_back(code, random_clause, seed):
    draw = random.Random(seed)
    words, features = random_clause(draw)
    start = " ".join(draw.sample(features, draw.randint(1, 3)))
    text = edited(load(code), parsed(words), start)
    for there, back in [("Polarity=Neg", "Polarity=Pos"), ("Voice=Pass", "Voice=Act")]:
        assert edited(load(code), parsed(words), f"{start} {there}") != text
        assert edited(load(code), parsed(words), f"{start} {there} {back}") == text


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_english_edits_makes_no_difference(seed):
    draw = random.Random(seed)
    words, features = random_english(draw)
    chosen = draw.sample([*features[1:], "Polarity=Neg", "Voice=Pass"], 3)
    one, other = (edited(load("en"), parsed(words), " ".join(order)) for order in (chosen, chosen[::-1]))
    assert one == other
