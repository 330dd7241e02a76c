#include "coverage.h"

#include <algorithm>

namespace kernels {
namespace {

bool all_below(const Indices* picks, size_t count, size_t limit) {
    if (!picks || picks->size() != count) return false;
    unsigned highest = 0;
    for (unsigned pick : *picks) highest = std::max(highest, pick);
    return highest < limit;
}

bool can_multiply(const Shape& left, const Shape& right) {
    const bool batches_fit = left.batch == right.batch || left.batch == 1 || right.batch == 1;
    return left.rank <= 2 && right.rank <= 2 && left.size() > 0 && batches_fit;
}

bool is_covered(Kind kind, const Node& node, const std::vector<Tensor>& values) {
    const Shape& shape = node.shape;
    const auto argument = [&](size_t which) -> const Shape& { return values[node.arguments[which]].shape; };
    const auto every_argument = [&](auto test) {
        const auto passes = [&](unsigned each) { return test(values[each].shape); };
        return std::all_of(node.arguments.begin(), node.arguments.end(), passes);
    };
    const auto fits_batch = [&](const Shape& each) { return each.batch == shape.batch || each.batch == 1; };
    const size_t member_size = shape.member_size();
    if (member_size == 0 || shape.batch == 0) return false;

    switch (kind) {
        case Kind::DENSE: {
            const DenseHandle& dense = static_cast<const DenseNode&>(node).dense;
            return dense && library.dense_scale(dense) == 1;
        }
        case Kind::LOOKUP: {
            const auto& lookup = static_cast<const LookupNode&>(node);
            const size_t rows = after_name(lookup.table.get()).row_values.size();
            return all_below(lookup.rows, shape.batch, rows) && library.table_scale(lookup.table) == 1;
        }
        case Kind::TAKE:
            return all_below(static_cast<const TakeNode&>(node).members, shape.batch, argument(0).batch);
        case Kind::PRODUCT:
            return can_multiply(argument(0), argument(1));
        case Kind::AFFINE:
            return node.arguments.size() == 3 && can_multiply(argument(1), argument(2)) && argument(1).batch == 1 &&
                   argument(2).batch == shape.batch && argument(0).size() == shape.rows();
        case Kind::ADD:
        case Kind::SUM:
            return every_argument([&](const Shape& each) {
                return each.member_size() == member_size && fits_batch(each);
            });
        case Kind::MULTIPLY:
            return every_argument([&](const Shape& each) { return each.size() == shape.size(); });
        case Kind::STACK:
            return static_cast<const StackNode&>(node).axis == 0 && member_size == shape.rows() &&
                   every_argument(fits_batch);
        case Kind::JOIN:
        case Kind::TANH:
        case Kind::LOGISTIC:
            return true;
        case Kind::OTHER:
            break;
    }
    return false;
}

}  // namespace

Kind kernel_for(const Node& node, const std::vector<Tensor>& values) {
    const Kind kind = class_of(node);
    return is_covered(kind, node, values) ? kind : Kind::OTHER;
}

}  // namespace kernels
