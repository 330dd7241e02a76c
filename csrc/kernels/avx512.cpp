// The arithmetic in AVX-512: 32 registers of 16 numbers.
#pragma GCC diagnostic ignored "-Wuninitialized"  // GCC 12 warns of its own header
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>

#include "arithmetic.h"

// After the headers, so that no code that other files share is compiled for these instructions.
#pragma GCC target("avx512f,avx512dq,avx512vl,avx2,fma")

namespace kernels {
namespace {

using Vector = __m512;
constexpr size_t LANES = 16;
constexpr int REGISTERS = 32;

// The first few lanes of a vector. Memory beyond them is not touched.
struct Part {
    __mmask16 mask;

    explicit Part(size_t count) : mask((1u << count) - 1) {}
    Vector load(const float* source) const { return _mm512_maskz_loadu_ps(mask, source); }
    void store(float* target, Vector numbers) const { _mm512_mask_storeu_ps(target, mask, numbers); }
};

struct Whole {
    Vector load(const float* source) const { return _mm512_loadu_ps(source); }
    void store(float* target, Vector numbers) const { _mm512_storeu_ps(target, numbers); }
};

inline Vector repeated(float number) { return _mm512_set1_ps(number); }
inline Vector multiply_add(Vector left, Vector right, Vector sum) { return _mm512_fmadd_ps(left, right, sum); }
inline Vector square_root(Vector numbers) { return _mm512_sqrt_ps(numbers); }
inline Vector rounded(Vector numbers) { return _mm512_roundscale_ps(numbers, _MM_FROUND_TO_NEAREST_INT); }
inline Vector two_to_the(Vector whole_numbers) { return _mm512_scalef_ps(repeated(1), whole_numbers); }

// In this order of the operands, a NaN stays one.
inline Vector clamped(Vector numbers, float limit) {
    return _mm512_min_ps(repeated(limit), _mm512_max_ps(repeated(-limit), numbers));
}

// The sum of each vector's lanes.
inline __m128 totals(Vector a, Vector b, Vector c, Vector d) {
    const Vector ab = _mm512_unpacklo_ps(a, b) + _mm512_unpackhi_ps(a, b);
    const Vector cd = _mm512_unpacklo_ps(c, d) + _mm512_unpackhi_ps(c, d);
    const Vector quarters = _mm512_shuffle_ps(ab, cd, 0x44) + _mm512_shuffle_ps(ab, cd, 0xEE);
    const __m256 halves = _mm512_castps512_ps256(quarters) + _mm512_extractf32x8_ps(quarters, 1);
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

#include "products.inc"
#include "elementwise.inc"

}  // namespace

const Arithmetic AVX512 = EVERY_FUNCTION;

}  // namespace kernels
