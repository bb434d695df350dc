#include "planner_core/frontend/python/packages.h"

#include <algorithm>

namespace tileplan::py {
namespace {

// clang-format off
constexpr std::string_view kInert[] = {
    // They compute on numbers, text and their own arrays, and copy any list that they are given.
    "ast", "cmath", "decimal", "einops", "fractions", "hashlib", "json", "math", "ml_dtypes", "numpy", "random", "re",
    "scipy", "statistics", "string", "struct", "textwrap", "torch", "torch_npu", "triton",
    // They report, or ask the system.
    "csv", "datetime", "gc.collect", "glob", "logging", "matplotlib", "os", "pathlib", "platform", "pprint", "shutil",
    "subprocess", "sys.stderr", "sys.stdout", "tabulate", "tempfile", "time", "tqdm", "traceback", "warnings",
    "builtins.ascii", "builtins.dir", "builtins.hash", "builtins.id", "builtins.input", "builtins.open",
    // They mark or end a test.
    "pytest.approx", "pytest.fail", "pytest.importorskip", "pytest.main", "pytest.mark", "pytest.param", "pytest.skip",
    "unittest.TestCase", "unittest.main", "unittest.skip", "unittest.skipIf", "unittest.skipUnless",
    // The compilers turn their arguments into objects of their own.
    "tbe", "te", "tilelang", "topi", "tvm",
};

/// The functions of those packages, and the methods of the containers that they return, that change or keep an argument.
constexpr std::string_view kExceptions[] = {"add", "append", "extend", "insert", "setdefault", "shuffle", "update"};

/// These may change what they are given.
constexpr std::string_view kOthers[] = {
    "abc", "argparse", "array", "asyncio", "atexit", "base64", "bisect", "builtins", "collections", "concurrent",
    "configparser", "contextlib", "copy", "ctypes", "dataclasses", "enum", "functools", "gc", "heapq", "inspect", "io",
    "itertools", "multiprocessing", "operator", "packaging", "pandas", "pytest", "queue", "signal", "socket", "sys",
    "threading", "timeit", "tomllib", "types", "typing", "unittest", "uuid", "weakref", "yaml",
};
// clang-format on

bool isWithin(std::string_view path, std::string_view package) {
    return path.starts_with(package) && (path.size() == package.size() ||
                                         std::string_view(".([").find(path[package.size()]) != std::string_view::npos);
}

}  // namespace

bool isListedPackage(std::string_view path) {
    const auto holds = [&](std::string_view package) { return isWithin(path, package); };
    return std::ranges::any_of(kInert, holds) || std::ranges::any_of(kOthers, holds);
}

bool isInert(std::string_view path) {
    return std::ranges::any_of(kInert, [&](std::string_view package) { return isWithin(path, package); }) &&
           std::ranges::count(kExceptions, path.substr(path.rfind('.') + 1)) == 0;
}

}  // namespace tileplan::py
