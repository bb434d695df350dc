#include <QTest>
#include <QThread>
#include <future>

#include "tests/support/files.h"
#include "tests/support/python_script.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::PythonScript;

/// Bad and excessive input, and what the user's code cannot do.
class PythonLimitsTest : public QObject {
    Q_OBJECT
private slots:
    /// First, while the parser has not been started.
    void nothingOfTheUsersIsRun();
    void stopsWithAMessage_data();
    void stopsWithAMessage();
    void syntaxErrorsHaveTheirPlace();
    void deepRecursionFitsASmallStack();
    void cancels();
    void threadsShareATree();
};

namespace {

std::string messageOf(const std::string& source) {
    try {
        // A new stack costs steps, and a sanitizer's large frames need many of them to nest deeply.
        const PythonScript script(source, {.limits = {.steps = 4'000'000, .heapBytes = 50 << 20}}, py::Errors::Tolerate,
                                  "k.py");
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace

void PythonLimitsTest::nothingOfTheUsersIsRun() {
    const test::ScratchFolder folder;
    const std::filesystem::path witness = folder.path() / "witness";
    const std::string touch = "open('" + witness.string() + "', 'w')\n";
    for (const char* file : {"sitecustomize.py", "usercustomize.py", "unicodedata.py", "warnings.py",
                             "encodings/__init__.py", "helper.py"}) {
        folder.write(file, touch + "N = 2");
    }
    for (const char* variable : {"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"}) {
        qputenv(variable, folder.path().c_str());
    }
    PythonScript script(touch + "import helper\n宽 = '\\d\\N{BULLET}'", {}, py::Errors::Throw,
                        folder.path() / "kernel.py");
    QCOMPARE(script.show("helper.N, len(宽)").c_str(), "(2, 3)");
    QVERIFY(!std::filesystem::exists(witness));
}

void PythonLimitsTest::stopsWithAMessage_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* name, const QString& source, const char* message) {
        QTest::newRow(name) << source << message;
    };
    row("loop", "while True:\n try:\n  pass\n except BaseException:\n  pass", "endless loop");
    row("raising loop", "while True:\n try:\n  1 // 0\n except Exception:\n  pass", "endless loop");
    row("built-in loop", "sum(range(10 ** 18))", "endless loop");
    row("recursion", "def f():\n f()\nf()", "endless recursion");
    row("power", "x = 9 ** 9 ** 9", "k.py:1:5: error: evaluation stopped: an integer is too large");
    row("shift", "x = 1 << 10 ** 11", "an integer is too large");
    row("list", "x = [0] * 10 ** 11", "a value is too large");
    row("string", "s = 'x'\nwhile True:\n s += s", "a value is too large");
    row("padding", "format(1, '99999999999')", "a value is too large");
    row("width", "x = '%99999999999d' % 1", "a value is too large");
    row("fill", "x = 'a'.ljust(10 ** 11)", "a value is too large");
    row("replacement", "s = 'a' * 900000\nx = s.replace('a', s)", "a value is too large");
    row("memory", "x = [[0] * 500000 for _ in range(1000)]", "50 MiB");
    row("shared structure", "x = [0]\nfor _ in range(99):\n x = [x, x]\nrepr(x)", "evaluation stopped");
    row("cycle", "a = []\na.append(a)\nb = []\nb.append(b)\na == b", "nested too deeply");
    row("methods of methods",
        "def f(): pass\nclass A: pass\nfor _ in range(25000):\n A.f = classmethod(f)\n f = A.f\nf.x",
        "nested too deeply");
    row("brackets", QString(5000, '(') + QString(5000, ')'), "too many nested parentheses");
    row("chain", "x = 1" + QString("+1").repeated(1500), "nested too deeply");
    row("long chain", "x = 1" + QString("+1").repeated(100'000), "nested too deeply");
    row("signs", "x = " + QString(20'000, '-') + "1", "nested too deeply");
    row("tokens", "x = " + QString("1,").repeated(500'000), "the file is too large");
    row("null byte", QString("x = 1\n") + QChar(0), "k.py:2: error: syntax error");
    row("newer syntax", "lazy import os", "newer than the embedded parser");
}

void PythonLimitsTest::stopsWithAMessage() {
    QFETCH(QString, source);
    QFETCH(QString, message);
    const std::string actual = messageOf(source.toStdString());
    QVERIFY2(actual.find(message.toStdString()) != std::string::npos, actual.c_str());
}

void PythonLimitsTest::syntaxErrorsHaveTheirPlace() {
    QCOMPARE(messageOf("x = 1\n宽度 = 1 $ 2\n").c_str(), "k.py:2:8: error: syntax error: invalid syntax");
}

void PythonLimitsTest::deepRecursionFitsASmallStack() {
    std::string result;
    const std::unique_ptr<QThread> thread(QThread::create([&] {
        result = PythonScript("def f(n):\n return sum([f(n - 1) for _ in 'x']) + 1 if n else 0").show("f(900)");
    }));
    thread->setStackSize(512 << 10);
    thread->start();
    thread->wait();
    QCOMPARE(result.c_str(), "900");
}

void PythonLimitsTest::cancels() {
    std::stop_source stop;
    auto work = std::async(std::launch::async, [&] {
        const PythonScript script("while True:\n pass", {.limits = {.steps = INT64_MAX}, .stop = stop.get_token()});
    });
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, work.get());
}

void PythonLimitsTest::threadsShareATree() {
    const auto tree = py::parse("N = 1\nx = sum(len('ab' * N) for _ in range(1000))");
    std::vector<std::future<std::int64_t>> results;
    results.reserve(8);
    for (int index = 0; index < 8; ++index) {
        results.push_back(std::async(std::launch::async, [tree, index] {
            py::Host host;
            py::Interpreter in(host, {.overrides = {{"N", "+" + std::to_string(index)}}});
            return in.attribute(&in.run(tree), "x").asInt().value_or(-1);
        }));
    }
    for (int index = 0; index < 8; ++index) {
        QCOMPARE(results[index].get(), 2000 * index);
    }
}

TILEPLAN_SUITE(PythonLimitsTest)
#include "python_limits_test.moc"
