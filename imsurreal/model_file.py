"""The model file: safetensors, with the weights of all stages and one JSON description. No pickle."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from imsurreal.errors import InputError
from imsurreal.formats.files import FilePath, replacing
from imsurreal.settings import Settings
from imsurreal.stages import STAGES

FORMAT_VERSION = 1
_KEY = "imsurreal"
_PACKAGE = Path(__file__).parent
_SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"  # or a checkout's


@dataclass
class SavedStage:
    task: str
    settings: Settings
    tables: dict[str, Any]
    weights: dict[str, NDArray[Any]]
    record: dict[str, Any] = field(default_factory=dict)  # of its training: steps, dev score


@dataclass
class Model:
    stages: list[SavedStage]
    about: dict[str, Any]  # track, language, recipe, seed, training data with checksums, dev scores


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob("*/model.safetensors"))


def find_model(name: FilePath) -> Path:
    """A file of that name, or else the shipped model."""
    path = Path(name)
    if path.is_file():
        return path
    if (path / "model.safetensors").is_file():
        return path / "model.safetensors"
    if str(name) in shipped_models():
        return _SHIPPED / name / "model.safetensors"
    raise InputError(f"there is no model {name}: give a model file, or one of {', '.join(shipped_models())}")


def _checksum(description: str, tensors: dict[str, NDArray[Any]]) -> str:
    checksum = zlib.crc32(description.encode())
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return f"{checksum:08x}"


def save_model(model: Model, path: FilePath) -> None:
    tensors = {
        f"{number}/{name}": array for number, stage in enumerate(model.stages) for name, array in stage.weights.items()
    }
    stages = [
        {"task": stage.task, "settings": asdict(stage.settings), "record": stage.record, "tables": stage.tables}
        for stage in model.stages
    ]
    contents = {"format": FORMAT_VERSION, "about": model.about, "stages": stages}
    description = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    # One key, because safetensors writes several in no fixed order and a seed should reproduce the very bytes.
    metadata = {_KEY: f'{description[:-1]},"crc32":"{_checksum(description, tensors)}"}}'}
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, metadata))


def load_model(name: FilePath) -> Model:
    path = find_model(name)
    try:
        with safe_open(path, "numpy") as file:
            description = (file.metadata() or {}).get(_KEY)
            if description is None:
                raise InputError(f"{name} is a safetensors file, but not an imsurreal model")
            contents = json.loads(description)
            if contents["format"] > FORMAT_VERSION:
                raise InputError(
                    f"{name} has model format {contents['format']}, and this imsurreal reads up to"
                    f" {FORMAT_VERSION}: upgrade imsurreal"
                )
            tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
        if contents["crc32"] != _checksum(description.rpartition(',"crc32"')[0] + "}", tensors):
            raise InputError(f"{name} is damaged: its checksum does not match")
        if unknown := [stage["task"] for stage in contents["stages"] if stage["task"] not in STAGES]:
            raise InputError(f"{name} has a stage that this imsurreal lacks, {unknown[0]}: upgrade imsurreal")
        stages = [
            SavedStage(
                stage["task"],
                Settings.from_json(stage["settings"]),
                stage["tables"],
                {key.partition("/")[2]: array for key, array in tensors.items() if key.startswith(f"{number}/")},
                stage["record"],
            )
            for number, stage in enumerate(contents["stages"])
        ]
        return Model(stages, contents["about"])
    except InputError:
        raise
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        with path.open("rb") as raw:
            start = raw.read(16)
        if start.startswith((b"#Parameter#", b"#LookupParam")) or (start[:1] == b"\x80" and start[8:9] != b"{"):
            raise InputError(f"{name} is a model of the original IMSurReal, which cannot be read: train anew") from None
        raise InputError(f"{name} is damaged, cut short or not a model ({error})") from None
