"""UD's universal features, and the check that catches a mistyped one."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_NOUN_CLASSES = [*(f"Bantu{number}" for number in range(1, 24)), *(f"Wol{number}" for number in range(1, 13))]
_UNIVERSAL = {
    "Abbr": "Yes",
    "Animacy": "Anim Hum Inan Nhum",
    "Aspect": "Hab Imp Iter Perf Prog Prosp",
    "Case": "Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen Ill Ine Ins Lat Loc Nom "
    "Par Per Sbe Sbl Spl Sub Sup Tem Ter Tra Voc",
    "Clusivity": "Ex In",
    "Definite": "Com Cons Def Ind Spec",
    "Degree": "Abs Aug Cmp Dim Equ Pos Sup",
    "Evident": "Fh Nfh",
    "Foreign": "Yes",
    "Gender": "Com Fem Masc Neut",
    "Mood": "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub",
    "NounClass": " ".join(_NOUN_CLASSES),
    "NumType": "Card Dist Frac Mult Ord Range Sets",
    "Number": "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri",
    "Person": "0 1 2 3 4",
    "Polarity": "Neg Pos",
    "Polite": "Elev Form Humb Infm",
    "Poss": "Yes",
    "PronType": "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot",
    "Reflex": "Yes",
    "Tense": "Fut Imp Past Pqp Pres",
    "Typo": "Yes",
    "VerbForm": "Conv Fin Gdv Ger Inf Part Sup Vnoun",
    "Voice": "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp",
}
# The values that single treebanks add. Those made of others, such as Turkish `Mood=CndPot`, need no listing.
_OF_SOME_TREEBANKS = {
    "Aspect": "Aor Compl Cons Cont Dec Dur DurIprf Freq Frus Inc Inch Lus Perfv Pers Pfv Prior Punct Rapid Res Stat "
    "Suc",
    "Case": "Adp Advb Aff Apr Apu Comp Con Disp Egr Inb Mal Npiv Obl Piv Prl Prp Ref Rel Sim Top",
    "Definite": "2 Red",
    "Degree": "Ints",
    "Evident": "Nfh2 Rep",
    "Foreign": "Foreign Fscript",
    "Gender": "F1 Hum Nhum",
    "Mood": "Abil App Ass Cn1 Cn2 Cnc Cnd2 Ctm DeclF DeclM Dub Gen Hrt ImmF ImpF IntF Inter NegCndSub Obl Per Perm Prc "
    "Prec Prh Proh Prs Ptc Sbr",
    "NounClass": "Bclass Dclass Jclass Loc Vclass",
    "NumType": "Appr Assoc Coll",
    "Number": "Assoc Card Sgtv",
    "Person": "12 13 23 33 3Imp Non1 Rec Rel",
    "Polarity": "Aff",
    "Polite": "Depr",
    "Poss": "Ali Hum Ina",
    "PronType": "Add Ana Clit Con Gnc Loc Ord Poss Predet Void",
    "Tense": "Aor Cnd Cnd2 Fut2 IPast Nar NearPast PastPart PastPerf PastResultI Pf Pred Prf RPast RecPast Subj Subj2",
    "VerbForm": "Cop FinRel NomAg NonFin PartFut PartPast PartPres PartRes Post Prov Ser Stat Stem",
    "Voice": "AgFoc Appl Auto Com Ifoc Inc Ivoc Pat Rfl SCau Stat Trans",
}
_UNSPECIFIED = ("None", "Unsp")
_NAME = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
_VALUE = re.compile(r"[A-Z0-9][A-Za-z0-9]*")
_ALIKE = 0.6  # the least likeness, in the sense of difflib, for a value to be suggested


def check_feature(name: str, value: str, known: Collection[str] = ()) -> None:
    """Raise ValueError, with a suggestion, if the pair is a mistyped universal feature or is no feature at all.

    A feature of one language, such as `HebBinyan=PAAL`, passes. So do the `known` ones, given as `Name=Value`.
    """
    if f"{name}={value}" in known:
        return
    base, bracket, layer = name.partition("[")
    values = value.split(",")
    is_known_name = any(pair.startswith(f"{name}=") for pair in known)
    meant = base if is_known_name else _meant_name(base, values)
    right_name = f"{meant}{bracket}{layer.lower()}"
    right_values = [each if f"{name}={each}" in known else _meant_value(meant, each) for each in values]
    if None in right_values:
        advice = f"{meant} takes {', '.join(_UNIVERSAL[meant].split())}"
    elif not _NAME.fullmatch(right_name) or not all(_VALUE.fullmatch(each or "") for each in right_values):
        advice = "write one as in Number=Plur"
    elif (right_name, right_values) != (name, values):
        advice = f"did you mean {right_name}={','.join(map(str, right_values))}?"
    else:
        return
    raise ValueError(f"{name:.40}={value:.40} is not a UD feature: {advice}")


def _meant_name(name: str, values: list[str]) -> str:
    """A name more than one letter away from a universal one, as `Num` is, must have that feature's values too."""
    if name in _UNIVERSAL:
        return name
    from rapidfuzz.distance import OSA  # slow to import

    having = [each for each, own in _UNIVERSAL.items() if own != "Yes" and set(values) <= set(own.split())]
    near = (each for each in _UNIVERSAL if OSA.distance(name.lower(), each.lower()) <= 1 + (each in having))
    return next(near, None) or _extending(name, having) or name


def _meant_value(name: str, value: str) -> str | None:
    if name not in _UNIVERSAL:
        return value
    universal = _UNIVERSAL[name].split()
    allowed = [*universal, *_OF_SOME_TREEBANKS.get(name, "").split(), *_UNSPECIFIED]
    if value in allowed or (value.isalpha() and set(re.split("(?<=.)(?=[A-Z])", value)) <= set(allowed)):
        return value
    alike = get_close_matches(value[:40].title(), universal, 1, _ALIKE)
    return _extending(value, universal) or next(iter(alike), None)


def _extending(text: str, options: Iterable[str]) -> str | None:
    """The one option of which the text is the beginning or a longer spelling: `Plur` for `Pl` and `plural`."""
    text = text.lower()
    found = [each for each in options if text.startswith(each.lower()) or each.lower().startswith(text)]
    return found[0] if text and len(found) == 1 else None
