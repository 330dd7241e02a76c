// What replaces four of DyNet's virtual functions. Each keeps DyNet's own records up to date, and leaves to
// DyNet whatever it has no kernel for.
#pragma once

#include "layout.h"

namespace kernels {

// Evaluates the nodes up to `last` that have no value yet.
const Tensor& run_forward(Executor& executor, unsigned last);

// Adds the gradient of the node `last` to that of the weights. With `full`, DyNet does so and keeps every node's too.
void run_backward(Executor& executor, unsigned last, bool full);

// Clips the gradient, takes a step and clears the gradient.
void run_adam(Adam& adam);

// Memory for a pool, which `free` releases.
void* reserve_memory(void* allocator, size_t bytes);

}  // namespace kernels
