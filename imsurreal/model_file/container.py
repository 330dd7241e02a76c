"""The outside of a model file: safetensors with one JSON description, a format number and a checksum. No pickle."""

import json
import zlib
from pathlib import Path
from typing import IO, Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from imsurreal.errors import InputError
from imsurreal.model_file.upgrade import format_1_checksum

Tensors = dict[str, NDArray[Any]]

_KEY = "imsurreal"
_LENGTH_BYTES = 8  # safetensors opens with the length of its header
_LONGEST_HEADER = 100_000_000  # safetensors' own limit
_BEFORE_CHECKSUM = rb"\"crc32\":\""  # as it stands in the header, where the description is a quoted string
_BLANK_CHECKSUM = "00000000"


def pack(description: dict[str, Any], tensors: Tensors) -> bytes:
    # One key, because safetensors writes several in no fixed order and a seed should reproduce the very bytes.
    metadata = {_KEY: json.dumps(description | {"crc32": _BLANK_CHECKSUM}, separators=(",", ":"))}
    blank = save(tensors, metadata)
    start, end = _checksum_span(blank)
    return blank[:start] + _checksum(blank).encode() + blank[end:]


def unpack(path: Path, name: str, newest_format: int) -> tuple[dict[str, Any], Tensors]:
    """The description and tensors of a file that is whole, or an InputError that says what the file is instead."""
    with path.open("rb") as file:
        try:
            text = _read_header(file).get("__metadata__", {}).get(_KEY)
            if text is None:
                raise InputError(f"{name} is a safetensors file, but not an imsurreal model")
            description = json.loads(text)
            # Nothing else is looked at first, as a later format may have other number types or another checksum.
            if description["format"] > newest_format:
                raise InputError(
                    f"{name} is from a newer imsurreal: it has model format {description['format']}, and this one"
                    f" reads up to {newest_format}; upgrade imsurreal"
                )
            file.seek(0)
            contents = file.read()
            tensors = _tensors_in(contents)
            checksum = format_1_checksum(text, tensors) if description["format"] == 1 else _checksum(contents)
            if description["crc32"] != checksum:
                raise InputError(f"{name} is damaged: its checksum does not match")
            return description, tensors
        except InputError:
            raise
        except (SafetensorError, ValueError, KeyError, TypeError, AttributeError) as error:
            file.seek(0)
            if _is_from_the_original(file.read(16)):
                raise InputError(
                    f"{name} is a model of the original IMSurReal, which cannot be read: train anew"
                ) from None
            raise InputError(f"{name} is damaged, cut short or not a model ({error})") from None


def _tensors_in(contents: bytes) -> Tensors:
    try:
        return load(contents)
    except BaseException as error:  # where safetensors cannot allocate, its Rust code panics, with no class to import
        if type(error).__name__ == "PanicException" and "pointer is null" in str(error):
            raise MemoryError from None
        raise


def _read_header(file: IO[bytes]) -> dict[str, Any]:
    length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
    if not 0 < length <= _LONGEST_HEADER:
        raise ValueError("it has no header")
    return json.loads(file.read(length).decode())


def _is_from_the_original(start: bytes) -> bool:
    """The original writes DyNet's text format and a pickle. A header's length may open with a pickle's first byte."""
    pickled = start.startswith(b"\x80") and not start.startswith(b"{", _LENGTH_BYTES)
    return pickled or start.startswith((b"#Parameter#", b"#LookupParam"))


def _checksum_span(contents: bytes) -> tuple[int, int]:
    header_end = _LENGTH_BYTES + int.from_bytes(contents[:_LENGTH_BYTES], "little")
    start = contents.rindex(_BEFORE_CHECKSUM, 0, header_end) + len(_BEFORE_CHECKSUM)
    return start, start + len(_BLANK_CHECKSUM)


def _checksum(contents: bytes) -> str:
    """Of every byte of the file but the checksum's own digits."""
    start, end = _checksum_span(contents)
    return f"{zlib.crc32(memoryview(contents)[end:], zlib.crc32(contents[:start])):08x}"
