#include <QTest>
#include <string>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/trace.h"
#include "tests/support/files.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

class PythonKernelTest : public QObject {
    Q_OBJECT

private slots:
    void findsKernels_data();
    void findsKernels();
    void readsEachLaunch();
    void writesInTheRightLaunch();
    void tellsGpuKernelsApart();
    void findsParameters_data();
    void findsParameters();
    void takesGivenValues();
    void asksOnlyForWhatMatters();
    void reportsErrors_data();
    void reportsErrors();
    void namesStorages_data();
    void namesStorages();
    void computesSizes_data();
    void computesSizes();
    void recordsTheTrace();
    void readsMacrosOfOtherFiles();
    void doubtsWhatItCannotSee_data();
    void doubtsWhatItCannotSee();
    void takesAnnotationsThatNoCallMakes();
    void doubtsOptionsThatMayHoldPassConfigs();
};

namespace {

void row(const char* name, const char* text, const char* expected) {
    QTest::newRow(name) << QString(text) << QString(expected);
}

void addColumns() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
}

/// Expands each line `KERNEL size` to a prim_func `main`, and `LAUNCH size` to a launch, with a buffer of that size.
std::string expand(const QString& text) {
    QString result;
    for (const QString& line : text.split('\n')) {
        const QString words = line.trimmed();
        const QString margin = line.left(line.indexOf(words));
        const QString launch = "with T.Kernel(1): a = T.alloc_shared(" + words.mid(7) + ", 'int8'); a[0] = 1\n";
        result += words.startsWith("KERNEL")   ? margin + "@T.prim_func\n" + margin + "def main():\n " + margin + launch
                  : words.startsWith("LAUNCH") ? margin + launch
                                               : line + "\n";
    }
    return result.toStdString();
}

QString shapeOf(const Kernel& kernel) {
    return QString::fromStdString(formatShape(kernel.storages.at(0).shape));
}

QString parametersOf(const Kernel& kernel) {
    std::vector<std::string> parts;
    parts.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters) {
        parts.push_back(parameter.value
                            ? fmt::format("{}={} ({})", parameter.name, *parameter.value, parameter.origin.text())
                            : parameter.name + (parameter.needed ? " needed" : " unknown"));
    }
    return QString::fromStdString(join(parts, ", "));
}

}  // namespace

void PythonKernelTest::findsKernels_data() {
    addColumns();
    row("none", "def helper(): return 1", "");
    row("a prim_func", "KERNEL 8", "main");
    row("factories", "def first():\n KERNEL 8\ndef second(n):\n KERNEL n", "first second");
    row("eager", "@tilelang.jit\ndef eager(x):\n LAUNCH 8", "eager");
    row("a method", "class Model:\n def build(self):\n  KERNEL 8", "Model.build");
    row("a jit within a factory", "def outer(n):\n @tilelang.jit\n def inner(m):\n  KERNEL m\n return inner", "outer");
    row("a wrapper is none", "def make():\n KERNEL 8\n@tilelang.jit\ndef wrapper():\n return make()", "make");
    row("a macro is none", "@T.macro\ndef body():\n LAUNCH 8\n@T.prim_func\ndef main():\n body()", "main");
    row("a macro of an eager kernel", "@T.macro\ndef body():\n LAUNCH 8\n@tilelang.jit\ndef eager():\n body()",
        "eager");
    row("two launches", "@T.prim_func\ndef both():\n LAUNCH 8\n LAUNCH 16", "both both#2");
    row("a macro called twice",
        "def make():\n @T.macro\n def body(n):\n  LAUNCH n\n @T.prim_func\n def main():\n  body(1)\n  body(2)",
        "make make#2");
    row("built by a generator", "def make():\n def one(n):\n  KERNEL n\n return tuple(one(n) for n in (1, 2))",
        "make make#2");
    row("built by map", "def make():\n def one(n):\n  KERNEL n\n return list(map(one, (1, 2)))", "make make#2");
    row("one of two", "def make(wide=True):\n if wide:\n  KERNEL 8\n else:\n  KERNEL 4\n return main", "make");
    row("the one returned", "def make():\n KERNEL 8\n spare = main\n KERNEL 4\n return main", "make");
    row("the one returned, with an attribute", "def make():\n KERNEL 8\n KERNEL 4\n return main.with_attr('name', 'k')",
        "make");
    row("one of two, by an unknown", "def make(n):\n if n == 0:\n  KERNEL 8\n  return main\n KERNEL 4\n return main",
        "make");
    row("one that fails", "def make():\n assert False\n KERNEL 8\n KERNEL 4", "make");
}

void PythonKernelTest::findsKernels() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    QStringList names;
    for (const KernelEntry& entry : test::openSnippet(expand(text))->kernels({}, {})) {
        names << QString::fromStdString(entry.name);
    }
    QCOMPARE(names.join(' '), expected);
}

void PythonKernelTest::readsEachLaunch() {
    const auto program = test::openSnippet(expand("@T.prim_func\ndef both():\n LAUNCH 8\n LAUNCH 16"));
    QCOMPARE(shapeOf(*readKernel(*program, {.kernel = "both"})), "8");
    const auto second = readKernel(*program, {.kernel = "both#2"});
    QCOMPARE(shapeOf(*second), "16");
    QCOMPARE(test::namesOf(*second), "a");
    QCOMPARE(second->where.line, 5);
    QCOMPARE(second->storages.front().where.file, "");
}

void PythonKernelTest::writesInTheRightLaunch() {
    const auto program = test::openSnippet(R"(
        @T.prim_func
        def both():
            with T.Kernel(1):
                a = T.alloc_shared(8, "int8")
            with T.Kernel(1):
                ring = [T.alloc_shared(8, "int8")]
                ring[0][0] = 1
    )");
    const auto kernel = readKernel(*program, {.kernel = "both#2"});
    const Plan plan{.choices = {{.offset = 64, .versions = 1}}};
    const std::string text = applyTextEdits(*program->source(), program->rewrite(*kernel, plan, {}).edits).text;
    QVERIFY2(text.find("ring[0]: 64") != std::string::npos, text.c_str());
}

void PythonKernelTest::tellsGpuKernelsApart() {
    const auto open = [](std::string_view launch) {
        return openProgram(
            decodeSource("kernel.py", fmt::format("import tilelang.language as T\n@T.prim_func\ndef main():\n"
                                                  " with {}:\n  a = T.alloc_shared(8, 'int8')\n",
                                                  launch)));
    };
    QCOMPARE(readKernel(*open("T.Kernel(4) as bx"), {})->dialect, "tilelang");
    QVERIFY_THROWS_EXCEPTION(ForeignFile, open("T.Kernel(4) as bx, T.alloc_fragment(8, 'int8')"));
    QVERIFY_THROWS_EXCEPTION(ForeignFile, open("T.Kernel(4, 4, threads=128) as (bx, by)"));
}

// A factory `make` takes lines 2 to 6. Each expects the shape, then the parameters.
void PythonKernelTest::findsParameters_data() {
    addColumns();
    const auto after = [](const char* name, const char* text, const char* expected) {
        QTest::newRow(name) << "def make(n, m=2):\n KERNEL n * m\n return main\n" + QString(text) << QString(expected);
    };
    after("no call", "", "n * m: n needed, m=2 (default)");
    after("the top level; the call goes first", "make(3, 5)\nmake(4)",
          "15: n=3 (the call on line 7), m=5 (the call on line 7)");
    after("the main block", "if __name__ == '__main__':\n for n in (7, 8):\n  make(n=n)",
          "14: n=7 (the call on line 9), m=2 (default)");
    after("argparse",
          "def main():\n import argparse\n p = argparse.ArgumentParser()\n p.add_argument('--rows', type=int, "
          "default=9)\n"
          " make(p.parse_args().rows)\nif __name__ == '__main__':\n main()",
          "18: n=9 (the call on line 11), m=2 (default)");
    after("parametrize",
          "import pytest\n@pytest.mark.parametrize('a, b', [pytest.param(2, 3), (4, 5)])\n@pytest.mark.slow\n"
          "@pytest.mark.parametrize('c', [10])\ndef test_it(a, b, c, fixture):\n make(a * b + c)",
          "32: n=16 (the call on line 12), m=2 (default)");
    after("a tensor through a wrapper",
          "import torch\n@torch.compiler.disable\ndef run(x):\n rows, cols = x.shape\n return make(cols)(x)\n"
          "if __name__ == '__main__':\n run(torch.randn(4, 48).npu().view(8, -1))",
          "48: n=24 (the call on line 11), m=2 (default)");
    after("a function that nothing calls", "def benchmark(size=11):\n make(size)",
          "22: n=11 (the call on line 8), m=2 (default)");
    after("of those, one that knows every value", "def wrap(x):\n make(x)\ndef demo(label):\n make(6)",
          "12: n=6 (the call on line 10), m=2 (default)");
    after("past an error", "if __name__ == '__main__':\n 1 // 0\n make(3)",
          "6: n=3 (the call on line 9), m=2 (default)");

    row("autotune",
        "@tilelang.autotune(configs=lambda n: [dict(m=m) for m in (n, 4)])\n@tilelang.jit\ndef make(n, m):\n KERNEL n "
        "* m\nmake(3)",
        "9: n=3 (the call on line 8), m=3 (autotune config 1)");
    row("autotune from packed arguments",
        "@tilelang.autotune(lambda args, kwargs: [{'m': args[0]}])\n@tilelang.jit\ndef make(n, m):\n KERNEL m\nmake(3)",
        "3");
    row("the value of a folded constant",
        "def make():\n n = T.ceildiv(9, 2)\n KERNEL (n.value, n, len(range(n)) + T.min(1, 2).value)", "5 × 5 × 6");
    row("a number is no tensor",
        "def make(n=3):\n T.ceildiv(n, 2).astype('int8')\n KERNEL 1 if hasattr(n, 'dtype') else n", "3");
    row("a tensor of a dtype that is not torch's",
        "import torch\ndef make(x):\n KERNEL x.shape[0]\nmake(torch.zeros(3, dtype=T.int8))", "3");
    row("an endless loop after it", "N = 4\ndef make():\n KERNEL N\nwhile True:\n pass", "4");
    row("a long loop after it that changes a constant",
        "N = 4\ndef make():\n KERNEL N\ndef grow():\n global N\n N += 1\n return N < 99999\nwhile grow():\n pass", "N");
    row("an optional import after it",
        "N = 4\ndef make():\n KERNEL N\ntry:\n import extra\nexcept ImportError:\n N = 8", "N");
    row("a list that unknown code fills after it", "import vendor\nL = [4]\ndef make():\n KERNEL L[0]\nvendor.fill(L)",
        "L[0]");
    row("autotune with no call", "@tilelang.autotune(configs=[{'m': 5}])\n@tilelang.jit\ndef make(m=None):\n KERNEL m",
        "5: m=5 (autotune config 1)");
    row("a kernel's result",
        "@tilelang.jit(out_idx=[-1])\ndef produce():\n @T.prim_func\n def main(Y: T.Tensor((12, 4), 'int8')):\n  "
        "LAUNCH 1\n return main\n"
        "def make(n):\n KERNEL n\nmake(produce()().shape[0])",
        "12: n=12 (the call on line 12)");
    row("an inner factory",
        "def make(n):\n @tilelang.jit\n def inner(m, k=2):\n  KERNEL n * m * k\n return inner\nif __name__ == "
        "'__main__':\n make(3)(5)",
        "30: n=3 (the call on line 10), m=5 (the call on line 10), k=2 (default)");
    row("an object",
        "class Tiling:\n rows = 6\ndef make(t):\n KERNEL t.rows\nif __name__ == '__main__':\n make(Tiling())", "6");
    row("a constructor's",
        "class Op:\n def __init__(self, n):\n  self.n = n * 2\n def make(self, m=3):\n  KERNEL self.n * m\nOp(4)",
        "24: n=4 (the call on line 9), m=3 (default)");
    row("a global of the main block", "def make():\n KERNEL size\nif __name__ == '__main__':\n size = 5\n make()", "5");
    row("a choice of kernel", "def make(n):\n if n == 0:\n  KERNEL 8\n  return main\n KERNEL 4\n return main",
        "4: n needed");
    row("a static argument", "@T.prim_func\ndef main(bias: None, rows: 3):\n LAUNCH rows if bias is None else 1", "3");
    row("only the constants that the layout uses",
        "A, B, C, D = 1, 2, 3, 4\ndef half(n):\n return n // B\ndef make():\n grid = C\n rows = half(8) if A else 1\n "
        "KERNEL rows",
        "4: A=1 (the constant on line 2), B=2 (the constant on line 2)");
    row("a helper with an unknown decorator",
        "import vendor\n@vendor.scaled\ndef size():\n return 4\ndef make():\n rows = size()\n KERNEL rows", "rows");
    row("a module constant", "ROWS, SPARE = 4, 5\ndef make():\n KERNEL ROWS", "4: ROWS=4 (the constant on line 2)");
    row("T.const from a tensor",
        "import torch\n@tilelang.jit\ndef make(x, eps: T.float32):\n h = T.const('h')\n x: T.Tensor[(T.dynamic('n'), "
        "h), x.dtype]\n LAUNCH h\n"
        "def test_it():\n make(torch.empty(3, 40), 0.1)",
        "40: h=40 (the call on line 9)");
    row("T.const with no call",
        "@tilelang.jit\ndef make(x):\n h, w = T.const('h, w')\n x: T.Tensor[[w, h], T.int8]\n LAUNCH h",
        "h: h needed, w unknown");
}

void PythonKernelTest::findsParameters() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    const auto program = test::openSnippet(expand(text));
    const auto kernel = readKernel(*program, {.kernel = program->kernels({}, {}).back().name});
    QCOMPARE(expected.contains(':') ? shapeOf(*kernel) + ": " + parametersOf(*kernel) : shapeOf(*kernel), expected);
}

void PythonKernelTest::takesGivenValues() {
    const auto shape = [](const char* text, const Defines& defines) {
        return shapeOf(*test::readSnippet(expand(text), {.defines = defines}));
    };
    QCOMPARE(shape("def make(n, m=2):\n KERNEL n * m\nmake(3)", {{"n", "5"}, {"m", "7"}}), "35");
    QCOMPARE(shape("N = 3\ndef make(n):\n KERNEL n\nif __name__ == '__main__':\n make(N * 2)", {{"N", "5"}}), "10");
    QCOMPARE(shape("def make(dtype=T.int8):\n KERNEL dtype.bytes", {{"dtype", "float32"}}), "4");
    QCOMPARE(
        shape("import torch\ndef make(dtype=torch.int8):\n KERNEL {torch.float16: 2}[dtype]", {{"dtype", "float16"}}),
        "2");
    QCOMPARE(shape("def make(x):\n rows, cols = x.shape\n KERNEL cols", {{"cols", "6"}}), "6");
    QCOMPARE(shape("def make():\n def inner(m):\n  KERNEL m\n return inner(3)", {{"m", "4"}}), "4");
    const char* const withEnum =
        "import enum\nclass Size(enum.Enum):\n S = 1\n L = 9\ndef make(size=Size.S):\n KERNEL size.value";
    QCOMPARE(shape(withEnum, {{"size", "L"}}), "9");
    QCOMPARE(shape(withEnum, {{"size", "Size.L"}}), "9");
    QCOMPARE(shapeOf(*test::readSnippet(expand("KERNEL 8"), {.defines = {{"x", "1"}}, .ignoreUnusedDefines = true})),
             "8");
}

void PythonKernelTest::asksOnlyForWhatMatters() {
    const auto kernel = test::readSnippet(
        expand("import vendor\ndef make(batch, n):\n assert batch > 0\n if batch % 2:\n"
               "  raise ValueError('odd')\n cores, lanes = vendor.cores(), vendor.lanes()\n KERNEL n * lanes"));
    QCOMPARE(parametersOf(*kernel), "n needed, lanes needed, batch unknown");
}

void PythonKernelTest::reportsErrors_data() {
    addColumns();
    row("an assert", "def make(n=3):\n assert n % 2 == 0, f'{n} is odd'\n KERNEL n",
        "kernel.py:3:2: error: AssertionError: 3 is odd");
    row("a raise below a call", "def make(n):\n raise ValueError('no')\n KERNEL n\nmake(1)",
        "kernel.py:3:2: error: ValueError: no");
    row("in a prim_func at the top level", "KERNEL missing", "NameError: name 'missing' is not defined");
    row("an assert on a constant", "size = 4\nassert size < 8, 'too wide'\nKERNEL size # -D",
        "kernel.py:3:1: error: AssertionError: too wide");
    row("a shape of floats", "KERNEL 8 / 2", "TypeError: a shape must hold integers, not 4.0");
    row("no dtype", "KERNEL 8, 'float7', 'shared.dyn') or (0", "ValueError: 'float7' is not a dtype");
    row("too large", "KERNEL (1 << 40, 1 << 40)", "past tileplan's limit");
    row("a buffer of another launch", "@T.prim_func\ndef main():\n LAUNCH 8\n with T.Kernel(1): a[0] = 2",
        "a was allocated outside this launch");
    row("a buffer of no launch", "@T.prim_func\ndef main():\n a = T.alloc_l1(8, 'int8')\n with T.Kernel(1): a[0] = 2",
        "allocated outside this launch");
    row("no launch", "def make():\n return None\n KERNEL 8", "make reaches no launch");
    row("too many buffers", "@T.prim_func\ndef main():\n with T.Kernel(1):\n  while True: T.alloc_shared(1, 'int8')",
        "more than 50000 buffers");
    row("-D for nothing", "def make(n=1):\n KERNEL n # -D",
        "make has no parameter, constant or unknown value named size; its parameters are n");
    row("-D for a local", "def make():\n half = 2\n size = half * 2\n KERNEL size # -D",
        "make computes size itself, as `half * 2`, so -D cannot set it");
}

void PythonKernelTest::reportsErrors() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    const Defines defines = text.contains("# -D") ? Defines{{"size", "8"}} : Defines{};
    QString message = "no error";
    try {
        test::readSnippet(expand(text.remove("# -D")), {.defines = defines});
    } catch (const InputError& error) {
        message = error.what();
    }
    QVERIFY2(message.contains(expected), qPrintable(message));
}

// `new()` allocates, in a helper that calls the buffer `made`.
void PythonKernelTest::namesStorages_data() {
    addColumns();
    row("variables", "a, b = new(), new()\nalias = a", "a b");
    row("one name twice", "tmp = new()\ntmp = new()", "tmp tmp#2");
    row("nested lists", "p = [[new() for _ in range(2)], (new(),)]\nflat = [b for q in p for b in q]",
        "p[0][0] p[0][1] p[1][0]");
    row("a list of named buffers", "a = new()\nb = new()\nboth = [a, b]", "a b");
    row("appended", "ring = []\nfor i in range(2):\n buf = new()\n ring.append(buf)", "ring[0] ring[1]");
    row("a dict", "by = {}\nfor key in 'qk':\n by[key] = new()", "by['q'] by['k']");
    row("attributes", "class Set:\n def __init__(self):\n  self.x = new()\ns = Set()", "s.x");
    row("in a macro", "@T.macro\ndef work():\n tmp = new()\nwork()\nwork()", "tmp tmp#2");
    row("in the helper alone", "new()", "made");
    row("by a view alone", "v = T.reshape(T.alloc_shared(8, 'int8'), (2, 4))", "v");
    row("in a device loop", "for i in range(4):\n tile = new()", "tile");
}

void PythonKernelTest::namesStorages() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    const auto kernel =
        test::readLaunch("def new():\n made = T.alloc_shared(8, 'int8')\n return made\n" + text.toStdString());
    QCOMPARE(QString::fromStdString(test::namesOf(*kernel)), expected);
}

void PythonKernelTest::computesSizes_data() {
    addColumns();
    for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {"T.ceildiv(10, 4), tilelang.cdiv(8, 4), T.align_up(10, 8)", "3 × 2 × 16"},
             {"tilelang.next_power_of_2(600), tilelang.math.next_power_of_2(512), tilelang.next_power_of_2(1)",
              "1024 × 512 × 1"},
             {"T.min(3, 5), T.max(3, 5), T.if_then_else(T.And(1, 0), 1, 2)", "3 × 5 × 2"},
             {"-T.floordiv(-7, 2), -T.truncdiv(-7, 2), T.floormod(-7, 4)", "4 × 3 × 1"},
             {"T.int32(4), T.cast(5, 'int64'), T.Cast(T.int32, 6)", "4 × 5 × 6"},
             {"T.float32.bytes, tilelang.DataType('half').bits, T.dtype(X.dtype).itemsize", "4 × 16 × 2"},
             {"X.shape[0] // 64, len(X.shape), 1 + (X.dtype == 'bfloat16' == T.bfloat16), 1 + (T.float == 'float32')",
              "64 × 2 × 2 × 2"}}) {
        row(text, text, expected);
    }
}

void PythonKernelTest::computesSizes() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    QCOMPARE(shapeOf(*test::readLaunch("a = T.alloc_shared((" + text.toStdString() + "), 'int8')")), expected);
}

void PythonKernelTest::recordsTheTrace() {
    const auto kernel = test::readLaunch(R"(
        a = T.alloc_shared((4, 8), "float32")
        @T.macro
        def put(cell: T.Ref):
            cell = 1
        for k in T.serial(2, 12, 4):
            T.copy(X[k, 0], a)
            if k == 0:
                put(a[1, 0])
            if k != 0:
                with T.If(n > 0), T.Then():
                    T.copy(a[2:, :], Y[k, 0])
            a[k, 0] += 1
    )");
    std::vector<std::string> lines;
    for (const Step& step : kernel->trace->steps) {
        const TraceScope& scope = kernel->trace->scopes[step.scope];
        const Access& access = step.accesses.at(0);
        lines.push_back(fmt::format("{} {} in {}: {} {}", step.where.line, step.operation, scope.label,
                                    access.kind == Access::Kind::Read ? "reads" : "writes",
                                    access.whole   ? "all"
                                    : access.bytes ? formatRange(*access.bytes)
                                                   : "some"));
    }
    QCOMPARE(QString::fromStdString(join(lines, "\n")),
             "15 T.copy in T.serial: writes all\n13 store in if: writes [0x20, 0x24)\n20 T.copy in T.Then: reads "
             "[0x40, 0x80)\n"
             "21 load in T.serial: reads some\n21 store in T.serial: writes some");
    std::vector<TraceScope> branches;
    std::ranges::copy_if(kernel->trace->scopes, std::back_inserter(branches),
                         [](const TraceScope& scope) { return scope.label == "if"; });
    QCOMPARE(branches.at(0).condition, branches.at(1).condition);
    QVERIFY(branches[0].negated != branches[1].negated);
    QCOMPARE(kernel->trace->scopes.at(1).passes, 3);
}

void PythonKernelTest::readsMacrosOfOtherFiles() {
    const test::ScratchFolder folder;
    const auto library = folder.write(
        "library.py", "import tilelang.ascend.language as T\n" + expand("@T.macro\ndef body(n):\n LAUNCH n"));
    const auto path = folder.write("kernel.py",
                                   "from tilelang.ascend.language import *\nfrom library import body\n"
                                   "@prim_func\ndef main():\n body(ceildiv(9, 2))\n");
    const auto kernel = readKernel(*openProgram(loadSource(path)), {});
    QCOMPARE(shapeOf(*kernel), "5");
    QCOMPARE(kernel->storages.front().where.file, library.string());
    QVERIFY(kernel->dependencies == std::vector{library.string()});
}

void PythonKernelTest::doubtsWhatItCannotSee_data() {
    addColumns();
    row("a reduction that clears", "T.reduce_sum(X, a, 0, True)", "writes");
    row("one that adds", "T.reduce_sum(X, a, 0, False)", "reads");
    row("one that may add", "T.reduce_sum(X, a, clear=vendor.flag)", "unknown");
    row("a pointer with no mask", "p = T.access_ptr(a)", "reads");
    row("an unknown mask", "p = T.access_ptr(a, vendor.mask)", "unknown");
    row("an unknown mask of the method", "p = a.access_ptr(vendor.mask)", "unknown");
}

void PythonKernelTest::doubtsWhatItCannotSee() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch("a = T.alloc_shared(8, 'float32')\n" + text.toStdString());
    const Access::Kind kind = kernel->trace->steps.at(0).accesses.at(0).kind;
    QCOMPARE(kind == Access::Kind::Unknown ? "unknown" : kind == Access::Kind::Read ? "reads" : "writes", expected);
}

void PythonKernelTest::takesAnnotationsThatNoCallMakes() {
    const auto kernel = test::readLaunch(
        "a = T.alloc_shared(8, 'int8')\nfor _ in map(T.annotate_buffer_offsets, [dict.fromkeys([a], 64)]): pass");
    QCOMPARE(kernel->sourcePlan.choices.at(0).offset, 64);
    QCOMPARE(kernel->storages.at(0).entries.offsetWhere.line, 11);
}

void PythonKernelTest::doubtsOptionsThatMayHoldPassConfigs() {
    const auto verdictWith = [](const char* options) {
        const auto kernel = test::readSnippet(fmt::format(
            "import vendor\n@tilelang.jit({})\ndef make():\n with T.Kernel(1):\n  a = T.alloc_shared(8, 'int8')\n"
            "  T.annotate_buffer_versions({{a: 1}})\n  T.annotate_buffer_offsets({{a: 0}})\n  a[0] = 1",
            options));
        return solve(*kernel, kernel->sourcePlan).verdict;
    };
    QCOMPARE(verdictWith("**{}"), Verdict::Accepted);
    QCOMPARE(verdictWith("**vendor.OPTIONS"), Verdict::Undecided);
}

TILEPLAN_SUITE(PythonKernelTest)
#include "python_kernel_test.moc"
