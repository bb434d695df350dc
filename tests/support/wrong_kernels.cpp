#include "tests/support/wrong_kernels.h"

#include <algorithm>

#include <fmt/format.h>

#include "tests/support/npu_source.h"

namespace tileplan::test {

namespace {

/// `line` for each index from 0, joined. It may use `{0}` for the index and `{1}` for 16 more than 64 times that.
std::string forEach(int count, const std::string& line) {
    std::string text;
    for (int index = 0; index < count; ++index) {
        text += fmt::format(fmt::runtime(line), index, 64 * index + 16);
    }
    return text;
}

std::string mainlineSource(int count, int elements, int versions, const std::string& pins) {
    return fmt::format(
        "import tilelang.ascend.language as T\n\n\n@T.prim_func\ndef main(X: T.Tensor((65536,), \"float32\")):\n"
        "    with T.Kernel(1) as bx:\n{}        T.annotate_buffer_versions({{{}}})\n"
        "        T.annotate_buffer_offsets({{{}}})\n        for k in T.Pipelined(8, num_stages=4):\n{}",
        forEach(count, fmt::format("        b{{0}} = T.alloc_shared(({},), \"float32\")\n", elements)),
        forEach(count, fmt::format("b{{0}}: {}, ", versions)), pins,
        forEach(count, "            T.copy(X[k], b{0})\n"));
}

}  // namespace

std::string misalignedPins(int count) {
    return mainlineSource(count, 8, 1, forEach(count, "b{0}: {1}, "));
}

std::string overFullPool(int count) {
    return mainlineSource(count, 8 * std::max(1, 4000 / count), 4, "b0: 0");
}

std::string liveOnOneAddress(int count) {
    return npuSource(forEach(count, "b{0} = ub(8)\n") + "T.annotate_address({" + forEach(count, "b{0}: 0, ") + "})\n" +
                     forEach(count, "T.copy(G[0, 0], b{0})\n") + forEach(count, "T.copy(b{0}, G[0, 0])\n"));
}

}  // namespace tileplan::test
