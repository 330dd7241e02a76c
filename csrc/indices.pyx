"""The lists of rows and columns that a network hands to DyNet for one sentence."""

import numpy as np


def slot_columns(list rows):
    """For tuples of one length, the list of their first items, that of their second ones, and so on."""
    cdef Py_ssize_t slot, slots = len(<tuple?>rows[0]) if rows else 0
    cdef tuple row
    for row in rows:
        if len(row) != slots:
            raise ValueError("the rows must have one length")
    return [[(<tuple>each)[slot] for each in rows] for slot in range(slots)]


def end_to_end(list lists):
    cdef list joined = []
    for each in lists:
        joined.extend(each)
    return joined


def summed_rows(const float[:, ::1] table, list rows, Py_ssize_t count, bint in_runs):
    """`count` sums of the table's rows, end to end. A sum's rows are a run of `rows`, or else every `count`th."""
    cdef Py_ssize_t place, row, column, size = table.shape[1]
    cdef float* total
    cdef const float* numbers
    if count < 1 or not rows or len(rows) % count:
        raise ValueError("every sum must have as many rows")
    cdef Py_ssize_t terms = len(rows) // count
    sums = np.zeros(count * size, np.float32)
    cdef float[::1] flat = sums
    for place in range(len(rows)):
        row = rows[place]
        if not 0 <= row < table.shape[0]:
            raise ValueError("there is no such row")
        total, numbers = &flat[size * (place // terms if in_runs else place % count)], &table[row, 0]
        for column in range(size):
            total[column] += numbers[column]
    return sums


def newly_marked(list rows, bytearray marks):
    """Mark these rows, and return those that were not marked yet."""
    cdef Py_ssize_t row
    cdef list new = []
    for row in rows:
        if not 0 <= row < len(marks):
            raise ValueError("there is no such row")
        if not marks[row]:
            marks[row] = 1
            new.append(row)
    return new


def owner_cells(list owners, Py_ssize_t count):
    """A column-major (len(owners), count) matrix with a 1 in each row, at its owner."""
    cdef Py_ssize_t row, owner, size = len(owners)
    cdef list cells = [0.0] * (size * count)
    for row in range(size):
        owner = owners[row]
        if not 0 <= owner < count:
            raise ValueError("there is no such owner")
        cells[row + size * owner] = 1.0
    return cells


def distinct(list items):
    """The items without repeats, and the place of each among those."""
    cdef dict places = {}
    cdef list where = [places.setdefault(item, len(places)) for item in items]
    return list(places), where


def level_owners(list bounds, tuple heads):
    """For a tree numbered level by level: each level's words, and the places of their heads in the level above."""
    cdef Py_ssize_t depth, word, above
    cdef list levels = [], owners = []
    if bounds[len(bounds) - 1] != len(heads):
        raise ValueError("the levels must hold every word")
    for depth in range(len(bounds) - 1):
        levels.append([word for word in range(bounds[depth], bounds[depth + 1])])
        if depth:
            above = bounds[depth - 1]
            owners.append([<Py_ssize_t>heads[word] - above for word in range(bounds[depth], bounds[depth + 1])])
    return levels, owners


def head_places(list order, tuple heads):
    """For each word of `order`, the place of its head there; its own if the head has none."""
    cdef Py_ssize_t place
    cdef dict places = {order[place]: place for place in range(len(order))}
    if order and not 0 <= min(order) <= max(order) < len(heads):
        raise ValueError("there is no such word")
    return [places.get(heads[order[place]], place) for place in range(len(order))]


def distances(list targets, int zero, int limit):
    """`zero` plus each place's distance to its target, which is cut off at `limit` on either side."""
    cdef int place
    return [zero + max(-limit, min(limit, <int>targets[place] - place)) for place in range(len(targets))]


def repeats(list tokens, int first):
    """`first`, plus 1 for an odd occurrence of a token, and 2 for its last one."""
    cdef int place, seen
    cdef dict lasts = {tokens[place]: place for place in range(len(tokens))}, counts = {}
    cdef list found = []
    for place in range(len(tokens)):
        token = tokens[place]
        seen = counts.get(token, 0) + 1
        counts[token] = seen
        found.append(first + seen % 2 + 2 * (<int>lasts[token] == place))
    return found


def windows(places, list heads):
    """For each place: the one before, itself, the two after, its head's and the last. len(heads) is outside."""
    cdef Py_ssize_t place, count = len(heads)
    cdef list picks = []
    for place in places:
        if not 0 <= place < count:
            raise ValueError("there is no such place")
        picks += (place - 1 if place else count, place, place + 1, min(place + 2, count), heads[place], count - 1)
    return picks
