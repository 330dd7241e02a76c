"""`train --init`: what a new model takes over from an earlier one, beside the weights and tables of `start.py`."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from imsurreal.errors import SettingError
from imsurreal.languages.codes import language_name
from imsurreal.model_file import Model, SavedStage, find_model, load_model
from imsurreal.model_file.quantization import rounded
from imsurreal.settings import Settings, TrainingSettings
from imsurreal.stages import place_of, stage_class
from imsurreal.stages.base import Part
from imsurreal.system.files import FilePath
from imsurreal.training.data import TrainingData

# These suit the size of the data, so they come from the recipe and not from the earlier run.
_OF_THE_RUN = ("max_step", "epochs", "eval_every", "patience", "own_finish", "learning_rate", "language")
_RATE_SHARE = 0.5  # of the recipe's learning rate: a full one undoes more of what was learned
# No weight's shape or meaning hangs on these.
_FREE = {"max_vocab", "min_count", "marks", "exact_limit", "beam_size", "hinge_when_best", "insertion_bonus"}
_FREE |= {each.name for each in fields(TrainingSettings)} - {"initial_weights"}
_SOURCES = ("train", "extra", "dictionaries")


class EarlierModel:
    def __init__(self, name: FilePath) -> None:
        self.path, self._name, self._model = find_model(name), Path(name).name, load_model(name)
        self.stages = {stage.task: stage for stage in self._model.stages}

    def own(self, key: str, given: Any) -> Any:
        """The model's recipe, track or language. No other can be `given`."""
        own = self._model.about[key]
        if own is not None and given not in (None, own):
            old, new = map(language_name, (own, given)) if key == "language" else (own, given)
            raise SettingError(f"the {key} of {self._name} is {old}, so it cannot continue with {new}")
        return own or given

    def tasks_for(self, data: TrainingData) -> list[str]:
        """Those of its stages that the data has something to teach."""
        return [task for task in self.stages if stage_class(task).is_needed(data.treebanks[0], data.dev)]

    def tasks_with(self, trained: Sequence[str]) -> list[str]:
        """Those of the new model. A new way of ordering takes the place of the old."""
        reorders = any(stage_class(task).starts_from_tree() for task in trained)
        kept = [task for task in self.stages if not (reorders and stage_class(task).starts_from_tree())]
        return sorted({*kept, *trained}, key=place_of)

    def splits_contractions(self, trained: Sequence[str]) -> bool:
        """Whether the new model will write every word as a token, whatever the new treebank does."""
        supplied = {part for task in self.tasks_with(trained) for part in stage_class(task).supplies}
        return Part.FORMS in supplied and Part.CONTRACTIONS not in supplied

    def settings(self, task: str, fresh: Settings, changes: Mapping[str, Any]) -> Settings:
        """`fresh` are those of a training from nothing, with the user's `changes`."""
        if task not in self.stages:
            return fresh
        old = self.stages[task].settings
        for name in changes.keys() - _FREE:
            if (value := getattr(old, name)) != getattr(fresh, name):
                raise SettingError(f"{task} continues from {self._name}, so its {name} must stay {value!r}")
        if old.concatenate and old.treebanks == 1 < fresh.treebanks:
            raise SettingError(f"the word vector of {self._name} has no room for a treebank: use --concatenate")
        taken = {name: getattr(fresh, name) for name in (*_OF_THE_RUN, *changes)}
        if "learning_rate" not in changes:
            taken["learning_rate"] *= _RATE_SHARE
        return replace(old, **taken, treebanks=max(old.treebanks, fresh.treebanks))

    def record(self) -> dict[str, Any]:
        """Its name and checksum, with all that it and its own forerunners learned from."""
        about = self._model.about
        sources = {key: about.get(key, []) + about.get("init", {}).get(key, []) for key in _SOURCES}
        checksum = hashlib.sha256(self.path.read_bytes()).hexdigest()
        return {"model": self._name, "sha256": checksum} | {key: found for key, found in sources.items() if found}

    def completed(self, new: Model) -> Model:
        """The new stages beside the other ones, with the licences, credits and labels of both."""
        old, about = self._model.about, dict(new.about)
        for key in ("licences", "credits"):
            about[key] = list(dict.fromkeys([*old.get(key, ()), *about[key]]))
        seen = about.pop("seen")
        if "seen" in old:  # the new data's alone would disown the rest
            about["seen"] = {kind: sorted({*labels, *old["seen"][kind]}) for kind, labels in seen.items()}
        trained = {stage.task: self._as_stored(stage) for stage in new.stages}
        tasks = self.tasks_with(list(trained))
        about["init"] = about["init"] | {"copied": [task for task in tasks if task not in trained]}
        return Model([(self.stages | trained)[task] for task in tasks], about, bits=self._model.bits)

    def _as_stored(self, stage: SavedStage) -> SavedStage:
        return replace(stage, weights=rounded(stage.weights)) if self._model.bits == 8 else stage
