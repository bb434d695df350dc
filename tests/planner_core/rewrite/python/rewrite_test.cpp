#include <QTest>
#include <sstream>

#include "planner_core/base/text.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using namespace std::string_literals;

class RewriteTest : public QObject {
    Q_OBJECT

private slots:
    void writes_data();
    void writes();
};

namespace {

constexpr std::string_view kImports = "import tilelang.ascend.language as T\n\nS = ((8,), \"int32\")\n";
constexpr std::string_view kFactory =
    "def factory(flag=True, off=False, n=2):\n"
    "    @T.prim_func\n"
    "    def main(X: T.Tensor((64,), \"int32\")):\n"
    "        with T.Kernel(1) as bx:\n";
constexpr std::string_view kLibrary =
    "def scratch():\n"
    "    tmp = T.alloc_shared(*S)\n"
    "def pinned():\n"
    "    tile = T.alloc_shared(*S)\n"
    "    T.annotate_buffer_offsets({tile: 0})\n"
    "    return tile\n"
    "def packed(*buffers):\n"
    "    return {buffer: 32 * i for i, buffer in enumerate(buffers)}\n";

/// The file as it is without the lines that start with `other`.
std::string fileOf(const QStringList& lines, char other) {
    const qsizetype divider = lines.indexOf("--");
    std::string top(kImports);
    std::string body;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const std::string line = lines[index].toStdString();
        if (index != divider && !line.empty() && line[0] != other && std::string_view(" +-").find(line[0]) <= 2) {
            const bool inKernel = index > divider;
            (inKernel ? body : top) += std::string(inKernel && line.size() > 1 ? 12 : 0, ' ') + line.substr(1) + "\n";
        }
    }
    return top + std::string(kFactory) + body + "\n    return main\n";
}

std::string marked(const QStringList& lines, const QString& mark) {
    const auto line = std::ranges::find_if(lines, [&](const QString& text) { return text.startsWith(mark); });
    return line == lines.end() ? "" : line->mid(2).toStdString();
}

/// Unlike a drop, a pin here brings no count. "@1" is the second storage.
Plan planOf(const Kernel& kernel, std::string script) {
    Plan plan = kernel.sourcePlan;
    std::ranges::replace(script, ';', ' ');
    std::istringstream words(script);
    for (std::string verb, name; words >> verb >> name;) {
        Choice& choice = plan.choices.at(name[0] == '@' ? std::stoi(name.substr(1)) : kernel.findStorage(name));
        int value = 0;
        if (verb != "free") {
            words >> value;
        }
        if (verb == "versions") {
            choice.versions = value > 0 ? std::optional(value) : std::nullopt;
            choice.versionsState = EntryState::Sound;
        } else {
            choice.offset = verb == "pin" ? std::optional<Bytes>(value) : std::nullopt;
            choice.offsetState = EntryState::Sound;
            plan.mapUnsound = false;
        }
    }
    return plan;
}

}  // namespace

void RewriteTest::writes_data() {
    QTest::addColumn<QStringList>("lines");
    const std::string text = test::readBytes(test::repositoryPath("tests/planner_core/rewrite/python/rewrites.txt"));
    for (const QString& block : QString::fromStdString(text).split("\n== ").mid(1)) {
        const QStringList lines = block.split('\n');
        QTest::newRow(qPrintable(lines[0])) << lines.mid(1);
    }
}

void RewriteTest::writes() {
    QFETCH(QStringList, lines);
    const test::ScratchFolder folder;
    folder.write("library.py", std::string(kImports).append(kLibrary));
    const test::OpenKernel opened(folder.write("kernel.py", fileOf(lines, '+')), {.kernel = "factory"});
    QVERIFY(opened.program->rewrite(*opened.kernel, opened.kernel->sourcePlan, {}).edits.empty());

    const PreparedWrite write =
        opened.prepare(planOf(*opened.kernel, marked(lines, "$")), {.spelling = Spelling::Offsets});
    const std::string obstacles = join(write.obstacles, "\n");
    if (const std::string expected = marked(lines, "!"); !expected.empty()) {
        QVERIFY2(test::contains(obstacles, expected), obstacles.c_str());
        return;
    }
    const std::string wrong = unifiedTextDiff(decodeSource("expected", fileOf(lines, '-')), write.after);
    QVERIFY2(obstacles.empty() && wrong.empty(), (obstacles + "\n" + wrong).c_str());
    const std::string notes = join(write.notes, "\n");
    const std::string note = marked(lines, "?");
    QVERIFY2(note.empty() ? notes.empty() : test::contains(notes, note), notes.c_str());
}

TILEPLAN_SUITE(RewriteTest)
#include "rewrite_test.moc"
