#include <QTest>

#include "tests/support/files.h"
#include "tests/support/python_script.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::PythonScript;

/// What becomes of values that are not known, and what a host sees.
class PythonPartialTest : public QObject {
    Q_OBJECT
private slots:
    void values_data();
    void values();
    void walks_data();
    void walks();
    void runTimeValuesKeepTaintAndForm();
    void overrides();
    void literals();
    void entriesKnowTheirSource();
    void toleratedErrorsLeaveUnknowns();
    void skimmingFindsCallsPastHeavyCode();
    void importsTheUsersModules();
    void followsStarImportsInACycle();
};

namespace {

/// `u` and `w` are unknown, and `r` is known at run time.
std::string withPrelude(const QString& source) {
    return "import device, torch, vendor\nfrom device import mark\nu = vendor.a()\nw = vendor.b()\nr = "
           "device.value()\n" +
           source.toStdString();
}

}  // namespace

void PythonPartialTest::values_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("x");
    const auto row = [](const char* name, const char* source, const char* x) { QTest::newRow(name) << source << x; };
    row("unused", "x = [u, 2][1]", "2");
    row("arithmetic", "x = max(u * 2, 4) + w", "?u?w");
    row("run-time", "x = abs(r + 1)", "<run-time>");
    row("unknown beats run-time", "x = r + u", "?u");
    row("text", "x = f'float{u}'", "?u");
    row("attribute", "n = u.cores\nx = n * 2", "?n");
    row("unpacked", "m, n = u.shape\nx = n", "?n");
    row("too wide", "x = 2 ** 200 // 7", "?x");
    row("wide", "x = (1 << 100) // (1 << 98)", "4");
    row("same both ways", "if u:\n x = 1\nelse:\n x = 1", "1");
    row("differs", "x = 1\nif u:\n x = 2", "?u");
    row("sides are apart", "y = 1\nif u:\n y = 2\nelse:\n x = y", "1");
    row("run-time condition", "x = 1 if r else 2", "<run-time>");
    row("tuples merge by element", "x = ((1, 2) if u else (1, 3))[0]", "1");
    row("decided by the other operand", "x = 1 if u and False else 2", "2");
    row("not None", "x = u + 1 is None", "False");
    row("attribute set under it", "class C: n = 1\nif u:\n C.n = 2\nx = C.n", "?u");
    row("early return", "def f():\n if u:\n  return 1\n return 2\nx = f()", "?u");
    row("nested early return", "def f():\n if u:\n  if w:\n   return 1\n return 2\nx = f()", "?u?w");
    row("locals after it", "def f():\n global x\n y = 1\n if u:\n  return\n y = 2\n x = y\nf()", "2");
    row("globals after it", "x = 1\ndef f():\n global x\n if u:\n  return\n x = 2\nf()", "?u");
    row("raising side", "x = 1\nif u:\n x = 2\n raise ValueError", "1");
    row("raise after return", "def f():\n if u:\n  return 1\n raise ValueError\nx = f()", "1");
    row("caught raise", "try:\n if u:\n  raise KeyError\n x = 1\nexcept KeyError:\n x = 2", "?u");
    row("optional import", "try:\n import extra\n x = True\nexcept ImportError:\n x = False", "?x");
    row("certain import", "try:\n import math\n x = True\nexcept ImportError:\n x = False", "True");
    row("break", "for x in (1, 2, 3):\n if x > u:\n  break", "?u");
    row("search", "for x in (1, 2):\n if x > u:\n  break\nelse:\n raise ValueError", "?u");
    row("continue", "x = 0\nfor i in (1, 2):\n if u:\n  continue\n x += i", "?u");
    row("loop variable after continue", "for x in (1, 2):\n if u:\n  continue", "2");
    row("unknown count", "a = x = 1\nfor i in range(u):\n x = a\n a = 2", "?u");
    row("carried by an attribute",
        "class S: i = n = 0\nfor _ in range(u):\n S.i += 1\n if S.i == 3:\n  S.n = 9\nx = S.n", "?u");
    row("carried by an element",
        "x, d = 0, [0]\ndef f():\n global x\n if d[0] == 3:\n  x = 9\n d[0] += 1\nfor _ in range(u):\n f()", "?u");
    row("carried by a length", "l = []\nfor _ in range(u):\n x = len(l)\n l.append(1)", "?u");
    row("carried by the test", "x = 0\ndef more():\n global x\n x += 1\n return u\nwhile more():\n pass", "?u");
    row("not carried", "class S: i = n = 0\nfor _ in range(u):\n S.i += 1\nx = S.n", "0");
    row("beside a large value", "x = [0] * 30000 == u", "?u");
    row("called with a large value", "x = vendor.f([0] * 30000)", "?x");
    row("filled by a callback", "x = []\ndone = vendor.visit(lambda n: x.append(n))", "?x");
    row("set by a callback", "x = 1\ndef f():\n global x\n x = 2\nvendor.visit(f)", "?x");
    row("an attribute set by a callback", "class C: n = 1\nc = C()\ndef f():\n c.n = 2\nvendor.visit(f)\nx = c.n",
        "?x");
    row("only read by a callback", "x = 1\ndef f():\n global x\n return x\nvendor.visit(f)", "1");
    row("a callback's own list", "x = [1]\ndef f():\n x = []\n x.append(2)\nvendor.visit(f)", "[1]");
    row("an index that empties its list",
        "l = [1, 2]\nclass I:\n def __index__(s):\n  l.clear()\n  return 1\ntry:\n x = l[I()]\nexcept IndexError:\n x "
        "= 0",
        "0");
    row("a keyword with no name", "try:\n x = str.upper(**{'': 'a'})\nexcept TypeError:\n x = 0", "0");
    row("a count that is no number",
        "import itertools\nclass R:\n def __rmul__(s, o): return [1]\ntry:\n x = list(itertools.product([1], "
        "repeat=R()))\nexcept TypeError:\n x = 0",
        "0");
    row("unknown while", "x = 64\nwhile x > u:\n x //= 2", "?u");
    row("endless until unknown", "x = 1\nwhile True:\n if x > u:\n  break\n x *= 2", "?u");
    row("recursion", "def f(n):\n return 1 if n < 2 else n * f(n - 1)\nx = f(u)", "?u");
    row("match", "match u:\n case 1:\n  x = 1\n case _:\n  x = 2", "?u");
    row("appended under it", "l = [1]\nalias = [l]\nif u:\n l.append(2)\nx = sum(map(len, alias))", "?u");
    row("made under it", "if u:\n l = [1]\n l.append(2)\n x = len(l)", "2");
    row("appended on the device", "x = []\nif r:\n x.append(1)", "[1]");
    row("other key", "d = {1: 1, 2: 2}\nif u:\n d[1] = 3\nx = d[2]", "2");
    row("same key", "d = {1: 1}\nif u:\n d[1] = 3\nx = d[1]", "?u");
    row("unknown key", "x = {1: 1, u: 2}[1]", "?u");
    row("unknown splat", "x = len({1: 1, **u})", "?u");
    row("extended", "x = [1]\nx += u", "?u");
    row("filled by unknown code", "x = [1]\nvendor.fill(x)", "?x");
    row("a harmless name", "x = [1]\nvendor.log(x)", "?x");
    row("a listed package", "import logging\nx = [1]\nlogging.info(x)", "[1]");
    row("kept by unknown code", "class C: pass\nc = C()\nvendor.keep(c)\nc.n = 1\nvendor.run()\nx = c.n", "?x");
    row("changed through one of two", "x, y = [1], [2]\n(x if u else y).append(3)", "?x");
    row("skipped by an exception", "x = 1\ntry:\n vendor.f()\n x = 2\nexcept KeyError:\n pass", "?x");
    row("filtered", "x = [i for i in (1, 2) if i < u]", "?u");
    row("generator", "def g():\n if u:\n  yield 1\nx = list(g())", "?u");
    row("unknown keywords", "def f(n=1):\n return n\nx = f(**u)", "?x");
    row("bound on one side", "if u:\n m = 1\ntry:\n x = m\nexcept NameError:\n x = 2", "?u");
    row("set on one side", "class C: pass\nif u:\n C.n = 1\nx = hasattr(C, 'n')", "?u");
    row("a built-in hidden on one side", "if u:\n max = min\nx = max(1, 2)", "?x");
    row("an unknown exception class", "try:\n raise KeyError\nexcept u:\n x = 1\nexcept KeyError:\n x = 2", "?u");
    row("changed by a key function", "c = [1]\nsorted([c][:u], key=lambda l: l.append(2))\nx = len(c)", "?u");
    row("seen by __exit__",
        "x = 1\nclass M:\n def __enter__(s): pass\n def __exit__(s, t, *_):\n  global x\n  if t: x = 2\ntry:\n with "
        "M():\n  vendor.f()\nexcept KeyError:\n pass",
        "?x");
    row("changed through a frame", "import inspect\nx = 1\ninspect.currentframe().f_globals['x'] = 2", "?x");
    row("the order of a set", "x = list({64, 128, 32})", "?x");
    row("a yield in an expression", "def g():\n print((yield 1))\n yield 2\nx = sum(g())", "?x");
    row("a cached list", "import functools\nf = functools.cache(lambda: [1])\nf().append(2)\nx = f()", "[1, 2]");
    row("set in a loop", "class C: pass\nwhile u:\n C.n = w\nx = hasattr(C, 'n')", "?u");
    row("the same list in doubt", "l = m = [1]\nvendor.fill(l)\nx = l is m", "True");
    row("put where a kept callback writes",
        "class C: pass\nc = C()\nc.l = [0]\nvendor.keep(lambda: c.l.append(1))\nc.l = x = [2]\nvendor.run()", "?x");
    row("after an unknown filter", "l, m = [1], [2]\n[z.append(3) for z in (l, m) if u]\nx = len(m)", "?x");
    row("chosen by a callback", "l, m = [1], [2]\nvendor.keep(lambda: max(l, m).append(3))\nx = len(m)", "?x");
    row("unknown base", "class C(vendor.Base):\n n = 2\nx = C().n", "?x");
    row("star import", "from vendor import *\nx = LANES", "?x");
    row("required option", "import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\nx = p.parse_args().n",
        "?x");
    row("tensor", "x = torch.randn(2, 3, 4).npu().to(torch.half).view(-1, 4).T", "tensor([4, 6], float16)");
    row("tensor indexing", "x = torch.zeros((4, 8, 2), dtype=torch.int8)[1, None, 2:, ...]", "tensor([1, 6, 2], int8)");
    row("tensor arithmetic", "t = torch.ones(4, 1)\nx = (t * torch.ones(3) @ torch.ones(3, 5)).sum(0)",
        "tensor([5], float32)");
    row("tensor functions",
        "import torch.nn.functional as F\nt = F.pad(F.silu(torch.ones(2, 4)), (1, 3))\nx = t / t.pow(2).norm(dim=-1, "
        "keepdim=True)",
        "tensor([2, 8], float32)");
    row("autograd",
        "class A(torch.autograd.Function):\n @staticmethod\n def forward(ctx, n):\n  return n\nx = A.apply(3)", "3");
    row("tensor with an unknown size", "x = torch.empty(u, 8).transpose(0, 1).shape[0]", "8");
    row("tensor reshaped in place", "x = torch.ones(2, 3)\nx.unsqueeze_(0)", "tensor([1, 2, 3], float32)");
    row("a dtype that is not torch's", "x = torch.ones(2, dtype='int8').dtype", "?x");
    row("tensor contents", "x = int(torch.ones(1))", "?x");
    row("torch module", "class M(torch.nn.Module):\n def forward(s, t):\n  return t.size(-1)\nx = M()(torch.ones(7))",
        "7");
}

void PythonPartialTest::values() {
    QFETCH(QString, source);
    QFETCH(QString, x);
    QCOMPARE(PythonScript(withPrelude(source)).show("x").c_str(), x);
}

void PythonPartialTest::walks_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("log");
    const auto row = [](const char* name, const char* source, const char* log) {
        QTest::newRow(name) << source << log;
    };
    row("both ways", "if r:\n mark('a')\nelif u:\n mark('b')\nelse:\n mark('c')\nmark('d')", "a+ b-+ c-- d ");
    row("operators", "r and mark('a')\nr or mark('b')", "a+ b- ");
    row("device loop", "for i in device.loop():\n mark(i)\nmark('b')", "( <run-time> ) b ");
    row("after continue", "for i in device.loop():\n if r:\n  continue\n mark('a')\nmark('b')", "( a- ) b ");
    row("after return", "def f():\n if not r:\n  return\n mark('a')\nf()\nmark('b')", "a- b ");
    row("device while", "while True:\n mark('a')\n if r:\n  break\nmark('b')", "a b ");
    row("unknown loop", "for i in u:\n mark('a')", "a+ ");
    row("unknown comprehension", "x = [mark('a') for i in range(u)]", "a+ ");
    row("generator", "def g():\n for i in device.loop():\n  yield i\nfor i in g():\n mark('a')", "( a ) ");
    row("error", "try:\n for i in device.loop():\n  1 // 0\nexcept Exception:\n mark('a')", "( ) a ");
}

void PythonPartialTest::walks() {
    QFETCH(QString, source);
    QFETCH(QString, log);
    QCOMPARE(PythonScript(withPrelude(source)).log.c_str(), log);
}

void PythonPartialTest::runTimeValuesKeepTaintAndForm() {
    PythonScript script(withPrelude("v = device.value(1)\nk = device.value(4)"));
    QCOMPARE(script.value("min(v * 2, 8) + k").as<py::Opaque>()->taint, 5U);
    QCOMPARE(script.value("r + 1").as<py::Opaque>()->taint, 0U);
    const auto relation = [&](const char* a, const char* b) { return py::relate(script.value(a), script.value(b)); };
    QCOMPARE(relation("v % 2 == 0", "0 == v % 2"), py::Relation::Same);
    QCOMPARE(relation("v == 0", "not v"), py::Relation::Same);
    QCOMPARE(relation("v < k", "k <= v"), py::Relation::Opposite);
    QCOMPARE(relation("v == 0", "k == 0"), py::Relation::Unrelated);
    QCOMPARE(relation("v", "abs(v)"), py::Relation::Unrelated);
}

void PythonPartialTest::overrides() {
    PythonScript script(
        withPrelude("TILE = 4\nWIDE = TILE * 2\ndef f():\n TILE = 1\n n = vendor.n()\n return TILE, n\n"
                    "x = (WIDE, u, f(), w.cores)"),
        {.overrides = {{"TILE", "8"}, {"u", "half"}, {"n", "(1, 2)"}, {"w.cores", "24"}, {"idle", "1"}}});
    QCOMPARE(script.show("x").c_str(), "(16, 'half', (1, (1, 2)), 24)");
    std::string listed;
    for (const py::Overridable& entry : script.in.overridables()) {
        listed += entry.name + (entry.overridden ? "* " : " ");
    }
    QCOMPARE(listed.c_str(), "u* TILE* WIDE n* w.cores* ");
}

void PythonPartialTest::literals() {
    QCOMPARE(py::literalToJson("[0x10, -1.5, None, {'a': True}]").c_str(), "[16, -1.5, null, {\"a\": true}]");
    QCOMPARE(py::literalToJson("float16").c_str(), "\"float16\"");
    QCOMPARE(py::literalToJson("print(1").c_str(), "\"print(1\"");
    QCOMPARE(py::evaluateInteger(" 2 * TILE + 1", {{"TILE", "1 << 4"}}), 33);
    for (const char* bad : {"1 +", "1 / 2", "2 ** 64", "nameless", "x = 1", "9 ** 9 ** 9"}) {
        QVERIFY_THROWS_EXCEPTION(InputError, py::evaluateInteger(bad));
    }
}

void PythonPartialTest::entriesKnowTheirSource() {
    PythonScript script(
        "a = {'宽': 1, 'b': 2 * 1}\nb = {**a}.copy()\nb.update({k: 3 for k in 'c'})\nb['d'] = 2 + 2\n"
        "b = dict(b) | dict.fromkeys('e')");
    std::string found;
    for (const py::Dict::Entry& entry : script.value("b").as<py::Dict>()->entries) {
        const py::Node* node = entry.source.value != nullptr ? entry.source.value : entry.source.site;
        found += std::string(node->source()) + "@" + std::to_string(node->line) + ":" +
                 std::to_string(node->position().column) + " ";
    }
    QCOMPARE(found.c_str(), "1@1:11 2 * 1@1:19 3@3:14 2 + 2@4:10 dict.fromkeys('e')@5:15 ");
}

void PythonPartialTest::toleratedErrorsLeaveUnknowns() {
    const std::string source = "a = 1\nl = []\nif a:\n a, b = {}['k']\n l.append(1 // 0)\n c = 3";
    PythonScript script(source, {}, py::Errors::Tolerate);
    QCOMPARE(script.show("(a, b, l, c)").c_str(), "(<unknown>, <unknown>, <unknown>, 3)");
    QCOMPARE(script.in.tolerated().front().cause().c_str(), "KeyError: 'k'");
    QCOMPARE(script.in.tolerated().front().where().line, 4);
    QVERIFY_THROWS_EXCEPTION(py::PythonError, PythonScript{source});
}

void PythonPartialTest::skimmingFindsCallsPastHeavyCode() {
    PythonScript script(
        withPrelude("def main():\n total = 0\n for i in range(10 ** 9):\n  total += i\n missing()\n"
                    " mark(total)\nif __name__ == '__main__':\n main()"));
    QCOMPARE(script.log.c_str(), "");
    script.in.setPace(py::Pace::Quick);
    script.in.runMainBlocks(*script.module);
    QCOMPARE(script.log.c_str(), "<unknown> ");
}

void PythonPartialTest::importsTheUsersModules() {
    const test::ScratchFolder folder;
    folder.write("pkg/__init__.py", "from .sizes import TILE as ROOT");
    folder.write("pkg/sizes.py", "from .ops import beside\nTILE = 16\n_hidden = 1");
    folder.write("pkg/ops/__init__.py", "");
    folder.write("pkg/ops/beside.py", "from pkg import sizes\nN = 3");
    folder.write("pkg/ops/broken.py", "def (");
    folder.write("far/away.py", "K = 5");
    const std::string source =
        "from .broken import B\nimport os, sys, pkg.sizes\nfrom .. import ROOT\nfrom ..sizes import *\nfrom beside "
        "import N\n"
        "sys.path.append(os.path.dirname(__file__) + '/../../far')\nimport away";
    const auto modules = std::make_shared<py::ModuleCache>();
    PythonScript script(source, {.modules = modules}, py::Errors::Throw, folder.write("pkg/ops/kernel.py", source));
    QCOMPARE(script.show("pkg.sizes.TILE, ROOT, TILE, N, away.K").c_str(), "(16, 16, 16, 3, 5)");
    QVERIFY_THROWS_EXCEPTION(py::PythonError, script.value("_hidden"));
    QVERIFY(script.value("B").as<py::Opaque>()->origins.front()->what.text().find("syntax error") != std::string::npos);
    QCOMPARE(modules->files().size(), 6U);
}

void PythonPartialTest::followsStarImportsInACycle() {
    const test::ScratchFolder folder;
    folder.write("first.py", "from math import *\nfrom second import *");
    folder.write("second.py", "from first import *");
    PythonScript script("from first import *", {}, py::Errors::Throw, folder.write("kernel.py", ""));
    QCOMPARE(script.show("gcd(4, 6)").c_str(), "2");
}

TILEPLAN_SUITE(PythonPartialTest)
#include "python_partial_test.moc"
