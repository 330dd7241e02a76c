"""What French verbs select: the auxiliary of the perfect, the word before an infinitive, and the subjunctive."""

from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

# Verbs of motion and of change of state. With an object, those that can have one take *avoir*.
_WITH_ETRE = lemmas(
    "advenir aller apparaître arriver décéder demeurer descendre devenir entrer intervenir monter mourir naître partir "
    "parvenir passer provenir réapparaître redescendre redevenir remonter rentrer repartir repasser ressortir rester "
    "retomber retourner revenir sortir survenir tomber venir"
)
_BARE_INFINITIVE = lemmas(
    "adorer affirmer aimer aller avérer avouer compter courir croire daigner déclarer descendre désirer détester "
    "devoir écouter entendre entrer envoyer espérer estimer faillir faire falloir laisser monter oser paraître partir "
    "passer penser pouvoir préférer prétendre regarder rentrer rester retourner revenir savoir sembler sentir sortir "
    "souhaiter trouver valoir venir voir vouloir"
)
_WITH_A = lemmas(
    "aider amener amuser apprendre apprêter apte arriver aspirer attendre autoriser avoir chercher commencer condamner "
    "conduire consentir consister continuer contraindre contribuer destiner encourager engager enseigner "
    "entraîner forcer habituer hésiter inciter inviter mettre obliger parvenir persister pousser préparer prêt "
    "renoncer réussir servir songer tarder tendre tenir veiller viser"
)
_EASY = lemmas("agréable difficile dur facile impossible simple")  # *facile à lire*, but *il est facile de lire*
_WITH_SUBJUNCTIVE = lemmas(
    "accepter aimer attendre conseiller content craindre demander désirer désolé dommage douter empêcher "
    "essentiel éviter exiger falloir heureux important impossible indispensable interdire nécessaire normal ordonner "
    "permettre possible préférable préférer proposer recommander refuser regretter souhaiter suffire suggérer urgent "
    "valoir vouloir"
)
_SUBJUNCTIVE_MARKS = (
    "à condition",
    "à moins",
    "afin",
    "avant",
    "bien",
    "jusque à ce",
    "pour",
    "pourvu",
    "quoique",
    "sans",
)
_NEED_A_SECOND_WORD = ("à condition", "à moins", "afin", "avant")  # *afin de partir*, *afin qu'il parte*
_TAKE_QUE = (*_NEED_A_SECOND_WORD, "après", "depuis", "dès", "parce", "pendant", "pour", "sans", "tandis")
# Their reflexive is an indirect object, with which no participle agrees: *elles se sont parlé*.
_INDIRECTLY_REFLEXIVE = lemmas(
    "demander dire écrire mentir nuire parler permettre plaire promettre ressembler sourire succéder suffire téléphoner"
)
_ALWAYS_PRONOMINAL = lemmas(
    "absenter abstenir accroupir agenouiller désister écrier écrouler efforcer emparer empresser enfuir enquérir "
    "envoler évader évanouir méfier moquer obstiner réfugier repentir souvenir suicider"
)
_SUBJECT_CONTROL = lemmas("jurer paraître promettre sembler")


def is_pronominal(clause: Phrase) -> bool:
    pronouns = (each for each in clause.all("expl", "obj", "iobj") if each.upos == "PRON" and not each.below)
    return any("Reflex" in each.features or each.key in ("se", "soi") for each in pronouns)


def lacks_reflexive(word: Phrase) -> bool:
    """Of a word as the sketch gives it: whether it is a verb that has no use without one."""
    if word.lemma not in _ALWAYS_PRONOMINAL or "Voice" in word.features or word.first("cop", "obj", "nsubj:pass"):
        return False
    is_clause = word.first("nsubj") is not None or "Mood" in word.features or word.leader.base in ("xcomp", "advcl")
    return is_clause and all(each.key in ("en", "y") for each in word.all("expl", "iobj"))


def repeats_subject(pronoun: Phrase) -> bool:
    """Whether it is an object of the first or second person that is its verb's subject too: *je ME suis trompé*."""
    is_object = pronoun.base in ("obj", "iobj") or pronoun.relation == "expl:pv"
    if not (pronoun.head and is_object and pronoun.lemma in ("moi", "toi", "nous", "vous")) or pronoun.below:
        return False
    subjects = (subject for clause in pronoun.head.upwards(["xcomp", "conj"]) for subject in clause.all("nsubj"))
    return [subject.lemma for subject in subjects][:1] == [pronoun.lemma]


def caused_by(clause: Phrase) -> Phrase | None:
    """The infinitive of *faire*."""
    inner = clause.first("xcomp") if clause.key == "faire" else None
    return inner if inner and inner.upos == "VERB" and not inner.first("mark") else None


def perfect_auxiliary(clause: Phrase, verb: Phrase) -> str:
    """`verb` is the one that the auxiliary is to govern: the clause's head, or another auxiliary."""
    if verb.relation == "aux:pass":
        return "avoir"
    is_intransitive = verb is clause and clause.key in _WITH_ETRE and not clause.first("obj")
    return "être" if is_intransitive or is_pronominal(clause) else "avoir"


def participle_controller(verb: Phrase, subject: Phrase | None) -> Phrase | None:
    """With *être* it is the subject, and with *avoir* a direct object that comes first: *il les a vus*."""
    if verb.first("aux:caus") or (verb.key in ("faire", "laisser") and verb.first("xcomp")):
        return None
    first = verb if verb.first("aux", "nsubj") else verb.leader
    auxiliaries, target = {each.key for each in first.all("aux")}, verb.first("obj")
    if target and "Reflex" in target.features:
        return subject
    if is_pronominal(verb):
        is_indirect = verb.key in _INDIRECTLY_REFLEXIVE or any("Reflex" in each.features for each in verb.all("iobj"))
        if target is None:
            return None if is_indirect else subject
    elif "être" in auxiliaries or "avoir" not in auxiliaries:
        return subject
    if target is None or target.key == "en":
        return None
    if target.features.get("PronType") == "Rel":
        return verb.leader.head
    is_asked_for = any(each.key == "quel" for each in target.all("det", "amod"))
    return target if is_asked_for or (target.features.get("PronType") == "Prs" and not target.below) else None


def understood_subject(predicate: Phrase) -> Phrase | None:
    """The indirect object, in *je VOUS demande de vous asseoir*; None where the usual rules tell."""
    for clause in predicate.upwards(["xcomp", "conj"]):
        if clause.first("nsubj"):
            break
        governor = clause.head
        if governor and clause.base == "xcomp" and governor.key not in _SUBJECT_CONTROL and clause.upos == "VERB":
            told = [each for each in governor.all("iobj") if "Reflex" not in each.features]
            if told and not governor.first("obj"):
                return told[0]
    return None


def infinitive_marker(clause: Phrase) -> str:
    """The *à* or *de* that an infinitive lacks; empty if it needs none."""
    marks, governor = clause.lemmas("mark"), clause.leader.head
    if marks or (clause.base == "conj" and (marks := clause.leader.lemmas("mark"))):
        repeated = marks.split()[-1] if not clause.first("mark") and marks.split()[-1] in ("à", "de") else ""
        return "de" if marks in _NEED_A_SECOND_WORD else repeated
    if governor is None or clause.leader.base not in ("xcomp", "acl", "ccomp", "csubj"):
        return ""
    if clause.leader.base == "csubj":
        return "de" if governor.first("expl") else ""
    if governor.key in _BARE_INFINITIVE and governor.upos == "VERB":
        return ""
    is_personal = not governor.first("expl") and all(each.key not in ("lui", "ce") for each in governor.all("nsubj"))
    takes_a = governor.key in _WITH_A and not (governor.key == "avoir" and governor.first("obj"))
    return "à" if takes_a or (governor.key in _EASY and is_personal) else "de"


def needs_que(clause: Phrase) -> bool:
    """Of a finite clause: whether its conjunction is a mere preposition without it."""
    return clause.lemmas("mark") in _TAKE_QUE


def takes_subjunctive(clause: Phrase) -> bool:
    marks = " ".join(each.key for mark in clause.all("mark") for each in (mark, *mark.below)).removesuffix(" que")
    if clause.base in ("ccomp", "csubj") and marks in ("", "que"):
        is_statement = clause.features.keys().isdisjoint(["ClauseType", "Quoted"]) and not clause.first("punct")
        return is_statement and clause.head is not None and clause.head.key in _WITH_SUBJUNCTIVE
    return marks in _SUBJUNCTIVE_MARKS
