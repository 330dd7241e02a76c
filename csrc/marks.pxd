# `lin=` marks as precedence constraints. Each word has a mark and an anchor: the index of its head among the
# words being ordered, or -1 if the word is unmarked.
from typedefs cimport index_t


cdef inline bint must_precede(const index_t* anchors, const index_t* marks, int a, int b) noexcept nogil:
    if anchors[a] == b:
        return marks[a] < 0
    if anchors[b] == a:
        return marks[b] > 0
    return anchors[a] >= 0 and anchors[a] == anchors[b] and marks[a] < marks[b]
