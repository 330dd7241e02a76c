// Puts the kernels in the place of DyNet's own, and takes them out again.
#pragma once

#include <string>

namespace kernels {

// Whether "avx512" or "avx2" can run on this processor, with the DyNet that is loaded.
bool can_use(const std::string& name);

// Any other name restores DyNet. False if DyNet's own kernels are in use afterwards.
bool use(const std::string& name);

}  // namespace kernels
