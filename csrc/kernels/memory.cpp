// DyNet's pools, in large pages where the system grants them. A step of training sweeps more small pages than the
// processor can keep addresses for. DyNet fills a new pool with zeros, so this takes no more memory.
#include <sys/mman.h>

#include <cstdlib>

#include "library.h"
#include "passes.h"

namespace kernels {

void* reserve_memory(void* allocator, size_t bytes) {
    constexpr size_t LARGE_PAGE = 2 << 20;
    void* memory = nullptr;
    if (bytes < LARGE_PAGE || posix_memalign(&memory, LARGE_PAGE, bytes) != 0) {
        return library.reserve.stock(allocator, bytes);
    }
    madvise(memory, bytes, MADV_HUGEPAGE);  // a refusal only costs time
    return memory;
}

}  // namespace kernels
