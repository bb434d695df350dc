#include <QTest>

#include "planner_core/dialects/registry.h"
#include "tests/support/files.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

/// A kernel's size is the one that Python computes, or else its verdict is undecided and names the line to blame.
class PythonDoubtTest : public QObject {
    Q_OBJECT
private slots:
    void sizes_data();
    void sizes();
    void gaps_data();
    void gaps();
    void anUnreadDecoratorMayChangeArguments();
    void aBadEscapeHasItsLine();
};

namespace {

Verdict verdictOf(const Kernel& kernel) {
    return solve(kernel, kernel.sourcePlan).verdict;
}

}  // namespace

void PythonDoubtTest::sizes_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const char* source, const char* expected) {
        QTest::newRow(name) << source << expected;
    };
    row("__dict__", "class C:\n n = 32\n def __init__(s, **k): s.__dict__.update(k)\nN = C(n=64).n", "64");
    row("vars", "import argparse\nargs = argparse.ArgumentParser().parse_args()\nvars(args).update(n=64)\nN = args.n",
        "64");
    row("globals", "N = 32\nglobals().update({'N': 64})", "64");
    row("view", "d = {'a': 32}\nv = d.values()\nd['b'] = 64\nN = sum(v)", "96");
    row("private names",
        "class A:\n def __init__(s): s.__n = 64\n def n(s): return s.__n\nclass B(A):\n def __init__(s): "
        "super().__init__(); s.__n = 32\nN = B().n()",
        "64");
    row("two options, one destination",
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--big', action='store_true', "
        "default=True)\np.add_argument('--small', dest='big', action='store_false', default=False)\nN = 64 if "
        "p.parse_args().big else 32",
        "64");
    row("appended path", "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\nfrom sizes import N",
        "64");
    row("inserted path", "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\nfrom sizes import N",
        "32");
    row("relative path", "import sys\nsys.path.insert(0, 'lib')\nfrom sizes import N", "line 8");
    row("registry", "from sizes import ALL\nimport plugins\nN = max(ALL)", "96");
    row("importlib", "import importlib, sizes\nimportlib.import_module('plugins')\nN = max(sizes.ALL)", "96");
    row("unseen plugin", "from sizes import ALL\nimport vendor_plugin\nN = max(ALL)", "line 2");
    row("unseen plugin first", "import vendor_plugin\nfrom sizes import ALL\nN = max(ALL)", "line 1");
    row("listed import", "from sizes import ALL\nimport numpy, torch_npu\nN = max(ALL)", "32");
    row("json", "import json\nN = json.loads('{\"n\": 64}')['n']", "64");
    row("json file",
        "import json\nclass C: n = 32\nc = C()\nfor k, v in json.load(open('c.json')).items(): setattr(c, k, v)\nN = "
        "c.n",
        "line 4");
    row("exec", "N = 32\nexec(open('c.py').read())", "line 2");
    row("star", "N = 32\nfrom vendor import *", "line 2");
    row("assigned after a star", "from vendor import *\nN = 32", "32");
    row("base", "import vendor\nclass C(vendor.Base):\n n: int = 32\nN = C(n=64).n", "line 2");
    row("metaclass", "class M(type): pass\nclass B: n = 32\nclass C(B, metaclass=M): pass\nN = C.n", "line 3");
    row("torch module",
        "import torch\nclass M(torch.nn.Module):\n def __init__(s):\n  super().__init__()\n  s.n = 64\n  "
        "s.register_buffer('w', None)\nN = M().n",
        "64");
    row("instance", "import types, vendor\nc = types.SimpleNamespace(n=32)\nvendor.check(c)\nN = c.n", "line 3");
    row("result used", "import heapq\nh = [32, 64]\nfirst = heapq.heappop(h)\nN = h[0]", "line 3");
    row("logged", "import logging, numpy\nh = [32]\nlogging.getLogger('k').info('%s', h)\nnumpy.zeros(h)\nN = h[0]",
        "32");
    row("shuffled", "import random\nh = [32, 64]\nrandom.shuffle(h)\nN = h[0]", "line 3");
    row("benchmarked",
        "from tilelang.profiler import do_bench\nc = {'n': 32}\ndef run(c): return c['n']\ndo_bench(lambda: run(c))\nN "
        "= c['n']",
        "32");
    row("patched", "import sizes\nfrom unittest import mock\nwith mock.patch('sizes.N', 32):\n N = sizes.N", "line 3");
    row("environment", "import os, vendor\nvendor.load()\nN = int(os.getenv('N', 32))", "line 2");
    row("suppress", "import contextlib\nN = 64\nwith contextlib.suppress(Exception):\n open('missing')\n N = 32",
        "line 4");
    row("failed statement", "N = 32\ndef setup():\n global N\n missing()\n N = 64\nsetup()", "line 4");
    row("long loop",
        "import torch\nc = [0] * 7\nfor i in range(10 ** 6):\n torch.ones(1)\n for k in (5, 4, 3, 2, 1, 0):\n  c[k + "
        "1] = c[k]\n c[0] += 1\nN = 32 + c[6]",
        "line 3");
    row("order of a set", "N = len(list({'a', 'b' * 64})[0])", "line 1");
    row("sorted set", "N = len(sorted({'a', 'b' * 64})[1])", "64");
}

void PythonDoubtTest::sizes() {
    QFETCH(QString, source);
    QFETCH(QString, expected);
    const test::ScratchFolder folder;
    folder.write("sizes.py", "N = 64\nALL = [32]");
    folder.write("lib/sizes.py", "N = 32");
    folder.write("plugins/__init__.py", "from sizes import ALL\nALL.append(96)");
    const std::string text = source.toStdString() +
                             "\nimport tilelang.ascend.language as T\n@T.prim_func\ndef main():\n with T.Kernel(1):\n"
                             "  a = T.alloc_shared((N,), 'int8')\n  T.annotate_buffer_versions({a: 1})\n"
                             "  T.annotate_buffer_offsets({a: 0})\n  T.fill(a, 0)\n";
    const auto kernel = readKernel(*openProgram(loadSource(folder.write("kernel.py", text))), {}, {});
    const Outcome outcome = solve(*kernel, kernel->sourcePlan);
    if (expected.startsWith("line")) {
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QStringList lines;
        for (const Diagnostic& problem : outcome.diagnostics) {
            lines.push_back(QString("line %1").arg(problem.where.line));
        }
        QVERIFY2(lines.contains(expected), qPrintable(lines.join(", ")));
    } else {
        QCOMPARE(outcome.verdict, Verdict::Accepted);
        QCOMPARE(kernel->storages.front().shape.front().value, expected.toLongLong());
    }
}

void PythonDoubtTest::gaps_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<bool>("isGap");
    const auto row = [](const char* name, const char* body, bool isGap) { QTest::newRow(name) << body << isGap; };
    row("its result is kept", "done = vendor.compute(X, Y)", true);
    row("exec", "exec('a = 1')", true);
    row("a callback that allocates",
        "import functools\nfunctools.reduce(lambda s, m: T.alloc_shared((m,), 'int8'), vendor.sizes)", true);
    row("a generator that is cut short",
        "def g():\n if vendor.big:\n  yield 1\n T.alloc_shared((8,), 'int8')\nlist(g())", true);
    row("a word whose result is copied to", "x = T.scratch(8)\nT.copy(X, x)", true);
    row("a word whose result is indexed", "x = T.make_tile(X)\nx[0] = 1", true);
    row("a word whose result is a number", "x = T.popcount(X[0])\nY[x] = 1", false);
    row("a declared buffer in a pool", "x = T.decl_buffer((8,), 'int8', scope='shared')", true);
    row("a declared global tensor", "x = T.Tensor((8,), 'int8', data=X.data)", false);
    row("a listed package", "import numpy\nscale = numpy.log2(8)", false);
}

void PythonDoubtTest::gaps() {
    QFETCH(QString, body);
    QFETCH(bool, isGap);
    QCOMPARE(verdictOf(*test::readLaunch(body.toStdString())), isGap ? Verdict::Undecided : Verdict::Accepted);
}

void PythonDoubtTest::anUnreadDecoratorMayChangeArguments() {
    constexpr std::string_view kText = R"(
        import vendor
        @vendor.tune
        def build(n=32):
            @T.prim_func
            def main():
                with T.Kernel(1):
                    T.fill(T.alloc_shared((n,), "int8"), 0)
            return main
    )";
    QCOMPARE(verdictOf(*test::readSnippet(kText)), Verdict::Undecided);
    QCOMPARE(verdictOf(*test::readSnippet(kText, {"build", {{"n", "64"}}})), Verdict::Accepted);
}

void PythonDoubtTest::aBadEscapeHasItsLine() {
    int line = 0;
    try {
        openProgram(decodeSource("kernel.py", "import tilelang\nHOME = 'C:\\Users'\n"));
    } catch (const InputError& error) {
        QVERIFY2(error.cause().find("escape") != std::string::npos, error.what());
        line = error.where().line;
    }
    QCOMPARE(line, 2);
}

TILEPLAN_SUITE(PythonDoubtTest)
#include "python_doubt_test.moc"
