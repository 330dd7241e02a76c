"""Where the words of a French clause edit go."""

from collections.abc import Sequence

from imsurreal.languages.edits import EditRules
from imsurreal.languages.fr.agreement import agree
from imsurreal.languages.fr.clitics import negative_particles, slot_of, with_clitics
from imsurreal.languages.fr.function_words import echoed
from imsurreal.languages.fr.pronouns import IMPLIED, lemma_for
from imsurreal.languages.fr.verbs import is_pronominal
from imsurreal.languages.fr.word_order import MEDIAL_ADVERBS, SECOND_NEGATIONS
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.line import Clause, Line, reword, written
from imsurreal.syntax.phrase import Phrase

_SUBJECT_FORMS = lemmas("je j tu il elle on nous vous ils elles ce c")
_CLITIC_FORMS = lemmas("me m te t se s nous vous le la l les lui leur y en")
_BEFORE_PAS = lemmas("cependant certainement donc même néanmoins peut-être pourtant probablement sûrement toutefois")
_MEDIAL = MEDIAL_ADVERBS | _BEFORE_PAS | lemmas("ainsi désormais ensuite guère jamais pas point")
_OF_DEGREE = lemmas("assez aussi bien mieux moins peu plus trop")
_NEGATIVE_WORDS = {"aucun": "un", "nul": "un", "personne": "quelqu'un", "rien": "quelque chose"}
_WITHOUT_PASSIVE = lemmas("avoir coûter demeurer devenir durer être falloir paraître pouvoir rester sembler valoir")
# These take *du* or *de la* when a negation goes; any other singular takes *un* or *une*.
_MASS = lemmas(
    "alcool argent beurre bière bruit café chance courage eau énergie essence farine fièvre fromage lait mal monnaie "
    "musique neige pain patience place pluie poisson riz sel soleil sport sucre temps thé travail vent viande vin"
)


class FrenchEdits(EditRules):
    knows_order = True
    perfect_is_past = True
    conjunction = "et"

    def is_medial(self, word: Phrase) -> bool:
        """So is a subject after its verb: *a-t-IL dit*."""
        if word.base == "advmod" and word.head:
            is_adjacent = word.head.upos == "ADJ" and word.place + 1 == word.head.place
            grades = word.key in _OF_DEGREE or (is_adjacent and word.key.endswith("ment") and word.key not in _MEDIAL)
            is_of_predicate = word.head.upos != "VERB" and grades and not _negates(word, word.head)
            return not is_of_predicate and (word.key in _MEDIAL or word.key.endswith("ment"))
        return _is_subject_clitic(word) or (word.base == "obj" and word.key in ("rien", "tout") and not word.below)

    def is_inverted(self, subject: Phrase, clause: Clause) -> bool:
        return False

    def negations(self, head: Phrase) -> list[Phrase]:
        """*Ne ... que* is none."""
        particles = negative_particles(head)
        adverbs = [each for each in head.all("advmod") if _negates(each, head)]
        others = [each for each in _in_scope(head) if _is_negative(each) or each.key == "ni"]
        if not (adverbs or others) and _is_restricted(head):
            return []
        return [*particles, *adverbs, *(others if particles else ())]

    def can_affirm(self, word: Phrase, head: Phrase) -> bool:
        return word.upos != "PRON" or word.key in ("personne", "rien")

    def tense_of_participle(self, participle: Phrase, auxiliary: Phrase | None) -> str | None:
        if participle.form:
            return "Pres" if participle.form.lower().endswith("ant") else "Past"
        return "Past" if auxiliary else None

    def negate(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        head = clause.head
        ne, rest = [each for each in words if each.key == "ne"], [each for each in words if each.key != "ne"]
        is_phrase = not clause.verbs or (
            clause.verbs == [head] and head.features.get("Tense") == "Past" and head.features.get("VerbForm") == "Part"
        )
        if is_phrase or len(negative_particles(head)) > 1:
            for each in ne:
                each.detach()
            ne = []
        if is_phrase:
            for each in rest if clause.verbs else ():
                reword(each, "non")  # *une épée non fournie*
            modifiers = [each for each in head.all("advmod", "det", "case") if each not in rest]
            line.put(rest, min([head.place, *(line.span(each)[0].place for each in modifiers)]))
            return
        outer = clause.verbs[0]
        _place_clitics(line, clause, only_of_commands=True)
        line.put(ne, _start_of_clitics(line, clause))
        if outer.features.get("VerbForm") == "Inf":
            line.put(rest, _start_of_clitics(line, clause))
        else:
            place = outer.place + 1
            while (
                (word := line.at(place)) and word.head is head and (_is_subject_clitic(word) or word.key in _BEFORE_PAS)
            ):
                place += 1
            line.put(rest, place)
        if not _is_restricted(head):
            _renew_articles(line, head)

    def affirm(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        """*Pas encore* becomes *déjà*, and *non plus* *aussi*."""
        head = clause.head
        for word in words:
            after = line.at(word.place + 1)
            if word.key == "pas" and after and after.key == "encore":
                reword(after, "déjà")
            if word.key == "pas" and after and (after.key, after.lemmas("fixed")) == ("non", "plus"):
                line.remove(*after.all("fixed"))
                reword(after, "aussi")
        is_restricted = _is_restricted(head)
        for word in filter(_is_negative, words):
            _make_positive(line, word)
        for word in [each for each in words if each.key == "ni"]:
            if word.head and word.head.base == "conj":
                reword(word, self.conjunction)
            else:
                line.remove(word)
        going = [part for word in words if word.base == "advmod" for part in (*word.all("fixed"), word)]
        line.remove(*(each for each in going if not (is_restricted and each.key == "ne")))
        if clause.verbs:
            _place_clitics(line, clause, only_of_commands=True)
        _renew_articles(line, head)

    def invert(self, line: Line, clause: Clause) -> None:
        """A pronoun follows its verb, and a noun gets one that does; *est-ce que* serves where neither can."""
        head, finite, subject = clause.head, clause.verbs[0], clause.subject
        assert subject
        if subject.place > finite.place:
            raise head.cannot("ClauseType=Int", "its subject follows the verb already")
        if _is_subject_clitic(subject):
            spelling = _spelling(subject)
            if spelling not in ("je", "j") and (spelling not in ("ce", "c") or finite.features.get("Number") != "Plur"):
                line.put([subject], finite.place + 1)
                _echo(line, subject, head)
                return
        elif subject.base == "nsubj" and subject.key != "ça" and (features := echoed(subject)):
            if finite.features.get("Number", features["Number"]) != features["Number"]:  # *la plupart des cas ont*
                features = (echoed(subject.first("nmod") or subject) or features) | {
                    "Number": finite.features["Number"]
                }
            line.put(
                [pronoun := head.attach(Phrase(lemma_for(features), "PRON", "expl:subj", features))], finite.place + 1
            )
            _echo(line, pronoun, head)
            return
        opening = [head.attach(written("est-ce", "PART", "mark")), head.attach(Phrase("que", "PART", "mark"))]
        line.put(opening, line.span(subject)[0].place)

    def after_rebuilding(self, clause: Clause) -> None:
        """*C'est*, but *cela a été*."""
        if clause.subject and clause.subject.key == "ce" and not clause.subject.below and clause.verbs[0].key != "être":
            reword(clause.subject, "cela")

    def check_turning(self, clause: Clause, promoted: Phrase, *, passive: bool) -> None:
        head, feature = clause.head, "Voice=Pass" if passive else "Voice=Act"
        if passive and (head.key in _WITHOUT_PASSIVE or is_pronominal(head) or head.first("aux:caus")):
            raise head.cannot(feature, "it has no passive")
        if promoted.key == "en":
            raise head.cannot(feature, "'en' cannot be a subject")
        subject = clause.subject
        if subject and subject.features.get("PronType") in ("Rel", "Int") and passive:
            raise head.cannot(feature, f"its subject is {subject.lemma!r:.40}")
        if any(_is_subject_clitic(each) and each.place > clause.verbs[0].place for each in head.below):
            raise head.cannot(feature, "its subject is inverted")

    def after_turning(self, line: Line, clause: Clause, *, passive: bool) -> None:
        head = clause.head
        for word in head.all("nsubj", "obj", "obl:agent"):
            if word.key == "on" and word.base == "obl":  # it stands for no one in particular
                line.remove(*word.below, word)
            elif word.upos == "PRON":
                _set_pronoun(word)
            elif word.base == "nsubj" and word.upos == "NOUN" and not passive:
                _add_lost_article(line, word)
        _place_clitics(line, clause, only_of_commands=False)
        _renew_articles(line, head, *head.all("nsubj"))

    def takes_article(self, noun: Phrase, definite: str) -> bool:
        """*Des* is lost after *de*."""
        return not (definite == "Ind" and noun.features.get("Number") == "Plur" and noun.lemmas("case") == "de")

    def degree_words(self, word: Phrase) -> dict[Phrase, str]:
        adverbs = [
            each for each in word.all("advmod") if each.key in ("plus", "moins") and each.place == word.place - 1
        ]
        is_negation = bool(negative_particles(word)) and all(each.key != "pas" for each in word.all("advmod"))
        articles = [each for each in word.all("det") if each.key == "le"] if adverbs else []
        return {} if is_negation else dict.fromkeys([*articles, *adverbs], "Sup" if articles else "Cmp")

    def before_grading(self, line: Line, word: Phrase, degree: str) -> None:
        """*Très lent*, but *beaucoup plus lent* and *le plus lent*."""
        for adverb in [each for each in word.all("advmod") if each.place == word.place - 1 and degree != "Pos"]:
            if adverb.key in ("assez", "aussi", "si", "trop"):
                raise word.cannot(f"Degree={degree}", f"{adverb.lemma!r} goes with the plain form alone")
            if adverb.key == "très" and degree == "Sup":
                line.remove(adverb)
            elif adverb.key == "très":
                reword(adverb, "beaucoup")


def _spelling(word: Phrase) -> str:
    """Without the hyphen, the *t* and the apostrophe that link it."""
    return (word.form or word.lemma).lower().removeprefix("-t-").strip("-'’")


def _is_subject_clitic(word: Phrase) -> bool:
    is_subject = word.base == "nsubj" or word.relation in ("expl", "expl:subj")
    return is_subject and word.upos == "PRON" and not word.below and _spelling(word) in _SUBJECT_FORMS


def _is_negative(word: Phrase) -> bool:
    return word.key in _NEGATIVE_WORDS and word.upos in ("PRON", "DET")


def _negates(adverb: Phrase, head: Phrase) -> bool:
    """The *plus* of *n'est pas plus grand* does not, nor that of *est plus grand*."""
    others = {each.key for each in head.all("advmod")}
    if adverb.key == "plus":
        return "ne" in others and others.isdisjoint(["pas", "guère", "point"])
    return adverb.key == "pas" or (adverb.key in SECOND_NEGATIONS and "ne" in others)


def _is_restricted(head: Phrase) -> bool:
    """As in *il ne boit que de l'eau*."""
    return any(each.key == "que" and each.base == "advmod" for each in _in_scope(head))


def _in_scope(head: Phrase) -> list[Phrase]:
    """The words that a clause's *ne* reaches, short of the clauses that have a subject or a *ne* of their own."""
    parts = [head]
    for part in parts:
        below = part.all("nsubj", "obj", "iobj", "obl", "xcomp", "advmod", "nummod", "det", "conj", "cc")
        parts += [each for each in below if not (each.first("nsubj") or negative_particles(each))]
    return parts


def _start_of_clitics(line: Line, clause: Clause) -> int:
    """The place of the first of the pronouns that lean on the outermost verb, or else of that verb."""
    place = clause.verbs[0].place
    while (word := line.at(place - 1)) and word.upos == "PRON" and not word.below and word is not clause.subject:
        if not (slot_of(word) or _spelling(word) in _CLITIC_FORMS) or word.base == "nsubj":
            break
        place -= 1
    return place


def _place_clitics(line: Line, clause: Clause, *, only_of_commands: bool) -> None:
    """*Donne-le-moi*, but *ne me le donne pas*. One that moves is spelt anew."""
    if only_of_commands and clause.verbs[0].features.get("Mood") != "Imp":
        return
    head = clause.head
    if only_of_commands:
        for each in head.all("obj", "iobj", "expl"):
            each.features |= {"Emph": "No"} if "Emph" in each.features and not each.below else {}
    group = with_clitics(head, clause.verbs)
    if group != sorted(group, key=lambda each: each.place) or len(line.words[group[0].place : group[-1].place]) >= len(
        group
    ):
        [host] = (each for each in group if each in clause.verbs)
        line.put(group, host.place)
        for each in group:
            each.form = each.form if each is host else ""


def _make_positive(line: Line, word: Phrase) -> None:
    word.features = {"PronType": "Ind"}
    if word.upos == "DET" and word.head:
        word.lemma, word.form = "un", ""
        word.features = {"Definite": "Ind", "PronType": "Art"}
        word.features |= {"Gender": "Masc"} | {
            name: word.head.features[name] for name in ("Gender", "Number") if name in word.head.features
        }
        return
    reword(word, _NEGATIVE_WORDS[word.key])
    if word.base == "obj" and word.head and word.place < word.head.place:  # *n'a rien vu*, but *a vu quelque chose*
        line.put(line.span(word), word.head.place + 1)


def _echo(line: Line, pronoun: Phrase, head: Phrase) -> None:
    """Each conjoined verb of a question has the pronoun after it: *vient-il et reste-t-il*."""
    for clause in head.all("conj"):
        finite = next(
            (each for each in (clause, *clause.all("aux", "cop")) if each.features.get("VerbForm") == "Fin"), None
        )
        if finite and finite.features.get("Mood") != "Imp" and not clause.first("nsubj", "csubj", "expl:subj", "mark"):
            line.put([clause.attach(pronoun.alone())], finite.place + 1)


def _set_pronoun(word: Phrase) -> None:
    """Its form is to follow from its new role."""
    if word.key in IMPLIED:
        features = IMPLIED[word.key] | word.features
        features.pop("Case", None)
        word.features = features | {"Emph": "Yes" if word.below else "No"}
        word.lemma, word.form = word.key if word.key in ("nous", "vous") else lemma_for(features), ""
    elif word.key == "ce" and not word.below[word.base == "obl" :]:
        reword(word, "cela")
    elif word.key in ("que", "qui") and word.features.get("PronType") == "Rel":
        word.lemma, word.form = "qui" if word.base == "nsubj" else "que", ""


def _add_lost_article(line: Line, noun: Phrase) -> None:
    """*Suivi de débats* has none, and *des débats le suivent* needs one."""
    if noun.features.get("Number") == "Plur" and not noun.first("det", "nummod") and noun.form.islower():
        article = noun.attach(Phrase("un", "DET", "det", {"Definite": "Ind", "PronType": "Art"}))
        agree(article, noun.features, noun)
        line.put([article], min(each.place for each in (noun, *noun.all("amod"))))


def _renew_articles(line: Line, head: Phrase, *others: Phrase) -> None:
    """An object's *un*, *du* or *des* is *de* under a negation, and only there."""
    verbs = [head]
    for verb in verbs:
        verbs += [each for each in verb.all("xcomp") if not negative_particles(each)]
    is_negated = bool(negative_particles(head)) and not _is_restricted(head)
    objects = [each for verb in verbs for each in verb.all("obj")]
    for first in (*objects, *others):
        for noun in (first, *first.all("conj")):
            for article in [each for each in noun.all("det") if each.key in ("un", "du", "de")]:
                _renew_article(line, article, noun, is_negated=is_negated and first in objects)


def _renew_article(line: Line, article: Phrase, noun: Phrase, *, is_negated: bool) -> None:
    second = [each for each in (*article.all("fixed"), *noun.all("det")) if each.key == "le"]  # of *de la*
    is_bare = _spelling(article) in ("de", "d") and not second
    if is_bare == is_negated or (article.key == "de" and not second and "Definite" not in article.features):
        return
    if is_negated and any(each.key in ("certain", "seul") for each in noun.all("amod")):
        return
    line.remove(*second)
    is_mass = noun.key in _MASS and noun.features.get("Number") != "Plur"
    article.lemma = "du" if (is_bare and is_mass) or article.key == "du" or second else "un"
    article.upos, article.form, article.features = "DET", "", {"Definite": "Ind", "PronType": "Art"}
    agree(article, noun.features, noun)
