#include "tests/support/npu_source.h"

#include <sstream>

#include <fmt/format.h>

#include "planner_core/dialects/registry.h"

namespace tileplan::test {

std::string npuSource(std::string_view body, const NpuOptions& options) {
    std::string source = fmt::format(
        "import tilelang\n"
        "import tilelang.language as T\n"
        "n = T.symbolic('n')\n"
        "def ub(*shape):\n"
        "    return T.alloc_ub(shape, 'float32')\n"
        "@tilelang.jit(target='{}', pass_configs={{{}tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC: {}, "
        "tilelang.PassConfigKey.TL_ASCEND_MEMORY_PLANNING: {}}})\n"
        "def kernel():\n"
        "    @T.prim_func\n"
        "    def main(G: T.Tensor((4096, 256), 'float32'), I: T.Tensor((4096,), 'int32')):\n"
        "        with T.Kernel(8, {}:\n",
        options.pto ? "pto" : "ascendc", options.configs, options.waitsByHand ? "False" : "True",
        options.planning ? "True" : "False",
        options.divided ? "threads=2, is_npu=True) as cid" : "is_npu=True) as (cid, vid)");
    std::istringstream lines{std::string(body)};
    for (std::string line; std::getline(lines, line);) {
        source += "            " + line + "\n";
    }
    return source + "    return main\n";
}

std::shared_ptr<const Kernel> readNpuSource(std::string source) {
    return readKernel(*openProgram(decodeSource("kernel.py", std::move(source))), {});
}

std::shared_ptr<const Kernel> readNpu(std::string_view body, const NpuOptions& options) {
    return readNpuSource(npuSource(body, options));
}

}  // namespace tileplan::test
