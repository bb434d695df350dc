#include <QTest>
#include <random>
#include <set>

#include <fmt/format.h>

#include "planner_core/project/check.h"
#include "planner_core/project/missing_values.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

/// A factory with this heading, whose one buffer has `size` KiB. 300 do not fit. With a one-line heading, it takes
/// lines 2 to 9.
std::string factory(std::string_view heading = "def make(n=1):", std::string_view size = "n",
                    std::string_view margin = "") {
    return fmt::format(
        "{0}\n{2} @T.prim_func\n{2} def main():\n{2}  with T.Kernel(1):\n"
        "{2}   a = T.alloc_shared(({1}) * 1024, 'int8')\n"
        "{2}   T.annotate_buffer_versions({{a: 1}}); T.annotate_buffer_offsets({{a: 0}})\n{2}   T.fill(a, 0)\n"
        "{2} return main\n",
        heading, size, margin);
}

Checked checkCalls(const std::string& text, const ReadRequest& request = {}) {
    const auto program = test::openSnippet(text);
    return check({.program = program.get(), .read = request, .steps = {.calls = true}});
}

/// "rejected 300 of 2": the verdict, the buffer's KiB, and how many calls there are if there are several.
QString gist(const Checked& checked) {
    const std::optional<Bytes> bytes = checked.outcome.blocks.at(0).bytes;
    return QString::fromStdString(
        fmt::format("{} {}{}", verdictName(checked.outcome.verdict), bytes ? std::to_string(*bytes / kKiB) : "?",
                    checked.verdicts.size() > 1 ? fmt::format(" of {}", checked.verdicts.size()) : ""));
}

void callsRow(const char* name, const std::string& text, const char* expected) {
    QTest::newRow(name) << QString::fromStdString(text) << QString(expected);
}

void addPlainCalls() {
    const std::string make = factory();
    callsRow("no call", make, "accepted 1");
    callsRow("a call outranks a default", make + "make(300)", "rejected 300");
    callsRow("also a default that is too large", factory("def make(n=300):") + "make(2)", "accepted 2");
    callsRow("a call that leaves the default", factory("def make(n=300):") + "make(2)\nmake()", "rejected 300 of 2");
    callsRow("the first of equals", make + "make(2)\nmake(3)\nmake(2)", "accepted 2 of 2");
    callsRow("the largest of the rejected", make + "make(300)\nmake(400)\nmake(2)", "rejected 400 of 3");
    callsRow("the last of a loop", make + "for n in range(1, 101):\n make(n if n < 100 else 300)",
             "rejected 300 of 100");
    callsRow("one call many times", make + "for _ in range(10 ** 6):\n make(2)", "accepted 2");
    callsRow("a comprehension", make + "all = [make(n) for n in (2, 300)]", "rejected 300 of 2");
    callsRow("keywords from a dict", make + "make(**{'n': 300})", "rejected 300");
    callsRow("an alias", make + "other = make\nmake(2)\nother(300)", "rejected 300 of 2");
    callsRow("a partial", make + "import functools\nmake(2)\nfunctools.partial(make, n=300)()", "rejected 300 of 2");
    callsRow("the main block", make + "make(2)\nif __name__ == '__main__':\n make(300)", "rejected 300 of 2");
    callsRow("both sides of an unknown", make + "import vendor\nif vendor.small:\n make(2)\nelse:\n make(300)",
             "rejected 300 of 2");
    callsRow("a dead branch", make + "make(2)\nif False:\n make(300)", "accepted 2");
}

void addCallsWithState() {
    const std::string make = "N = 2\n" + factory("def make():", "N");
    callsRow("a constant of the main block", make + "if __name__ == '__main__':\n N = 300\n make()", "rejected 300");
    callsRow("a constant between calls", make + "make()\nN = 300\nmake()\nN = 2", "rejected 300 of 2");
    callsRow("a constant after the call", make + "make()\nN = 300", "accepted 2");
    callsRow("a constant of a helper",
             "N = 2\ndef size(_):\n return N\n" + factory("def make():", "size([])") + "make()\nN = 300\nmake()",
             "rejected 300 of 2");
    callsRow("an attribute of a class",
             "class C:\n n = 2\n def get(self):\n  return self.n\n" + factory("def make():", "C().get()") +
                 "make()\nC.n = 300\nmake()",
             "rejected 300 of 2");
    callsRow("the environment",
             "import os\nos.environ['N'] = '2'\n" + factory("def make():", "int(os.getenv('N'))") +
                 "make()\nos.environ['N'] = '300'\nmake()",
             "rejected 300 of 2");
    callsRow("an object that changes",
             "class C:\n pass\n" + factory("def make(c):", "c.n") + "c = C()\nfor c.n in (2, 300):\n make(c)",
             "rejected 300 of 2");
    const std::string inner =
        "def outer(m=1):\n k = m * N\n @tilelang.jit\n" + factory(" def make(n=1):", "n * k", " ") + " return make\n";
    callsRow("an inner factory", "N = 1\n" + inner + "f = outer(100)\nf(2)\nf(3)", "rejected 300 of 2");
    callsRow("what an outer factory saw", "N = 100\n" + inner + "f = outer()\nN = 1\nf(3)", "rejected 300");
    const std::string op =
        "class Op:\n def __init__(self, m=1):\n  self.m = m\n" + factory(" def make(self, n=1):", "n * self.m", " ");
    callsRow("a second object", op + "Op(1).make(3)\nOp(100).make(3)", "rejected 300 of 2");
    callsRow("an object that is only made", op + "Op(300)", "rejected 300");
    callsRow("an attribute set later", op + "op = Op()\nop.m = 300\nop.make()", "rejected 300");
}

void addUnknownCalls() {
    const std::string make = factory() + "import vendor\n";
    callsRow("an unknown argument", make + "make(vendor.n)", "undecided ?");
    callsRow("unknown keywords", make + "make(**vendor.options)", "undecided ?");
    callsRow("an unknown second call", make + "make(2)\nmake(vendor.n)", "undecided ? of 2");
    callsRow("an unknown that does not matter", factory("def make(n=2, m=1):") + "import vendor\nmake(m=vendor.m)",
             "accepted 2");
    callsRow("a dict that unknown code has had",
             make + "if __name__ == '__main__':\n d = {'n': 2}\n vendor.tune(d)\n make(d['n'])", "undecided ?");
    callsRow("a lambda for unknown code", make + "make(2)\nvendor.time(lambda: make(300))", "rejected 300 of 2");
    callsRow("a lambda for TileLang's profiler", make + "make(2)\ntilelang.profiler.do_bench(lambda: make(300))",
             "rejected 300 of 2");
    callsRow("the factory for unknown code", make + "make(2)\nvendor.pool(make, [300])", "undecided ? of 2");
    const std::string module =
        make + "import torch\nmake(2)\nclass M(torch.nn.Module):\n def forward(self, x):\n  make(x.n)\n";
    callsRow("a module for other files", module, "accepted 2");
    callsRow("a module within another", module + "torch.nn.Sequential(M())", "undecided ? of 2");
    const std::string function =
        make +
        "import torch\nclass F(torch.autograd.Function):\n @staticmethod\n def forward(ctx, x):\n  make(2)\n"
        " @staticmethod\n def backward(ctx, g):\n  make(g.n)\n";
    callsRow("no backward pass", function + "F.apply(vendor.x)", "accepted 2");
    callsRow("a backward pass", function + "F.apply(vendor.x)\nvendor.loss.backward()", "undecided ? of 2");
    callsRow("a registered function", make + "make(2)\n@vendor.register\ndef run(x):\n make(x)", "undecided ? of 2");
    callsRow(
        "an operator of torch's",
        make + "import torch\n@torch.library.custom_op('my::op')\ndef op(x):\n make(x)\nop(2)\ntorch.ops.my.op(300)",
        "undecided ? of 2");
    callsRow("a function chosen by an unknown", make + "make(2)\ndef run(x):\n make(x)\n[run, print][vendor.mode](300)",
             "undecided ? of 2");
    callsRow("a method chosen by an unknown",
             make + "make(2)\nclass C:\n def run(self, x):\n  make(x)\ngetattr(C(), vendor.mode)(300)",
             "undecided ? of 2");
    callsRow("a global chosen by an unknown", make + "make(2)\ndef run(x):\n make(x)\nglobals()[vendor.mode](300)",
             "undecided ? of 2");
    callsRow("the counts of a cache",
             make + "import functools\n@functools.cache\ndef run(x):\n make(x)\nrun(2)\nrun.cache_info()",
             "accepted 2");
    callsRow("a loop with a progress bar", make + "from tqdm import tqdm\nfor n in tqdm([2, 300]):\n make(n)",
             "rejected 300 of 2");
    callsRow("numpy's product", make + "import numpy as np\nmake(int(np.prod((2, 150))))", "rejected 300");
    callsRow("a function that nothing calls", make + "make(2)\ndef bench():\n make(300)", "rejected 300 of 2");
    callsRow("a wrapper for other files", make + "make(2)\ndef run(x):\n make(x)", "accepted 2");
    callsRow("only such a wrapper", make + "def run(x):\n make(x)", "undecided ?");
    callsRow("a wrapper's default that no call leaves", make + "def run(n=300):\n make(n)\ndef demo():\n run(2)",
             "accepted 2");
    callsRow("a call that fails", factory("def make(n=1):\n assert n < 8") + "make(2)\nmake(9)", "undecided 2 of 2");
    callsRow("a call that is not reached", make + "make(2)\nmake([300][1])", "undecided 2");
    callsRow("a limit", make + "make(2)\nx = [0] * 10 ** 7\nmake(300)", "undecided 2");
}

void addTestsAndTuning() {
    const std::string make = factory("def make(n=1):\n assert n != 7") + "import pytest\n";
    const std::string cases = "@pytest.mark.parametrize('n', [2, {}])\ndef test_it(n):\n";
    const auto with = [&](std::string_view last) { return make + fmt::format(fmt::runtime(cases), last); };
    callsRow("a case of a test", with("300") + " make(n)", "rejected 300 of 2");
    callsRow("a case that is marked", with("pytest.param(300, marks=pytest.mark.xfail)") + " make(n)", "accepted 2");
    callsRow("a case that skips itself", with("300") + " if n > 99:\n  pytest.skip()\n make(n)", "accepted 2");
    callsRow("a test in a class",
             make + "make(2)\nclass TestIt:\n def run(self, n):\n  make(n)\n def test_it(self):\n  self.run(300)",
             "rejected 300 of 2");
    const std::string tests = make + "class TestIt:\n n = 2\n def test_it(self):\n  make(self.n)\n";
    callsRow("a method's set-up", tests + " def setup_method(self, method):\n  self.n = 300", "rejected 300");
    callsRow("a class's set-up", tests + " @classmethod\n def setUpClass(cls):\n  cls.n = 300", "rejected 300");
    callsRow("a module's set-up", tests + "def setup_module():\n TestIt.n = 300", "rejected 300");
    callsRow("a class's fixture", tests + " @pytest.fixture(autouse=True)\n def prepare(self):\n  self.n = 300",
             "undecided ?");
    callsRow("an inherited test", tests + "class TestMore(TestIt):\n n = 300", "rejected 300 of 2");
    callsRow("the cases of a class",
             make + "@pytest.mark.parametrize('n', [2, 300])\nclass TestIt:\n def test_it(self, n):\n  make(n)",
             "rejected 300 of 2");
    callsRow("cases for a fixture",
             make + "@pytest.mark.parametrize('n', [2], indirect=True)\ndef test_it(n):\n make(n)", "undecided ?");
    callsRow("an expected error", make + "def test_it():\n with pytest.raises(Exception):\n  make(300)\n make(2)",
             "accepted 2");
    callsRow("a refusal that is caught", make + "for n in (7, 2):\n try:\n  make(n)\n except AssertionError:\n  pass",
             "accepted 2");
    callsRow("too many cases", make + "@pytest.mark.parametrize('n', range(5000))\ndef test_it(n):\n make(2)",
             "undecided 2");
    const auto tuned = [](std::string_view configs) {
        return factory(
            fmt::format("import vendor\n@tilelang.autotune(configs={})\n@tilelang.jit\ndef make(n=1):", configs));
    };
    callsRow("a config is no call", tuned("[{'n': 2}, {'n': 300}]") + "make()", "accepted 2");
    callsRow("nor is the first", tuned("[{'n': 300}, {'n': 2}]") + "make()", "accepted 2");
    callsRow("no config fits", tuned("[{'n': 300}, {'n': 400}]") + "make()", "rejected 300");
    callsRow("a call outranks a config", tuned("[{'n': 2}]") + "make(300)", "rejected 300");
    callsRow("unknown configs", tuned("vendor.configs") + "make()", "undecided ?");
}

}  // namespace

class OwnCallsTest : public QObject {
    Q_OBJECT

private slots:
    void theWorstCallDecides_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        addPlainCalls();
        addCallsWithState();
        addUnknownCalls();
        addTestsAndTuning();
    }

    void theWorstCallDecides() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(gist(checkCalls(text.toStdString())), expected);
    }

    /// In a file with many kernels, a call is read from a slice of it.
    void otherKernelsChangeNothing_data() { theWorstCallDecides_data(); }

    void otherKernelsChangeNothing() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        std::string others;
        for (int index = 0; index < 17; ++index) {
            others += factory(fmt::format("def other{}(n=1):", index));
        }
        const std::string name = test::openSnippet(text.toStdString())->kernels({}, {}).at(0).name;
        QCOMPARE(gist(checkCalls(others + text.toStdString(), {.kernel = name})), expected);
    }

    void aGivenValueGoesIntoEachCall() {
        const std::string text = factory("def make(n=1, m=1):", "n * m") + "make(1, 2)\nmake(1, 3)\nmake(2, 3)";
        QCOMPARE(gist(checkCalls(text, {.defines = {{"n", "100"}}})), "rejected 300 of 2");
        QCOMPARE(gist(checkCalls(text, {.defines = {{"n", "100"}, {"m", "1"}}})), "accepted 100");
        QVERIFY_THROWS_EXCEPTION(InputError, checkCalls(text, {.defines = {{"k", "1"}}}));
    }

    void aNamedCallIsShownWithTheWorst() {
        const Checked checked = checkCalls(factory() + "make(2)\nmake(300)", {.call = 1});
        QCOMPARE(gist(checked), "rejected 2 of 2");
        const Diagnostic& problem = checked.outcome.diagnostics.at(0);
        QCOMPARE(problem.code, Code::RejectedCall);
        QCOMPARE(problem.where.line, 11);
        QVERIFY(problem.message.text().starts_with("call 2 (n=300) is rejected: a "));
    }

    void aLaunchOfOneCallIsAKernel() {
        const auto program = test::openSnippet(
            "def make(n):\n @T.prim_func\n def main():\n  for size in (8, 16)[:n]:\n   with T.Kernel(1):\n"
            "    a = T.alloc_shared(size, 'int8'); a[0] = 1\nmake(1)\nmake(2)");
        QCOMPARE(program->kernels({}, {}).back().name, "make#2");
        const Checked checked =
            check({.program = program.get(), .read = {.kernel = "make#2"}, .steps = {.calls = true}});
        QCOMPARE(checked.kernel->call.number, 2);
        QCOMPARE(checked.verdicts.size(), 1U);
    }

    void eachCallHasItsOwnOptions() {
        const Checked checked =
            checkCalls(factory() +
                       "tilelang.compile(make(2))\n"
                       "tilelang.compile(make(2), pass_configs={'tl.enable_auto_schedule': False})");
        QCOMPARE(checked.verdicts.size(), 2U);
        QCOMPARE(checked.verdicts[0].verdict, Verdict::Accepted);
        QCOMPARE(checked.outcome.diagnostics.at(0).code, Code::NeedsAutoSchedule);
    }

    void conditionsAreAskedForOnce() {
        const Checked checked = checkCalls(
            "import vendor\nwide = vendor.wide\ndef make(flag):\n @T.prim_func\n def main():\n  with T.Kernel(1):\n"
            "   a, b, c = [T.alloc_shared(64, 'int8') for _ in (0, 1, 2)]\n"
            "   T.annotate_buffer_versions({a: 1}); T.annotate_buffer_offsets({a: 0}); T.fill(a, 0)\n"
            "   if flag: T.fill(b, 0)\n   if wide: T.fill(c, 0)");
        QCOMPARE(checked.outcome.diagnostics.size(), 1U);
        QVERIFY(valuesAskedBy(checked.outcome.diagnostics[0]) == (std::vector<std::string>{"flag", "wide"}));
    }

    void askedNamesAreFoundAgain() {
        const std::vector<std::string> names{"n", "sizes['k']", "x.shape[0]"};
        QVERIFY(valuesAskedBy({.message = askingFor("it is not known", names)}) == names);
        QVERIFY(valuesAskedBy({.message = "the build is not known: give --target"}).empty());
    }

    /// Random scripts that call the kernel and change what it reads, against a plain account of the sizes.
    void noCallIsMissed() {
        std::mt19937 random(14);
        for (int round = 0; round < 20; ++round) {
            std::string text = "N = 1\nD = {'k': 1}\n" + factory("def make(n=1):", "n * N * D['k']");
            int global = 1;
            int entry = 1;
            std::set<Bytes> expected;
            for (int line = 0; line < 60; ++line) {
                const int value = 1 + static_cast<int>(random() % 6);
                if (const auto kind = random() % 8; kind == 0) {
                    text += fmt::format("N = {}\n", global = value);
                } else if (kind == 1) {
                    text += fmt::format("D['k'] = {}\n", entry = value);
                } else {
                    text += fmt::format("make({})\n", value);
                    expected.insert(kKiB * value * global * entry);
                }
            }
            std::set<Bytes> found;
            const Checked checked = checkCalls(text);
            for (const ReadCall& call : checked.calls->all) {
                found.insert(call.kernel->storages.at(0).footprint.slotBits / 8);
            }
            QVERIFY2(found == expected, text.c_str());
        }
    }
};

TILEPLAN_SUITE(OwnCallsTest)
#include "own_calls_test.moc"
