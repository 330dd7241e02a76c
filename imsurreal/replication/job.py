"""A job trains one model and scores it. Its result is a small JSON file, and a job that has one is finished."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from imsurreal.replication.inventory import DataFile
from imsurreal.syntax.tree import Track
from imsurreal.system.files import write_text
from imsurreal.training.readers import is_read
from imsurreal.training.recipes.default import DEFAULT, PLAIN_ORDERER

CHAPTER_4_FOLDER = "chapter4"

Result = dict[str, Any]


@dataclass(frozen=True)
class Source:
    """A split of a treebank. Without an official input, one is made from the UD file."""

    ud: DataFile | None
    official: DataFile | None = None

    @property
    def either(self) -> DataFile:
        file = self.official or self.ud
        assert file is not None
        return file


@dataclass(frozen=True)
class Job:
    name: str  # a relative path, such as sr19/deep/en_gum/seed1
    recipe: str
    track: Track
    seed: int
    train: tuple[Source, ...]
    dev: Source | None  # or the end of the first train file
    tests: dict[str, Source] = field(default_factory=dict)
    tasks: tuple[str, ...] | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    first_train: int | None = None

    @property
    def all_changes(self) -> dict[str, Any]:
        """With those that its name implies. The swap of chapter 4 is the dissertation's."""
        if not self.name.startswith(f"{CHAPTER_4_FOLDER}/"):
            return self.changes
        implied = {**PLAIN_ORDERER, "whole_phrases": False}
        stages = {task: DEFAULT.settings(task, implied | self.changes) for task in self.tasks or ()}
        return {name: value for name, value in implied.items() if is_read(name, stages)} | self.changes

    def identity(self) -> dict[str, Any]:
        """All that decides the result. Files go by their content, so the data may be moved or compressed."""

        def without_paths(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: Path(value).name.partition(".")[0] if key == "path" else value for key, value in pairs}

        return json.loads(json.dumps(asdict(self, dict_factory=without_paths)))

    def result_file(self, out: Path) -> Path:
        return out / "results" / f"{self.name}.json"

    def result(self, out: Path) -> Result | None:
        found = read_json(self.result_file(out))
        return found if found and found.get("job") == self.identity() else None


def read_json(path: Path) -> dict[str, Any] | None:
    try:
        found = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def write_json(path: Path, contents: dict[str, Any]) -> None:
    """One line for each key, which keeps a result short and its changes readable."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_text(path) as file:
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
        file.write("{\n" + ",\n".join(lines) + "\n}\n")
