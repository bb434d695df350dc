#include <QApplication>
#include <stdexcept>

#include <fmt/format.h>

#include "planner_core/kernel/knobs.h"
#include "tests/benchmarks/speed/measure.h"
#include "tests/support/command.h"
#include "tests/ui/support/editor.h"
#include "ui/document/buffer_edits.h"

namespace tileplan::bench {
namespace {

/// A tilelang-ascend kernel of 44 pinned buffers, in four phases that reuse the same bytes. It waits by hand. Its knobs
/// are `rows`, `columns` and `lanes`.
std::string phasedKernel() {
    std::string allocations;
    std::string pins;
    std::string body;
    for (int phase = 0; phase < 4; ++phase) {
        std::string steps;
        std::string sums;
        for (int index = 0, offset = 0; index < 11; ++index) {
            const std::string name = fmt::format("p{}_{}", phase, index);
            const bool isWide = index < 6;
            allocations +=
                fmt::format("            {} = T.alloc_ub((rows, {}), 'float32')\n", name, isWide ? "columns" : "lanes");
            pins += fmt::format("{}: {}, ", name, offset);
            offset += isWide ? 16384 : 1024;
            steps += fmt::format("                T.copy(X[step * rows, 0], {})\n", name);
            sums += fmt::format(
                "                T.tile.add(p{0}_{1}, p{0}_{1}, {2})\n                T.pipe_barrier('v')\n", phase,
                isWide ? 0 : 6, name);
        }
        body += fmt::format(
            "            for step in T.serial(8):\n{1}                T.barrier_all()\n{2}"
            "                T.barrier_all()\n                T.copy(p{0}_0, X[step * rows, 0])\n"
            "                T.copy(p{0}_6, X[step * rows, 0])\n                T.barrier_all()\n",
            phase, steps, sums);
    }
    return fmt::format(
        "import tilelang\nimport tilelang.language as T\n\n\n@tilelang.jit\ndef make():\n"
        "    rows = 32\n    columns = 128\n    lanes = 8\n    assert columns % 8 == 0 and lanes % 8 == 0\n\n"
        "    @T.prim_func\n    def main(X: T.Tensor((4096, 4096), 'float32')):\n"
        "        with T.Kernel(1, is_npu=True) as (cid, vid):\n{}            T.annotate_address({{{}}})\n{}\n"
        "    return main\n",
        allocations, pins, body);
}

void measureNewValue(const std::string& file, const std::string& knob) {
    test::Editor editor;
    editor.open(file);
    const std::int64_t start = numberOf(editor.document.kernel(), knob).value();
    std::vector<double> times;
    // Each is new, so none is remembered.
    for (std::int64_t value = 1; value <= 2 * start; ++value) {
        times.push_back(timeOf([&] {
            ui::setParameter(editor.document, knob, std::to_string(value));
            while (editor.document.isReading()) {
                QApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            QApplication::processEvents();
        }));
        if (numberOf(editor.document.kernel(), knob) != value) {
            times.pop_back();
        }
        editor.settle();
    }
    if (times.empty()) {
        throw std::runtime_error("the kernel takes no other value of " + knob);
    }
    const double worst = percentile(times, 0.95);
    report("a new value on screen",
           fmt::format("95th percentile {:.1f} ms, median {:.1f} ms", worst, percentile(times, 0.5)), worst / kFrame,
           "3 frames", worst < 3 * kFrame);
}

}  // namespace

void measureSizesOf(const std::string& file, const std::string& knob) {
    measureNewValue(file, knob);
    const auto [grown, checked] = sideBySide(
        5, [&] { run(test::programPath("tileplan"), {"grow", file}); },
        [&] { run(test::programPath("tileplan"), {"check", file}); });
    report("grow", fmt::format("{:.0f} ms; check {:.0f} ms", grown, checked), grown / checked, "at most 100",
           grown <= 100 * checked);
}

void measureSizes() {
    const test::ScratchFolder folder;
    measureSizesOf(folder.write("phases.py", phasedKernel()).string(), "rows");
}

}  // namespace tileplan::bench
