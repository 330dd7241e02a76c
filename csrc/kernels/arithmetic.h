// Arithmetic on plain arrays, compiled once for each set of vector instructions. It knows nothing of DyNet.
//
// Matrices are column-major and unpadded. No result depends on an array's address, so training is repeatable.
#pragma once

#include <xmmintrin.h>

#include <cstddef>

namespace kernels {

// Where a result goes: it replaces the numbers there, or is added to them.
struct Target {
    float* numbers;
    bool adds;

    Target operator+(size_t offset) const { return {numbers + offset, adds}; }
};

struct AdamStep {
    float gradient_scale, beta_1, beta_2, epsilon, rate;
};

struct Arithmetic {
    // The target is (rows, columns), and each of its numbers is a sum over `depth` products.
    using Product = void(Target, const float* left, const float* right, size_t rows, size_t columns, size_t depth);
    Product* product;                   // (rows, depth) by (depth, columns)
    Product* product_left_transposed;   // `left` is (depth, rows)
    Product* product_right_transposed;  // `right` is (columns, depth)

    void (*copy)(Target, const float* source, size_t count);
    void (*add)(Target, const float* left, const float* right, size_t count);
    void (*multiply)(Target, const float* left, const float* right, size_t count);
    void (*tanh)(Target, const float* source, size_t count);
    void (*logistic)(Target, const float* source, size_t count);
    // The slope at a function's input, from its value and the slope at its output.
    void (*through_tanh)(Target, const float* value, const float* slope, size_t count);
    void (*through_logistic)(Target, const float* value, const float* slope, size_t count);

    // Columns have `size` numbers. `gather` copies the source's picked ones; `scatter` adds to the target's.
    void (*gather)(float* target, const float* source, const unsigned* picks, size_t count, size_t size);
    void (*scatter)(float* target, const float* source, const unsigned* picks, size_t count, size_t size);
    // The steps lead from one column to the next. With a step of 0, one column is repeated, or receives them all.
    void (*copy_columns)(
        Target, size_t target_step, const float* source, size_t source_step, size_t count, size_t size
    );

    float (*sum_of_squares)(const float* source, size_t count);
    // Also sets the gradient to zero.
    void (*adam)(float* values, float* gradient, float* means, float* squares, size_t count, const AdamStep&);
};

extern const Arithmetic AVX2, AVX512;
extern const Arithmetic* arithmetic;  // the one in use

// While one of these lives, numbers below 1e-38 count as zero. Adam's moments decay into that range, where some
// processors are a hundred times slower.
class FlushToZero {
public:
    FlushToZero() : saved(_mm_getcsr()) { _mm_setcsr(saved | TINY_RESULTS | TINY_INPUTS); }
    ~FlushToZero() { _mm_setcsr(saved); }

private:
    static constexpr unsigned TINY_RESULTS = 0x8000, TINY_INPUTS = 0x40;
    const unsigned saved;
};

}  // namespace kernels
