"""What the Romance languages other than French share."""

from imsurreal.languages.base import Language


class Romance(Language):
    perfect_auxiliaries = frozenset(["avea", "avere", "haber", "haver", "ter"])


class Catalan(Romance):
    commonest_lemmas = "el i per haver amb més aquest fer ell però"


class Galician(Romance):
    commonest_lemmas = "o e en un con non máis facer ter seu"


class Italian(Romance):
    commonest_lemmas = "il di essere che e avere non per questo con"


class Romanian(Romance):
    commonest_lemmas = "în și avea fi să cu din pe nu care"
