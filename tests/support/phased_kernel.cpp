#include "tests/support/phased_kernel.h"

#include <fmt/format.h>

namespace tileplan::test {

std::string phasedKernel() {
    constexpr int kTiles = 4;
    constexpr int kRows = 11;
    std::string buffers;
    std::string pins;
    std::string body;
    for (const std::string phase : {"first_stage", "second_stage", "third_stage"}) {
        for (int tile = 0; tile < kTiles; ++tile) {
            buffers += fmt::format("            {}_tile_{} = T.alloc_ub((rows, 128), \"float32\")\n", phase, tile);
            pins += fmt::format("                {}_tile_{}: {},\n", phase, tile, tile * 32768);
        }
        for (int row = 0; row < kRows; ++row) {
            buffers += fmt::format("            {}_row_{} = T.alloc_ub((rows,), \"float32\")\n", phase, row);
            pins += fmt::format("                {}_row_{}: {},\n", phase, row, 140 * 1024 + row * 256);
        }
        body += "            for i in T.serial(4):\n";
        const auto add = [&](const std::string& statement) {
            body += fmt::format("                {}\n                T.barrier_all()\n", statement);
        };
        for (const auto& [kind, count] : {std::pair("tile", kTiles), std::pair("row", kRows)}) {
            const auto name = [&](int index) { return fmt::format("{}_{}_{}", phase, kind, index % count); };
            const std::string place = count == kTiles ? "X[0, 0]" : "Y[0]";
            for (int index = 0; index < count; ++index) {
                add(fmt::format("T.copy({}, {})", place, name(index)));
            }
            for (int index = 0; index < 5 * count; ++index) {
                add(fmt::format("T.tile.add({0}, {0}, {1})", name(index), name(index + 1)));
            }
            for (int index = 0; index < count; ++index) {
                add(fmt::format("T.copy({}, {})", name(index), place));
            }
        }
        add(fmt::format("T.tile.exp({0}_tile_0, {0}_tile_1)", phase));
        add(fmt::format("T.copy({0}_tile_2, {0}_tile_3)", phase));
    }
    return fmt::format(
        "import tilelang\nimport tilelang.language as T\n\n\n@tilelang.jit\ndef attend(rows=64):\n    @T.prim_func\n"
        "    def main(X: T.Tensor((64, 128), \"float32\"), Y: T.Tensor((64,), \"float32\")):\n"
        "        with T.Kernel(1, is_npu=True) as (cid, vid):\n{}            T.annotate_address({{\n{}            "
        "}})\n{}"
        "\n    return main\n",
        buffers, pins, body);
}

}  // namespace tileplan::test
