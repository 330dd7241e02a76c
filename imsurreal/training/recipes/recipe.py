"""What a recipe is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from imsurreal.settings import Settings

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Recipe:
    tasks: tuple[str, ...]  # in pipeline order. Each is trained if the treebank needs it.
    treebank_embedding: bool  # else several treebanks are concatenated
    common: Settings
    by_task: Mapping[str, Changes] = field(default_factory=dict)
    with_bare_tags: Mapping[str, Changes] = field(default_factory=dict)  # where the tags do not give agreement
    on_trial: str | None = None  # a task that is kept only if it helps on dev
    left_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by language: tasks trained only on request
    in_deep_track: Mapping[str, Changes] = field(default_factory=dict)
    required: tuple[str, ...] = ()  # tasks that no model can do without. With any, no task of another recipe fits.

    @property
    def ordering(self) -> str:
        """The task that orders words."""
        return self.tasks[0]

    def for_language(self, language: str | None) -> "Recipe":
        left_out = self.left_out.get(language or "", ())
        return replace(self, tasks=tuple(task for task in self.tasks if task not in left_out))

    def settings(self, task: str, changes: Changes, *, bare_tags: bool = False, deep: bool = False) -> Settings:
        layers = [self.by_task.get(task, {})]
        if bare_tags:
            layers.append(self.with_bare_tags.get(task, {}))
        if deep:
            layers.append(self.in_deep_track.get(task, {}))
        if "max_step" in changes:
            layers.append({"epochs": None})
        return replace(self.common, **{name: value for layer in (*layers, changes) for name, value in layer.items()})
