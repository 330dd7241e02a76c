"""The ways that people name a language, and the one code that UD and Moses use for it."""

import logging
import re

from imsurreal.languages import LANGUAGES

log = logging.getLogger(__name__)

# UD's code, then the language's other ISO 639 codes and its English names.
_LANGUAGES = """
    ab abk Abkhaz; af afr Afrikaans; aii Assyrian; akk Akkadian; am amh Amharic; ang Old_English; ar ara arb Arabic;
    as asm Assamese; az aze Azerbaijani; be bel Belarusian; bg bul Bulgarian; bho Bhojpuri; bm bam Bambara;
    bn ben Bengali; bo bod tib Tibetan; br bre Breton; bs bos Bosnian; bxr Buryat; ca cat Catalan; ceb Cebuano;
    ckb Central_Kurdish; cop Coptic; cs ces cze Czech; cu chu Old_Church_Slavonic; cy cym wel Welsh; da dan Danish;
    de deu ger German; egy Egyptian; el ell gre Greek; en eng English; eo epo Esperanto; es spa Spanish;
    et est Estonian; eu eus baq Basque; fa fas per Persian Farsi; fi fin Finnish; fo fao Faroese; fr fra fre French;
    frm Middle_French; fro Old_French; fy fry Frisian; ga gle Irish; gd gla Scottish_Gaelic; gl glg Galician;
    gn grn Guarani; got Gothic; grc Ancient_Greek; gsw Swiss_German; gu guj Gujarati; gv glv Manx; ha hau Hausa;
    hbo Ancient_Hebrew; he heb Hebrew; hi hin Hindi; hr hrv Croatian; hsb Upper_Sorbian; ht hat Haitian_Creole;
    hu hun Hungarian; hy hye arm Armenian; hyw Western_Armenian; id ind Indonesian; is isl ice Icelandic;
    it ita Italian; ja jpn Japanese; jv jav Javanese; ka kat geo Georgian; kk kaz Kazakh; km khm Khmer; kmr Kurmanji;
    kn kan Kannada; ko kor Korean; koi Komi_Permyak; kpv Komi_Zyrian; krl Karelian; ku kur Kurdish; ky kir Kyrgyz;
    la lat Latin; lb ltz Luxembourgish; lij Ligurian; lo Lao; lt lit Lithuanian; lv lav Latvian;
    lzh Classical_Chinese; mdf Moksha; mk mkd mac Macedonian; ml mal Malayalam; mn mon Mongolian; mr mar Marathi;
    ms msa may Malay; mt mlt Maltese; my mya bur Burmese; myv Erzya; nds Low_Saxon; ne nep Nepali; nl nld dut Dutch;
    no nor nb nob nn nno Norwegian; oc oci Occitan; olo Livvi; or ori Odia; orv Old_East_Slavic; ota Ottoman_Turkish;
    pa pan Punjabi; pcm Naija; pl pol Polish; ps pus Pashto; pt por Portuguese; qpm Pomak; ro ron rum Romanian;
    ru rus Russian; sa san Sanskrit; sah Yakut; sd snd Sindhi; si sin Sinhala; sk slk slo Slovak;
    sl slv Slovenian Slovene; sme se North_Sami; sms Skolt_Sami; so som Somali; sq sqi alb Albanian; sr srp Serbian;
    sv swe Swedish; sw swa Swahili; swl Swedish_Sign_Language; ta tam Tamil; te tel Telugu; th tha Thai;
    tl tgl Tagalog; tn tsn Tswana; tr tur Turkish; tt tat Tatar; ug uig Uyghur; uk ukr Ukrainian; ur urd Urdu;
    uz uzb Uzbek; vi vie Vietnamese; wbp Warlpiri; wo wol Wolof; xcl Classical_Armenian; xh xho Xhosa; yi yid Yiddish;
    yo yor Yoruba; yrl Nheengatu; yue Cantonese; zh zho chi cmn Chinese Mandarin; zu zul Zulu
"""
_CODES = {name: names[0] for names in map(str.split, _LANGUAGES.lower().split(";")) for name in names}


def language_name(code: str) -> str:
    """The English name of the language with this UD code; an unknown code stands for itself."""
    entries = (names for names in map(str.split, _LANGUAGES.split(";")) if names[0] == code)
    return next((name.replace("_", " ") for names in entries for name in names if name[0].isupper()), code)


def language_code(name: str) -> str:
    """`fr` for fr, fra, fre, French, fr-CA, fr_gsd or UD_French-GSD. An unknown name gets a warning, and is kept."""
    parts = re.split(r"[\s_.-]+", name.strip().lower().removeprefix("ud_"))
    for length in range(len(parts), 0, -1):  # the longest first, as Swedish Sign Language is not Swedish
        if code := _CODES.get("_".join(parts[:length])):
            return code
    if parts[0] in LANGUAGES:
        return parts[0]
    log.warning(
        "the language %r is not known, so only the rules for every language apply; "
        "give a code or an English name, such as fr, fra or French",
        name,
    )
    return name.partition("_")[0].lower()
