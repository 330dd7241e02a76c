# distutils: language = c++
"""Python's door to the kernels in csrc/kernels/. DyNet must have been imported."""

from cpython.buffer cimport PyBUF_WRITE
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef extern from "kernels/selection.h":
    bint _can_use "kernels::can_use"(const string& name) except +
    bint _use "kernels::use"(const string& name) except +


cdef extern from "kernels/binding.h" namespace "kernels":
    cppclass Graph:
        vector[void*] nodes

    struct PythonGraph:
        Graph* graph
        int version

    struct PythonExpression:
        unsigned index
        int version

    struct Numbers:
        float* start
        size_t count

    bint open_library() except +
    bint has_known_binding() except +
    Numbers dense_numbers(PyObject* weight)
    Numbers table_numbers(PyObject* table)
    Numbers node_numbers(Graph* graph, unsigned index) except +
    unsigned add_constant(Graph* graph, const vector[float]& numbers, unsigned rows) except +
    unsigned add_lookup(Graph* graph, PyObject* table, const vector[unsigned]& rows, bint trained) except +


def can_use(str name):
    return _can_use(name.encode())


def use(str name):
    return _use(name.encode())


cdef object _Expression = None, _Parameters = None, _LookupParameters = None, _python_graph = None


def bind(module):
    """Whether the functions below can be used with this module."""
    global _Expression, _Parameters, _LookupParameters, _python_graph
    if not (open_library() and has_known_binding()):
        return False
    _Expression, _Parameters, _LookupParameters = module.Expression, module.Parameters, module.LookupParameters
    _python_graph = module.cg()  # renewing the graph keeps this object
    return True


cdef PythonGraph* _current() except NULL:
    if _python_graph is None:
        raise RuntimeError("DyNet is not bound")
    return <PythonGraph*><PyObject*>_python_graph


cdef object _expression(unsigned index):
    expression = _Expression()
    cdef PythonExpression* fields = <PythonExpression*><PyObject*>expression
    fields.index, fields.version = index, _current().version
    return expression


def value_bytes(expression):
    """A copy of an expression's numbers."""
    cdef PythonGraph* current = _current()
    if type(expression) is _Parameters or type(expression) is _LookupParameters:
        expression = expression.expr(True)
    if not PyObject_TypeCheck(expression, <PyTypeObject*>_Expression):
        raise TypeError("only an expression has a value")
    cdef PythonExpression* fields = <PythonExpression*><PyObject*>expression
    if fields.version != current.version or fields.index >= current.graph.nodes.size():
        raise RuntimeError("Stale Expression (created before renewing the Computation Graph).")
    cdef Numbers numbers = node_numbers(current.graph, fields.index)
    return PyByteArray_FromStringAndSize(<char*>numbers.start, numbers.count * sizeof(float))


def weight_bytes(weight):
    """The weight's own memory, which DyNet never frees."""
    cdef Numbers numbers = Numbers(NULL, 0)
    if type(weight) is _Parameters:
        numbers = dense_numbers(<PyObject*>weight)
    elif type(weight) is _LookupParameters:
        numbers = table_numbers(<PyObject*>weight)
    if numbers.start == NULL:
        raise TypeError("only the weights of a collection have memory of their own")
    return PyMemoryView_FromMemory(<char*>numbers.start, numbers.count * sizeof(float), PyBUF_WRITE)


def constant(numbers, unsigned rows):
    """A list, or a flat array of float32, as a batch of columns."""
    cdef vector[float] copied
    cdef const float[::1] array
    if isinstance(numbers, list):
        copied.reserve(len(<list>numbers))
        for number in <list>numbers:
            copied.push_back(number)
    elif len(numbers):
        array = numbers
        copied.assign(&array[0], &array[0] + array.shape[0])
    if rows == 0 or copied.empty() or copied.size() % rows:
        raise ValueError("the numbers must fill one or more columns")
    return _expression(add_constant(_current().graph, copied, rows))


def look_up(table, list rows, bint trained):
    cdef vector[unsigned] copied
    if type(table) is not _LookupParameters or table_numbers(<PyObject*>table).start == NULL:
        raise TypeError("only a table of a collection has rows")
    copied.reserve(len(rows))
    for row in rows:
        copied.push_back(row)
    return _expression(add_lookup(_current().graph, <PyObject*>table, copied, trained))
