"""Whether a French word makes the one before it elide."""

import re
from functools import lru_cache
from unicodedata import normalize

# The beginnings, without accents, of the words whose h is "aspiré": *le hibou*, but *l'homme*.
_ASPIRATED = re.compile(
    r"ha(bl|ch|ck|dd|dj|di|fn|g(?!io)|i|l(?!ein|ieu|luc|o[a-z]|ter)|m(?!ec|ad)|n|p(?!l|t)|q|r(?!mo)|s|t|u|v|y)"
    r"|he(aum|in|l(er|e$)|m$|nn|nry|p$|raut|ri(ss|s)|rni|ron|ros$|r[st]|tr|urt|avy|ad)"
    r"|hi(bou|c$|ck|de|er[ao]|gh|le$|ndi|p(?!p)|pp(ie|y)|ss|t(?!l))"
    r"|ho(bb|ber|c|l(?!o)|mard|me$|ngr|nn[ie](?!t|ur)|nt|ol|p$|qu|r([dn]|s|mis)|t(?!e)|u|y)"
    r"|hu(a|b|c|e|g|is(?!s)|it(?!r)|l|m(er$|e$|ent|ai[st])|n|p|r(?!lub)|s|t)"
)
# Most names in H are foreign, and have a consonant. These do not.
_MUTE_NAMES = re.compile(
    r"helen|henri|her(au|cu|m|v|od)|hect|hilair|himal|hipp|homer|honor|horac|hu[bg]|hot|hop|haiti"
    r"|homme|histoire|humanite"
)
_NO_ELISION = re.compile(r"onz|oui$|ouist|uhlan|ulul")
_VOWEL_Y = re.compile(r"y($|eu|[^aeiou]|onne)")


@lru_cache(maxsize=4096)
def elides(text: str, *, is_name: bool = False) -> bool:
    lower = text.lower().replace("œ", "oe").replace("æ", "ae")
    word = re.split(r"[^a-z]", normalize("NFD", lower).encode("ascii", "ignore").decode())[0]
    if not word or not text[0].isalpha():
        return False
    if word[0] == "h":
        if is_name or (text.isupper() and len(word) <= 4):
            return bool(_MUTE_NAMES.match(word))
        return not _ASPIRATED.match(word)
    if word[0] == "y":
        return bool(_VOWEL_Y.match(word))
    return word[0] in "aeiou" and not _NO_ELISION.match(word)
