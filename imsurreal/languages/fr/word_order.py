"""The order of a French clause and of a noun phrase, as a sketch is to have it."""

from imsurreal.languages.fr.clitics import slot_of, with_clitics
from imsurreal.languages.fr.lexicon import QUANTITIES
from imsurreal.languages.fr.verbs import caused_by
from imsurreal.languages.sketching import asks
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

SECOND_NEGATIONS = ("pas", "point", "plus", "jamais", "guère")
SUBJECT_CLITICS = lemmas("moi toi lui nous vous eux on ce")

_BEFORE_THE_NOUN = lemmas(
    "autre beau bon bref dernier deuxième divers double excellent faux gentil grand gros haut jeune joli long "
    "mauvais meilleur même moindre nombreux nouveau petit pire premier prochain quatrième second seul troisième "
    "vaste vieux vilain vrai"
)
# *La semaine prochaine*, but *le prochain train*.
TIMES = lemmas(
    "an année automne été hiver mois nuit printemps semaine siècle week-end "
    "lundi mardi mercredi jeudi vendredi samedi dimanche"
)
_SHORT_ADVERBS = lemmas("assez aussi bien fort moins plus si tout très trop")
# These stand between an auxiliary and its participle: *il a déjà mangé*.
MEDIAL_ADVERBS = (QUANTITIES - {"combien"}) | lemmas(
    "alors aussi bien bientôt certainement déjà donc également encore enfin finalement mal même mieux moins parfois "
    "peut-être plus presque probablement rarement seulement souvent sûrement toujours vite vraiment"
)
_FINAL_ADVERBS = lemmas(
    "ailleurs après-demain aujourd'hui avant-hier dedans dehors demain ensemble hier ici là là-bas longtemps "
    "maintenant partout tard tôt"
)
_OPENERS = ("case", "det")
_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM", "SYM")


def verbs_of(clause: Phrase) -> list[Phrase]:
    """The outermost first."""
    return [*clause.all("aux", "cop"), *([clause] if clause.upos in ("VERB", "AUX") and clause.base != "aux" else [])]


def is_subject_clitic(subject: Phrase) -> bool:
    return subject.upos == "PRON" and subject.lemma in SUBJECT_CLITICS and not subject.below


def precedes_noun(adjective: Phrase) -> bool:
    noun = adjective.head
    if adjective.side:
        return adjective.side < 0
    if noun and adjective.key in ("dernier", "prochain") and noun.key in TIMES:
        return False
    for each in (adjective, *adjective.all("conj")):
        is_ordinal = each.lemma[0].isdigit() and not each.pinned
        is_light = all(word.base in ("cc", "conj", "punct") or word.key in _SHORT_ADVERBS for word in each.below)
        if not is_light or not (is_ordinal or each.key in _BEFORE_THE_NOUN or each.key.endswith("ième")):
            return False
    return True


def ordered(head: Phrase, *, asked: bool) -> list[Phrase]:
    """The word with those of its dependents whose place grammar decides."""
    if head.first("fixed"):
        return [head, *head.all("fixed")]
    return _clause(head, verbs, asked=asked) if (verbs := verbs_of(head)) else _phrase(head)


def _phrase(head: Phrase) -> list[Phrase]:
    """Without the subject, verbs and adverbials that it has as a predicate."""
    if all(each.relation in _OPENERS for each in head.below):  # as most are
        return [*head.all("case"), *head.all("det"), head]
    is_predicate, adjectives = head.first("cop") is not None, head.all("amod")
    if head.upos not in _NOMINALS:
        adverbs = [each for each in head.all("advmod") if not is_predicate or _grades(each)]
        return [*head.all("case"), *head.all("det"), *adverbs, head, *head.all("nmod")]
    quantities = [each for each in head.all("advmod") if each.first("fixed") and each.key in QUANTITIES]
    whole = [each for each in adjectives if each.key == "tout"]
    before = [each for each in adjectives if precedes_noun(each)]
    names = head.all("flat")
    after = [each for each in adjectives if each not in whole and each not in before]
    front = [*head.all("case"), *quantities, *whole, *head.all("det"), *head.all("nummod"), *before]
    return [*front, head, *names, *after, *head.all("nmod"), *head.all("appos"), *head.all("acl")]


def _grades(adverb: Phrase) -> bool:
    """Whether an adverb of a predicate belongs to its adjective, and not to its clause."""
    is_degree = adverb.key in ("assez", "aussi", "moins", "plus", "si", "très", "trop") or adverb.key.endswith("ment")
    return is_degree and "Polarity" not in adverb.features and not asks(adverb)


def _clause(head: Phrase, verbs: list[Phrase], *, asked: bool) -> list[Phrase]:
    predicate = [] if head in verbs else [*head.all("cc:preconj"), *_phrase(head)]
    rest = [each for each in head.below if each not in predicate and not slot_of(each)]
    present = {each.base for each in rest} | {each.relation for each in rest}

    def take(*relations: str, keys: frozenset[str] | tuple[str, ...] = ()) -> list[Phrase]:
        if present.isdisjoint(relations):
            return []
        found = [each for each in rest if each.base in relations or each.relation in relations]
        found = [each for each in found if not keys or (each.key in keys and not each.pinned)]
        rest[:] = [each for each in rest if each not in found]
        return found

    marks, fronted = take("mark"), [each for each in rest if each.base not in ("conj", "ccomp") and _is_fronted(each)]
    rest[:] = [each for each in rest if each not in fronted]
    if predicate and asks(head):
        fronted, predicate = fronted + predicate, []
    subjects = take("expl:subj") if not asked or not head.first("nsubj") else []
    subjects = subjects or take("nsubj", *(["csubj"] if not head.first("expl") else []))
    echoes = take("expl:subj")  # *la salle est-ELLE libre*
    ne = take("advmod", keys=("ne",))
    negations = take("advmod", keys=SECOND_NEGATIONS)
    negations.sort(key=lambda each: SECOND_NEGATIONS.index(each.key))
    medial = take("advmod", keys=MEDIAL_ADVERBS)
    medial += take("obj", keys=("rien", "tout")) if not any(each.below for each in head.all("obj")) else []
    if negations and negations[0].key == "pas":  # *ne vient donc pas*
        early = [each for each in medial if each.key in ("donc", "même", "peut-être", "probablement", "certainement")]
        negations, medial = early + negations, [each for each in medial if each not in early]

    late_subjects = []
    if not any(mark.key == "est-ce" for mark in marks) and _inverts(head, subjects, fronted, asked=asked):
        leaning = [each for each in subjects if is_subject_clitic(each)]
        echoes, late_subjects, subjects = leaning, [each for each in subjects if each not in leaning], []
    group = with_clitics(head, verbs)
    chain = [group if verb in group else [verb] for verb in verbs]
    inner = [word for words in chain[1:] for word in words]
    if verbs[0].features.get("VerbForm") == "Inf":
        core = [*ne, *negations, *(medial if not inner else ()), *chain[0], *(medial if inner else ()), *inner]
    else:
        core = [*ne, *chain[0], *echoes, *negations, *medial, *inner]

    final = take("advmod", keys=_FINAL_ADVERBS)
    manner = [each for each in take("advmod") if not each.tier]
    complements = [*take("obj:lvc"), *manner, *take("nsubj"), *take("obj"), *take("iobj"), *take("obl:arg")]
    infinitives = take("xcomp")
    described = [each for each in infinitives if not verbs_of(each)]
    adverbials = [*take("obl:agent"), *final, *take("obl")]
    clauses = [each for each in infinitives if each not in described]
    if caused := caused_by(head):  # *il fait rire les enfants*
        clauses.remove(caused)
        complements.insert(0, caused)
    ending = [*clauses, *adverbials] if not head.first("obl:agent") else [*adverbials, *clauses]
    opening = [*fronted, *marks] if fronted else marks
    return [
        *opening,
        *subjects,
        *core,
        *predicate,
        *late_subjects,
        *complements,
        *described,
        *ending,
        *take("ccomp", "csubj"),
    ]


def _is_fronted(word: Phrase) -> bool:
    return word.base in ("obj", "iobj", "obl", "advmod", "nsubj", "nmod") and asks(word)


def is_reporting(clause: Phrase) -> bool:
    """Whether what is said comes before it: *« Entrez », dit-elle*."""
    return any(each.tier < 0 and each.first("punct") for each in clause.all("ccomp", "parataxis"))


def _inverts(head: Phrase, subjects: list[Phrase], fronted: list[Phrase], *, asked: bool) -> bool:
    """A noun stays before its verb wherever a pronoun echoes it."""
    is_echoed = head.first("nsubj") is not None and head.first("expl:subj") is not None
    return is_reporting(head) or (asked and not is_echoed and all(each.base != "nsubj" for each in fronted))
