#include "planner_core/frontend/cpp/clang_module.h"

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "planner_core/source/platform.h"

namespace tileplan::ascend_c {
namespace {

struct Module {
    CompileFunction compile = nullptr;
    TokenizeFunction tokenize = nullptr;
    SplitFunction split = nullptr;
    Message failure;
};

Module load() {
    if (const std::filesystem::path path = platform::findModule(TILEPLAN_CLANG_MODULE); !path.empty()) {
        std::string reason;
        Module found{reinterpret_cast<CompileFunction>(platform::loadSymbol(path, kCompileSymbol, reason)),
                     reinterpret_cast<TokenizeFunction>(platform::loadSymbol(path, kTokenizeSymbol, reason)),
                     reinterpret_cast<SplitFunction>(platform::loadSymbol(path, kSplitSymbol, reason))};
        if (reason.empty()) {
            return found;
        }
        return {.failure = Message(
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

const Module& loaded(const std::string& path = {}) {
    static const Module kModule = load();
    if (!kModule.failure.empty()) {
        throw InputError(kModule.failure, {.file = path});
    }
    return kModule;
}

}  // namespace

std::string preludeOf(std::string_view parts) {
    std::string text;
    for (const std::string& name : splitAt(parts, ' ')) {
        text += preludePart(name);
    }
    return text;
}

void requireClang(const std::string& path) {
    loaded(path);
}

Unit runClang(const CompileRequest& compileRequest, const std::string& path) {
    Unit unit;
    loaded(path).compile(compileRequest, unit);
    return unit;
}

std::vector<Token> tokenize(const std::string& text) {
    std::vector<Token> tokens;
    loaded().tokenize(text, tokens);
    return tokens;
}

std::vector<std::string> splitCommand(const std::string& command) {
    std::vector<std::string> words;
    loaded().split(command, words);
    return words;
}

}  // namespace tileplan::ascend_c
