#include "selection.h"

#include "arithmetic.h"
#include "library.h"
#include "passes.h"

namespace kernels {

const Arithmetic* arithmetic = nullptr;

namespace {

// The compiler's test also asks whether the system saves the wide registers.
const Arithmetic* supported(const std::string& name) {
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool avx512 =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (name == "avx512" && avx2 && avx512) return &AVX512;
    if (name == "avx2" && avx2) return &AVX2;
    return nullptr;
}

}  // namespace

bool can_use(const std::string& name) { return supported(name) && open_library(); }

bool use(const std::string& name) {
    if (can_use(name)) {
        arithmetic = supported(name);
        if (redirect(library.backward, run_backward) && redirect(library.forward, run_forward) &&
            redirect(library.update, run_adam) && redirect(library.reserve, reserve_memory)) {
            return true;
        }
    }
    if (arithmetic) {
        redirect(library.reserve, library.reserve.stock);
        redirect(library.update, library.update.stock);
        redirect(library.forward, library.forward.stock);
        redirect(library.backward, library.backward.stock);
    }
    return false;
}

}  // namespace kernels
