#include "library.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace kernels {

Library library;

namespace {

struct Build {
    const char* id;  // the linker's checksum of the library, as `readelf -n` prints it
    size_t name_bytes;
};

// The x86-64 Linux wheels of dynet38 2.2. Add a build only once tests/nn/test_kernels.py passes with it.
constexpr Build KNOWN_BUILDS[] = {
    {"13f4d4bb9274480aa52b9f9cf1a24fcaf7441943", 8},   // for Python 3.11 to 3.13
    {"02dd4e5590caa7877a4fa6047bb962de264d57cc", 32},  // for Python 3.14
};

// Their Python modules.
constexpr const char* KNOWN_BINDINGS[] = {
    "83f332e1590fd7176e9a3842fd911b354f31c88d",  // 3.11
    "22f0116bf6cf6d8f1d34af612de9ec19cf2add3f",  // 3.12
    "05634ab5eaf20389ea991a339cd553a9c3bda400",  // 3.13
    "f808ddab351eac73669ac0f21ea01b65d586ab34",  // 3.14
};

// In the order of Kind.
constexpr const char* NODE_CLASSES[] = {
    "PickBatchElements", "CwiseMultiply",      "CwiseSum",      "Tanh",
    "MatrixMultiply",    "LogisticSigmoid",    "ParameterNode", "AffineTransform",
    "LookupNode",        "ConcatenateToBatch", "Concatenate",   "Sum",
};
static_assert(std::size(NODE_CLASSES) == static_cast<size_t>(Kind::OTHER));

constexpr char ADD_INPUT[] = "_ZN5dynet16ComputationGraph9add_inputERKNS_3DimERKSt6vectorIfSaIfEEPNS_6DeviceE";
constexpr char ADD_LOOKUP[] = "_ZN5dynet16ComputationGraph10add_lookupENS_15LookupParameterERKSt6vectorIjSaIjEE";
constexpr char ADD_FIXED_LOOKUP[] =
    "_ZN5dynet16ComputationGraph16add_const_lookupENS_15LookupParameterERKSt6vectorIjSaIjEE";

std::string build_id(const dl_phdr_info& object) {
    const auto padded = [](size_t bytes) { return (bytes + 3) / 4 * 4; };
    for (int number = 0; number < object.dlpi_phnum; ++number) {
        const ElfW(Phdr) & segment = object.dlpi_phdr[number];
        if (segment.p_type != PT_NOTE) continue;
        const auto* start = reinterpret_cast<const unsigned char*>(object.dlpi_addr + segment.p_vaddr);
        for (size_t place = 0; place + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
            const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(start + place);
            const size_t contents = place + sizeof note + padded(note.n_namesz);
            place = contents + padded(note.n_descsz);
            if (note.n_type != NT_GNU_BUILD_ID || place > segment.p_memsz) continue;
            std::string digits;
            for (size_t byte = contents; byte < contents + note.n_descsz; ++byte) {
                digits += "0123456789abcdef"[start[byte] / 16];
                digits += "0123456789abcdef"[start[byte] % 16];
            }
            return digits;
        }
    }
    return "";
}

// The path of the loaded library that has this build ID, or null.
const char* loaded_path(const char* id) {
    struct Search {
        const char *id, *path;
    } search = {id, nullptr};
    const auto visit = [](dl_phdr_info* object, size_t, void* state) -> int {
        auto& search = *static_cast<Search*>(state);
        if (std::strstr(object->dlpi_name, "dynet") && build_id(*object) == search.id) search.path = object->dlpi_name;
        return search.path != nullptr;
    };
    dl_iterate_phdr(visit, &search);
    return search.path;
}

// The table that objects of a class point to. Two words of type information come before it.
void** virtual_functions(void* handle, const std::string& name) {
    const std::string symbol = "_ZTVN5dynet" + std::to_string(name.size()) + name + "E";
    auto* table = static_cast<void**>(dlsym(handle, symbol.c_str()));
    return table ? table + 2 : nullptr;
}

template <class Function>
bool find(void* handle, const char* symbol, Function*& function) {
    function = reinterpret_cast<Function*>(dlsym(handle, symbol));
    return function != nullptr;
}

// False if the slot holds anything but DyNet's own function.
template <class Function>
bool find(void* handle, const char* owner, int position, const char* symbol, Slot<Function>& slot) {
    void** table = virtual_functions(handle, owner);
    if (!table || !find(handle, symbol, slot.stock)) return false;
    slot.place = reinterpret_cast<Function**>(table + position);
    return *slot.place == slot.stock;
}

bool open_build(const Build& build) {
    const char* path = loaded_path(build.id);
    void* handle = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (!handle) return false;
    library.name_bytes = build.name_bytes;
    for (size_t kind = 0; kind < std::size(NODE_CLASSES); ++kind) {
        library.node_classes[kind] = virtual_functions(handle, NODE_CLASSES[kind]);
        if (!library.node_classes[kind]) return false;
    }
    const char* executor = "SimpleExecutionEngine";
    return find(handle, executor, 8, "_ZN5dynet21SimpleExecutionEngine19incremental_forwardEj", library.forward) &&
           find(handle, executor, 12, "_ZN5dynet21SimpleExecutionEngine8backwardEjb", library.backward) &&
           find(handle, "AdamTrainer", 2, "_ZN5dynet7Trainer6updateEv", library.update) &&
           find(handle, "CPUAllocator", 2, "_ZN5dynet12CPUAllocator6mallocEm", library.reserve) &&
           find(handle, "_ZN5dynet17AlignedMemoryPool8allocateEm", library.allocate) &&
           find(handle, "_ZN5dynet17AlignedMemoryPool4freeEv", library.release) &&
           find(handle, "_ZN5dynet19ParameterCollection11get_storageEv", library.contents) &&
           find(handle, "_ZNK5dynet9Parameter20current_weight_decayEv", library.dense_scale) &&
           find(handle, "_ZNK5dynet15LookupParameter20current_weight_decayEv", library.table_scale) &&
           find(handle, "_ZN5dynet14default_deviceE", library.processor) &&
           find(handle, "_ZN5dynet16ComputationGraph9get_valueEj", library.value) &&
           find(handle, ADD_INPUT, library.add_input) && find(handle, ADD_LOOKUP, library.add_lookup) &&
           find(handle, ADD_FIXED_LOOKUP, library.add_fixed_lookup);
}

}  // namespace

bool open_library() {
    static const bool found = std::any_of(std::begin(KNOWN_BUILDS), std::end(KNOWN_BUILDS), open_build);
    return found;
}

bool has_known_binding() { return std::any_of(std::begin(KNOWN_BINDINGS), std::end(KNOWN_BINDINGS), loaded_path); }

bool overwrite(void** place, void* function) {
    // In every known build the loader has made these tables read-only, and they are left so.
    const size_t page_bytes = sysconf(_SC_PAGESIZE);
    void* page = reinterpret_cast<void*>(reinterpret_cast<size_t>(place) / page_bytes * page_bytes);
    if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) return false;
    *place = function;
    mprotect(page, page_bytes, PROT_READ);
    return true;
}

}  // namespace kernels
