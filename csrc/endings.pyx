# cython: boundscheck=True, wraparound=True
"""The inner loops of inflection by analogy: examples by their endings, edit scripts, and runs of letters."""

from operator import itemgetter

cdef object COUNT = itemgetter(1)


cdef class Examples:
    """Lines of a script's number, a tab and the end of a lemma, which all end alike.

    They form a trie from the last letter backwards. A node is sorted out only when a word asks for it.
    """

    cdef list lines
    cdef Py_ssize_t shared  # how many letters they are known to end alike
    cdef dict branches
    cdef readonly dict scripts  # how many lines have each

    def __init__(self, list lines, Py_ssize_t shared=0):
        cdef str line
        cdef Py_UCS4 digit
        cdef long number
        self.lines, self.shared, self.scripts = lines, shared, {}
        for line in lines:
            number = 0
            for digit in line:
                if digit == "\t":
                    break
                number = 10 * number + <long>digit - ord("0")
            self.scripts[number] = self.scripts.get(number, 0) + 1

    cdef Examples before(self, str letter):
        cdef str line
        if self.branches is None:
            self.branches = {}
            for line in self.lines:
                own = line[-1 - self.shared]
                if own in self.branches:
                    (<list>self.branches[own]).append(line)
                elif own != "\t":
                    self.branches[own] = [line]
            self.lines = None
        branch = self.branches.get(letter)
        if isinstance(branch, list):
            branch = self.branches[letter] = Examples(branch, self.shared + 1)
        return branch

    cdef Examples ending_in(self, str ending):
        cdef Examples node = self
        cdef Py_ssize_t place
        for place in range(len(ending) - 1, -1, -1):
            node = node.before(ending[place])
            if node is None:
                break
        return node


def pooled_scripts(list sources, str ending, Py_ssize_t most):
    """The weighted counts of the `most` frequent scripts, over pairs of a weight and Examples."""
    cdef dict pooled = {}
    cdef double weight
    cdef Examples examples
    for weight, examples in sources:
        examples = examples.ending_in(ending)
        if examples is not None:
            for script, count in examples.scripts.items():
                pooled[script] = <double>pooled.get(script, 0.0) + weight * <double>count
    return dict(sorted(pooled.items(), key=COUNT, reverse=True)[:most])


def script_chances(pools, list scripts, str lemma, str separator, dict left_out):
    """The scripts that fit the lemma, likeliest first, each with its form, its chance and its longest ending.

    `pools` has the scripts' counts for each ending, from the empty one up. Each overrules the shorter ones by the
    weight of its examples. `left_out` is taken off every count.
    """
    cdef dict forms = {}, chances = {}, endings = {}, pool, counts
    cdef double count, total
    cdef Py_ssize_t length = 0
    for pool in pools:
        counts, total = {}, 0
        for script, count in pool.items():
            if script not in forms:
                forms[script] = apply_script(scripts[script], lemma, separator)
            count -= <double>left_out.get(script, 0.0)
            if forms[script] and count > 1e-9:
                counts[script] = count
                total += count
        if not counts:
            break
        total += 1 if chances else 0
        for script in counts:
            chances.setdefault(script, 0.0)
            endings[script] = length
        for script in list(chances):
            chances[script] = (<double>counts.get(script, 0.0) + <double>chances[script]) / total
        length += 1
    ranked = sorted(chances.items(), key=COUNT, reverse=True)
    return [(script, forms[script], chance, endings[script]) for script, chance in ranked]


cpdef apply_script(tuple script, str lemma, str separator=""):
    """The form, or None if the script does not fit the lemma."""
    cdef str rest = lemma, done = "", where, old, new, form
    cdef Py_ssize_t place
    for edit in script:
        where, old, new = (<tuple>edit)[0], (<tuple>edit)[1], (<tuple>edit)[2]
        if where == "end":
            place = len(rest) - len(old) if len(old) < len(rest) and rest.endswith(old) else -1
        elif where == "whole":
            return new if lemma == old else None
        elif where == "twice":
            return lemma + old + lemma + new
        elif where == "start":
            place = 0 if rest.startswith(old) else -1
        else:
            place = rest.rfind(old)
        if place < 0:
            return None
        rest, done = rest[:place], new + rest[place + len(old):] + done
    form = rest + done
    return form.replace(separator, "") or form if separator else form


def count_strange_runs(str form, str lemma, str hidden, tuple lengths, frozenset once, frozenset often):
    """For each length, the form's runs that are not the lemma's, and that no word but the `hidden` one has."""
    cdef Py_ssize_t length, start, count
    cdef list counts = []
    cdef str run
    for length in lengths:
        count = 0
        for start in range(len(form) - length + 1):
            run = form[start:start + length]
            if run not in lemma and run not in often and form.find(run) == start:
                count += run not in once or run in hidden
        counts.append(count)
    return counts


def longest_shared(str form, list others):
    """The most letters that the form starts with as one of the others does; -1 if there is none."""
    cdef Py_ssize_t shared, longest = -1
    cdef str other
    for other in others:
        shared = 0
        while shared < len(form) and shared < len(other) and form[shared] == other[shared]:
            shared += 1
        longest = max(longest, shared)
    return longest
