// The backward pass. A node's "slope" is the gradient of the loss with respect to its value.
//
// DyNet clears a slope for every node, weights included, and adds to it. Here a slope gets its memory from the first
// node that has something to put there, a weight's slope is its gradient itself, and the many products of a
// recurrent matrix give that gradient in one product at the end.
#include <algorithm>
#include <cstring>

#include "arithmetic.h"
#include "coverage.h"
#include "passes.h"

namespace kernels {
namespace {

struct Record {
    unsigned owner;  // of the slope: the node itself, or the one that it is a reshape of
    unsigned uses;   // of the owner, as an argument
    bool is_weight, depends_on_weights;
    float* slope;  // null while it is all zero
};

// One product's share in a weight matrix's gradient: slope * transpose(input).
struct Share {
    unsigned weight;
    const float *slope, *input;
    size_t columns;
};

class BackwardPass {
public:
    BackwardPass(const Executor& executor, unsigned last)
        : graph(*executor.graph),
          values(executor.values),
          last(last),
          pool(after_name(graph.nodes[last]->device)[GRADIENTS]),
          records(last + 1) {}

    void run() {
        library.release(pool);
        survey();
        if (records[last].depends_on_weights) *cleared_slope(last) += 1;
        for (unsigned index = last + 1; index-- > 0;) {
            if (records[index].slope && !graph.nodes[index]->arguments.empty()) differentiate(index);
        }
        add_shares();
        for (unsigned index : graph.weight_nodes) {
            if (index <= last && !records[index].is_weight) add_to_table(index);
        }
    }

private:
    const Graph& graph;
    const std::vector<Tensor>& values;
    const unsigned last;
    Pool* const pool;
    std::vector<Record> records;
    std::vector<Share> shares;
    Inputs inputs;

    void survey() {
        for (unsigned index : graph.weight_nodes) {
            if (index > last) continue;
            records[index].depends_on_weights = true;
            if (class_of(*graph.nodes[index]) != Kind::DENSE) continue;
            if (const DenseHandle& handle = static_cast<DenseNode*>(graph.nodes[index])->dense) {
                Dense& dense = after_name(handle.get());
                dense.has_gradient = records[index].is_weight = true;
                records[index].slope = dense.gradient.numbers;
            }
        }
        for (unsigned index = 0; index <= last; ++index) {
            const Node& node = *graph.nodes[index];
            Record& record = records[index];
            record.owner = node.shares_gradient ? records[node.arguments[0]].owner : index;
            for (unsigned argument : node.arguments) {
                record.depends_on_weights |= records[argument].depends_on_weights;
                if (!node.shares_gradient) ++records[records[argument].owner].uses;
            }
        }
    }

    bool needs_slope(unsigned index) const { return records[index].depends_on_weights; }

    // For a kernel that writes every number of the slope.
    Target slope_target(unsigned index) {
        const unsigned owner = records[index].owner;
        float*& slope = records[owner].slope;
        if (slope) return {slope, true};
        const size_t size = values[owner].shape.size();
        if (owner != index && values[index].shape.size() != size) return {cleared_slope(index), true};
        slope = allocate(pool, size);
        return {slope, false};
    }

    // For one that only adds.
    float* cleared_slope(unsigned index) {
        const unsigned owner = records[index].owner;
        float*& slope = records[owner].slope;
        if (!slope) {
            const size_t size = values[owner].shape.size();
            slope = allocate(pool, size);
            std::memset(slope, 0, size * sizeof(float));
        }
        return slope;
    }

    // Hands on the members of a batch, which lie `step` apart. An argument with one member receives their sum.
    void pass_on(unsigned argument, float* slope, size_t step, size_t batch) {
        if (!needs_slope(argument)) return;
        const Shape& shape = values[argument].shape;
        const size_t size = shape.member_size();
        Record& record = records[argument];
        if (record.uses == 1 && !record.slope && step == size && shape.batch == batch) {
            record.slope = slope;  // nothing will be added to it, so it needs no copy
        } else {
            arithmetic->copy_columns(slope_target(argument), shape.batch == 1 ? 0 : size, slope, step, batch, size);
        }
    }

    void differentiate(unsigned index) {
        const Node& node = *graph.nodes[index];
        const Indices& arguments = node.arguments;
        const size_t member_size = node.shape.member_size(), batch = node.shape.batch, size = member_size * batch;
        float* slope = records[index].slope;

        switch (kernel_for(node, values)) {
            case Kind::TAKE: {
                const unsigned* members = static_cast<const TakeNode&>(node).members->data();
                return arithmetic->scatter(cleared_slope(arguments[0]), slope, members, batch, member_size);
            }
            case Kind::PRODUCT:
                return through_product(arguments[0], arguments[1], slope);
            case Kind::AFFINE:
                pass_on(arguments[0], slope, node.shape.rows(), node.shape.columns() * batch);
                return through_product(arguments[1], arguments[2], slope);
            case Kind::ADD:
            case Kind::SUM:
                for (unsigned term : arguments) pass_on(term, slope, member_size, batch);
                return;
            case Kind::MULTIPLY:
                for (int which : {0, 1}) {
                    if (!needs_slope(arguments[which])) continue;
                    arithmetic->multiply(
                        slope_target(arguments[which]), slope, values[arguments[1 - which]].numbers, size
                    );
                }
                return;
            case Kind::TANH:
                return arithmetic->through_tanh(slope_target(arguments[0]), values[index].numbers, slope, size);
            case Kind::LOGISTIC:
                return arithmetic->through_logistic(slope_target(arguments[0]), values[index].numbers, slope, size);
            case Kind::JOIN:
                for (unsigned part : arguments) {
                    pass_on(part, slope, member_size, values[part].shape.batch);
                    slope += values[part].shape.size();
                }
                return;
            case Kind::STACK:
                for (unsigned part : arguments) {
                    pass_on(part, slope, member_size, batch);
                    slope += values[part].shape.rows();
                }
                return;
            default:
                inputs.clear();
                for (unsigned argument : arguments) inputs.push_back(&values[argument]);
                for (unsigned which = 0; which < arguments.size(); ++which) {
                    if (!needs_slope(arguments[which])) continue;
                    Tensor target = slope_tensor(arguments[which]);
                    node.backward(inputs, values[index], slope_tensor(index), which, target);
                }
        }
    }

    Tensor slope_tensor(unsigned index) {
        return {values[index].shape, cleared_slope(index), values[index].device, GRADIENTS};
    }

    void through_product(unsigned left, unsigned right, const float* slope) {
        const ProductSizes sizes(values[left].shape, values[right].shape);
        const auto [rows, columns, depth, batch, left_step, right_step] = sizes;
        const float *lefts = values[left].numbers, *rights = values[right].numbers;
        if (sizes.is_rows_by_matrix()) {
            if (needs_slope(left)) arithmetic->product(slope_target(left), rights, slope, depth, batch, columns);
            if (needs_slope(right)) {
                arithmetic->product_right_transposed(slope_target(right), lefts, slope, depth, columns, batch);
            }
            return;
        }
        if (records[left].is_weight) {
            shares.push_back({left, slope, rights, columns});
        } else if (needs_slope(left)) {
            const Target target = slope_target(left);
            for (size_t member = 0; member < batch; ++member) {
                arithmetic->product_right_transposed(
                    target + member * left_step, slope + member * rows * columns, rights + member * right_step, rows,
                    depth, columns
                );
            }
        }
        if (needs_slope(right)) {
            Target target = slope_target(right);
            for (size_t member = 0; member < batch; ++member) {
                arithmetic->product_left_transposed(
                    target + member * right_step, lefts + member * left_step, slope + member * rows * columns, depth,
                    columns, rows
                );
                target.adds |= right_step == 0;
            }
        }
    }

    void add_shares() {
        const auto by_weight = [](const Share& one, const Share& other) { return one.weight < other.weight; };
        std::stable_sort(shares.begin(), shares.end(), by_weight);
        for (auto first = shares.begin(); first != shares.end();) {
            const auto end = std::upper_bound(first, shares.end(), *first, by_weight);
            const Shape& shape = values[first->weight].shape;
            const Share all = end - first == 1 ? *first : side_by_side(&*first, end - first, shape);
            arithmetic->product_right_transposed(
                slope_target(all.weight), all.slope, all.input, shape.rows(), shape.columns(), all.columns
            );
            first = end;
        }
    }

    // The result lasts until the next call.
    static Share side_by_side(const Share* parts, size_t count, const Shape& weight) {
        static std::vector<float> slopes, inputs;
        slopes.clear();
        inputs.clear();
        for (const Share* part = parts; part < parts + count; ++part) {
            slopes.insert(slopes.end(), part->slope, part->slope + weight.rows() * part->columns);
            inputs.insert(inputs.end(), part->input, part->input + weight.columns() * part->columns);
        }
        return {parts->weight, slopes.data(), inputs.data(), slopes.size() / weight.rows()};
    }

    // A row that was looked up is in use even if the loss ignores it: Adam then moves it by its momentum.
    void add_to_table(unsigned index) {
        auto& node = static_cast<WeightNode&>(*graph.nodes[index]);
        if (kernel_for(node, values) != Kind::LOOKUP) return node.add_to_gradient(slope_tensor(index));
        const auto& lookup = static_cast<const LookupNode&>(node);
        const Indices& rows = *lookup.rows;
        Table& table = after_name(lookup.table.get());
        for (unsigned row : rows) table.rows_in_use.insert(row);
        if (const float* slope = records[index].slope) {
            arithmetic->scatter(table.gradient.numbers, slope, rows.data(), rows.size(), node.shape.member_size());
        }
    }
};

}  // namespace

void run_backward(Executor& executor, unsigned last, bool full) {
    if (full || executor.graph->nodes[last]->shape.size() != 1) {  // DyNet refuses a loss of several numbers
        executor.evaluated = 0;  // its backward pass reads notes that only its own forward pass leaves
        library.forward.stock(executor, last);
        return library.backward.stock(executor, last, full);
    }
    run_forward(executor, last);
    const FlushToZero flushing;
    executor.readable_gradients = 0;
    BackwardPass(executor, last).run();
}

}  // namespace kernels
