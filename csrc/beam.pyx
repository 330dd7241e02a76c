"""Beam search for word order (dissertation, Algorithm 1): expands, merges and prunes; knows no network.

One search orders all the tours of a sentence side by side, and is handed one score matrix for each step. A
hypothesis is a run of words that grows by one word a step: at its right end (left to right), at its left end
(right to left), or from the head, word 0, at either end (head first).
"""

from itertools import accumulate

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.math cimport INFINITY
from libc.string cimport memcmp, memcpy, memset
from marks cimport must_precede
from typedefs cimport index_t

cpdef enum:
    LEFT = 0
    RIGHT = 1


cdef struct Candidate:
    double score  # its parent's, until the gain is added
    index_t parent  # its place among the live hypotheses
    index_t word
    index_t side


cdef struct Hypothesis:
    double score
    index_t parent  # its number, or -1
    index_t column
    index_t side
    index_t tour


cdef inline bint is_better(const Candidate* a, const Candidate* b) noexcept nogil:
    if a.score != b.score:
        return a.score > b.score
    if a.parent != b.parent:
        return a.parent < b.parent
    return a.word < b.word if a.word != b.word else a.side < b.side


cdef void sink(Candidate* heap, int size, int place) noexcept nogil:
    """Restore a binary heap, with the best on top, below `place`."""
    cdef Candidate moved = heap[place]
    cdef int child = 2 * place + 1
    while child < size:
        child += child + 1 < size and is_better(&heap[child + 1], &heap[child])
        if not is_better(&heap[child], &moved):
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = moved


cdef class Search:
    """`sizes`, `anchors` and `marks` are as for tsp.Tours, and `columns` gives each word's row in a score matrix.

    `sides` lists the ends that may grow. With both, every hypothesis starts as the head alone.

    With `gold`, an order for each tour, the search trains: when gold leaves a tour's beam, or the tour ends, the
    tour is recorded in `violations` and goes on from the gold hypothesis alone.

    Every hypothesis ever kept has a number, and `history` gives the parent, column, side and score of each.
    Numbers below len(sizes) are the tours' starts.
    """

    cdef index_t* sizes
    cdef index_t* firsts
    cdef index_t* anchors
    cdef index_t* marks
    cdef index_t* columns
    cdef index_t* gold
    cdef index_t* live  # the hypotheses' numbers, grouped by tour
    cdef index_t* words  # theirs, left to right, in rows of `longest`
    cdef index_t* following  # what `live` will be after the step
    cdef index_t* grown  # and `words`
    cdef index_t* parents  # of those following, as places among the live
    cdef index_t* placed  # room for `expand`
    cdef index_t* bound
    cdef Hypothesis* kept
    cdef Candidate* candidates
    cdef int[2] sides
    cdef int ends, width, length, longest, live_count, kept_count, candidate_count
    cdef bint training
    cdef list memory  # owns all that the pointers point to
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
        self.ends, self.sides, self.training = len(sides), [sides[0], sides[len(sides) - 1]], gold is not None
        self.width, self.longest, self.length = width, max(sizes), len(sides) - 1
        self.memory = []
        cdef int tour, tours = len(sizes)
        cdef size_t rows = <size_t>width * tours + 1  # one more to try a candidate in
        self.sizes, self.firsts = self.copied(sizes), self.copied([0, *accumulate(sizes)])
        self.anchors, self.marks, self.columns = self.copied(anchors), self.copied(marks), self.copied(columns)
        self.gold = self.copied([word for order in gold or () for word in order])
        self.live, self.following, self.parents = self.indices(rows), self.indices(rows), self.indices(rows)
        self.words, self.grown = self.indices(rows * self.longest), self.indices(rows * self.longest)
        self.placed, self.bound = self.indices(self.longest), self.indices(self.longest)
        self.kept = <Hypothesis*>self.allocate((tours + (width + <size_t>1) * len(columns)) * sizeof(Hypothesis))
        self.candidates = <Candidate*>self.allocate(<size_t>width * self.ends * len(columns) * sizeof(Candidate))
        for tour in range(tours):
            self.live[tour], self.words[tour * self.longest] = tour, 0
            self.kept[tour] = Hypothesis(0, -1, self.columns[self.firsts[tour]], -1, tour)
        self.live_count = self.kept_count = tours
        self.results, self.gold_scores, self.violations = [[] for _ in sizes], [-INFINITY] * tours, []
        self.expand()

    cdef void* allocate(self, size_t size) except NULL:
        block = PyByteArray_FromStringAndSize(NULL, size)
        self.memory.append(block)
        return PyByteArray_AS_STRING(block)

    cdef index_t* indices(self, size_t count) except NULL:
        return <index_t*>self.allocate(count * sizeof(index_t))

    cdef index_t* copied(self, list values) except NULL:
        cdef index_t* copy = self.indices(len(values))
        cdef int index
        for index in range(len(values)):
            copy[index] = values[index]
        return copy

    @property
    def history(self):
        return [(each.parent, each.column, each.side, each.score) for each in self.kept[:self.kept_count]]

    def wanted(self, int height):
        """Where the candidates' gains lie in a column-major (height, sides, live hypotheses) array."""
        cdef int tour
        cdef Candidate each
        cdef list cells = []
        for each in self.candidates[:self.candidate_count]:
            tour = self.kept[self.live[each.parent]].tour
            cells.append(
                self.columns[self.firsts[tour] + each.word]
                + height * (self.ends * each.parent + (each.side != self.sides[0]))
            )
        return cells

    def advance(self, list gains):
        """Take a step, given the gain of each candidate that is `wanted`.

        Returns, for each hypothesis now live, its parent's place among those that were, its word's column and side.
        """
        cdef int start = 0, end = 0, count = 0, tour, number
        if len(gains) != self.candidate_count:
            raise ValueError("there must be a gain for each candidate")
        while start < self.candidate_count:
            tour = self.kept[self.live[self.candidates[start].parent]].tour
            while end < self.candidate_count and self.kept[self.live[self.candidates[end].parent]].tour == tour:
                self.candidates[end].score += <double>gains[end]
                end += 1
            count += self.advance_tour(tour, &self.candidates[start], end - start, count)
            start = end
        self.live, self.following, self.live_count = self.following, self.live, count
        self.words, self.grown = self.grown, self.words
        self.length += 1
        self.expand()
        return (
            [number for number in self.parents[:count]],
            [self.kept[number].column for number in self.live[:count]],
            [self.kept[number].side for number in self.live[:count]],
        )

    cdef int advance_tour(self, int tour, Candidate* candidates, int choices, int first) except -1:
        """Write the best of the tour's candidates to the rows from `first` on. Return how many of them go on."""
        cdef int size = self.sizes[tour], length = self.length + 1, count = 0, index, other, gold = -1
        cdef index_t* numbers = &self.following[first]
        cdef index_t* grown = &self.grown[first * self.longest]
        cdef index_t* words
        cdef Candidate best
        for index in range(choices // 2 - 1, -1, -1):
            sink(candidates, choices, index)
        for index in range(choices - 1, -1, -1):
            if count == self.width and (gold >= 0 or not self.training):
                break
            best = candidates[0]
            candidates[0] = candidates[index]
            sink(candidates, index, 0)
            words = &grown[count * self.longest]
            self.extend(&best, words)
            for other in range(count if self.ends == 2 else 0):
                if memcmp(&grown[other * self.longest], words, length * sizeof(index_t)) == 0:
                    break  # a better derivation of the same words is in the beam
            else:
                if self.training and gold < 0 and self.is_gold(tour, words, length):
                    gold = count
                elif count == self.width:
                    continue
                numbers[count] = self.record(tour, &best)
                self.parents[first + count] = best.parent
                count += count < self.width

        if gold >= 0 and (gold == self.width or length == size):
            self.judge(tour, numbers[gold], numbers, count)
            if length < size:
                memcpy(grown, &grown[gold * self.longest], length * sizeof(index_t))
                numbers[0], self.parents[first] = numbers[gold], self.parents[first + gold]
                return 1
        if length < size:
            return count
        self.results[tour] = [
            (self.kept[numbers[index]].score, [grown[index * self.longest + other] for other in range(size)])
            for index in range(count)
        ]
        return 0

    cdef int judge(self, int tour, int gold, const index_t* beam, int count) except -1:
        cdef double score = self.kept[gold].score
        cdef int number
        self.gold_scores[tour] = score
        wrong = [number for number in beam[:count] if number != gold and self.kept[number].score > score - 1]
        if wrong:
            self.violations.append((gold, wrong))
        return 0

    cdef void expand(self) noexcept:
        """List as candidates the steps after which a legal order can still be reached."""
        cdef int start = 0, end = 0, tour
        self.candidate_count = 0
        while start < self.live_count:
            tour = self.kept[self.live[start]].tour
            while end < self.live_count and self.kept[self.live[end]].tour == tour:
                end += 1
            self.expand_tour(tour, start, end)
            start = end

    cdef void expand_tour(self, int tour, int start, int end) noexcept:
        cdef int size = self.sizes[tour], ends = self.ends, parent, place, word, index, side
        cdef const index_t* anchors = &self.anchors[self.firsts[tour]]
        cdef const index_t* marks = &self.marks[self.firsts[tour]]
        cdef index_t* placed = self.placed
        cdef index_t* bound = self.bound  # the words that are marked, or that a mark is measured from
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
            score = self.kept[self.live[parent]].score
            memset(placed, 0, size * sizeof(index_t))
            for place in range(self.length):
                placed[self.words[parent * self.longest + place]] = 1
            for index in range(ends):
                side = self.sides[index]
                for word in range(size):
                    if not placed[word] and can_attach(anchors, marks, placed, bound, bound_count, word, side, ends):
                        self.candidates[self.candidate_count] = Candidate(score, parent, word, side)
                        self.candidate_count += 1

    cdef void extend(self, const Candidate* candidate, index_t* words) noexcept:
        cdef int before = candidate.side == LEFT
        memcpy(words + before, &self.words[candidate.parent * self.longest], self.length * sizeof(index_t))
        words[0 if before else self.length] = candidate.word

    cdef int record(self, int tour, const Candidate* step) noexcept:
        cdef int column = self.columns[self.firsts[tour] + step.word]
        self.kept[self.kept_count] = Hypothesis(step.score, self.live[step.parent], column, step.side, tour)
        self.kept_count += 1
        return self.kept_count - 1

    cdef bint is_gold(self, int tour, const index_t* words, int length) noexcept:
        cdef const index_t* gold = &self.gold[self.firsts[tour]]
        cdef int size = self.sizes[tour], first = 0
        if self.ends == 2:
            while gold[first] != words[0]:
                first += 1
        elif self.sides[0] == LEFT:
            first = size - length
        return first + length <= size and memcmp(gold + first, words, length * sizeof(index_t)) == 0


def share_states(list places, list parents, list columns, list sides, int side):
    """Plan one end's LSTM states after a step, so that hypotheses with the same words at that end share one.

    `places` gives each old hypothesis's state, and the next three are what `advance` returned. Returns each new
    hypothesis's state; the old state and the column that each of the first new states is made from; and the old states
    that follow those unchanged.
    """
    cdef dict moved = {}, kept = {}
    cdef list following = [], sources = [], words = []
    cdef long long count = len(places)
    cdef int index
    for index in range(len(parents)):
        source = places[parents[index]]
        if <int>sides[index] != side:
            following.append(~<int>kept.setdefault(source, len(kept)))
            continue
        place = moved.setdefault(<int>source + count * <int>columns[index], len(words))
        if <int>place == len(words):
            sources.append(source)
            words.append(columns[index])
        following.append(place)
    return [index if index >= 0 else len(words) + ~index for index in following], sources, words, list(kept)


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
