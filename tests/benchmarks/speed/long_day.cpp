#include <QEventLoop>
#include <QTimer>
#include <QUndoStack>
#include <ctime>
#include <random>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/ui/support/editor.h"

namespace tileplan::bench {

namespace {

/// In MiB, as Linux gives it.
double residentMemory() {
    const std::string status = test::readBytes("/proc/self/status");
    constexpr std::string_view kLabel = "VmRSS:";
    return std::stod(status.substr(status.find(kLabel) + kLabel.size())) / 1024;
}

/// Of every ten steps one changes a value, one changes the source, and the rest move a buffer.
void work(test::Editor& editor, std::mt19937& random, int steps) {
    ui::Document& document = editor.document;
    for (int step = 0; step < steps; ++step) {
        if (step % 10 == 0) {
            ReadRequest request = document.request();
            request.defines["size"] = std::to_string(1 + random() % 200);
            document.setRequest(std::move(request), "Set");
        } else if (step % 10 == 5) {
            const std::string text = test::readBytes(document.sourcePath());
            test::writeBytes(document.sourcePath(), text.starts_with('\n') ? text.substr(1) : '\n' + text);
            document.reload();
        } else {
            const auto storage = static_cast<StorageId>(random() % document.kernel().storages.size());
            editor.selection.select({storage});
            document.apply({{Change::Kind::Pin, storage, static_cast<Bytes>(random() % 240) * kKiB}}, "Pin");
        }
        editor.settle();
    }
}

double cpuWhileIdle(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    const std::clock_t start = std::clock();
    loop.exec();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

void measureLongDay() {
    test::Editor editor;
    editor.openText("kernel.py", kernelOf(60, Pins::Few));
    std::mt19937 random(editor.document.kernel().storages.size());
    // By then the undo stack is full.
    work(editor, random, 1500);
    const double morning = residentMemory();
    work(editor, random, 4500);
    const double evening = residentMemory();
    report("memory, 1,500 to 6,000 edits", fmt::format("{:.0f} MiB to {:.0f} MiB", morning, evening), evening / morning,
           "at most 1.05", evening <= 1.05 * morning);

    constexpr int kIdleMilliseconds = 3000;
    // The last glide ends, the last change of the source is noticed, and the headroom is found.
    cpuWhileIdle(7000);
    const double busy = cpuWhileIdle(kIdleMilliseconds);
    report("an idle window", fmt::format("{:.1f} ms of CPU in 3 s", busy), busy / kIdleMilliseconds, "under 1 ms",
           busy < 1);
}

}  // namespace tileplan::bench
