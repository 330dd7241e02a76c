"""Word ordering as a travelling salesman problem (Yu et al. 2020), under `lin=` constraints.

All the tours of a sentence are handled in one call. `scores` is (2, cells): the bigram matrices of the tours end
to end, then their precedence matrices. `anchors`, `marks` and orders hold the tours' words end to end, and count
words from 0 within each tour. See tour.pxd for one tour.
"""

import numpy as np

from libc.math cimport INFINITY, exp, isfinite, log
from libc.stdlib cimport calloc, free, malloc, qsort
from marks cimport must_precede
from tour cimport Tour, bigram, precedence, precedes
from typedefs cimport bits_t, index_t, score_t

include "greedy.pxi"
include "exact.pxi"


cdef class Tours:
    """The shape of a sentence's tours: how many words each has, and their constraints."""

    cdef index_t[:, ::1] table  # rows: anchors, marks, then for each tour its size, first word and first cell
    cdef readonly int count, words, cells

    def __init__(self, list sizes, list anchors, list marks):
        cdef int index, word, size
        if len(anchors) != len(marks) or len(marks) != sum(sizes) or min(sizes, default=0) < 1:
            raise ValueError("there must be a tour, and an anchor and a mark for each word of each tour")
        self.count = len(sizes)
        self.table = np.empty((5, len(marks)), np.int32)
        for index in range(self.count):
            size = sizes[index]
            self.table[2, index], self.table[3, index], self.table[4, index] = size, self.words, self.cells
            for word in range(self.words, self.words + size):
                self.table[0, word], self.table[1, word] = anchors[word], marks[word]
            self.words += size
            self.cells += (size + 1) * (size + 1)

    cdef int check(self, const score_t[:, ::1] scores) except -1:
        cdef int cell
        if scores.shape[0] != 2 or scores.shape[1] != self.cells:
            raise ValueError(f"the scores must have the shape (2, {self.cells})")
        for cell in range(self.cells):
            if not (isfinite(scores[0, cell]) and isfinite(scores[1, cell])):
                raise ValueError("the scores must be finite")
        return 0

    cdef Tour tour(self, const score_t[:, ::1] scores, int index):
        cdef int word = self.table[3, index], cell = self.table[4, index]
        return Tour(
            self.table[2, index], &scores[0, cell], &scores[1, cell], &self.table[0, word], &self.table[1, word]
        )

    cdef index_t[::1] as_orders(self, list orders):
        cdef int index, word, size
        if len(orders) != self.count:
            raise ValueError("there must be one order for each tour")
        cdef index_t[::1] flat = np.empty(self.words, np.int32)
        for index in range(self.count):
            size = self.table[2, index]
            if sorted(orders[index]) != list(range(size)):
                raise ValueError("an order must hold each word of its tour once")
            for word in range(size):
                flat[self.table[3, index] + word] = orders[index][word]
        return flat

    def cell_indices(self, list nodes, int boundary, int height, int kinds):
        """Where each cell lies in a column-major (height, kinds, height) array of scores for all pairs of nodes.

        `nodes` gives the node of each word, and `boundary` that of the boundary.
        """
        cdef int kind, index, size, first, a, b, row, column
        cdef list indices = []
        for kind in range(kinds):
            for index in range(self.count):
                size, first = self.table[2, index], self.table[3, index]
                for a in range(size + 1):
                    row = nodes[first + a] if a < size else boundary
                    for b in range(size + 1):
                        column = nodes[first + b] if b < size else boundary
                        indices.append(row + height * (kind + kinds * column))
        return indices

    def cells_from(self, const score_t[:, ::1] pairs, list nodes, int boundary):
        """The cells, out of a matrix with a row and a column for each node. The nodes are as for `cell_indices`."""
        cdef int index, size, first, a, b, row, cell = 0
        if len(nodes) != self.words or not 0 <= min(boundary, min(nodes)) <= max(boundary, max(nodes)) < min(
            pairs.shape[0], pairs.shape[1]
        ):
            raise ValueError("each word must have a node, and each node a row and a column")
        cells = np.empty(self.cells, np.float32)
        cdef score_t[::1] flat = cells
        for index in range(self.count):
            size, first = self.table[2, index], self.table[3, index]
            for a in range(size + 1):
                row = nodes[first + a] if a < size else boundary
                for b in range(size + 1):
                    flat[cell] = pairs[row, <int>nodes[first + b] if b < size else boundary]
                    cell += 1
        return cells

    def solve(self, const score_t[:, ::1] scores, int exact_limit):
        """A legal order for each tour: the best one up to `exact_limit` words, the greedy solver's above."""
        cdef int index, word
        cdef Tour tour
        cdef index_t[::1] order = np.empty(self.words, np.int32)
        cdef list orders = []
        self.check(scores)
        for index in range(self.count):
            tour = self.tour(scores, index)
            if tour.size <= min(exact_limit, LARGEST):
                solve_exactly(&tour, &order[0])
            else:
                solve_greedily(&tour, &order[0])
            orders.append([order[word] for word in range(tour.size)])
        return orders

    def score(self, const score_t[:, ::1] scores, list orders):
        """The score of each tour's order."""
        cdef int index
        cdef Tour tour
        cdef index_t[::1] flat = self.as_orders(orders)
        cdef list totals = []
        self.check(scores)
        for index in range(self.count):
            tour = self.tour(scores, index)
            totals.append(order_score(&tour, &flat[self.table[3, index]]))
        return totals

    def score_each(self, const score_t[:, ::1] scores, list orders):
        """The scores of several orders of a lone tour."""
        cdef index_t[::1] flat
        cdef list totals = []
        self.check(scores)
        cdef Tour tour = self.tour(scores, 0)
        for order in orders:
            flat = self.as_orders([order])
            totals.append(order_score(&tour, &flat[0]))
        return totals

    def must_precede(self, int a, int b):
        """Whether the marks put word `a` of the first tour before its word `b`."""
        if not (0 <= a < self.table[2, 0] and 0 <= b < self.table[2, 0]):
            raise IndexError("there is no such word")
        return must_precede(&self.table[0, 0], &self.table[1, 0], a, b)

    def outlook(self, const score_t[:, ::1] scores, int index):
        """One small tour's (2^size, size) table of best completions; see fill_outlook."""
        self.check(scores)
        if not 0 <= index < self.count or self.table[2, index] > LARGEST:
            raise ValueError("there is no such tour, or it is too large to solve exactly")
        cdef Tour tour = self.tour(scores, index)
        cdef double[:, ::1] table = np.full((1 << tour.size, tour.size), -np.inf)
        fill_outlook(&tour, &table[0, 0])
        return np.asarray(table)

    def hinge_loss(self, const score_t[:, ::1] scores, list gold):
        """The papers' loss and its gradient: each gold bigram should beat its row and its column by 1."""
        cdef int index, place, a, b, other, nodes
        cdef double loss = 0, margin, share
        cdef Tour tour
        cdef index_t[::1] flat = self.as_orders(gold)
        cdef score_t[:, ::1] gradient = np.zeros((2, self.cells), np.float32)
        cdef score_t* cells
        self.check(scores)
        for index in range(self.count):
            tour, cells = self.tour(scores, index), &gradient[0, self.table[4, index]]
            nodes = tour.size + 1
            share = 0.5 / nodes
            for place in range(nodes):
                a = node_at(&tour, &flat[self.table[3, index]], place - 1)
                b = node_at(&tour, &flat[self.table[3, index]], place)
                for other in range(nodes):
                    if other == a or other == b:
                        continue
                    margin = 1 + bigram(&tour, a, other) - bigram(&tour, a, b)
                    if margin > 0:
                        loss += share * margin
                        cells[a * nodes + other] += share
                        cells[a * nodes + b] -= share
                    margin = 1 + bigram(&tour, other, b) - bigram(&tour, a, b)
                    if margin > 0:
                        loss += share * margin
                        cells[other * nodes + b] += share
                        cells[a * nodes + b] -= share
        return loss, np.asarray(gradient)

    def crf_loss(self, const score_t[:, ::1] scores, list gold, int exact_limit):
        """The negative log-likelihood of the gold orders among all legal ones, and its gradient.

        Above `exact_limit` words the greedy solver's order stands for all of them, as in a perceptron. A gold
        order that breaks its own marks teaches nothing and is passed over.
        """
        cdef int index, cell
        cdef double loss = 0, rivals
        cdef Tour tour
        cdef index_t[::1] flat = self.as_orders(gold), rival = np.empty(self.words, np.int32)
        cdef score_t[:, ::1] gradient = np.zeros((2, self.cells), np.float32)
        cdef index_t* order
        self.check(scores)
        for index in range(self.count):
            tour, order, cell = self.tour(scores, index), &flat[self.table[3, index]], self.table[4, index]
            if not is_legal(&tour, order):
                continue
            rivals = -INFINITY
            if tour.size <= min(exact_limit, LARGEST):
                rivals = add_marginals(&tour, &gradient[0, cell], &gradient[1, cell])
            if rivals == -INFINITY:
                solve_greedily(&tour, &rival[0])
                rivals = order_score(&tour, &rival[0])
                if rivals <= order_score(&tour, order):
                    continue
                add_counts(&tour, &rival[0], 1, &gradient[0, cell], &gradient[1, cell])
            add_counts(&tour, order, -1, &gradient[0, cell], &gradient[1, cell])
            loss += rivals - order_score(&tour, order)
        return loss, np.asarray(gradient)


cdef double order_score(const Tour* tour, const index_t* order) noexcept nogil:
    cdef int place, later
    cdef double total = bigram(tour, tour.size, order[0])
    for place in range(tour.size):
        total += bigram(tour, order[place], node_at(tour, order, place + 1))
        for later in range(place + 1, tour.size):
            total += precedence(tour, order[place], order[later])
    return total


cdef bint is_legal(const Tour* tour, const index_t* order) noexcept nogil:
    cdef int place, later
    for place in range(tour.size):
        for later in range(place + 1, tour.size):
            if precedes(tour, order[later], order[place]):
                return False
    return True


cdef void add_counts(
    const Tour* tour, const index_t* order, score_t amount, score_t* of_bigram, score_t* of_precedence
) noexcept nogil:
    cdef int place, later, nodes = tour.size + 1
    of_bigram[tour.size * nodes + order[0]] += amount
    for place in range(tour.size):
        of_bigram[order[place] * nodes + node_at(tour, order, place + 1)] += amount
        for later in range(place + 1, tour.size):
            of_precedence[order[place] * nodes + order[later]] += amount
