#include "planner_core/source/cpython.h"

#include <mutex>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/source/platform.h"

namespace tileplan::py {
namespace {

/// The parser asks the `unicodedata` module to normalise non-ASCII names and to look up "\N{...}". This stand-in keeps
/// each name as it is written, and gives the replacement character for each lookup.
void provideUnicodeData() {
    static PyMethodDef methods[] = {
        {"normalize", [](PyObject*, PyObject* args) { return Py_XNewRef(PyTuple_GetItem(args, 1)); }, METH_VARARGS},
        {}};
    static struct {
        int (*nameOf)(Py_UCS4, char*, int, int) = nullptr;
        int (*codeOf)(const char*, int, Py_UCS4*, int) = [](const char*, int, Py_UCS4* code, int) {
            *code = 0xFFFD;
            return 1;
        };
    } lookups;
    PyObject* module = PyImport_AddModule("unicodedata");
    PyModule_AddFunctions(module, methods);
    PyModule_AddObject(module, "_ucnhash_CAPI", PyCapsule_New(&lookups, "unicodedata._ucnhash_CAPI", nullptr));
}

/// The parser warns of things such as "\d" in a string. With no `warnings` module to import, that would be an error.
void ignoreWarnings() {
    PyModule_AddObject(PyImport_AddModule("warnings"), "filters",
                       Py_BuildValue("[(sOOOi)]", "ignore", Py_None, PyExc_Warning, Py_None, 0));
}

/// CPython starts in two phases. The first gives the parser, and reads no file. The second lets it import from its own
/// standard library. Neither heeds the environment, the working folder or `site`, so nothing of the user's can be run.
void initialize(Gil::Needs needs) {
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.site_import = 0;
    config.write_bytecode = 0;
    config._init_main = needs == Gil::Needs::Codecs ? 1 : 0;
    // The standard library is looked for from here, and else from the first python3 on the PATH.
    PyConfig_SetBytesString(&config, &config.executable, TILEPLAN_PYTHON);
    if (const std::filesystem::path bundle = platform::bundleFolder(); !bundle.empty()) {
        PyConfig_SetBytesString(&config, &config.executable, (bundle / "bin/python3").c_str());
    }
    const PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status) != 0) {
        throw InputError(Message("cannot start the embedded Python: {}", std::string(status.err_msg)));
    }
}

void startParser() {
    if (Py_IsInitialized() != 0) {
        return;  // The program that links this library has its own.
    }
    // Otherwise paths are ASCII, and no codec's module loads from a folder with another name.
    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.utf8_mode = 1;
    Py_PreInitialize(&early);
    initialize(Gil::Needs::Parser);
    PyGC_Disable();
    ignoreWarnings();
    provideUnicodeData();
    PyEval_SaveThread();
}

void startCodecs() {
    const Gil gil;
    if (Py_IsInitialized() == 0) {
        initialize(Gil::Needs::Codecs);
    }
}

}  // namespace

Reference takeError() {
    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return Reference(value);
}

Gil::Gil(Needs needs) {
    static std::once_flag parser;
    static std::once_flag codecs;
    std::call_once(parser, startParser);
    if (needs == Needs::Codecs) {
        std::call_once(codecs, startCodecs);
    }
    state_ = PyGILState_Ensure();
}

}  // namespace tileplan::py
