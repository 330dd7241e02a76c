"""Random choices that training makes for every word. `chance` draws a number from 0 up to 1, as `random` does."""


def choices(chance, int limit, int count):
    """`count` numbers below `limit`: the same ones as `random.choices(range(limit), k=count)`."""
    return [<int>(<double>chance() * limit) for _ in range(count)]


def hide_words(chance, list words, unknown, list counts, double dropout, double rare):
    """Each word, or `unknown` with the probability dropout + rare / (rare + its count). A count of 0 is taken as 1."""
    cdef Py_ssize_t word
    cdef double count
    cdef list shown = []
    for each in words:
        word = each
        if not 0 <= word < len(counts):
            raise ValueError("there is no such word")
        count = counts[word] or 1
        shown.append(unknown if <double>chance() < dropout + rare / (rare + count) else each)
    return shown
