# distutils: language = c++
"""Python's door to the kernels in csrc/kernels/. DyNet must have been imported."""

from libcpp.string cimport string


cdef extern from "kernels/selection.h":
    bint _can_use "kernels::can_use"(const string& name) except +
    bint _use "kernels::use"(const string& name) except +


def can_use(str name):
    return _can_use(name.encode())


def use(str name):
    return _use(name.encode())
