#include "tests/support/timed_buffers.h"

#include <set>
#include <tuple>

#include <fmt/format.h>

namespace tileplan::test {

std::string timedSource(const std::vector<TimedBuffer>& buffers, Bytes room) {
    std::string source =
        "import tilelang\n"
        "import tilelang.language as T\n"
        "@tilelang.jit(pass_configs={tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC: True})\n"
        "def build():\n"
        "    @T.prim_func\n"
        "    def main(X: T.Tensor((65536,), 'float32'), Y: T.Tensor((65536,), 'float32')):\n"
        "        with T.Kernel(1, is_npu=True) as (cid, vid):\n";
    const auto add = [&](int depth, const std::string& line) { source += std::string(4 * depth, ' ') + line + "\n"; };
    // At one moment, buffers end before others start.
    std::set<std::tuple<std::int64_t, bool, std::size_t>> events;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        add(3, fmt::format("b{} = T.alloc_ub(({},), 'float32')", index, buffers[index].bytes / 4));
        events.emplace(buffers[index].first, true, index);
        events.emplace(buffers[index].end, false, index);
    }
    add(3, fmt::format("wall = T.alloc_ub(({},), 'float32')", (192 * kKiB - room) / 4));
    add(3, fmt::format("T.annotate_address({{wall: {}}})", room));
    add(3, "with T.Scope('V'):");
    add(4, "T.copy(X[0], wall)");
    for (const auto& [time, starts, index] : events) {
        add(4, starts ? fmt::format("T.copy(X[0], b{})", index) : fmt::format("T.copy(b{}, Y[0])", index));
    }
    add(4, "T.copy(wall, Y[0])");
    return source + "    return main\n";
}

}  // namespace tileplan::test
