// Arithmetic that goes number by number, for the Vector of the file that includes this one.

#define INLINED __attribute__((always_inline))

// Calls visit(start, lanes) for each vector of an array.
template <class Visit>
INLINED inline void for_each_vector(size_t count, Visit visit) {
    size_t start = 0;
    for (; start + LANES <= count; start += LANES) visit(start, Whole());
    if (start < count) visit(start, Part(count - start));
}

// `function` must be a lambda with [=]. For one with [], GCC adds a plain function, and warns that it lacks vectors.
template <class Function, class... Sources>
INLINED inline void map(Target target, size_t count, Function function, Sources... sources) {
    for_each_vector(count, [=](size_t start, auto lanes) INLINED {
        const Vector result = function(lanes.load(sources + start)...);
        lanes.store(target.numbers + start, target.adds ? lanes.load(target.numbers + start) + result : result);
    });
}

INLINED inline void copy(Target target, const float* source, size_t count) {
    map(target, count, [=](Vector numbers) { return numbers; }, source);
}

void add(Target target, const float* left, const float* right, size_t count) {
    map(target, count, [=](Vector one, Vector other) { return one + other; }, left, right);
}

void multiply(Target target, const float* left, const float* right, size_t count) {
    map(target, count, [=](Vector one, Vector other) { return one * other; }, left, right);
}

// exp(x) - 1, which keeps its precision near 0, for x between -87 and 87.
// With x = n log 2 + r and |r| < 0.35, seven terms of the series of exp(r) - 1 are as exact as a float.
INLINED inline Vector exp_minus_one(Vector x) {
    constexpr float LOG_2_HIGH = 355.0f / 512, LOG_2_LOW = 0.6931471805599453 - 355.0 / 512;  // n * HIGH is exact
    const Vector n = rounded(x * repeated(1.442695041f));
    const Vector r = multiply_add(n, repeated(-LOG_2_LOW), multiply_add(n, repeated(-LOG_2_HIGH), x));
    constexpr float FACTORIALS[] = {720, 120, 24, 6, 2, 1};
    Vector series = repeated(1.0f / 5040);
    UNROLLED for (float factorial : FACTORIALS)
        series = multiply_add(series, r, repeated(1 / factorial));
    const Vector power = two_to_the(n);
    return multiply_add(series * r, power, power - repeated(1));
}

void tanh(Target target, const float* source, size_t count) {
    const auto function = [=](Vector x) INLINED {
        const Vector grown = exp_minus_one(clamped(x + x, 20));
        return grown / (grown + repeated(2));
    };
    map(target, count, function, source);
}

void logistic(Target target, const float* source, size_t count) {
    const auto function = [=](Vector x)
                              INLINED { return repeated(1) / (exp_minus_one(clamped(-x, 80)) + repeated(2)); };
    map(target, count, function, source);
}

void through_tanh(Target target, const float* value, const float* slope, size_t count) {
    map(target, count, [=](Vector y, Vector above) { return multiply_add(-y, y, repeated(1)) * above; }, value, slope);
}

void through_logistic(Target target, const float* value, const float* slope, size_t count) {
    map(target, count, [=](Vector y, Vector above) { return (repeated(1) - y) * y * above; }, value, slope);
}

void gather(float* target, const float* source, const unsigned* picks, size_t count, size_t size) {
    if (size == 1) {
        for (size_t place = 0; place < count; ++place) target[place] = source[picks[place]];
        return;
    }
    for (size_t place = 0; place < count; ++place)
        copy({target + place * size, false}, source + picks[place] * size, size);
}

void scatter(float* target, const float* source, const unsigned* picks, size_t count, size_t size) {
    if (size == 1) {
        for (size_t place = 0; place < count; ++place) target[picks[place]] += source[place];
        return;
    }
    for (size_t place = 0; place < count; ++place)
        copy({target + picks[place] * size, true}, source + place * size, size);
}

void copy_columns(
    Target target, size_t target_step, const float* source, size_t source_step, size_t count, size_t size
) {
    for (size_t place = 0; place < count; ++place) {
        copy(target + place * target_step, source + place * source_step, size);
        target.adds |= target_step == 0;
    }
}

float sum_of_squares(const float* source, size_t count) {
    Vector sums[4] = {};  // several, so that an addition need not wait for the one before
    for (; count >= 4 * LANES; count -= 4 * LANES, source += 4 * LANES) {
        UNROLLED for (int part = 0; part < 4; ++part) {
            const Vector numbers = Whole().load(source + part * LANES);
            sums[part] = multiply_add(numbers, numbers, sums[part]);
        }
    }
    for_each_vector(count, [&](size_t start, auto lanes) INLINED {
        const Vector numbers = lanes.load(source + start);
        sums[0] = multiply_add(numbers, numbers, sums[0]);
    });
    const __m128 four = totals(sums[0], sums[1], sums[2], sums[3]);
    return (four[0] + four[1]) + (four[2] + four[3]);
}

void adam(float* values, float* gradient, float* means, float* squares, size_t count, const AdamStep& step) {
    const Vector scale = repeated(step.gradient_scale), epsilon = repeated(step.epsilon), rate = repeated(-step.rate);
    const Vector beta_1 = repeated(step.beta_1), rest_1 = repeated(1 - step.beta_1);
    const Vector beta_2 = repeated(step.beta_2), rest_2 = repeated(1 - step.beta_2);
    for_each_vector(count, [=](size_t start, auto lanes) INLINED {
        const Vector slope = lanes.load(gradient + start) * scale;
        const Vector mean = multiply_add(lanes.load(means + start), beta_1, slope * rest_1);
        const Vector square = multiply_add(lanes.load(squares + start), beta_2, slope * slope * rest_2);
        const Vector value = multiply_add(mean / (square_root(square) + epsilon), rate, lanes.load(values + start));
        lanes.store(gradient + start, repeated(0));
        lanes.store(means + start, mean);
        lanes.store(squares + start, square);
        lanes.store(values + start, value);
    });
}

// In the order of Arithmetic's fields.
constexpr Arithmetic EVERY_FUNCTION = {
    product,
    product_left_transposed,
    product_right_transposed,
    copy,
    add,
    multiply,
    tanh,
    logistic,
    through_tanh,
    through_logistic,
    gather,
    scatter,
    copy_columns,
    sum_of_squares,
    adam,
};
