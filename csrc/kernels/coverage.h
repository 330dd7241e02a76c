// Which nodes have a kernel. Both passes ask here, so that DyNet never differentiates a node that it did not evaluate.
#pragma once

#include "library.h"

namespace kernels {

// The kind of a node whose arguments have values; OTHER if no kernel covers its shapes, or if DyNet must report a
// fault.
Kind kernel_for(const Node& node, const std::vector<Tensor>& values);

// The sizes in left * right. Either factor may have a single member, which then serves the whole batch.
struct ProductSizes {
    size_t rows, columns, depth, batch;
    size_t left_step, right_step;  // from one member to the next

    ProductSizes(const Shape& left, const Shape& right)
        : rows(left.rows()),
          columns(right.columns()),
          depth(left.columns()),
          batch(left.batch > right.batch ? left.batch : right.batch),
          left_step(left.batch > 1 ? rows * depth : 0),
          right_step(right.batch > 1 ? depth * columns : 0) {
        if (left.batch == 1) {  // the right factor's members lie as the columns of one matrix would
            columns *= batch;
            batch = 1;
        }
    }

    // A batch of single rows by one matrix. That is one product too: the matrix, transposed, by the rows as columns.
    bool is_rows_by_matrix() const { return batch > 1 && rows == 1 && right_step == 0; }
};

}  // namespace kernels
