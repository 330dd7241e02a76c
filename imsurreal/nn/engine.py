"""Starts DyNet. Import `dy` from here: on its own it would take 539 MB, read `sys.argv` and print a banner."""

import os
import threading

import dynet_config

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

__all__ = ["GRAPH_LOCK", "dy"]
