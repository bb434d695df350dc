#pragma once

#include <Python.h>

#include <memory>
#include <string_view>

#include "planner_core/frontend/python/syntax.h"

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

/// Fills `tree`, whose text and lines are set, from an `ast.Module`. The caller holds the GIL.
void convertTree(PyObject* module, Tree& tree);

}  // namespace tileplan::py
