"""Portuguese verb forms that follow from one stem. A treebank has few of them, and fewer for the irregular verbs."""

import re

from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

_PERSONS = ("1 Sing", "2 Sing", "3 Sing", "1 Plur", "2 Plur", "3 Plur")
_FUTURE = ("ei", "ás", "á", "emos", "eis", "ão")
_CONDITIONAL = ("ia", "ias", "ia", "íamos", "íeis", "iam")
# After the stem of the preterite with its vowel. That has an accent before an ending with a star.
_OF_THE_PRETERITE = {
    "Sub Fut": "r res r rmos rdes rem",
    "Sub Imp": "sse sses sse *ssemos *sseis ssem",
    "Ind Pqp": "ra ras ra *ramos *reis ram",
    "Ind Past": "- ste - mos stes ram",
}
# By a verb: the prefixes that it may have, the stem of its preterite, and that tense's first and third person.
_STRONG = {
    "fazer": (".*", "fize fiz fez"),
    "dizer": (".*", "disse disse disse"),
    "trazer": ("", "trouxe trouxe trouxe"),
    "poder": ("", "pude pude pôde"),
    "pôr": ("", "puse pus pôs"),
    "por": (".*", "puse pus pôs"),
    "querer": ("|bem-|mal", "quise quis quis"),
    "saber": ("", "soube soube soube"),
    "caber": ("|des", "coube coube coube"),
    "haver": ("", "houve houve houve"),
    "estar": ("|sobre", "estive estive esteve"),
    "ter": ("|a|abs|con|de|entre|man|ob|re|sus", "tive tive teve"),
    "vir": ("|ad|con|contra|desa|inter|pro|sobre", "vie vim veio"),
    "ver": ("|ante|entre|pre|re", "vi vi viu"),
    "dar": ("", "de dei deu"),
    "ser": ("", "fo fui foi"),
    "ir": ("", "fo fui foi"),
}
_PARTICIPLES = {"fazer": "feit", "dizer": "dit", "pôr": "post", "por": "post", "vir": "vind", "ver": "vist"}
_OTHER_PARTICIPLES = {"abrir": "abert", "cobrir": "cobert", "screver": "scrit"}  # by the end of the verb
# These have a second participle, for the passive and as an adjective: *tinha prendido*, but *foi preso*.
_SHORT_PARTICIPLES = {
    **{"acender": "aces", "eleger": "eleit", "expulsar": "expuls", "extinguir": "extint", "ganhar": "ganh"},
    **{"gastar": "gast", "imprimir": "impress", "matar": "mort", "pagar": "pag", "prender": "pres"},
    **{"reeleger": "reeleit", "salvar": "salv", "soltar": "solt", "suspender": "suspens"},
}
_BEFORE_E = {"c": "qu", "g": "gu", "ç": "c"}


def ruled_form(word: Word) -> str | None:
    """The form in lower case, if it is one of those that follow from a stem."""
    lemma, features = word.lemma.lower(), by_name(word.features)
    if word.upos not in ("AUX", "VERB") or not re.fullmatch(r"[^\W\d_]*[aeioô]r", lemma):
        return None
    if features.get("VerbForm") == "Part":
        return _participle(lemma, features)
    person, tense = (
        f"{features.get('Person')} {features.get('Number')}",
        f"{features.get('Mood')} {features.get('Tense')}",
    )
    if person not in _PERSONS or features.get("VerbForm", "Fin") != "Fin":
        return None
    cell = _PERSONS.index(person)
    if tense == "Ind Fut" or tense.startswith("Cnd"):
        return future_stem(lemma) + (_FUTURE if tense == "Ind Fut" else _CONDITIONAL)[cell]
    if (strong := _strong(lemma)) and tense in _OF_THE_PRETERITE:
        prefix, verb = strong
        stem, *singular = _STRONG[verb][1].split()
        if (ending := _OF_THE_PRETERITE[tense].split()[cell]) == "-":
            return prefix + singular[cell // 2]
        stressed = stem[:-1] + {"e": "é", "i": "í", "o": "ô"}[stem[-1]]
        return prefix + (stressed + ending[1:] if ending[0] == "*" else stem + ending)
    if lemma.endswith(("car", "gar", "çar")):  # the consonant keeps its sound
        stem = lemma[:-3] + _BEFORE_E[lemma[-3]]
        if tense == "Sub Pres":
            return stem + ("e", "es", "e", "emos", "eis", "em")[cell]
        return stem + "ei" if (tense, cell) == ("Ind Past", 0) else None
    return None


def future_stem(lemma: str) -> str:
    return re.sub("(?:(?<=fa)|(?<=di)|(?<=^tra))zer$", "r", lemma.replace("ôr", "or"))


def _strong(lemma: str) -> tuple[str, str] | None:
    """The prefix and the irregular verb that make the lemma."""
    splits = ((lemma.removesuffix(verb), verb) for verb in _STRONG if lemma.endswith(verb))
    return next(((prefix, verb) for prefix, verb in splits if re.fullmatch(_STRONG[verb][0], prefix)), None)


def _participle(lemma: str, features: dict[str, str]) -> str | None:
    ending = ("a" if features.get("Gender") == "Fem" else "o") + "s" * (features.get("Number") == "Plur")
    if (strong := _strong(lemma)) and strong[1] in _PARTICIPLES:
        return strong[0] + _PARTICIPLES[strong[1]] + ending
    for end, stem in _OTHER_PARTICIPLES.items():
        if lemma.endswith(end):
            return lemma.removesuffix(end) + stem + ending
    agrees = features.get("Voice") == "Pass" or ending != "o"
    return _SHORT_PARTICIPLES[lemma] + ending if agrees and lemma in _SHORT_PARTICIPLES else None
