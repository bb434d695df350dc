#include "planner_core/frontend/cpp/clang_module.h"

#include <fmt/core.h>

#include "planner_core/base/error.h"
#include "planner_core/source/platform.h"

namespace tileplan::ascend_c {
namespace {

struct Module {
    CompileFunction compile = nullptr;
    std::string failure;
};

Module load() {
    if (const std::filesystem::path path = platform::findModule(TILEPLAN_CLANG_MODULE); !path.empty()) {
        std::string reason;
        if (void* symbol = platform::loadSymbol(path, kCompileSymbol, reason)) {
            return {reinterpret_cast<CompileFunction>(symbol)};
        }
        return {.failure = fmt::format(
                    "reading Ascend C needs Clang 19, which could not be loaded ({}): install libclang-cpp19", reason)};
    }
    if constexpr (TILEPLAN_BUILT_WITH_MODULE != 0) {
        return {.failure =
                    "reading Ascend C needs tileplan's Clang module, which is not installed: install the package "
                    "tileplan-clang"};
    }
    return {.failure =
                "reading Ascend C needs Clang 19, and this tileplan was built without it: install "
                "libclang-19-dev, libclang-cpp19-dev and llvm-19-dev, and build again"};
}

const Module& loaded() {
    static const Module kModule = load();
    return kModule;
}

}  // namespace

Unit runClang(const CompileRequest& compileRequest, const std::string& path) {
    if (!loaded().compile) {
        throw InputError(loaded().failure, {.file = path});
    }
    Unit unit;
    loaded().compile(compileRequest, unit);
    if (unit.crashed) {
        throw InputError("Clang crashed on this file", {.file = path});
    }
    return unit;
}

}  // namespace tileplan::ascend_c
