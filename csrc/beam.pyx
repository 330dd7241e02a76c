"""Beam search for word order (dissertation, Algorithm 1): expands, merges and prunes; knows no network.

One search orders all the tours of a sentence side by side, and is handed one score matrix for each step. A
hypothesis is a run of words that grows by one word a step: at its right end (left to right), at its left end
(right to left), or from the head, word 0, at either end (head first).
"""

import numpy as np

from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy, memset
from marks cimport must_precede
from typedefs cimport bits_t, index_t, score_t

cpdef enum:
    LEFT = 0
    RIGHT = 1


cdef struct Candidate:
    double score
    index_t parent
    index_t word
    index_t side


cdef int best_first(const void* left, const void* right) noexcept nogil:
    cdef const Candidate* a = <const Candidate*>left
    cdef const Candidate* b = <const Candidate*>right
    if a.score != b.score:
        return -1 if a.score > b.score else 1
    if a.parent != b.parent:
        return a.parent - b.parent
    return a.word - b.word if a.word != b.word else a.side - b.side


cdef class Search:
    """`sizes`, `anchors` and `marks` are as for tsp.Tours, and `columns` gives each word's row in a score matrix.

    `sides` lists the ends that may grow. With both, every hypothesis starts as the head alone.

    With `gold`, an order for each tour, the search trains: when gold leaves a tour's beam, or the tour ends, the
    tour is recorded in `violations` and goes on from the gold hypothesis alone.

    Every hypothesis ever kept has a number, and `history` gives the parent, column, side and score of each.
    Numbers below len(sizes) are the tours' starts.
    """

    cdef index_t[::1] sizes, firsts, anchors, marks, columns, gold, sides
    cdef index_t[:, ::1] words  # of each live hypothesis, left to right
    cdef list tours, scores  # of each live hypothesis
    cdef int width, length, longest
    cdef bint training
    cdef readonly list live  # the live hypotheses' numbers, grouped by tour
    cdef readonly list history
    cdef readonly list results  # for each tour, (score, order) pairs, best first
    cdef readonly list gold_scores  # for each tour; minus infinity if gold breaks its marks
    cdef readonly list violations  # (the gold hypothesis, the wrong ones that it failed to beat by 1)

    def __init__(self, list sizes, list anchors, list marks, list columns, list sides, int width, list gold=None):
        if not (len(anchors) == len(marks) == len(columns) == sum(sizes)) or min(sizes, default=0) < 2 or width < 1:
            raise ValueError("each tour needs two words or more, each with an anchor, a mark and a column")
        if sides not in ([LEFT], [RIGHT], [LEFT, RIGHT]) or min(columns) < 0:
            raise ValueError("the sides are LEFT, RIGHT or both, and columns count from 0")
        if gold is not None and [sorted(order) for order in gold] != [list(range(size)) for size in sizes]:
            raise ValueError("a gold order must hold each word of its tour once")
        self.sizes, self.anchors, self.marks, self.columns, self.sides = [
            np.array(values, np.int32) for values in (sizes, anchors, marks, columns, sides)
        ]
        self.firsts = np.cumsum([0] + sizes, dtype=np.int32)
        self.training = gold is not None
        self.gold = np.array([word for order in gold or () for word in order], np.int32)
        self.width, self.longest, self.length = width, max(sizes), len(sides) - 1
        self.words = np.zeros((len(sizes), self.longest), np.int32)
        self.live, self.tours = list(range(len(sizes))), list(range(len(sizes)))
        self.scores = [0.0] * len(sizes)
        self.history = [(-1, columns[self.firsts[tour]], -1, 0.0) for tour in self.live]
        self.results, self.gold_scores, self.violations = [[] for _ in sizes], [-np.inf] * len(sizes), []

    def wanted(self, int height):
        """Where the scores for `advance` lie in a column-major (height, sides, live hypotheses) array."""
        cdef int hypothesis, side, word, tour, ends = self.sides.shape[0]
        cdef list indices = []
        for hypothesis in range(len(self.live)):
            tour = self.tours[hypothesis]
            for side in range(ends):
                for word in range(self.firsts[tour], self.firsts[tour + 1]):
                    indices.append(self.columns[word] + height * (side + ends * hypothesis))
        return indices

    def advance(self, const score_t[::1] gains):
        """Take a step, given for each live hypothesis, side and word of its tour the gain of adding that word.

        Returns, for each hypothesis now live, its parent's place among those that were, its word's column and side.
        """
        cdef int ends = self.sides.shape[0], count = len(self.live), start = 0, end, offset = 0, tour, size
        if gains.shape[0] != ends * sum([self.sizes[<int>owner] for owner in self.tours]):
            raise ValueError("there must be a score for each word of each side of each live hypothesis")
        rows = min(self.width * len(set(self.tours)), gains.shape[0]) + 1  # one more to try a candidate in
        cdef index_t[:, ::1] grown = np.empty((rows, self.longest), np.int32)
        cdef list live = [], tours = [], scores = [], parents = [], columns = [], sides = [], kept
        while start < count:
            tour, end = self.tours[start], start
            while end < count and self.tours[end] == tour:
                end += 1
            size = self.sizes[tour]
            kept = self.advance_tour(tour, start, end, &gains[offset], grown[len(live):])
            for number, parent in kept:
                _, column, side, score = self.history[number]
                live.append(number)
                tours.append(tour)
                scores.append(score)
                parents.append(parent)
                columns.append(column)
                sides.append(side)
            offset += (end - start) * ends * size
            start = end
        self.live, self.tours, self.scores, self.words = live, tours, scores, grown
        self.length += 1
        return parents, columns, sides

    cdef list advance_tour(self, int tour, int start, int end, const score_t* gains, index_t[:, ::1] grown):
        """Write the tour's next beam into `grown`. Return the number and parent of each hypothesis that goes on."""
        cdef int size = self.sizes[tour], length = self.length + 1, kept = 0, index, other, gold = -1
        cdef bits_t[::1] room = np.empty(
            (end - start) * self.sides.shape[0] * size * sizeof(Candidate) // sizeof(bits_t) + 1, np.uint64
        )
        cdef Candidate* candidates = <Candidate*>&room[0]
        cdef int count = self.expand(tour, start, end, gains, candidates)
        qsort(candidates, count, sizeof(Candidate), best_first)

        cdef list numbers = [], wrong
        cdef bint merging = self.sides.shape[0] == 2
        for index in range(count):
            if kept == self.width and (gold >= 0 or not self.training):
                break
            self.extend(&candidates[index], &grown[kept, 0])
            for other in range(kept if merging else 0):
                if memcmp(&grown[other, 0], &grown[kept, 0], length * sizeof(index_t)) == 0:
                    break  # a better derivation of the same words is in the beam
            else:
                if self.training and gold < 0 and self.is_gold(tour, &grown[kept, 0], length):
                    gold = kept
                elif kept == self.width:
                    continue
                numbers.append((self.record(tour, &candidates[index]), candidates[index].parent))
                kept += kept < self.width

        if gold >= 0 and (gold == self.width or length == size):
            self.gold_scores[tour] = self.history[numbers[gold][0]][3]
            floor = self.gold_scores[tour] - 1
            wrong = [number for number, _ in numbers if number != numbers[gold][0] and self.history[number][3] > floor]
            if wrong:
                self.violations.append((numbers[gold][0], wrong))
            if length < size:
                memcpy(&grown[0, 0], &grown[gold, 0], length * sizeof(index_t))
                return [numbers[gold]]
        if length < size:
            return numbers
        self.results[tour] = [
            (self.history[numbers[index][0]][3], [grown[index, other] for other in range(size)])
            for index in range(kept)
        ]
        return []

    cdef int expand(self, int tour, int start, int end, const score_t* gains, Candidate* candidates) except -1:
        """List the steps after which a legal order can still be reached."""
        cdef int size = self.sizes[tour], ends = self.sides.shape[0], count = 0, parent, place, word, index, side
        cdef const index_t* anchors = &self.anchors[self.firsts[tour]]
        cdef const index_t* marks = &self.marks[self.firsts[tour]]
        cdef index_t[:, ::1] scratch = np.empty((2, size), np.int32)
        cdef index_t* placed = &scratch[0, 0]
        cdef index_t* bound = &scratch[1, 0]  # the words that are marked, or that a mark is measured from
        cdef int bound_count = 0
        cdef double score
        memset(placed, 0, size * sizeof(index_t))
        for word in range(size):
            if anchors[word] >= 0:
                placed[word] = placed[anchors[word]] = 1
        for word in range(size):
            if placed[word]:
                bound[bound_count] = word
                bound_count += 1
        for parent in range(start, end):
            score = self.scores[parent]
            memset(placed, 0, size * sizeof(index_t))
            for place in range(self.length):
                placed[self.words[parent, place]] = 1
            for index in range(ends):
                side = self.sides[index]
                for word in range(size):
                    if not placed[word] and can_attach(anchors, marks, placed, bound, bound_count, word, side, ends):
                        candidates[count] = Candidate(
                            score + gains[((parent - start) * ends + index) * size + word], parent, word, side
                        )
                        count += 1
        return count

    cdef void extend(self, const Candidate* candidate, index_t* words) noexcept:
        cdef int before = candidate.side == LEFT
        memcpy(words + before, &self.words[candidate.parent, 0], self.length * sizeof(index_t))
        words[0 if before else self.length] = candidate.word

    cdef int record(self, int tour, const Candidate* candidate) except -1:
        column = self.columns[self.firsts[tour] + candidate.word]
        self.history.append((self.live[candidate.parent], column, candidate.side, candidate.score))
        return len(self.history) - 1

    cdef bint is_gold(self, int tour, const index_t* words, int length) noexcept:
        cdef const index_t* gold = &self.gold[self.firsts[tour]]
        cdef int size = self.sizes[tour], first = 0
        if self.sides.shape[0] == 2:
            while gold[first] != words[0]:
                first += 1
        elif self.sides[0] == LEFT:
            first = size - length
        return first + length <= size and memcmp(gold + first, words, length * sizeof(index_t)) == 0


cdef bint can_attach(
    const index_t* anchors, const index_t* marks, const index_t* placed, const index_t* bound, int bound_count,
    int word, int side, int ends
) noexcept nogil:
    """Whether `word` may go at one end. Head first, all marks must be measured from word 0, as in a domain."""
    cdef int index, other
    cdef bint inner
    if ends == 2:
        if anchors[word] < 0:
            return True
        if (marks[word] > 0) != (side == RIGHT):
            return False
    for index in range(bound_count):
        other = bound[index]
        if other != word and not placed[other]:
            if side == RIGHT:
                inner = must_precede(anchors, marks, other, word)
            else:
                inner = must_precede(anchors, marks, word, other)
            if inner and (ends == 1 or (marks[other] > 0) == (side == RIGHT)):
                return False
    return True
