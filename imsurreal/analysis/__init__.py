"""The word-order laboratory: freedom, dependency length, a linearizer's errors, and the report on them.

Each analysis is a counter that takes sentences one at a time. Its result is made of dicts, lists and numbers, and is
what `--json` prints; tables and plots are drawn from results alone.
"""
