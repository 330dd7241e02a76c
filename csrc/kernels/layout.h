// How DyNet's objects lie in memory, in the builds that library.cpp knows. The wheel has no headers to include.
//
// These types are never constructed: they are views of objects that DyNet made. Each stops after the last field
// that the kernels use. A virtual function without arguments may only be holding a place in DyNet's table.
#pragma once

#include <cstddef>
#include <memory>
#include <unordered_set>
#include <vector>

#if !defined(__GLIBCXX__) || defined(_GLIBCXX_DEBUG)
#error "the kernels share containers with DyNet, so they need the plain GNU C++ library"
#endif

namespace kernels {

using Indices = std::vector<unsigned>;

// A batch of column-major arrays, which lie end to end.
struct Shape {
    unsigned extents[7];
    unsigned rank;
    unsigned batch;

    size_t rows() const { return rank > 0 ? extents[0] : 1; }
    size_t columns() const { return rank > 1 ? extents[1] : 1; }
    size_t member_size() const {
        size_t size = 1;
        for (unsigned axis = 0; axis < rank; ++axis) size *= extents[axis];
        return size;
    }
    size_t size() const { return member_size() * batch; }
};

struct Pool;
enum PoolKind : int { VALUES, GRADIENTS };

// An object with a name. A string's size differs between the builds, so `after_name` finds the fields that follow.
template <size_t NameOffset, class Fields>
struct Named;

using Device = Named<48, std::vector<Pool*>>;

struct Tensor {
    Shape shape;
    float* numbers;
    Device* device;
    PoolKind pool;
};
using Inputs = std::vector<const Tensor*>;

struct Dense {
    Shape shape;
    Tensor values, gradient;
    bool trained, has_gradient;
};

struct Table {
    Shape shape;
    Tensor values, gradient;
    Shape row_shape;
    std::vector<Tensor> row_values, row_gradients;
    std::unordered_set<unsigned> rows_in_use;  // those with a gradient
    bool trained, all_rows_in_use;
};

using DenseHandle = std::shared_ptr<Named<8, Dense>>;
using TableHandle = std::shared_ptr<Named<8, Table>>;

struct Collection;
struct CollectionContents {
    std::vector<std::shared_ptr<void>> everything;
    std::vector<DenseHandle> dense;
    std::vector<TableHandle> tables;
    float* scratch;
    float decayed_scale, decay;
};

struct Node {
    virtual ~Node() = 0;
    virtual void infer_shape() = 0;
    virtual void describe() = 0;
    virtual void describe_briefly() = 0;
    virtual size_t scratch_bytes() const = 0;
    virtual void unchecked_forward() = 0;
    virtual void unchecked_backward() = 0;
    virtual void takes_batches() = 0;
    virtual void takes_devices() = 0;
    virtual void forward(const Inputs&, Tensor& value) const = 0;
    virtual void backward(const Inputs&, const Tensor& value, const Tensor& slope, unsigned which, Tensor&) const = 0;
    virtual void batching_signature() = 0;
    virtual void batching_arguments() = 0;
    virtual void batching_node() = 0;
    virtual void batching_reshape() = 0;

    Indices arguments;
    Shape shape;
    Device* device;
    int shares_value, shares_gradient;  // with its one argument, as a reshape does
    void* graph;
    void* scratch;
    bool runs_on_gpu;
};

struct WeightNode : Node {
    virtual void add_to_gradient(const Tensor&) = 0;

    Shape own_shape;
};

struct DenseNode : WeightNode {
    DenseHandle dense;  // empty if the node stands for a whole table
};

struct LookupNode : WeightNode {
    unsigned own_row;
    const unsigned* row;
    Indices own_rows;
    const Indices* rows;  // null if the node looks up a single row
    TableHandle table;
};

struct TakeNode : Node {
    unsigned own_member;
    const unsigned* member;
    Indices own_members;
    const Indices* members;  // null if the node takes a single member
};

struct StackNode : Node {
    Indices starts;
    unsigned axis;
};

struct Graph {
    std::vector<Node*> nodes;
    Indices weight_nodes;
};

struct Executor {
    void* functions;
    void* devices;
    const Graph* graph;
    unsigned readable_gradients;
    std::vector<Tensor> values, gradients;
    unsigned evaluated;
};

struct TableMoments {
    Tensor whole;
    std::vector<Tensor> rows;
};

struct Adam {
    void* functions;
    float learning_rate;
    bool clips;
    float clip_threshold;
    float clipped, updates, clipped_since_report, updates_since_report;
    bool sparse;
    unsigned dense_with_moments, tables_with_moments;
    float averaging_rate;
    int averaging;
    bool averaging_flags[2];
    unsigned averaging_counts[4];
    std::vector<Tensor> averages[4];
    Collection* collection;
    float beta_1, beta_2, epsilon;
    std::vector<Tensor> dense_means;
    std::vector<TableMoments> table_means;
    std::vector<Tensor> dense_squares;
    std::vector<TableMoments> table_squares;
};

static_assert(sizeof(Shape) == 36 && sizeof(Tensor) == 64 && sizeof(Node) == 112 && sizeof(Table) == 320);

}  // namespace kernels
