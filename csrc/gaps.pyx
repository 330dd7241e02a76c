# cython: boundscheck=True
"""The gaps of an ordered sentence, as its tree sees them. Gap g lies just before the word at place g.

The words on either side of a gap have a lowest common head, its host. Below the host, some phrases close at the gap
and some open there. Every word must come after its head in the numbering.
"""

import numpy as np

cdef enum:
    NONE = -1  # the word beyond either end of the sentence, and the root's head

cdef enum:  # the words that describe a gap
    BEFORE, AFTER, HOST, CLOSED, OPENED, CLOSED_INNER, OPENED_INNER, ROLE_COUNT

cdef enum:
    STEPS = 8  # of a length: see `step`
    GAP_SLOTS = 7
    SLOT_ROWS = 2 * STEPS
    TIES = 16  # ways for a word to stand to a gap: see `tie`

ROLES = ROLE_COUNT
GAP_ROWS = GAP_SLOTS * SLOT_ROWS
CELL_ROWS = TIES + SLOT_ROWS
ROWS_PER_KIND = TIES


cdef inline int step(int length) noexcept:
    """0, 1, 2, 3, up to 5, up to 8, up to 14, and more."""
    return length if length < 4 else 4 + (length > 5) + (length > 8) + (length > 14)


cdef class Gaps:
    cdef int[::1] heads, places, starts, ends  # by word; a phrase covers the places from its start up to its end
    cdef int[:, ::1] around  # (gaps, roles)
    cdef readonly int count

    def __init__(self, tuple heads, tuple order):
        cdef int word, head, place, gap, length = len(order), words = len(heads)
        cdef int[:, ::1] table = np.empty((4, words), np.int32)
        self.heads, self.places, self.starts, self.ends = table[0], table[1], table[2], table[3]
        self.count = length + 1
        self.around = np.full((self.count, ROLE_COUNT), NONE, np.int32)
        for word in range(words):
            self.heads[word], self.places[word], self.starts[word], self.ends[word] = heads[word], NONE, length, 0
        for place in range(length):
            word = order[place]
            self.places[word], self.starts[word], self.ends[word] = place, place, place + 1
            self.around[place, AFTER] = self.around[place + 1, BEFORE] = word
        for word in range(words - 1, 0, -1):
            head = self.heads[word]
            self.starts[head] = min(self.starts[head], self.starts[word])
            self.ends[head] = max(self.ends[head], self.ends[word])
        for gap in range(self.count):
            self.climb(gap)

    cdef int climb(self, int gap) except -1:
        cdef int left = self.around[gap, BEFORE], right = self.around[gap, AFTER]
        while left != right:
            if left > right:
                self.around[gap, CLOSED_INNER], self.around[gap, CLOSED] = self.around[gap, CLOSED], left
                left = self.heads[left]
            else:
                self.around[gap, OPENED_INNER], self.around[gap, OPENED] = self.around[gap, OPENED], right
                right = self.heads[right]
        self.around[gap, HOST] = left
        return 0

    cdef int size(self, int word) except -1:
        return 0 if word == NONE else self.ends[word] - self.starts[word]

    def role_columns(self):
        """For each gap and role, a column of a matrix that has each word in each role, and then no word in each."""
        cdef int gap, role, word, words = self.heads.shape[0]
        cdef list columns = []
        for gap in range(self.count):
            for role in range(ROLE_COUNT):
                word = self.around[gap, role]
                columns.append(ROLE_COUNT * (words if word == NONE else word) + role)
        return columns

    def gap_slots(self):
        """Rows below GAP_ROWS, a list for each slot: the lengths around a gap, and its rank among its host's gaps."""
        cdef int gap, host, slot, is_right, inward, outward
        cdef int values[GAP_SLOTS]
        # For each host and side, its gaps in all and those passed so far.
        cdef int[:, ::1] tally = np.zeros((self.heads.shape[0], 4), np.int32)
        cdef list slots = [[] for _ in range(GAP_SLOTS)]
        for gap in range(self.count):
            if (host := self.around[gap, HOST]) != NONE:
                tally[host, <int>(gap > self.places[host])] += 1
        for gap in range(self.count):
            host = self.around[gap, HOST]
            values[0] = step(self.size(self.around[gap, CLOSED]))
            values[1] = step(self.size(self.around[gap, OPENED]))
            values[2], values[3] = step(gap), step(self.count - 1 - gap)
            values[4] = values[5] = values[6] = 0
            if host != NONE:
                is_right = gap > self.places[host]
                inward = tally[host, 2 + is_right]
                outward = tally[host, is_right] - inward - 1
                tally[host, 2 + is_right] += 1
                if not is_right:
                    inward, outward = outward, inward
                values[4], values[5] = STEPS * is_right + step(inward), STEPS * is_right + step(outward)
                values[6] = step(gap - self.starts[host])
            for slot in range(GAP_SLOTS):
                (<list>slots[slot]).append(slot * SLOT_ROWS + values[slot])
        return slots

    cdef int tie(self, int word, int gap) except -1:
        cdef int host = self.around[gap, HOST]
        if word == host:
            return 0 if word == self.around[gap, BEFORE] else 1 if word == self.around[gap, AFTER] else 2
        if self.ends[word] == gap:
            return 3 if word == self.around[gap, CLOSED] else 4 if word == self.around[gap, CLOSED_INNER] else 5
        if self.starts[word] == gap:
            return 6 if word == self.around[gap, OPENED] else 7 if word == self.around[gap, OPENED_INNER] else 8
        if self.starts[word] < gap < self.ends[word]:
            return 9 if host != NONE and self.heads[host] == word else 10
        if self.heads[word] == host:
            return 11
        if word and (self.starts[self.heads[word]] == gap or self.ends[self.heads[word]] == gap):
            return 12
        return 13 + (step(min(abs(gap - self.starts[word]), abs(gap - self.ends[word]))) - 1) // 3

    def cells(self, list marks, list kinds, list ranges):
        """A cell for each mark and each gap in its range: their marks, their gaps, and three slots of rows.

        These tell how the mark's head stands to the gap and how far off it is, below CELL_ROWS; and the former
        again, in the ROWS_PER_KIND further rows that each kind of mark has to itself.
        """
        cdef int mark, kind, head, gap, place, tie
        cdef list of_marks = [], of_gaps = [], ties = [], distances = [], own_ties = []
        for mark, kind, span in zip(marks, kinds, ranges):
            head = self.heads[mark]
            place = self.places[head]
            for gap in range(<int>span.start, <int>span.stop):
                of_marks.append(mark)
                of_gaps.append(gap)
                tie = self.tie(head, gap)
                ties.append(tie)
                own_ties.append(TIES + SLOT_ROWS + kind * TIES + tie)
                distances.append(TIES + (STEPS + step(gap - place - 1) if gap > place else step(place - gap)))
        return of_marks, of_gaps, [ties, distances, own_ties]

    def is_phrase(self, int start, int end):
        """Whether the words between two gaps hang together: all that hang from outside do so from one head."""
        cdef int place, head, outer = NONE - 1
        for place in range(start, end):
            head = self.heads[self.around[place, AFTER]]
            if head == NONE or not start <= self.places[head] < end:
                if outer != NONE - 1 and head != outer:
                    return False
                outer = head
        return start < end
