#include "tests/support/snippets.h"

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"

namespace tileplan::test {
namespace {

std::string reindent(std::string_view text, std::size_t indentation) {
    text.remove_prefix(text.starts_with('\n') ? 1 : 0);
    const std::size_t own = text.find_first_not_of(' ');
    std::string result;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        result += std::string(indentation, ' ') + std::string(line.substr(std::min(own, line.size()))) + "\n";
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return result;
}

}  // namespace

std::shared_ptr<const Program> openSnippet(std::string_view text) {
    return openProgram(
        decodeSource("kernel.py", "import tilelang, tilelang.ascend.language as T\n" + reindent(text, 0)));
}

std::shared_ptr<const Kernel> readSnippet(std::string_view text, const ReadRequest& request) {
    return readKernel(*openSnippet(text), request);
}

std::shared_ptr<const Kernel> readLaunch(std::string_view body, bool mixed, const Defines& defines) {
    constexpr std::string_view kFrame =
        R"(from tilelang.layout import make_ascend_compact_nz_layout, make_ascend_major_k_layout, make_ascend_nz_layout
import vendor


@T.prim_func
def main(X: T.Tensor((4096, 4096), "bfloat16"), Y: T.Tensor((4096, 4096), "bfloat16"), n: T.int32):
    """A kernel for one test."""
    with {}:
{})";
    return readSnippet(
        fmt::format(kFrame, mixed ? "T.MixedKernel(8) as (bx, sid)" : "T.Kernel(8) as bx", reindent(body, 8)),
        {.defines = defines});
}

const Storage& storageOf(const Kernel& kernel, std::string_view name) {
    return kernel.storages.at(kernel.findStorage(name));
}

std::string namesOf(const Kernel& kernel) {
    std::vector<std::string> names(kernel.storages.size());
    std::ranges::transform(kernel.storages, names.begin(), &Storage::name);
    return join(names, " ");
}

}  // namespace tileplan::test
