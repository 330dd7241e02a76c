"""Turkish, Azerbaijani and their kin have two letters i: one keeps its dot as a capital, and one never has it."""

from imsurreal.languages.base import Language


class Turkish(Language):
    commonest_lemmas = "ve ol için et yap değil çok gibi ben daha"

    def lower(self, text: str) -> str:
        return super().lower(text.replace("I", "ı"))

    def upper(self, text: str) -> str:
        return text.replace("i", "İ").upper()

    def capitalized(self, text: str) -> str:
        return self.upper(text[:1]) + text[1:]


class Azerbaijani(Turkish):
    commonest_lemmas = "və ol üçün et ilə deyil çox kimi mən də"
