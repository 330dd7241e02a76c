# cython: boundscheck=True
"""Walks over a tree that is given as heads, or as lists of dependents. None recurses."""


def dependents_of(heads):
    """Each word's dependents, and last the roots, whose head is -1."""
    cdef Py_ssize_t word = 0, head, count = len(heads)
    cdef list dependents = [[] for _ in range(count + 1)]
    for head in heads:
        (<list>dependents[count if head == -1 else head]).append(word)
        word += 1
    return dependents


def breadth_first(list roots, list dependents):
    """The words level by level, and the bounds of the levels: depth d is walk[bounds[d] : bounds[d + 1]]."""
    cdef list walk = list(roots), bounds = [0]
    cdef Py_ssize_t place, start = 0, end
    while start < len(walk):
        end = len(walk)
        for place in range(start, end):
            walk.extend(dependents[walk[place]])
        bounds.append(end)
        start = end
    return walk, bounds


def subtree_sizes(tuple heads):
    """Every word must come after its head."""
    cdef Py_ssize_t word, head
    cdef list sizes = [1] * len(heads)
    for word in range(len(heads) - 1, 0, -1):
        head = heads[word]
        sizes[head] = <Py_ssize_t>sizes[head] + <Py_ssize_t>sizes[word]
    return sizes


def renumbered(list rows, heads):
    """If `rows`, which start with the root, are numbered in turn: each row's number, and each number's head."""
    cdef Py_ssize_t number
    cdef list numbers = [0] * len(rows)
    for number in range(len(rows)):
        numbers[rows[number]] = number
    return numbers, [numbers[heads[rows[number]]] if number else -1 for number in range(len(rows))]


def unfolded(dict orders):
    """The words from the root 0 down, where each head in `orders` gives way to its domain in that order."""
    cdef list sentence = [], stack = [0]
    cdef dict unopened = dict(orders)
    while stack:
        word = stack.pop()
        domain = unopened.pop(word, None)
        if domain is None:
            sentence.append(word)
        else:
            stack.extend(reversed(domain))
    return sentence


def by_head(list tours, orders):
    """Each tour's words in its order, under its first word."""
    cdef list tour
    cdef dict ordered = {}
    for tour, order in zip(tours, orders):
        ordered[tour[0]] = [tour[member] for member in order]
    return ordered
