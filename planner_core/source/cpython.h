#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <memory>

// The embedded CPython, which decodes and parses Python source, and computes pure built-ins. It runs none of the
// source.
namespace tileplan::py {

struct Release {
    void operator()(PyObject* object) const { Py_DECREF(object); }
};
/// Owns one reference.
using Reference = std::unique_ptr<PyObject, Release>;

/// Null if there is none.
inline Reference fieldOf(PyObject* object, const char* name) {
    Reference field(PyObject_GetAttrString(object, name));
    if (!field) {
        PyErr_Clear();
    }
    return field;
}

/// The exception that is set, which is then no longer set.
Reference takeError();

/// Holds the interpreter's lock, on any thread. The first one starts what it needs, or throws InputError.
class Gil {
public:
    /// The parser starts at once. The codecs are part of the standard library, which takes some milliseconds.
    enum class Needs { Parser, Codecs };

    explicit Gil(Needs needs = Needs::Parser);
    ~Gil() { PyGILState_Release(state_); }
    Gil(const Gil&) = delete;
    Gil& operator=(const Gil&) = delete;

private:
    PyGILState_STATE state_;
};

}  // namespace tileplan::py
