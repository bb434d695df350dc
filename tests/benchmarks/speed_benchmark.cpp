// Measures tileplan against its speed goals, each beside its yardstick in the same run: docs/speed.md.
// An argument names the one part to run: day, drag, folder, sizes, core, programs, growth or start.
// Two arguments, a kernel and one of its knobs, measure that kernel.
// `drag FILE BUFFER` measures a drag in it, and `bundle FOLDER` the start of an unpacked bundle.
#include <QApplication>
#include <QLoggingCategory>
#include <string_view>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // It warns of every window feature that it lacks.
    QLoggingCategory::setFilterRules("*.warning=false");
    const QApplication application(argc, argv);
    fmt::print("{:<44} {:<44} {:>8}  {}\n", "what", "measured", "ratio", "goal");
    using namespace tileplan::bench;
    if (argc == 3 && std::string_view(argv[1]) == "bundle") {
        measureStartOfBundle(argv[2]);
        return 0;
    }
    if (argc == 4) {
        measureDragIn(argv[2], argv[3]);
        return 0;
    }
    if (argc == 3) {
        measureCheckOf(argv[1]);
        measureSizesOf(argv[1], argv[2]);
        return 0;
    }
    // The long day comes first, so that memory freed by the others cannot hide its growth.
    const std::initializer_list<std::pair<std::string_view, void (*)()>> parts{
        {"day", measureLongDay}, {"drag", measureDrags},        {"folder", measureFolders}, {"sizes", measureSizes},
        {"core", measureCore},   {"programs", measurePrograms}, {"growth", measureGrowth},  {"start", measureStart}};
    for (const auto& [name, measure] : parts) {
        if (argc < 2 || name == argv[1]) {
            measure();
        }
    }
    return 0;
}
