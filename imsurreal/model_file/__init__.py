"""Finding, saving and loading models. docs/model-files.md describes the format."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from jiter import from_json
from numpy.typing import NDArray

from imsurreal.errors import InputError, SettingError
from imsurreal.languages import LANGUAGES
from imsurreal.model_file.container import Tensors, pack, unpack
from imsurreal.model_file.quantization import dequantize, quantize, worth_quantizing
from imsurreal.model_file.upgrade import upgrade
from imsurreal.settings import STRUCTURES, Settings
from imsurreal.stages import STAGES
from imsurreal.system.files import FilePath, replacing

FORMAT_VERSION = 2
_REGISTRIES = {registry.kind: registry for registry in (STAGES, STRUCTURES, LANGUAGES)}
_PACKAGE = Path(__file__).parent.parent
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
    about: dict[str, Any]  # track, language, recipe, seed, data with checksums, licences, credits, dev scores
    format: int = FORMAT_VERSION  # of the file that it was loaded from
    bits: int | None = None  # that its file was saved with


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob("*/model.safetensors"))


def shipped_model_file(name: str) -> Path:
    return _SHIPPED / name / "model.safetensors"


def find_model(name: FilePath) -> Path:
    """A file of that name, or else the shipped model."""
    path = Path(name)
    if path.is_file():
        return path
    if (path / "model.safetensors").is_file():
        return path / "model.safetensors"
    if str(name) in shipped_models():
        return shipped_model_file(str(name))
    raise InputError(f"there is no model {name}: give a model file, or one of {', '.join(shipped_models())}")


def save_model(model: Model, path: FilePath, *, bits: int | None = None) -> None:
    """Write the model, whole or not at all.

    With `bits` of 16 all weights become halves; with 8, the larger matrices become bytes too. Without it, arrays keep
    their own type, and a loaded model is stored as it was.
    """
    bits = model.bits if bits is None else bits
    if bits not in (None, 8, 16):
        raise SettingError(f"weights are stored in 8 or 16 bits, not {bits!r}")
    tensors: Tensors = {}
    for number, stage in enumerate(model.stages):
        tensors |= _weight_tensors(stage.weights, number, bits)
        tables = json.dumps(stage.tables, ensure_ascii=False, separators=(",", ":"))
        tensors[f"tables/{number}"] = np.frombuffer(zlib.compress(tables.encode()), np.uint8)
    stages = [
        {"task": stage.task, "settings": asdict(stage.settings), "record": stage.record} for stage in model.stages
    ]
    description = {"format": FORMAT_VERSION, "bits": bits, "about": model.about, "stages": stages}
    contents = pack(description | ({"plug_ins": added} if (added := _plug_ins(model)) else {}), tensors)
    with replacing(path) as temporary:
        temporary.write_bytes(contents)


def load_model(name: FilePath) -> Model:
    description, tensors = unpack(find_model(name), str(name), FORMAT_VERSION)
    try:
        for number, stage in enumerate(description["stages"]):
            if "tables" not in stage:
                stage["tables"] = _stage_tables(tensors, number)
        upgrade(description)
        _check_plug_ins(description["plug_ins"], name)
        stages = [
            SavedStage(
                stage["task"],
                _known_settings(stage, name),
                stage["tables"],
                _stage_weights(tensors, number),
                stage["record"],
            )
            for number, stage in enumerate(description["stages"])
        ]
        return Model(stages, description["about"], description["format"], description["bits"])
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, zlib.error) as error:
        raise InputError(f"{name} is not laid out as a model is ({error})") from None


def _plug_ins(model: Model) -> list[list[str]]:
    """The kind, name and origin of each class that the model needs and that is not our own."""
    used = [
        (registry.kind, name, registry.origin(name))
        for stage in model.stages
        for registry, name in zip(_REGISTRIES.values(), (stage.task, stage.settings.encoder, stage.settings.language))
        if name
    ]
    return [[kind, name, origin] for kind, name, origin in dict.fromkeys(used) if origin]


def _check_plug_ins(plug_ins: list[list[str]], model: FilePath) -> None:
    for kind, name, origin in plug_ins:
        if not _REGISTRIES[kind].origin(name):
            raise InputError(f"{model} needs the {kind} {name}, from {origin}: install that, or register it first")


def _known_settings(stage: dict[str, Any], name: FilePath) -> Settings:
    """The file's checksum holds, so what this version does not know was written by a later one."""
    if stage["task"] not in STAGES:
        lacking = f"it has a stage that this one lacks, {stage['task']}, unless your own program registers that"
    else:
        try:
            return Settings.from_json(stage["settings"])
        except ValueError as error:
            lacking = f"this one cannot follow the settings of its {stage['task']} stage ({error})"
    raise InputError(f"{name} is from a newer imsurreal: {lacking}; upgrade imsurreal")


def _weight_tensors(weights: Tensors, number: int, bits: int | None) -> Tensors:
    tensors: Tensors = {}
    for name, array in weights.items():
        key = f"{number}/{name}"
        if bits is None or array.dtype.kind != "f":
            tensors[key] = array
        elif bits == 8 and worth_quantizing(array):
            tensors[key], tensors[f"scales/{key}"] = quantize(array)
        else:
            tensors[key] = array.astype(np.float16)
    # safetensors copies an array's memory as it lies, whatever its strides.
    return {key: np.asarray(tensor, order="C") for key, tensor in tensors.items()}


def _stage_weights(tensors: Tensors, number: int) -> Tensors:
    weights = {}
    for key in sorted(tensors):
        owner, _, name = key.partition("/")
        if owner == str(number):
            scales = tensors.get(f"scales/{key}")
            weights[name] = tensors[key] if scales is None else dequantize(tensors[key], scales)
    return weights


def _stage_tables(tensors: Tensors, number: int) -> dict[str, Any]:
    return from_json(zlib.decompress(tensors[f"tables/{number}"].data))  # twice as fast as `json`
