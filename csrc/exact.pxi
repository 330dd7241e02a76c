# Dynamic programming over subsets (Held and Karp), in O(2^size * size^2) time.
#
# A state is the set of words placed so far and the last of them. Tables are indexed [set * size + word].

cdef enum:
    LARGEST = 16  # words in a tour that is solved exactly


cdef extern from *:
    int lowest_bit "__builtin_ctz"(unsigned int) nogil


cdef double* new_tables(int size, int count) except NULL:
    cdef double* tables = <double*>calloc((<size_t>count * size) << size, sizeof(double))
    if tables == NULL:
        raise MemoryError
    return tables


cdef void find_prerequisites(const Tour* tour, unsigned int* needs) noexcept nogil:
    cdef int a, b
    for b in range(tour.size):
        needs[b] = 0
        for a in range(tour.size):
            if a != b and precedes(tour, a, b):
                needs[b] |= 1u << a


cdef inline unsigned int free_words(int size, const unsigned int* needs, unsigned int placed) noexcept nogil:
    """The words that may come next; none if no legal order starts with `placed`."""
    cdef unsigned int ready = 0
    cdef int word
    for word in range(size):
        if not needs[word] & ~placed:
            ready |= 1u << word
    return 0 if placed & ~ready else ready & ~placed


cdef void fill_outlook(const Tour* tour, double* outlook) noexcept nogil:
    """outlook[placed, word]: the best score of all that follows `placed` if `word` is next, its own bigram aside.

    A word earns its precedence over the words still to come as it is placed. Illegal steps get minus infinity.
    """
    cdef int size = tour.size, word, other
    cdef unsigned int needs[LARGEST]
    cdef unsigned int everything = (1u << size) - 1, placed = everything, choices, rest, then
    cdef double best, ahead
    find_prerequisites(tour, needs)
    while placed:
        placed -= 1
        choices = free_words(size, needs, placed)
        for word in range(size):
            outlook[placed * size + word] = -INFINITY
        while choices:
            word = lowest_bit(choices)
            choices &= choices - 1
            then = placed | (1u << word)
            rest = everything & ~then
            best = -INFINITY if rest else bigram(tour, word, size)
            ahead = 0
            while rest:
                other = lowest_bit(rest)
                rest &= rest - 1
                ahead += precedence(tour, word, other)
                best = max(best, bigram(tour, word, other) + outlook[then * size + other])
            outlook[placed * size + word] = best + ahead


cdef int solve_exactly(const Tour* tour, index_t* order) except -1:
    """The best legal order; of equals, the one that puts lower numbers first."""
    cdef int size = tour.size, place, word, last = size
    cdef unsigned int placed = 0
    cdef double best, score
    cdef double* outlook = new_tables(size, 1)
    fill_outlook(tour, outlook)
    for place in range(size):
        best, order[place] = -INFINITY, lowest_bit(~placed)
        for word in range(size):
            score = bigram(tour, last, word) + outlook[placed * size + word]
            if score > best:
                best, order[place] = score, word
        last = order[place]
        placed |= 1u << last
    free(outlook)
    return 0


cdef double add_marginals(const Tour* tour, score_t* of_bigram, score_t* of_precedence) except? -1:
    """Add each score's expected count over all legal orders, and return the log of the partition function.

    It works with weights in (0, 1], to need no logarithm in the inner loop. If they all underflow it adds
    nothing and returns minus infinity.
    """
    cdef int size = tour.size, nodes = size + 1, a, b
    cdef double link[LARGEST + 1][LARGEST + 1]
    cdef double ahead[LARGEST][LARGEST]
    cdef double shift = 0, top, total = 0, weight, tail, arriving
    for a in range(nodes):
        top = -INFINITY
        for b in range(nodes):
            if a != b:
                top = max(top, bigram(tour, a, b))
        shift += top
        for b in range(nodes):
            link[a][b] = exp(bigram(tour, a, b) - top) if a != b else 0
    for a in range(size):
        for b in range(a):
            top = max(precedence(tour, a, b), precedence(tour, b, a))
            ahead[a][b], ahead[b][a] = exp(precedence(tour, a, b) - top), exp(precedence(tour, b, a) - top)
            shift += top

    cdef unsigned int needs[LARGEST]
    cdef unsigned int everything = (1u << size) - 1, placed = everything, choices, rest, then
    cdef double* outlook = new_tables(size, 3)  # as in fill_outlook, with sums of weights for best scores
    cdef double* own = outlook + (size << size)  # the precedence weight of placing a word next
    cdef double* behind = own + (size << size)  # the weight of all ways to a set that end in a word
    find_prerequisites(tour, needs)
    while placed:
        placed -= 1
        choices = free_words(size, needs, placed)
        while choices:
            a = lowest_bit(choices)
            choices &= choices - 1
            then = placed | (1u << a)
            rest = everything & ~then
            weight, tail = 1, 0 if rest else link[a][size]
            while rest:
                b = lowest_bit(rest)
                rest &= rest - 1
                weight *= ahead[a][b]
                tail += link[a][b] * outlook[then * size + b]
            own[placed * size + a], outlook[placed * size + a] = weight, weight * tail
    for a in range(size):
        total += link[size][a] * outlook[a]
    if total < 1e-280:
        free(outlook)
        return -INFINITY

    for placed in range(everything):
        choices = free_words(size, needs, placed)
        while choices:
            b = lowest_bit(choices)
            choices &= choices - 1
            then = placed | (1u << b)
            tail = outlook[placed * size + b] / total
            arriving, rest = 0, placed
            if not placed:
                arriving = link[size][b]
                of_bigram[size * nodes + b] += arriving * tail
            while rest:
                a = lowest_bit(rest)
                rest &= rest - 1
                weight = behind[placed * size + a] * link[a][b]
                of_bigram[a * nodes + b] += weight * tail
                arriving += weight
            behind[then * size + b] = arriving * own[placed * size + b]
            rest = everything & ~then
            if not rest:
                of_bigram[b * nodes + size] += arriving * tail
            while rest:
                of_precedence[b * nodes + lowest_bit(rest)] += arriving * tail
                rest &= rest - 1
    free(outlook)
    return log(total) + shift
