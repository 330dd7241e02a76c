// The forward pass. Unlike DyNet's, it does not copy the weights into each graph.
#include "arithmetic.h"
#include "coverage.h"
#include "passes.h"

namespace kernels {
namespace {

void multiply_matrices(Target target, const Tensor& left, const Tensor& right) {
    const ProductSizes sizes(left.shape, right.shape);
    if (sizes.is_rows_by_matrix()) {
        arithmetic->product_left_transposed(
            target, right.numbers, left.numbers, sizes.columns, sizes.batch, sizes.depth
        );
        return;
    }
    for (size_t member = 0; member < sizes.batch; ++member) {
        arithmetic->product(
            target + member * sizes.rows * sizes.columns, left.numbers + member * sizes.left_step,
            right.numbers + member * sizes.right_step, sizes.rows, sizes.columns, sizes.depth
        );
    }
}

// Into each member of a batch, `step` apart. A source with one member serves them all.
void spread(Target target, size_t step, size_t batch, const Tensor& source) {
    const size_t size = source.shape.member_size();
    arithmetic->copy_columns(target, step, source.numbers, source.shape.batch == 1 ? 0 : size, batch, size);
}

void evaluate(Node& node, Tensor& value, const std::vector<Tensor>& values, Pool* pool) {
    const Kind kind = kernel_for(node, values);
    if (kind == Kind::DENSE) {
        value.numbers = after_name(static_cast<DenseNode&>(node).dense.get()).values.numbers;
        return;
    }
    const size_t member_size = node.shape.member_size(), batch = node.shape.batch, size = member_size * batch;
    const auto argument = [&](size_t which) -> const Tensor& { return values[node.arguments[which]]; };
    value.numbers = allocate(pool, size);
    Target target = {value.numbers, false};

    switch (kind) {
        case Kind::LOOKUP: {
            const auto& lookup = static_cast<LookupNode&>(node);
            const float* table = after_name(lookup.table.get()).values.numbers;
            return arithmetic->gather(value.numbers, table, lookup.rows->data(), batch, member_size);
        }
        case Kind::TAKE: {
            const unsigned* members = static_cast<TakeNode&>(node).members->data();
            return arithmetic->gather(value.numbers, argument(0).numbers, members, batch, member_size);
        }
        case Kind::PRODUCT:
            return multiply_matrices(target, argument(0), argument(1));
        case Kind::AFFINE:
            spread(target, node.shape.rows(), node.shape.columns() * batch, argument(0));
            return multiply_matrices({value.numbers, true}, argument(1), argument(2));
        case Kind::ADD:
            if (argument(0).shape.batch == argument(1).shape.batch) {
                return arithmetic->add(target, argument(0).numbers, argument(1).numbers, size);
            }
            [[fallthrough]];
        case Kind::SUM:
            for (unsigned term : node.arguments) {
                spread(target, member_size, batch, values[term]);
                target.adds = true;
            }
            return;
        case Kind::MULTIPLY:
            return arithmetic->multiply(target, argument(0).numbers, argument(1).numbers, size);
        case Kind::TANH:
            return arithmetic->tanh(target, argument(0).numbers, size);
        case Kind::LOGISTIC:
            return arithmetic->logistic(target, argument(0).numbers, size);
        case Kind::JOIN:
            for (unsigned part : node.arguments) {
                arithmetic->copy(target, values[part].numbers, values[part].shape.size());
                target.numbers += values[part].shape.size();
            }
            return;
        case Kind::STACK:
            for (unsigned part : node.arguments) {
                spread(target, member_size, batch, values[part]);
                target.numbers += values[part].shape.rows();
            }
            return;
        default: {
            static Inputs inputs;
            inputs.clear();
            for (unsigned each : node.arguments) inputs.push_back(&values[each]);
            const size_t bytes = node.scratch_bytes();
            node.scratch = bytes ? allocate(pool, (bytes + sizeof(float) - 1) / sizeof(float)) : nullptr;
            node.forward(inputs, value);
        }
    }
}

}  // namespace

const Tensor& run_forward(Executor& executor, unsigned last) {
    std::vector<Tensor>& values = executor.values;
    if (last < executor.evaluated) return values[last];
    const FlushToZero flushing;
    const std::vector<Node*>& nodes = executor.graph->nodes;
    Pool* pool = after_name(nodes[last]->device)[VALUES];
    if (executor.evaluated == 0) library.release(pool);
    values.resize(last + 1);
    for (; executor.evaluated <= last; ++executor.evaluated) {
        Node& node = *nodes[executor.evaluated];
        Tensor& value = values[executor.evaluated] = {node.shape, nullptr, node.device, VALUES};
        if (node.shares_value) {
            value.numbers = values[node.arguments[0]].numbers;
        } else {
            evaluate(node, value, values, pool);
        }
    }
    return values[last];
}

}  // namespace kernels
