#include <QApplication>
#include <QMouseEvent>
#include <QTest>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/support/phased_kernel.h"
#include "tests/ui/support/editor.h"

namespace tileplan::bench {

namespace {

enum class Waits { ByCompiler, ByHand };

/// A tilelang-ascend kernel with memory planning on, whose buffers b0, b1, … take UB twice over. Each is live for a few
/// statements, every tenth starts together with the next, and some are pinned.
std::string plannedKernelOf(int buffers, Waits waits) {
    std::string lines;
    for (int index = 0; index < buffers; ++index) {
        lines += fmt::format("        b{} = T.alloc_ub(({}, 256), \"float32\")\n", index, 4 + index % 5);
    }
    lines += "        T.annotate_address({b0: 0, b25: 131072, b45: 163840})\n";
    std::string lastPipe;
    const auto add = [&](const std::string& pipe, const std::string& statement) {
        if (waits == Waits::ByHand && !lastPipe.empty()) {
            lines += pipe == lastPipe ? fmt::format("        T.pipe_barrier(\"{}\")\n", pipe)
                                      : fmt::format("        T.set_flag({0})\n        T.wait_flag({0})\n",
                                                    fmt::format("'{}', '{}', 0", lastPipe, pipe));
        }
        lines += "        " + statement + "\n";
        lastPipe = pipe;
    };
    for (int index = 0; index < buffers + 4; ++index) {
        if (index < buffers && index % 10 == 8) {
            add("v", fmt::format("T.tile.exp(b{}, b{})", index, index + 1));
        } else if (index < buffers && index % 10 != 9) {
            add("mte2", fmt::format("T.copy(X[0, 0], b{})", index));
        }
        if (index >= 4) {
            add("mte3", fmt::format("T.copy(b{}, X[0, 0])", index - 4));
        }
    }
    return fmt::format(
        "import tilelang\nimport tilelang.language as T\n\n\n@T.prim_func\n"
        "def main(X: T.Tensor((64, 256), \"float32\")):\n    with T.Kernel(1, is_npu=True) as (cid, vid):\n{}\n\n"
        "tilelang.compile(main, pass_configs={{tilelang.PassConfigKey.TL_ASCEND_MEMORY_PLANNING: True, "
        "tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC: {}}})\n",
        lines, waits == Waits::ByCompiler ? "True" : "False");
}

/// A step is a mouse move and all that it sets off: the repack, the diagnostics, the panels and the repaint. With
/// `panel`, the command for a bottom tab, that tab is open and the lifetimes are unfolded.
void measureDrag(const std::string& what, const std::string& source, double frames, const std::string& buffer = "b0",
                 const char* panel = nullptr) {
    test::Editor editor;
    editor.openText("kernel.py", source);
    if (panel != nullptr) {
        editor.choose(panel);
        editor.rulers().resetZoom();
        editor.rulers().setUnfolded(editor.document.kernel().storages[editor.idOf(buffer)].pool, true);
        editor.settle();
    }
    ui::RulerView& rulers = editor.rulers();
    const auto send = [&](QEvent::Type type, QPoint point) {
        QMouseEvent event(type, point, rulers.viewport()->mapToGlobal(point),
                          type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(rulers.viewport(), &event);
        QApplication::processEvents();
    };
    QPoint point = rulers.blockRect(editor.idOf(buffer)).center();
    send(QEvent::MouseButtonPress, point);
    // A hand takes about as long from the press to the first move.
    QTest::qWait(100);
    const int left = point.x();
    std::vector<double> steps;
    for (int step = 0; step < 1000; ++step) {
        point.setX(left + 20 + 8 * std::abs(step % 100 - 50));
        steps.push_back(timeOf([&] { send(QEvent::MouseMove, point); }));
    }
    if (!editor.document.isDragging() || editor.document.plan() == editor.document.kernel().sourcePlan) {
        throw std::runtime_error("the drag did not take hold");
    }
    rulers.abortDrag();
    const double worst = percentile(steps, 0.99);
    report(what, fmt::format("99th percentile {:.1f} ms, median {:.1f} ms", worst, percentile(steps, 0.5)),
           worst / kFrame, fmt::format("{} frame", frames), worst < frames * kFrame);
}

void measureUnfoldedDrags(const std::string& source, const std::string& buffer) {
    for (const auto& [tab, panel] :
         {std::pair("Problems", "goProblems"), std::pair("Occupancy", "goOccupancy"), std::pair("Sweep", "goSweep")}) {
        measureDrag(fmt::format("drag step, lifetimes and {}", tab), source, 0.25, buffer, panel);
    }
}

}  // namespace

void measureDragIn(const std::string& file, const std::string& buffer) {
    measureUnfoldedDrags(test::readBytes(file), buffer);
}

void measureDrags() {
    measureUnfoldedDrags(test::phasedKernel(), "first_stage_tile_0");
    measureDrag("drag step, 60 buffers", kernelOf(60, Pins::Few), 0.25);
    measureDrag("drag step, 60 buffers, planning on", plannedKernelOf(60, Waits::ByCompiler), 0.25);
    measureDrag("drag step, the same with waits by hand", plannedKernelOf(60, Waits::ByHand), 0.25);
    measureDrag("drag step, 5,000 buffers", kernelOf(5000, Pins::Few), 1);
    measureDrag("drag step, 5,000 pins on one address", kernelOf(5000, Pins::AllOnOneAddress), 1);
}

}  // namespace tileplan::bench
