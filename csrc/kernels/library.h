// The DyNet that this process has loaded: which build it is, and the parts of it that the kernels use.
#pragma once

#include "layout.h"

namespace kernels {

// The classes of node that have kernels. DyNet runs every OTHER itself.
enum class Kind : unsigned char {
    TAKE,
    MULTIPLY,
    ADD,
    TANH,
    PRODUCT,
    LOGISTIC,
    DENSE,
    AFFINE,
    LOOKUP,
    JOIN,
    STACK,
    SUM,
    OTHER
};

// A place in one of DyNet's tables of virtual functions, and the function that DyNet put there.
template <class Function>
struct Slot {
    Function** place;
    Function* stock;
};

struct Library {
    size_t name_bytes;
    const void* node_classes[static_cast<int>(Kind::OTHER)];

    Slot<const Tensor&(Executor&, unsigned last)> forward;
    Slot<void(Executor&, unsigned last, bool full)> backward;
    Slot<void(Adam&)> update;
    Slot<void*(void* allocator, size_t bytes)> reserve;

    void* (*allocate)(Pool*, size_t bytes);
    void (*release)(Pool*);
    CollectionContents& (*contents)(Collection*);
    float (*dense_scale)(const DenseHandle&);  // 1 unless the weights decay
    float (*table_scale)(const TableHandle&);

    Device** processor;
    const Tensor& (*value)(Graph*, unsigned index);
    unsigned (*add_input)(Graph*, const Shape&, const std::vector<float>&, Device*);
    unsigned (*add_lookup)(Graph*, TableHandle, const Indices&);
    unsigned (*add_fixed_lookup)(Graph*, TableHandle, const Indices&);
};

extern Library library;

// Fills `library`. False unless DyNet is loaded and is a build whose layout has been checked.
bool open_library();

// Whether DyNet's Python module is such a build too.
bool has_known_binding();

// False if the system forbids the change.
bool overwrite(void** place, void* function);

template <class Function>
bool redirect(const Slot<Function>& slot, Function* function) {
    return overwrite(reinterpret_cast<void**>(slot.place), reinterpret_cast<void*>(function));
}

template <size_t NameOffset, class Fields>
Fields& after_name(Named<NameOffset, Fields>* object) {
    return *reinterpret_cast<Fields*>(reinterpret_cast<char*>(object) + NameOffset + library.name_bytes);
}

inline Kind class_of(const Node& node) {
    const void* functions = *reinterpret_cast<const void* const*>(&node);
    int kind = 0;
    while (kind < static_cast<int>(Kind::OTHER) && library.node_classes[kind] != functions) ++kind;
    return static_cast<Kind>(kind);
}

// Room in one of DyNet's pools, starting on a cache line. DyNet itself aligns to half of one.
inline float* allocate(Pool* pool, size_t count) {
    auto start = reinterpret_cast<size_t>(library.allocate(pool, count * sizeof(float) + 32));
    if (!start) throw std::bad_alloc();
    return reinterpret_cast<float*>((start + 63) / 64 * 64);
}

}  // namespace kernels
