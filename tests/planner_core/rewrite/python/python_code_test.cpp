#include <QTest>

#include "planner_core/dialects/registry.h"
#include "planner_core/frontend/python/syntax.h"
#include "planner_core/placement/outcome.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

/// Whatever a buffer or a parameter is called, exported code holds it as a name and as nothing else.
class PythonCodeTest : public QObject {
    Q_OBJECT

private slots:
    void namesStayNames_data();
    void namesStayNames();
    void parametersStayNumbers_data();
    void parametersStayNumbers();
};

namespace {

Kernel pinnedKernel() {
    return *test::readSnippet(R"(
        def make(n=8):
            @T.prim_func
            def main():
                with T.Kernel(1):
                    a = T.alloc_shared((n,), "int8")
                    T.annotate_buffer_offsets({a: 64})
                    a[0] = 1
    )");
}

QString codeOf(const Kernel& kernel, const char* dialect, bool withAllocations) {
    const std::string code = dialectNamed(dialect).code(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan),
                                                        {.withAllocations = withAllocations});
    return QString::fromStdString(py::parse(code)->text);
}

}  // namespace

void PythonCodeTest::namesStayNames_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("key");
    QTest::addColumn<QString>("variable");
    const auto row = [](const char* name, const char* key, const char* variable) {
        QTest::newRow(variable) << name << key << variable;
    };
    row("by['q'][0]", "by['q'][0]", "by_q_0");
    row("宽", "宽", "宽");
    row("a[0], b[0]", "a_0_b_0", "a_0_b_0");
    row("a[run()]", "a_run", "a_run");
    row("a: 0})\nrun({b", "a_0_run_b", "a_0_run_b");
    row("a[0] # b", "a_0_b", "a_0_b");
    row("class", "buffer_class", "buffer_class");
    row("T", "T", "buffer_T");
    row("make_ascend_nz_layout", "make_ascend_nz_layout", "buffer_make_ascend_nz_layout");
}

void PythonCodeTest::namesStayNames() {
    QFETCH(QString, name);
    QFETCH(QString, key);
    QFETCH(QString, variable);
    Kernel kernel = pinnedKernel();
    kernel.storages.at(0).name = name.toStdString();
    QCOMPARE(codeOf(kernel, "tilelang", false), "T.annotate_buffer_offsets({\n    " + key + ": 64,\n})\n");
    for (const char* dialect : {"tilelang", "tilelang-ascend"}) {
        const QString code = codeOf(kernel, dialect, true);
        QVERIFY2(code.contains("\n" + variable + " = T.alloc_") && code.contains(" " + variable + ": 64,"),
                 qPrintable(code));
    }
}

void PythonCodeTest::parametersStayNumbers_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("value");
    QTest::addColumn<QString>("start");
    QTest::newRow("plain") << "n" << "2 * 4" << "n = 2 * 4\n\na = T.alloc_shared((n,), ";
    QTest::newRow("the module's name") << "T" << "8" << "a = T.alloc_shared((8,), ";
    QTest::newRow("a call") << "n" << "int(8)" << "a = T.alloc_shared((8,), ";
    QTest::newRow("two statements") << "n" << "8; run()" << "a = T.alloc_shared((8,), ";
}

void PythonCodeTest::parametersStayNumbers() {
    QFETCH(QString, name);
    QFETCH(QString, value);
    QFETCH(QString, start);
    Kernel kernel = pinnedKernel();
    kernel.parameters = {{name.toStdString(), value.toStdString()}};
    kernel.storages.at(0).shape.at(0).expression = name.toStdString();
    const QString code = codeOf(kernel, "tilelang", true);
    QVERIFY2(code.startsWith(start), qPrintable(code));
}

TILEPLAN_SUITE(PythonCodeTest)
#include "python_code_test.moc"
