# One ordering problem, as a travelling salesman's tour through `size` words and a boundary node.
#
# Both matrices are (size + 1) x (size + 1), row by row, with the boundary last. An order scores bigram[a, b] for
# each pair of neighbours, the boundary included, and precedence[a, b] for each word a anywhere before a word b.
from marks cimport must_precede
from typedefs cimport index_t, score_t


cdef struct Tour:
    int size
    const score_t* bigram
    const score_t* precedence
    const index_t* anchors
    const index_t* marks


cdef inline double bigram(const Tour* tour, int a, int b) noexcept nogil:
    return tour.bigram[a * (tour.size + 1) + b]


cdef inline double precedence(const Tour* tour, int a, int b) noexcept nogil:
    return tour.precedence[a * (tour.size + 1) + b]


cdef inline bint precedes(const Tour* tour, int a, int b) noexcept nogil:
    return must_precede(tour.anchors, tour.marks, a, b)
