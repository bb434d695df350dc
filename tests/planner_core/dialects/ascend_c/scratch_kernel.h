#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "tests/support/files.h"

namespace tileplan::test {

/// A file whose one kernel, `k`, has that body.
inline std::string kernelWith(const std::string& body, const std::string& before = {}, const std::string& after = {}) {
    return fmt::format(
        "#include \"kernel_operator.h\"\nusing namespace AscendC;\n{}\n__global__ __aicore__ void k(GM_ADDR gm, "
        "uint32_t n)\n{{\n{}\n}}\n{}\n",
        before, body, after);
}

/// An Ascend C file in a folder of its own.
struct ScratchKernel {
    explicit ScratchKernel(const std::string& text) : file(loadSource(folder.write("kernel.asc", text))) {}

    const Kernel& read() {
        program = openProgram(file);
        kernel = readKernel(*program, request);
        return *kernel;
    }

    ScratchFolder folder;
    SourceFile file;
    ReadRequest request;
    std::shared_ptr<const Program> program;
    std::shared_ptr<const Kernel> kernel;
};

/// "a UB 0+64, b L1 ~64+? /1": an estimate has `~`, and a phase after the first follows `/`.
inline std::string layoutOf(const Kernel& kernel, const Plan& plan) {
    std::vector<std::string> parts;
    const auto spell = [](const std::optional<Bytes>& bytes) { return bytes ? std::to_string(*bytes) : "?"; };
    for (const Block& block : solve(kernel, plan).blocks) {
        const Storage& storage = kernel.storages[block.storage];
        parts.push_back(fmt::format("{} {} {}{}+{}{}", storage.name, kernel.pools[storage.pool].name,
                                    block.exact ? "" : "~", spell(block.offset), spell(block.bytes),
                                    storage.address.phase == 0 ? "" : fmt::format(" /{}", storage.address.phase)));
    }
    return join(parts, ", ");
}

inline std::string layoutOf(const Kernel& kernel) {
    return layoutOf(kernel, kernel.sourcePlan);
}

}  // namespace tileplan::test
