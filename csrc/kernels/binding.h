// DyNet's Python module, which turns every number into a Python float on its way in or out. These go around it.
#pragma once

#include <Python.h>

#include "library.h"

namespace kernels {

// How that module's objects lie in memory. A Parameters or LookupParameters is an Expression with a handle.
struct PythonExpression {
    PyObject head;
    void* functions;
    unsigned index;
    int version;  // of its graph
};

template <class Handle>
struct PythonWeight {
    PythonExpression expression;
    Handle handle;
};

struct PythonGraph {
    PyObject head;
    void* functions;
    Graph* graph;
    PyObject* inputs;
    int version;
};

struct Numbers {
    float* start;
    size_t count;
};

// The caller has checked the type of each PyObject.

inline const TableHandle& table_handle(PyObject* table) {
    return reinterpret_cast<PythonWeight<TableHandle>*>(table)->handle;
}

inline Numbers numbers_in(const Tensor& tensor) { return {tensor.numbers, tensor.shape.size()}; }

inline Numbers dense_numbers(PyObject* weight) {
    const DenseHandle& handle = reinterpret_cast<PythonWeight<DenseHandle>*>(weight)->handle;
    return handle ? numbers_in(after_name(handle.get()).values) : Numbers{};
}

inline Numbers table_numbers(PyObject* table) {
    return table_handle(table) ? numbers_in(after_name(table_handle(table).get()).values) : Numbers{};
}

inline Numbers node_numbers(Graph* graph, unsigned index) { return numbers_in(library.value(graph, index)); }

inline unsigned add_constant(Graph* graph, const std::vector<float>& numbers, unsigned rows) {
    const Shape shape = {{rows}, 1, static_cast<unsigned>(numbers.size() / rows)};
    return library.add_input(graph, shape, numbers, *library.processor);
}

inline unsigned add_lookup(Graph* graph, PyObject* table, const Indices& rows, bool trained) {
    return (trained ? library.add_lookup : library.add_fixed_lookup)(graph, table_handle(table), rows);
}

}  // namespace kernels
