"""What the Romance languages other than French share."""

from imsurreal.languages.base import Language


class Romance(Language):
    perfect_auxiliaries = frozenset(["avea", "avere", "haber", "haver", "ter"])
