#include <QRegularExpression>
#include <QTest>
#include <algorithm>
#include <array>

#include "tests/support/files.h"
#include "tests/support/suite.h"

namespace fs = std::filesystem;

namespace {

/// From the bottom up, as docs/maintainers/architecture.md lists them.
const QStringList kLayers{"planner_core/base",
                          "planner_core/hardware",
                          "planner_core/source",
                          "planner_core/kernel",
                          "planner_core/frontend",
                          "planner_core/placement",
                          "planner_core/analysis",
                          "planner_core/repair",
                          "planner_core/rewrite",
                          "planner_core/dialects",
                          "planner_core/project",
                          "planner_core/formats",
                          "ui/base",
                          "ui/theme",
                          "ui/widgets",
                          "ui/ruler",
                          "ui/document",
                          "ui/dialogs",
                          "ui/panels",
                          "ui/charts",
                          "ui/window",
                          "app/options",
                          "app/cli",
                          "app/editor"};

/// "tilelang" for a file in that dialect's folder; else empty.
QString dialectOf(const QString& file) {
    return file.startsWith("planner_core/dialects/") && file.count('/') > 2 ? file.section('/', 2, 2) : QString();
}

/// Why `file` may not include `header`; empty if it may.
QString objectionTo(const QString& file, const QString& header) {
    const auto within = [](const QString& path, const char* folder) { return path.startsWith(folder); };
    const qsizetype own = kLayers.indexOf(file.section('/', 0, 1));
    const qsizetype other = kLayers.indexOf(header.section('/', 0, 1));
    if (own < 0 || other < 0) {
        return "one of the two is in no layer";
    }
    if (other > own) {
        return "that is a layer above";
    }
    if (!dialectOf(header).isEmpty() && dialectOf(header) != dialectOf(file) &&
        file != "planner_core/dialects/registry.cpp") {
        return "only the registry knows a dialect's folder";
    }
    if (within(header, "planner_core/frontend/") &&
        (within(file, "planner_core/placement/") || within(file, "planner_core/analysis/") ||
         within(file, "planner_core/repair/"))) {
        return "these read only the kernel, its trace and the layout";
    }
    if (within(file, "planner_core/frontend/python/") && within(header, "planner_core/frontend/python_kernel/")) {
        return "the Python evaluator knows nothing of kernels";
    }
    return within(header, "ui/") && !within(file, "ui/") && !within(file, "app/editor/") ? "only the editor has Qt"
                                                                                         : "";
}

}  // namespace

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void theRulesObject() {
        QVERIFY(objectionTo("planner_core/repair/fit.cpp", "planner_core/kernel/kernel.h").isEmpty());
        for (const auto& [file, header] : std::initializer_list<std::array<const char*, 2>>{
                 {"planner_core/kernel/kernel.h", "planner_core/placement/outcome.h"},
                 {"planner_core/new/file.cpp", "planner_core/base/text.h"},
                 {"planner_core/dialects/tbe/dialect.cpp", "planner_core/dialects/ascend_c/policy.h"},
                 {"planner_core/analysis/lifetimes.cpp", "planner_core/frontend/python/value.h"},
                 {"planner_core/frontend/python/value.h", "planner_core/frontend/python_kernel/walk.h"},
                 {"app/cli/main.cpp", "ui/base/strings.h"}}) {
            QVERIFY2(!objectionTo(file, header).isEmpty(), file);
        }
    }

    void noIncludeGoesUp() {
        const QRegularExpression include("^#include \"(.+)\"", QRegularExpression::MultilineOption);
        const fs::path root = tileplan::test::repositoryPath("");
        QStringList faults;
        int includes = 0;
        for (const char* top : {"planner_core", "ui", "app"}) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / top)) {
                if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") {
                    continue;
                }
                const QString file = QString::fromStdString(entry.path().lexically_relative(root));
                for (const QRegularExpressionMatch& match :
                     include.globalMatch(QString::fromStdString(tileplan::test::readBytes(entry.path())))) {
                    ++includes;
                    if (const QString why = objectionTo(file, match.captured(1)); !why.isEmpty()) {
                        faults.append(file + " includes " + match.captured(1) + ": " + why);
                    }
                }
            }
        }
        QVERIFY(includes > 1000);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }
};

TILEPLAN_SUITE(LayersTest)
#include "layers_test.moc"
