#include <QAbstractItemView>
#include <QApplication>
#include <QThread>
#include <algorithm>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/ui/support/editor.h"
#include "ui/window/pages.h"

namespace tileplan::bench {
namespace {

struct FolderTimes {
    double firstRows = 0;
    double whole = 0;
    /// The longest turn of the event loop.
    double longestTurn = 0;
};

FolderTimes timesOfFolder(int kernels) {
    test::Editor editor;
    const std::string source = test::readBytes(usualKernel());
    for (int index = 0; index < kernels; ++index) {
        editor.folder.write(fmt::format("group{}/kernel{}.py", index / 20, index), source);
    }
    FolderTimes times;
    times.whole = timeOf([&] { editor.window.pages().openFolder(editor.folder.path()); });
    const QAbstractItemModel& rows = *editor.find<QAbstractItemView>("folderTable")->model();
    while (rows.rowCount() < kernels) {
        times.firstRows = rows.rowCount() == 0 ? 0 : times.firstRows == 0 ? times.whole : times.firstRows;
        times.whole += timeOf([&] {
            QThread::msleep(2);
            times.longestTurn = std::max(times.longestTurn, timeOf([] { QApplication::processEvents(); }));
        });
    }
    times.firstRows = times.firstRows == 0 ? times.whole : times.firstRows;
    return times;
}

}  // namespace

void measureFolders() {
    const FolderTimes few = timesOfFolder(100);
    const FolderTimes many = timesOfFolder(1000);
    report("folder of 1,000 kernels: first rows", fmt::format("{:.0f} ms", many.firstRows), many.firstRows / 1000,
           "1 s", many.firstRows < 1000);
    report("the same: longest turn of the window", fmt::format("{:.1f} ms", many.longestTurn),
           many.longestTurn / kFrame, "3 frames", many.longestTurn < 3 * kFrame);
    report("the same: all, against 100 kernels", fmt::format("{:.0f} ms against {:.0f} ms", many.whole, few.whole),
           many.whole / few.whole, "12 times", many.whole <= 12 * few.whole);
}

}  // namespace tileplan::bench
