# The papers' solver (Yu et al. 2020): take the best arcs that leave a legal tour possible, then improve locally.

cdef struct Arc:
    score_t score
    index_t index


cdef int best_arc_first(const void* left, const void* right) noexcept nogil:
    cdef const Arc* a = <const Arc*>left
    cdef const Arc* b = <const Arc*>right
    if a.score != b.score:
        return -1 if a.score > b.score else 1
    return -1 if a.index < b.index else 1


cdef struct Reach:
    # Which fragments must come after and before which, as one row of `width` bit words for each fragment.
    int count
    int width
    bits_t* after
    bits_t* before


cdef inline bint has_bit(const bits_t* row, int bit) noexcept nogil:
    return (row[bit >> 6] >> (bit & 63)) & 1


cdef inline void set_bit(bits_t* row, int bit) noexcept nogil:
    row[bit >> 6] |= (<bits_t>1) << (bit & 63)


cdef bint can_join(const Reach* reach, int left, int right) noexcept nogil:
    """Whether `right` may follow `left` at once: it need not come first, and nothing must lie between."""
    cdef int word
    if has_bit(reach.after + right * reach.width, left):
        return False
    for word in range(reach.width):
        if reach.after[left * reach.width + word] & reach.before[right * reach.width + word]:
            return False
    return True


cdef void merge_rows(bits_t* rows, int count, int width, int kept, int gone) noexcept nogil:
    """Make two fragments one in a transitive relation, and keep it transitive."""
    cdef int other, word
    cdef bits_t* merged = rows + kept * width
    cdef bits_t* row
    for word in range(width):
        merged[word] |= rows[gone * width + word]
        rows[gone * width + word] = 0
    merged[kept >> 6] &= ~((<bits_t>1) << (kept & 63))
    merged[gone >> 6] &= ~((<bits_t>1) << (gone & 63))
    for other in range(count):
        row = rows + other * width
        if other != kept and (has_bit(row, kept) or has_bit(row, gone)):
            for word in range(width):
                row[word] |= merged[word]
            set_bit(row, kept)
            row[gone >> 6] &= ~((<bits_t>1) << (gone & 63))


cdef void close_marks(const Tour* tour, Reach* reach) noexcept nogil:
    """Fill `reach` with all that the marks imply. Node `size` is the start and node `size + 1` the end."""
    cdef int a, b, word, size = tour.size, width = reach.width
    for a in range(size):
        for b in range(size):
            if a != b and precedes(tour, a, b):
                set_bit(reach.after + a * width, b)
        set_bit(reach.after + size * width, a)
        set_bit(reach.after + a * width, size + 1)
    for b in range(size):
        for a in range(size + 1):
            if has_bit(reach.after + a * width, b):
                for word in range(width):
                    reach.after[a * width + word] |= reach.after[b * width + word]
    for a in range(size + 2):
        for b in range(size + 2):
            if has_bit(reach.after + a * width, b):
                set_bit(reach.before + b * width, a)


cdef int join_best_arcs(const Tour* tour, index_t* order) except -1:
    """Build a tour from the bigram scores alone, in O(size^2 log size + size^3 / 64).

    One pass is enough: an arc that is illegal now stays so for as long as both of its ends are free.
    """
    cdef int size = tour.size, nodes = size + 1, index, source, target, left, right
    cdef Reach reach
    reach.count, reach.width = size + 2, (size + 65) // 64
    cdef bits_t[::1] bits = np.zeros(2 * reach.count * reach.width, np.uint64)
    reach.after, reach.before = &bits[0], &bits[reach.count * reach.width]
    close_marks(tour, &reach)

    cdef index_t[:, ::1] links = np.full((3, size + 2), -1, np.int32)
    cdef index_t[::1] following = links[0], preceding = links[1]
    cdef index_t[::1] other_end = links[2]  # of a fragment, which goes by the number of its first node
    for index in range(size + 2):
        other_end[index] = index
    cdef Arc* arcs = <Arc*>malloc(nodes * nodes * sizeof(Arc))
    if arcs == NULL:
        raise MemoryError
    for index in range(nodes * nodes):
        arcs[index].score, arcs[index].index = tour.bigram[index], index
    qsort(arcs, nodes * nodes, sizeof(Arc), best_arc_first)
    for index in range(nodes * nodes):
        source, target = arcs[index].index // nodes, arcs[index].index % nodes
        target += target == size
        if following[source] >= 0 or preceding[target] >= 0:
            continue
        left, right = other_end[source], other_end[target]
        if left != target and can_join(&reach, left, target):
            following[source], preceding[target] = target, source
            other_end[left], other_end[right] = right, left
            merge_rows(reach.after, reach.count, reach.width, left, target)
            merge_rows(reach.before, reach.count, reach.width, left, target)
    free(arcs)
    source = size
    for index in range(size):
        source = order[index] = following[source]
    return 0


cdef inline int node_at(const Tour* tour, const index_t* order, int place) noexcept nogil:
    return order[place] if 0 <= place < tour.size else tour.size


cdef double neighbour_gain(const Tour* tour, const index_t* order, int start, int middle, int end) noexcept nogil:
    """What the bigram score gains if the blocks [start, middle) and [middle, end) change places."""
    cdef int before = node_at(tour, order, start - 1), after = node_at(tour, order, end)
    return (
        bigram(tour, before, order[middle]) - bigram(tour, before, order[start])
        + bigram(tour, order[end - 1], order[start]) - bigram(tour, order[middle - 1], order[middle])
        + bigram(tour, order[middle - 1], after) - bigram(tour, order[end - 1], after)
    )


cdef void reverse(index_t* order, int start, int end) noexcept nogil:
    while start < end - 1:
        end -= 1
        order[start], order[end] = order[end], order[start]
        start += 1


cdef bint move_block(const Tour* tour, index_t* order, int start, int end, int step) noexcept nogil:
    """Slide the block [start, end) left (step -1) or right (step 1) to its best legal place, if that is a gain."""
    cdef double passed = 0, gain, best_gain = 1e-6
    cdef int place = end if step > 0 else start - 1, best = -1, inside, a, b
    cdef bint blocked = False
    while 0 <= place < tour.size:
        for inside in range(start, end):
            a, b = (order[inside], order[place]) if step > 0 else (order[place], order[inside])
            blocked |= precedes(tour, a, b)
            passed += precedence(tour, b, a) - precedence(tour, a, b)
        if blocked:
            break
        if step > 0:
            gain = passed + neighbour_gain(tour, order, start, end, place + 1)
        else:
            gain = passed + neighbour_gain(tour, order, place, start, end)
        if gain > best_gain:
            best_gain, best = gain, place
        place += step
    if best < 0:
        return False
    cdef int middle = end if step > 0 else start
    start, end = min(start, best), max(end, best + 1)
    reverse(order, start, middle)
    reverse(order, middle, end)
    reverse(order, start, end)
    return True


cdef int solve_greedily(const Tour* tour, index_t* order) except -1:
    join_best_arcs(tour, order)
    cdef int longest = 8 if tour.size <= 64 else 3, start, end, _round
    cdef bint moved
    for _round in range(20):  # real tours settle in two or three; the bound keeps the largest legal one quick
        moved = False
        for start in range(tour.size):
            for end in range(start + 1, min(start + longest, tour.size) + 1):
                moved |= move_block(tour, order, start, end, 1) or move_block(tour, order, start, end, -1)
        if not moved:
            break
    return 0
