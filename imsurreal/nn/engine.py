"""Starts DyNet, and chooses the kernels that do its arithmetic.

Import `dy` from here: on its own it would take 539 MB, read `sys.argv` and print a banner.
"""

import os
import threading

import dynet_config

from imsurreal.errors import SettingError
from imsurreal.system.standard_streams import reserve_descriptors, silence

# The pools grow as needed. Nothing draws on DyNet's own random numbers, whose state cannot be saved.
dynet_config.set(mem=16, random_seed=1, weight_decay=0)

reserve_descriptors()
_standard_error = os.dup(2)
silence(2)
try:
    import dynet as dy
finally:
    os.dup2(_standard_error, 2)
    os.close(_standard_error)

GRAPH_LOCK = threading.RLock()  # a process has one computation graph
if hasattr(os, "register_at_fork"):  # or a child would inherit the lock from a thread that it does not have
    os.register_at_fork(
        before=GRAPH_LOCK.acquire, after_in_parent=GRAPH_LOCK.release, after_in_child=GRAPH_LOCK.release
    )

try:
    import imsurreal.nn.native as native
except ImportError:  # it is compiled only for x86-64 Linux
    native = None  # type: ignore[assignment]

__all__ = ["GRAPH_LOCK", "KERNELS", "available_kernels", "dy", "kernels_in_use", "native", "use_kernels"]

KERNELS = ("avx512", "avx2", "stock")  # fastest first; the last are DyNet's own
_in_use = "stock"


def available_kernels() -> list[str]:
    """Those that can run on this processor, with this build of DyNet."""
    return [name for name in KERNELS if name == "stock" or (native is not None and native.can_use(name))]


def kernels_in_use() -> str:
    """One of KERNELS. Each rounds in its own way, so a training is repeated exactly only with the same."""
    return _in_use


def use_kernels(wanted: str) -> None:
    """Change to these kernels or, if they are not available, to the next in KERNELS that are. Ends the graph."""
    global _in_use
    if wanted not in KERNELS:
        raise SettingError(f"there are no kernels {wanted!r}: set IMSURREAL_KERNELS to one of {', '.join(KERNELS)}")
    name = next(each for each in available_kernels() if KERNELS.index(each) >= KERNELS.index(wanted))
    with GRAPH_LOCK:
        dy.renew_cg()
        _in_use = name if native is not None and native.use(name) else "stock"


use_kernels(os.environ.get("IMSURREAL_KERNELS") or KERNELS[0])
