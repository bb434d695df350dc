#include <QApplication>
#include <QMouseEvent>
#include <stdexcept>

#include <fmt/core.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/ui/support/editor.h"

namespace tileplan::bench {

namespace {

constexpr double kFrame = 1000.0 / 60;

/// A step is a mouse move and all that it sets off: the repack, the diagnostics, the panels and the repaint.
void measureDrag(const std::string& what, int buffers, Pins pins, double frames) {
    test::Editor editor;
    editor.openText("kernel.py", kernelOf(buffers, pins));
    ui::RulerView& rulers = editor.rulers();
    const auto send = [&](QEvent::Type type, QPoint point) {
        QMouseEvent event(type, point, rulers.viewport()->mapToGlobal(point),
                          type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(rulers.viewport(), &event);
        QApplication::processEvents();
    };
    QPoint point = rulers.blockRect(editor.idOf("b0")).center();
    send(QEvent::MouseButtonPress, point);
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

}  // namespace

void measureDrags() {
    measureDrag("drag step, 60 buffers", 60, Pins::Few, 0.25);
    measureDrag("drag step, 5,000 buffers", 5000, Pins::Few, 1);
    measureDrag("drag step, 5,000 pins on one address", 5000, Pins::AllOnOneAddress, 1);
}

}  // namespace tileplan::bench
