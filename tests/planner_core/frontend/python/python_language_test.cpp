#include <QProcess>
#include <QTest>
#include <iterator>
#include <random>

#include "tests/support/files.h"
#include "tests/support/python_script.h"
#include "tests/support/suite.h"

using namespace tileplan;

/// Holds the evaluator against CPython.
class PythonLanguageTest : public QObject {
    Q_OBJECT
private slots:
    void programsAgreeWithCPython_data();
    void programsAgreeWithCPython();
    void randomExpressionsAgreeWithCPython();
};

namespace {

/// The lines that the system's Python prints.
QStringList runCPython(const std::string& source) {
    const test::ScratchFolder folder;
    QProcess python;
    python.start(TILEPLAN_PYTHON,
                 {"-I", "-Xutf8", "-Wignore", QString::fromStdString(folder.write("script.py", source).string())});
    python.waitForFinished(-1);
    return QString::fromUtf8(python.readAllStandardOutput() + python.readAllStandardError()).trimmed().split('\n');
}

/// Random expressions from a grammar in which "$i" is an integer, "$l" a list, and so on.
class Expressions {
public:
    explicit Expressions(unsigned seed) : random_(seed) {}

    std::string make(char kind, int depth) {
        const Rules& rules = kRules.at(kind);
        const std::vector<std::string_view>& options = depth == 0 || random_() % 6 == 0 ? rules.leaves : rules.forms;
        const std::string_view form = options[random_() % options.size()];
        std::string text;
        for (std::size_t at = 0; at < form.size(); ++at) {
            if (form[at] == '$') {
                text += "(" + make(form[++at], std::max(depth - 1, 0)) + ")";
            } else {
                text += form[at] == '#' ? std::to_string(random_() % 10) : std::string(1, form[at]);
            }
        }
        return text;
    }

private:
    struct Rules {
        std::vector<std::string_view> leaves;
        std::vector<std::string_view> forms;
    };
    // clang-format off
    static inline const std::map<char, Rules> kRules{
        {'n', {{"#", "-#", "1"}, {"#", "$i % 7 - 3"}}},
        {'i', {{"#", "-#", "1#", "-1##", "True", "2**63", "-2**63", "4294967296", "2**64 - 1", "1024"},
               {"$i + $i", "$i - $i", "$i * $i", "$i // $i", "$i % $i", "$i << $n", "$i >> $n", "$i & $i", "$i | $i",
                "$i ^ $i", "-$i", "~$i", "$n ** #", "abs($i)", "min($i, $i)", "max($l)", "sum($l)", "len($l)",
                "len($s)", "len($e)", "$l[$n]", "$d[$n]", "$d.get($n, $i)", "$i if $b else $i", "$i and $i", "$i or $i",
                "divmod($i, $i)[1]", "$i.bit_length()", "int($f)", "round($f)", "math.ceil($f)", "math.gcd($i, $i)",
                "$l.index($n)", "$l.count($n)", "$s.find($s)", "$s.count($s)", "int(str($i))", "(lambda a, b=#: a - b)($i)"}}},
        {'f', {{"0.5", "-2.25", "#.#", "1e#"}, {"$i / $i", "$f * $n", "$f + $f", "$f // $n", "$f % $f", "round($f, #)", "float($i)"}}},
        {'b', {{"True", "False"},
               {"$i < $i", "$i <= $n < $i", "$i == $f", "$i != $i", "not $l", "$n in $l", "$n not in $d", "$l < $l",
                "$l == $l", "$e <= $e", "$d == $d", "$s >= $s", "$s in $s", "any($l)", "all($l)", "$b & $b",
                "$n in range($n, 9, $n)", "$s.startswith($s)"}}},
        {'l', {{"[]", "[#, #, #]", "[-#, #, 1#, #, #]"},
               {"[$i, *$l]", "$l + $l", "$l * $n", "$l[$n:$n]", "$l[::$n]", "$l[$n:$n:$n]", "sorted($l)", "sorted($e)",
                "sorted($l, key=abs, reverse=$b)", "list(range($n, $n, $n))", "list(range(2#)[$n::$n])", "list($d)",
                "list(reversed($l))", "[x * $n for x in $l if x % 2]", "[a - b for a, b in zip($l, $l)]",
                "[a * b for a, b in enumerate($l, $n)]", "list($d.values())", "list(map(abs, tuple($l)))",
                "list(filter(None, $l))", "list(set($l))"}}},
        {'d', {{"{}", "{#: #, #: #, #: #}"},
               {"{$n: $i, **$d}", "$d | $d", "dict(zip($l, $l))", "dict.fromkeys($l, $i)", "{v: k for k, v in $d.items()}"}}},
        {'e', {{"set()", "{#, #, #}"}, {"set($l)", "$e | $e", "$e & $e", "$e - $e", "$e ^ $e", "$e.union($l)"}}},
        {'s', {{"''", "'a'", "'float1#'", "'a, b,,c '", "'宽#x'"},
               {"$s + $s", "$s * $n", "$s[$n:$n]", "$s[::-1]", "str($i)", "repr($l)", "hex($i)", "format($i, '+0#d')",
                "format($f, '#.#f')", "format($f, '.#g')", "format($i, '_x')", "format($s, '*^1#')", "'%-#d|%s' % ($i, $f)",
                "'{}:{!r}'.format($i, $s)", "$s.strip('a ')", "$s.replace(',', $s)", "$s.join($s.split(','))",
                "repr($s.rsplit(None, $n))", "$s.center(#)", "str($i).zfill(#)", "($s + 'é').upper()", "'%.#d' % $i",
                "format($i, '01#,')", "repr($s.split(sep=' ', maxsplit=$n))", "str(round($i, $n))"}}},
    };
    // clang-format on

    std::mt19937 random_;
};

}  // namespace

void PythonLanguageTest::programsAgreeWithCPython_data() {
    QTest::addColumn<QString>("file");
    for (const char* file : {"functions.py", "classes.py", "library.py"}) {
        QTest::newRow(file) << file;
    }
}

void PythonLanguageTest::programsAgreeWithCPython() {
    QFETCH(QString, file);
    const std::string source = test::readBytes(test::repositoryPath("tests/cases/evaluator/" + file.toStdString()));
    test::PythonScript script(source);
    QCOMPARE(script.show("[pair for pair in checks if pair[0] != pair[1]]").c_str(), "[]");
    QCOMPARE(QStringList{script.show("checks").c_str()}, runCPython(source + "print(checks)\n"));
}

void PythonLanguageTest::randomExpressionsAgreeWithCPython() {
    constexpr int kCount = 4000;
    const std::string prelude =
        "import math\n"
        "def show(work):\n"
        "    try:\n"
        "        return repr(work())\n"
        "    except Exception as error:\n"
        "        return type(error).__name__\n";
    Expressions expressions(qEnvironmentVariableIntValue("TILEPLAN_SEED"));
    std::vector<std::string> texts;
    std::string program = prelude;
    for (int index = 0; index < kCount; ++index) {
        texts.push_back("show(lambda: " + expressions.make("iiifblds"[index % 8], 1 + index % 5) + ")");
        program += "print(" + texts.back() + ")\n";
    }
    const QStringList expected = runCPython(program);
    QCOMPARE(expected.size(), kCount);

    test::PythonScript script(prelude, {.limits = {.steps = 1'000'000'000}});
    int unknown = 0;
    for (int index = 0; index < kCount; ++index) {
        const py::Value result = script.value(texts[index]);
        if (result.isUnknown()) {
            ++unknown;
        } else {
            QCOMPARE((texts[index] + " -> " + script.in.str(result)).c_str(),
                     (texts[index] + " -> " + expected[index].toStdString()).c_str());
        }
    }
    // Only integers past 127 bits may be left unknown.
    QCOMPARE_LT(unknown, kCount / 20);
}

TILEPLAN_SUITE(PythonLanguageTest)
#include "python_language_test.moc"
