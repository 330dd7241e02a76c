// Matrix products, for the Vector of the file that includes this one.
//
// A sentence gives a product few columns. Eigen first copies both factors into a layout of its own, which then takes
// as long as multiplying. Here a tile of the result is summed in registers, from the factors as they lie.

#define UNROLLED _Pragma("GCC unroll 16")

constexpr size_t CACHE_LINE = 16;
constexpr size_t MOST_COLUMNS = 6;  // in a tile

// Asks for a cache line that will be needed soon. Any address is allowed.
inline void foresee(const float* numbers) { __builtin_prefetch(numbers, 0, 2); }

// Splits `count` columns into as few tiles as can hold them, of nearly one width: a narrow tile is a slow one.
template <class Visit>
inline void for_each_tile(size_t count, size_t most, Visit visit) {
    size_t first = 0;
    for (size_t tiles = (count + most - 1) / most; tiles > 0; --tiles) {
        const size_t width = tiles == 1 ? count - first : unsigned(count - first + tiles - 1) / unsigned(tiles);
        visit(first, width);
        first += width;
    }
}

// A product whose left factor is not transposed: a column of the result is a weighted sum of that factor's columns.
struct Weighted {
    Target target;
    const float *left, *right;
    size_t rows, columns, depth;
    size_t right_column_step, right_depth_step;
};

// A large network's weights do not all fit in the cache, and the processor cannot foresee a tile's leaps from column
// to column. So a weight matrix is taken in slabs of columns, and the tiles of one slab ask for the next, in order.
struct NextSlab {
    const float *start, *end;
};

// Layers have sizes like 512, so the columns of a band of rows compete for a few cache sets. If several tiles read
// the band, the first also packs it, and the others read that.
enum class Turn { ONLY, FIRST, LATER };

template <int Height, int Width, Turn turn, class Lanes>
void weighted_tile(const Weighted& job, size_t first, Lanes lanes, float* packed, const float* soon) {
    constexpr size_t BAND = Height * LANES, AHEAD = 12;
    Vector sums[Width][Height] = {};
    const size_t rows = job.rows, column_step = job.right_column_step, depth_step = job.right_depth_step;
    const Target target = job.target + first * rows;
    const float *left = job.left, *right = job.right + first * column_step;
    for (size_t remaining = job.depth; remaining > 0; --remaining) {
        Vector column[Height];
        UNROLLED for (int row = 0; row < Height; ++row) {
            column[row] = turn == Turn::LATER ? Whole().load(packed + row * LANES) : lanes.load(left + row * LANES);
            if (turn == Turn::FIRST) Whole().store(packed + row * LANES, column[row]);
            if (turn == Turn::ONLY && row * LANES % CACHE_LINE == 0)
                __builtin_prefetch(left + AHEAD * rows + row * LANES);
        }
        if (turn != Turn::ONLY) foresee(soon);
        UNROLLED for (int place = 0; place < Width; ++place) {
            const Vector weight = repeated(right[place * column_step]);
            UNROLLED for (int row = 0; row < Height; ++row) {
                sums[place][row] = multiply_add(column[row], weight, sums[place][row]);
            }
        }
        left += rows, right += depth_step, packed += BAND, soon += CACHE_LINE;
    }
    UNROLLED for (int place = 0; place < Width; ++place) {
        UNROLLED for (int row = 0; row < Height; ++row) {
            float* cells = target.numbers + place * rows + row * LANES;
            lanes.store(cells, target.adds ? lanes.load(cells) + sums[place][row] : sums[place][row]);
        }
    }
}

// The most vectors that a tile of this width can have in a column, and leave registers for the factors.
constexpr int tallest(size_t width) {
    if (REGISTERS == 32) return width <= 2 ? 8 : 4;
    return width == 1 ? 8 : width == 2 ? 4 : 2;
}

template <int Height, Turn turn, int Width = MOST_COLUMNS, class... Arguments>
inline void weighted_tile_of(size_t width, const Weighted& job, Arguments... arguments) {
    if constexpr (Height <= tallest(Width)) {
        if (width == Width) return weighted_tile<Height, Width, turn>(job, arguments...);
    }
    if constexpr (Width > 1) weighted_tile_of<Height, turn, Width - 1>(width, job, arguments...);
}

constexpr size_t MOST_DEPTH = 128;  // at a time, so that a packed band stays in the nearest cache

// Height vectors' worth of the result's rows, in every column.
template <int Height, class Lanes>
void weighted_band(const Weighted& job, Lanes lanes, NextSlab& next) {
    alignas(64) static float packed[MOST_DEPTH * Height * LANES];
    if (job.columns <= MOST_COLUMNS) {
        return weighted_tile_of<Height, Turn::ONLY>(job.columns, job, size_t{0}, lanes, packed, next.start);
    }
    if constexpr (Height <= tallest(MOST_COLUMNS)) {
        for_each_tile(job.columns, MOST_COLUMNS, [&](size_t first, size_t width) {
            if (first == 0) {
                weighted_tile_of<Height, Turn::FIRST>(width, job, first, lanes, packed, next.start);
            } else {
                weighted_tile_of<Height, Turn::LATER>(width, job, first, lanes, packed, next.start);
            }
            if (next.start < next.end) next.start += job.depth * CACHE_LINE;
        });
    }
}

template <int Height = 8>
void weighted_bands(Weighted& job, size_t remaining, NextSlab& next) {
    for (; Height <= tallest(job.columns) && remaining >= Height * LANES; remaining -= Height * LANES) {
        weighted_band<Height>(job, Whole(), next);
        job.target.numbers += Height * LANES;
        job.left += Height * LANES;
    }
    if (remaining == 0) return;
    if constexpr (Height > 1) {
        weighted_bands<Height == 8 ? 4 : Height - 1>(job, remaining, next);
    } else {
        weighted_band<1>(job, Part(remaining), next);
    }
}

// `count` steps of the depth, from `first` on.
inline void weighted_part(Weighted job, size_t first, size_t count, NextSlab& next) {
    job.target.adds |= first > 0;
    job.left += first * job.rows;
    job.right += first * job.right_depth_step;
    job.depth = count;
    weighted_bands(job, job.rows, next);
}

constexpr size_t SLAB = 36;

inline NextSlab slab_after(const float* matrix, size_t rows, size_t columns, size_t done) {
    return {matrix + done * rows, matrix + (done + SLAB < columns ? done + SLAB : columns) * rows};
}

// For a forward pass, where the left factor is the weight.
void by_slabs_of_left(const Weighted& job) {
    for_each_tile(job.depth, job.columns > MOST_COLUMNS ? SLAB : MOST_DEPTH, [&](size_t first, size_t count) {
        NextSlab next = slab_after(job.left, job.rows, job.depth, first + count);
        weighted_part(job, first, count, next);
    });
}

// For a backward pass, where the target is the weight's gradient.
void by_slabs_of_target(const Weighted& job) {
    for (size_t done = 0; done < job.columns; done += SLAB) {
        Weighted slab = job;
        slab.target = job.target + done * job.rows;
        slab.right += done * job.right_column_step;
        slab.columns = job.columns - done < SLAB ? job.columns - done : SLAB;
        NextSlab next = slab_after(job.target.numbers, job.rows, job.columns, done + slab.columns);
        for_each_tile(job.depth, MOST_DEPTH, [&](size_t first, size_t count) {
            weighted_part(slab, first, count, next);
        });
    }
}

// A product whose left factor is transposed: each number of the result is the dot product of two columns.
template <int Height, int Width>
void dot_tile(
    Target target, size_t target_step, const float* left, const float* right, size_t depth, const float* soon
) {
    Vector sums[Width][4] = {};
    const auto add = [&](size_t start, auto lanes) __attribute__((always_inline)) {
        Vector lefts[Height];
        UNROLLED for (int row = 0; row < Height; ++row)
            lefts[row] = lanes.load(left + row * depth + start);
        foresee(soon + start);
        UNROLLED for (int place = 0; place < Width; ++place) {
            const Vector column = lanes.load(right + place * depth + start);
            UNROLLED for (int row = 0; row < Height; ++row) {
                sums[place][row] = multiply_add(lefts[row], column, sums[place][row]);
            }
        }
    };
    size_t start = 0;
    for (; start + LANES <= depth; start += LANES) add(start, Whole());
    if (start < depth) add(start, Part(depth - start));
    UNROLLED for (int place = 0; place < Width; ++place) {
        const __m128 four = totals(sums[place][0], sums[place][1], sums[place][2], sums[place][3]);
        float* cells = target.numbers + place * target_step;
        if (Height == 4) {
            _mm_storeu_ps(cells, target.adds ? _mm_loadu_ps(cells) + four : four);
        } else {
            *cells = target.adds ? *cells + four[0] : four[0];
        }
    }
}

constexpr size_t MOST_DOT_COLUMNS = REGISTERS == 32 ? 6 : 3;

template <int Height, int Width = MOST_DOT_COLUMNS, class... Arguments>
inline void dot_tile_of(size_t width, Arguments... arguments) {
    if (width == Width) return dot_tile<Height, Width>(arguments...);
    if constexpr (Width > 1) dot_tile_of<Height, Width - 1>(width, arguments...);
}

void product_left_transposed(
    Target target, const float* left, const float* right, size_t rows, size_t columns, size_t depth
) {
    if (depth == 1) return by_slabs_of_left({target, left, right, rows, columns, 1, 1, 1});
    if (rows == 1 && columns > 1) return product_left_transposed(target, right, left, columns, 1, depth);
    // A few of the left factor's columns at a time, so that the next can arrive meanwhile.
    for (size_t row = 0; row < rows;) {
        const bool four = row + 4 <= rows;
        size_t soon = row + 4;
        for_each_tile(columns, MOST_DOT_COLUMNS, [&](size_t first, size_t width) {
            const Target tile = target + first * rows + row;
            const float *lefts = left + row * depth, *rights = right + first * depth;
            if (four) {
                dot_tile_of<4>(width, tile, rows, lefts, rights, depth, left + soon * depth);
            } else {
                dot_tile_of<1>(width, tile, rows, lefts, rights, depth, lefts);
            }
            if (soon < row + 7) ++soon;
        });
        row += four ? 4 : 1;
    }
}

// A single row would fill one lane of each vector. It lies in memory as a column does, so the factors can swap.
void product(Target target, const float* left, const float* right, size_t rows, size_t columns, size_t depth) {
    if (rows == 1) return product_left_transposed(target, right, left, columns, 1, depth);
    by_slabs_of_left({target, left, right, rows, columns, depth, depth, 1});
}

void product_right_transposed(
    Target target, const float* left, const float* right, size_t rows, size_t columns, size_t depth
) {
    if (rows == 1) return product(target, right, left, columns, 1, depth);
    by_slabs_of_target({target, left, right, rows, columns, depth, 1, columns});
}
