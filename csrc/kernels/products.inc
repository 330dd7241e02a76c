// Matrix products, for the Vector of the file that includes this one.
//
// A sentence gives a product few columns. Eigen first copies both factors into a layout of its own, which then takes
// as long as multiplying. Here a tile of the result is summed in registers, from the factors as they lie.

#define UNROLLED _Pragma("GCC unroll 16")

constexpr size_t MOST_COLUMNS = 6;  // in a tile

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
    size_t target_step;
    const float* left;
    size_t left_step;
    const float* right;
    size_t right_column_step, right_depth_step;
    size_t depth;
};

// With Keeps, the left factor's rows are also copied to `kept`, column after column.
template <int Height, int Width, bool Keeps, class Lanes>
void weighted_tile(const Weighted& job, Lanes lanes, float* kept) {
    constexpr size_t AHEAD = 8;  // columns lie too far apart for the processor to foresee them
    Vector sums[Width][Height] = {};
    const float *left = job.left, *right = job.right;
    const size_t left_step = job.left_step, column_step = job.right_column_step, depth_step = job.right_depth_step;
    for (size_t remaining = job.depth; remaining > 0; --remaining, left += left_step, right += depth_step) {
        Vector column[Height];
        UNROLLED for (int row = 0; row < Height; ++row) {
            column[row] = lanes.load(left + row * LANES);
            if ((Keeps || Width < 5) && row * LANES % 16 == 0)
                __builtin_prefetch(left + AHEAD * left_step + row * LANES);
            if (Keeps) Whole().store(kept + row * LANES, column[row]);
        }
        if (Keeps) kept += Height * LANES;
        UNROLLED for (int place = 0; place < Width; ++place) {
            const Vector weight = repeated(right[place * column_step]);
            UNROLLED for (int row = 0; row < Height; ++row) {
                sums[place][row] = multiply_add(column[row], weight, sums[place][row]);
            }
        }
    }
    const Target target = job.target;
    const size_t target_step = job.target_step;
    UNROLLED for (int place = 0; place < Width; ++place) {
        UNROLLED for (int row = 0; row < Height; ++row) {
            float* cells = target.numbers + place * target_step + row * LANES;
            lanes.store(cells, target.adds ? lanes.load(cells) + sums[place][row] : sums[place][row]);
        }
    }
}

// The most vectors that a tile of this width can have in a column, and leave registers for the factors.
constexpr int tallest(size_t width) {
    if (REGISTERS == 32) return width <= 2 ? 8 : 4;
    return width == 1 ? 8 : width == 2 ? 4 : 2;
}

template <int Height, bool Keeps, int Width = MOST_COLUMNS, class Lanes>
inline void weighted_tile_of(size_t width, const Weighted& job, Lanes lanes, float* kept) {
    if constexpr (Height <= tallest(Width)) {
        if (width == Width) return weighted_tile<Height, Width, Keeps>(job, lanes, kept);
    }
    if constexpr (Width > 1) weighted_tile_of<Height, Keeps, Width - 1>(width, job, lanes, kept);
}

constexpr size_t MOST_DEPTH = 256;  // at a time, so that a band of the left factor stays in the cache

// Height vectors' worth of the result's rows, in every column.
template <int Height, class Lanes>
void weighted_band(const Weighted& job, size_t columns, Lanes lanes) {
    if (columns <= MOST_COLUMNS) return weighted_tile_of<Height, false>(columns, job, lanes, nullptr);
    if constexpr (Height <= tallest(MOST_COLUMNS)) {
        // Layers have sizes like 512, so a band's columns compete for a few cache sets. The first tile packs them.
        alignas(64) static float kept[MOST_DEPTH * Height * LANES];
        for_each_tile(columns, MOST_COLUMNS, [&](size_t first, size_t width) {
            Weighted tile = job;
            tile.target = job.target + first * job.target_step;
            tile.right += first * job.right_column_step;
            if (first == 0) return weighted_tile_of<Height, true>(width, tile, lanes, kept);
            tile.left = kept;
            tile.left_step = Height * LANES;
            weighted_tile_of<Height, false>(width, tile, lanes, nullptr);
        });
    }
}

template <int Height = 8>
void weighted_bands(Weighted job, size_t rows, size_t columns) {
    for (; Height <= tallest(columns) && rows >= Height * LANES; rows -= Height * LANES) {
        weighted_band<Height>(job, columns, Whole());
        job.target.numbers += Height * LANES;
        job.left += Height * LANES;
    }
    if (rows == 0) return;
    if constexpr (Height > 1) {
        weighted_bands<Height == 8 ? 4 : Height - 1>(job, rows, columns);
    } else {
        weighted_band<1>(job, columns, Part(rows));
    }
}

void weighted(Weighted job, size_t rows, size_t columns) {
    for (size_t remaining = job.depth; remaining > 0; remaining -= job.depth) {
        job.depth = remaining < MOST_DEPTH ? remaining : MOST_DEPTH;
        weighted_bands(job, rows, columns);
        job.target.adds = true;
        job.left += job.depth * job.left_step;
        job.right += job.depth * job.right_depth_step;
    }
}

// A product whose left factor is transposed: each number of the result is the dot product of two columns.
template <int Height, int Width>
void dot_tile(Target target, size_t target_step, const float* left, const float* right, size_t depth) {
    Vector sums[Width][4] = {};
    const auto add = [&](size_t start, auto lanes) __attribute__((always_inline)) {
        Vector lefts[Height];
        UNROLLED for (int row = 0; row < Height; ++row)
            lefts[row] = lanes.load(left + row * depth + start);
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
    if (depth == 1) return weighted({target, rows, left, rows, right, 1, 1, 1}, rows, columns);
    if (rows == 1 && columns > 1) return product_left_transposed(target, right, left, columns, 1, depth);
    for_each_tile(columns, MOST_DOT_COLUMNS, [&](size_t first, size_t width) {
        const Target tiles = target + first * rows;
        const float* own = right + first * depth;
        size_t row = 0;
        for (; row + 4 <= rows; row += 4) dot_tile_of<4>(width, tiles + row, rows, left + row * depth, own, depth);
        for (; row < rows; ++row) dot_tile_of<1>(width, tiles + row, rows, left + row * depth, own, depth);
    });
}

// A single row would fill one lane of each vector. It lies in memory as a column does, so the factors can swap.
void product(Target target, const float* left, const float* right, size_t rows, size_t columns, size_t depth) {
    if (rows == 1) return product_left_transposed(target, right, left, columns, 1, depth);
    weighted({target, rows, left, rows, right, depth, 1, depth}, rows, columns);
}

void product_right_transposed(
    Target target, const float* left, const float* right, size_t rows, size_t columns, size_t depth
) {
    if (rows == 1) return product(target, right, left, columns, 1, depth);
    weighted({target, rows, left, rows, right, 1, columns, depth}, rows, columns);
}
