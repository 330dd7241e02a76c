# The number types of the search core.
from libc.stdint cimport int32_t, uint64_t

ctypedef float score_t  # as DyNet computes them
ctypedef int32_t index_t
ctypedef uint64_t bits_t
