// Adam's update on DyNet's own moments, in one pass over each weight where DyNet takes five.
#include <cmath>

#include "arithmetic.h"
#include "library.h"
#include "passes.h"

namespace kernels {
namespace {

// Whether the moments exist yet, and the trainer asks for nothing but sparse updates of plain weights.
bool is_covered(const Adam& adam, const CollectionContents& weights) {
    for (const TableHandle& table : weights.tables) {
        if (after_name(table.get()).all_rows_in_use) return false;
    }
    return adam.dense_with_moments == weights.dense.size() && adam.tables_with_moments == weights.tables.size() &&
           adam.sparse && !adam.averaging && weights.decay == 0 && weights.decayed_scale == 1;
}

float gradient_norm(const CollectionContents& weights) {
    double total = 0;
    for (const DenseHandle& handle : weights.dense) {
        const Dense& dense = after_name(handle.get());
        if (dense.has_gradient) total += arithmetic->sum_of_squares(dense.gradient.numbers, dense.shape.size());
    }
    for (const TableHandle& handle : weights.tables) {
        const Table& table = after_name(handle.get());
        const size_t size = table.row_shape.size();
        for (size_t row : table.rows_in_use)
            total += arithmetic->sum_of_squares(table.gradient.numbers + row * size, size);
    }
    return std::sqrt(total);
}

void update_rows(Table& table, float* means, float* squares, const AdamStep& step) {
    constexpr size_t CACHE_LINE = 16;
    const size_t size = table.row_shape.size();
    auto& rows = table.rows_in_use;
    while (!rows.empty()) {
        const size_t start = *rows.begin() * size;
        rows.erase(rows.begin());  // clear() would sweep a bucket for every row of the table
        if (!rows.empty()) {       // a rare word's moments have long left the cache
            for (size_t next = *rows.begin() * size, end = next + size; next < end; next += CACHE_LINE) {
                __builtin_prefetch(means + next);
                __builtin_prefetch(squares + next);
            }
        }
        arithmetic->adam(
            table.values.numbers + start, table.gradient.numbers + start, means + start, squares + start, size, step
        );
    }
}

}  // namespace

void run_adam(Adam& adam) {
    const CollectionContents& weights = library.contents(adam.collection);
    if (!is_covered(adam, weights)) return library.update.stock(adam);
    const FlushToZero flushing;
    const float norm = adam.clips ? gradient_norm(weights) : 0;
    if (!std::isfinite(norm)) return library.update.stock(adam);  // which reports it

    const double steps = adam.updates + 1;
    const double correction = std::sqrt(1 - std::pow(adam.beta_2, steps)) / (1 - std::pow(adam.beta_1, steps));
    AdamStep step = {1, adam.beta_1, adam.beta_2, adam.epsilon, static_cast<float>(adam.learning_rate * correction)};
    if (adam.clips && norm > adam.clip_threshold) {
        step.gradient_scale = adam.clip_threshold / norm;
        ++adam.clipped;
        ++adam.clipped_since_report;
    }
    for (size_t number = 0; number < weights.dense.size(); ++number) {
        Dense& dense = after_name(weights.dense[number].get());
        if (!dense.trained) continue;
        arithmetic->adam(
            dense.values.numbers, dense.gradient.numbers, adam.dense_means[number].numbers,
            adam.dense_squares[number].numbers, dense.shape.size(), step
        );
        dense.has_gradient = false;
    }
    for (size_t number = 0; number < weights.tables.size(); ++number) {
        Table& table = after_name(weights.tables[number].get());
        if (!table.trained) continue;
        update_rows(table, adam.table_means[number].whole.numbers, adam.table_squares[number].whole.numbers, step);
    }
    ++adam.updates;
    ++adam.updates_since_report;
}

}  // namespace kernels
