"""What a model met in training."""

import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from imsurreal.languages import language_rules
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from imsurreal.model_file import Model

_FEATURES_PER_WORD = 0.5  # a treebank with fewer leaves many nouns and verbs without any


@lru_cache(maxsize=4096)
def script(letter: str) -> str:
    """LATIN, CYRILLIC, CJK and so on."""
    return unicodedata.name(letter, "").partition(" ")[0]


class Knowledge:
    """A set is empty if the model has no record of that kind, and then nothing of the kind can be judged."""

    def __init__(self, model: "Model") -> None:
        # The stage that sees the most of a word speaks for the model. Outside text holds many foreign words.
        outside = {task for record in model.about.get("extra", ()) for task in record.get("stages", ())}
        inside = [each for each in model.stages if each.task not in outside and "lemma" in each.settings.features]
        stage = max(inside or model.stages, key=lambda stage: len(stage.tables.get("vocabulary", ())))
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        for entry, count in stage.tables.get("vocabulary", {}).items():
            field, _, value = entry.partition("=")
            if value:
                counts[field][value] = count
        seen = model.about.get("seen", {})  # format 1 lacks it
        self.relations = frozenset(seen.get("relations", counts["label"]))
        self.features = frozenset(seen.get("features", counts["morph"]))
        self.upos = frozenset(seen.get("upos", counts["upos"]))
        self.xpos = frozenset(seen.get("xpos", counts["xpos"])) - {"_"}
        # Train files of one name are releases of one text, so a stray foreign word is counted once for each.
        copies = max(Counter(record["file"] for record in model.about.get("train", ())).values(), default=1)
        copies = 1 if stage.settings.count_once else copies
        least = (stage.settings.min_count - 1) * copies + 1
        self.lemmas = frozenset(lemma for lemma, count in counts["lemma"].items() if copies == 1 or count >= least)
        self.scripts = frozenset(script(letter) for letter in set("".join(self.lemmas)) if letter.isalpha())
        self._settings, self._rules = stage.settings, language_rules(stage.settings.language)

        words = max(sum(counts[field].values()) for field in ("upos", "label", "lemma")) or 1
        # Leave one out: a lemma would be known without its own occurrence only if it is above the least count.
        familiar = sum(count for count in counts["lemma"].values() if count >= least + copies)
        lettered = max(1, words - counts["upos"].get("PUNCT", 0))
        self.usual_unknown = min(1.0, (words - familiar) / lettered)  # a share, in new text of the treebank's own kind
        features = sum(count for name, count in counts["morph"].items() if "=" in name)  # not Korean's morpheme tags
        self.expects_features = features >= _FEATURES_PER_WORD * words

    def knows_lemma(self, word: Word) -> bool:
        lemma = word.lemma.lower()
        parts = self._rules.morphemes(lemma, word.xpos if self._settings.xpos else "_")
        return (parts.stem if parts else lemma) in self.lemmas


def is_common_word(word: Word) -> bool:
    """Whether its lemma tells of the language. Names, numbers and signs are new in any text."""
    if word.upos in {"PROPN", "NUM", "SYM", "PUNCT", "X"}:
        return False
    return word.lemma.isalpha() or any(map(str.isalpha, word.lemma))
