// The arithmetic in AVX2 with FMA: 16 registers of 8 numbers.
#include <immintrin.h>

#include "arithmetic.h"

// After the headers, so that no code that other files share is compiled for these instructions.
#pragma GCC target("avx2,fma")

namespace kernels {
namespace {

using Vector = __m256;
constexpr size_t LANES = 8;
constexpr int REGISTERS = 16;

// The first few lanes of a vector. Memory beyond them is not touched.
struct Part {
    __m256i mask;

    explicit Part(size_t count)
        : mask(_mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))) {}
    Vector load(const float* source) const { return _mm256_maskload_ps(source, mask); }
    void store(float* target, Vector numbers) const { _mm256_maskstore_ps(target, mask, numbers); }
};

struct Whole {
    Vector load(const float* source) const { return _mm256_loadu_ps(source); }
    void store(float* target, Vector numbers) const { _mm256_storeu_ps(target, numbers); }
};

inline Vector repeated(float number) { return _mm256_set1_ps(number); }
inline Vector multiply_add(Vector left, Vector right, Vector sum) { return _mm256_fmadd_ps(left, right, sum); }
inline Vector square_root(Vector numbers) { return _mm256_sqrt_ps(numbers); }
inline Vector rounded(Vector numbers) { return _mm256_round_ps(numbers, _MM_FROUND_TO_NEAREST_INT); }

// Writes the exponent's bits.
inline Vector two_to_the(Vector whole_numbers) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtps_epi32(whole_numbers + repeated(127)), 23));
}

// In this order of the operands, a NaN stays one.
inline Vector clamped(Vector numbers, float limit) {
    return _mm256_min_ps(repeated(limit), _mm256_max_ps(repeated(-limit), numbers));
}

// The sum of each vector's lanes.
inline __m128 totals(Vector a, Vector b, Vector c, Vector d) {
    const Vector ab = _mm256_unpacklo_ps(a, b) + _mm256_unpackhi_ps(a, b);
    const Vector cd = _mm256_unpacklo_ps(c, d) + _mm256_unpackhi_ps(c, d);
    const Vector halves = _mm256_shuffle_ps(ab, cd, 0x44) + _mm256_shuffle_ps(ab, cd, 0xEE);
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

#include "products.inc"
#include "elementwise.inc"

}  // namespace

const Arithmetic AVX2 = EVERY_FUNCTION;

}  // namespace kernels
