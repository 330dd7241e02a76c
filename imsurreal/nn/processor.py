"""Names the kind of processor, for the record of a run: NumPy and the kernels round differently on another kind."""

import platform
from contextlib import suppress
from pathlib import Path


def processor_kind() -> str:
    """Such as `x86_64, AMD EPYC, family 25, model 17`. A virtual machine often hides the name, but not the numbers."""
    fields: dict[str, str] = {}
    with suppress(OSError):  # only Linux has this file
        first_core = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace").partition("\n\n")[0]
        for line in first_core.splitlines():
            name, _, value = line.partition(":")
            fields[name.strip()] = " ".join(value.split())
    labels = {"cpu family": "family", "model": "model", "CPU implementer": "maker", "CPU part": "part"}
    parts = [platform.machine(), fields.get("model name", "") if fields else platform.processor()]
    parts += [f"{label} {fields[name]}" for name, label in labels.items() if name in fields]
    return ", ".join(filter(None, parts)) or "unknown"
