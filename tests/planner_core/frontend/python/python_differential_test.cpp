#include <QTest>
#include <map>
#include <random>

#include "planner_core/frontend/python/interpreter.h"
#include "tests/planner_core/frontend/python/unseen_modules.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;

/// Random programs compute sizes. For each, the evaluator gives CPython's number or an unknown, and never another.
/// TILEPLAN_PROGRAMS sets their count, and TILEPLAN_SEED the first one's seed.
class PythonDifferentialTest : public QObject {
    Q_OBJECT
private slots:
    void sizesAreRightOrUnknown();
};

namespace {

constexpr std::string_view kStart = R"(import contextlib, copy, dataclasses, functools, heapq, json, math, sys, types
import registry
class C:
 n = 5
 total = 0
 def __init__(self, items):
  self.m = 2
  self.items = items
  self.__own = 1
 def grow(self):
  self.m += 1
  self.__own += 2
  type(self).total += 1
  return self.m
 @property
 def own(self):
  return self.__own
def counter():
 count = 0
 def step():
  nonlocal count
  count += 1
  return count
 return step, lambda: count
def numbers():
 global b
 for i in range(50):
  b += 1
  yield i
a, b = 3, 4
p, q = [1, 2], [7]
d = {'k': 6, 'j': 1}
view = d.values()
o, s = C([8]), types.SimpleNamespace(n=9, m=1, items=q)
box = [[2, 2], {'x': p}]
step, peek = counter()
it = numbers()
f = g = lambda: 1
)";

/// The first is the program's size, and the others look at each thing that it may have changed.
constexpr std::string_view kEnd =
    ", a, b, sum(p), len(q), q[0], d['k'], len(d), sum(view), o.n, o.m, o.own, sum(o.items), s.n, s.m, sum(s.items), "
    "C.n, "
    "C.total, box[0][0], sum(box[1]['x']), peek(), sum(registry.SIZES), registry.WIDTH, next(it, 0)]\n";

struct Forms {
    std::vector<std::string_view> plain;
    /// These use code that the evaluator cannot see.
    std::vector<std::string_view> unseen;
};

// "$i" is an integer, "$l" a list, "$o" an instance, "$x" anything that can change, "$c" a condition, "$v" a variable,
// "$f" a function, "$s" a simple statement, "$b" a block, "$h" a function body, "$t" a statement in one, and "#" a
// digit. The first three forms of each kind lead to no endless expansion.
// clang-format off
const std::map<char, Forms> kForms{
    {'v', {{"a", "b"}, {}}},
    {'f', {{"f", "g", "step", "o.grow", "(lambda: $i)", "functools.partial(C.grow, o)", "(lambda z=$l: z.append(#) or 1)"}, {}}},
    {'o', {{"o", "s", "o", "s", "(o if $c else s)", "[o, s][$i % 2]", "copy.copy(o)"}, {"vendor.same(o)", "vendor.pick([o, s])"}}},
    {'l', {{"p", "q", "o.items", "s.items", "box[0]", "box[1]['x']", "registry.SIZES", "[#, #]", "list($l)", "($l + [$i])",
            "($l if $c else $l)", "[p, q][$i % 2]", "max(p, q, key=lambda z: $i + len(z))", "{0: p}.get($i, q)",
            "[z + $i for z in $l[:3]]", "($c and p or q)", "copy.deepcopy(box)[0]", "[p, q][$i % 2:][0]",
            "getattr($o, 'none', p)", "sorted([p, q], key=lambda z: z[0] * $i)[0]", "next(z for z in (p, q, p) if z is q or $c)"},
           {"vendor.same($l)", "vendor.pick([p, q])"}}},
    {'x', {{"$l", "$o", "d", "box", "$f", "C", "it", "registry", "(1, $l)", "{'x': $l}", "[$f]", "vars($o)", "p.copy"}, {}}},
    {'c', {{"$i > 4", "$i % 2", "$i in $l", "not $i", "hasattr(s, 'extra')", "'z' in d"}, {"vendor.flag()", "vendor.flag()", "vendor.number() > 1"}}},
    {'i', {{"#", "#", "a", "b", "d['k']", "o.m", "s.n", "C.n", "peek()", "$o.n", "$o.m", "o.own", "len($l)", "$l[0]", "$l[-1]",
            "sum(view)", "$f()", "($i + $i)", "($i * # % 97)", "($i - $i)", "($i // 3)", "($i if $c else $i)", "max($i, $i)",
            "int($i / 2)", "round($i / 2)", "int(str($i))", "math.ceil($i / 4)", "int(bool($i))", "(($i << 62) % 1009)",
            "(-$i & 0xFF)", "int(float($i) * 1.5)", "$i.__index__()", "next(it, 0)", "getattr(s, 'extra', 2)", "d.get('z', 3)",
            "registry.WIDTH", "globals()['a']", "vars($o)['m']", "sum($f() for _ in range($i % 3))", "eval('a + 1')",
            "json.loads('{\"n\": [#, true]}')['n'][0]", "len(list(map(lambda z: $f(), range($i % 3))))"},
           {"vendor.number()"}}},
    {'s', {{"$v = $i", "$v += $i", "$l.append($i)", "$l[0] = $i", "$l[-1] += $i", "p = $l", "q = $l", "p += [$i]", "q *= 1 + $i % 2",
            "$o.n = $i", "$o.m += $i", "$o.items = $l", "C.n = $i", "d['k'] = $i", "d.update(z=$i)", "d.setdefault('y', $i)",
            "d |= {'k': $i}", "d[['k', 'j'][$i % 2]] = #", "s.extra = $i", "setattr($o, ['n', 'm'][$i % 2], $i)", "vars($o).update(n=$i)",
            "$o.__dict__['m'] = $i", "globals().update(a=$i)", "globals()[['a', 'b'][$i % 2]] = #", "$f()", "box[0] = $l",
            "box[$i % 2 * 0] = $l", "box[1]['x'] = $l", "a, b = b, $i", "p, q = [q, p][::1 if $c else -1]", "$l.sort(key=lambda z: -z * $f())",
            "f = lambda: $v + #", "import plugin", "registry.WIDTH = $i", "$l.extend($l[:2])", "[$f() for _ in range($i % 3)]",
            "[z.append(#) for z in (p, q) if $c]", "(lambda *z: z[-1].append(#))(*[0] * ($i % 2), $l)", "$l.insert($i, #)",
            "setattr(sys.modules[__name__], 'a', $i)", "s = types.SimpleNamespace(**{**vars(s), 'n': $i})"},
           {"vendor.change($x)", "_ = vendor.change($x)", "vendor.keep($x)", "vendor.keep($x)", "vendor.change_kept()", "vendor.change_kept()",
            "heapq.heappush($l, $i)", "exec('a += 1; p.append(2)')", "import vendor_plugin", "vendor.same($o).n = #",
            "vendor.same(d)['k'] = #", "vendor.change(value=$x)"}}},
    {'b', {{"$s", "$s", "$s", "$s\n$b", "$s\n$b", "if $c:\n $b", "if $c:\n $b\nelse:\n $b", "for _ in range($i % 4):\n $b",
            "for z in (p, q):\n if $c:\n  break\n z.append(#)\nelse:\n $s", "for z in [p, q][:$i % 3]:\n z[0] += 1\n $s",
            "for _ in it:\n $s\n if $c or _ > 3:\n  break", "for _ in range(3):\n if $c:\n  continue\n $b",
            "w = 0\nwhile w < 3 and $c:\n w += 1\n $s",
            "try:\n $s\n if $c:\n  $s\n  raise KeyError\n $b\nexcept KeyError:\n $s",
            "try:\n $s\n $v = 12 // ($i % 2)\n $s\nexcept ZeroDivisionError:\n pass\nelse:\n $s\nfinally:\n $s",
            "with contextlib.suppress(KeyError):\n $s\n d['z']\n $b",
            "@contextlib.contextmanager\ndef scope():\n global a, b, p, q, d, s, f\n $s\n try:\n  yield\n except KeyError:\n  $s\n $s\nwith scope():\n $s\n d['y']\n $s",
            "def g():\n $h", "def g():\n $h\n$v = g()", "@functools.lru_cache(maxsize=None)\ndef g():\n $h",
            "def twice(h):\n return lambda: h() + h()\n@twice\ndef g():\n $h",
            "def add(z, y=[0]):\n y[0] += 1\n z.append(y[0])\n return 1\nf = lambda: add($l)",
            "def deep(n):\n global a\n a += 1\n return n and deep(n - 1)\ndeep($i % 7)",
            "def some():\n global b\n for z in (p, q):\n  if $c:\n   yield z\n  b += 1\nfor z in some():\n z.append(#)",
            "class D(C):\n n = $i\n def __init__(self):\n  super().__init__($l)\n  self.__own = 50\no = D()",
            "@dataclasses.dataclass\nclass R:\n items: list\n n: int = #\n m: int = 1\ns = dataclasses.replace(R($l), m=$i)",
            "class Twice:\n def __get__(self, owner, cls):\n  return owner.m\n def __set__(self, owner, value):\n  owner.m = 2 * value\nclass D(C):\n n = Twice()\no = D($l)",
            "match $i % 3, $l:\n case 0, z:\n  z.append(#)\n case 1, [z, *_]:\n  $v = z\n case _:\n  $s"},
           {"try:\n $b\n vendor.may_fail()\n $b\nexcept KeyError:\n pass",
            "try:\n try:\n  $s\n  vendor.may_fail()\n  $s\n except ValueError:\n  $s\n $s\nexcept KeyError:\n $s",
            "try:\n vendor.may_fail()\n $s\n raise ValueError\nexcept KeyError:\n $s\nexcept ValueError:\n $s",
            "with contextlib.suppress(KeyError):\n $s\n vendor.may_fail()\n $b", "with vendor.swallowing():\n $s\n d['z']\n $s",
            "with vendor.swallowing():\n vendor.may_fail()\n $b", "@vendor.doubled\ndef g():\n $h", "@vendor.keep\ndef g():\n $h",
            "class D(vendor.Base):\n n = m = #\ns = D(n=$i, items=$l)", "class D(C, metaclass=vendor.Meta):\n pass\no = D($l)",
            "try:\n import vendor_missing\n $s\nexcept ImportError:\n $s"}}},
    {'h', {{"global a, b, p, q, d, s, o\n$t\nreturn $v", "global a, b, p, q, d, s, o\n$t\nif $c:\n return #\n$t\nreturn 2"}, {}}},
    {'t', {{"$v += 1", "$v = #", "p.append(#)", "q[0] += 1", "o.m += 1", "s.n = #", "C.n += 1", "d['k'] += 1", "box[1]['x'].append(#)",
            "z = s.items\nz[0] = #", "step()", "o.grow()", "p = q", "registry.WIDTH += 1", "len(p)", "next(it, 0)"},
           {"vendor.change(q)"}}},
};
// clang-format on

class Programs {
public:
    /// Every other program uses nothing that is unseen.
    explicit Programs(unsigned seed) : random_(seed), unseen_(seed % 2 == 1) {}

    std::string make() {
        std::string text = (unseen_ ? "import vendor\nvendor.flag()\n" : "") + std::string(kStart);
        for (auto count = 2 + random_() % 4; count > 0; --count) {
            text += unseen_ && random_() % 50 == 0 ? "from vendor_names import *\n" : expand("$b", 5) + "\n";
        }
        return text + "found = [" + expand("$i", 3) + std::string(kEnd);
    }

private:
    std::string_view choose(char kind, int depth) {
        const Forms& forms = kForms.at(kind);
        if (depth > 0 && unseen_ && !forms.unseen.empty() && random_() % (kind == 'c' ? 2 : 5) == 0) {
            return forms.unseen[random_() % forms.unseen.size()];
        }
        constexpr std::size_t kSimplest = 3;
        const std::size_t count = forms.plain.size();
        return forms.plain[random_() % (depth > 0 ? count : std::min(count, kSimplest))];
    }

    /// The lines of a part are indented like the line that it starts on.
    std::string expand(std::string_view form, int depth) {
        std::string text;
        for (std::size_t at = 0; at < form.size(); ++at) {
            if (form[at] != '$') {
                text += form[at] == '#' ? static_cast<char>('1' + random_() % 9) : form[at];
                continue;
            }
            const std::size_t line = text.rfind('\n') + 1;
            const std::string indent(std::min(text.find_first_not_of(' ', line), text.size()) - line, ' ');
            const char kind = form[++at];
            const std::string part = expand(choose(kind, depth), depth - 1);
            for (const char letter : kind == 'i' || kind == 'c' ? "(" + part + ")" : part) {
                text += letter;
                text += letter == '\n' ? indent : "";
            }
        }
        return text;
    }

    std::mt19937 random_;
    bool unseen_;
};

/// Each number of `found` as text, or "?".
QStringList evaluate(const std::string& program, const std::filesystem::path& path, py::Pace pace,
                     const std::shared_ptr<py::ModuleCache>& modules) {
    py::Host host;
    py::Interpreter in(host, {.modules = modules});
    in.setPace(pace);
    py::Value found;
    try {
        found = *in.run(py::parse(program, path)).scope.variables.find("found");
    } catch (const py::LimitError&) {
        // A recursion that only an unknown ends.
        return {};
    }
    QStringList numbers;
    for (const auto items = found.asItems().value_or(std::span<const py::Value>()); const py::Value number : items) {
        numbers.push_back(number.isUnknown() ? "?" : in.repr(number).c_str());
    }
    return numbers;
}

}  // namespace

void PythonDifferentialTest::sizesAreRightOrUnknown() {
    const int count =
        qEnvironmentVariableIsSet("TILEPLAN_PROGRAMS") ? qEnvironmentVariableIntValue("TILEPLAN_PROGRAMS") : 300;
    const int firstSeed = qEnvironmentVariableIntValue("TILEPLAN_SEED");
    const test::ScratchFolder folder;
    folder.write("registry.py", "SIZES = [4]\nWIDTH = 2\n");
    folder.write("plugin/__init__.py", "from registry import SIZES\nSIZES.append(5)\n");
    const test::ScratchFolder installed;
    for (const auto& [name, text] : test::kUnseenModules) {
        installed.write(name, text);
    }
    std::vector<std::string> programs;
    std::string all;
    for (int index = 0; index < count; ++index) {
        programs.push_back(Programs(firstSeed + index).make());
        all += (index > 0 ? "\f" : "") + programs.back();
    }
    const test::Finished python =
        test::runProgram(TILEPLAN_PYTHON, {"-I", "-Wignore", (installed.path() / "run.py").string(),
                                           folder.write("programs.txt", all).string(), folder.path().string()});
    const QStringList lines = QString::fromStdString(python.out).trimmed().split('\n');
    QVERIFY2(lines.size() == count, python.err.c_str());

    const auto modules = std::make_shared<py::ModuleCache>();
    // By whether the program may use unseen code.
    int ran[2] = {};
    int known[2] = {};
    int wrong = 0;
    for (int index = 0; index < count; ++index) {
        if (lines[index] == "failed") {
            continue;
        }
        const int seed = firstSeed + index;
        const QStringList expected = lines[index].split(' ');
        const QStringList found = evaluate(programs[index], folder.path() / "program.py",
                                           seed % 4 < 2 ? py::Pace::Exact : py::Pace::Quick, modules);
        ++ran[seed % 2];
        known[seed % 2] += !found.empty() && found.front() != "?" ? 1 : 0;
        const auto agrees = [](const QString& ours, const QString& theirs) { return ours == "?" || ours == theirs; };
        if (!found.empty() && !std::ranges::equal(found, expected, agrees) && ++wrong <= 10) {
            qWarning("seed %d:\n%s\nCPython:  %s\ntileplan: %s", seed,
                     programs[index].substr(programs[index].find(kStart) + kStart.size()).c_str(),
                     qPrintable(lines[index]), qPrintable(found.join(' ')));
        }
    }
    qInfo("known sizes: %d of %d without unseen code, %d of %d with it", known[0], ran[0], known[1], ran[1]);
    QCOMPARE(wrong, 0);
    QCOMPARE_GE(ran[0] + ran[1], count * 9 / 10);
    QCOMPARE_GE(known[0], ran[0] * 97 / 100);
    QCOMPARE_GE(known[1], ran[1] / 4);
}

TILEPLAN_SUITE(PythonDifferentialTest)
#include "python_differential_test.moc"
