#include "planner_core/base/language.h"

#include <QRegularExpression>
#include <QTest>
#include <set>

#include <nlohmann/json.hpp>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/explain.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/formats/text_report.h"
#include "planner_core/formats/text_table.h"
#include "planner_core/project/check.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

/// For "NAME=VALUE …". The other variables of the locale are unset.
void setLocale(const std::string& settings) {
    for (const char* name : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_CTYPE", "LANG"}) {
        qunsetenv(name);
    }
    for (const std::string& setting : splitAt(settings, ' ')) {
        const std::size_t equals = setting.find('=');
        qputenv(setting.substr(0, equals).c_str(), QByteArray::fromStdString(setting.substr(equals + 1)));
    }
}

/// The first line that has one of the small words of English prose; empty if none has.
QString englishIn(const std::string& text) {
    // Others' words, and code.
    static const QRegularExpression kQuoted(
        "`[^`]*`|(Clang 报告|无法编译|无法读取此处|拒绝了这一行)：.*|static assertion.*");
    static const QRegularExpression kWord(
        R"((?<![\w.'-])(the|an|is|are|of|and|not|no|it|on|to|with|line|has)(?![\w.='-]))",
        QRegularExpression::CaseInsensitiveOption);
    for (const QString& line : QString::fromStdString(text).split('\n')) {
        if (QString(line).remove(kQuoted).contains(kWord)) {
            return line;
        }
    }
    return {};
}

struct Outputs {
    /// The JSON report, the Markdown and the plan file of each kernel.
    std::string files;
    std::string terminal;
};

Outputs outputsOf(const fs::path& file, Language chosen) {
    setLanguage(chosen);
    Outputs outputs;
    const auto program = openProgram(loadSource(file));
    for (const KernelEntry& entry : program->kernels({}, {})) {
        try {
            const Checked checked =
                check({.program = program.get(),
                       .read = {.kernel = entry.name},
                       .isListed = true,
                       .steps = {.calls = true, .hints = true, .fixes = chosen != Language::English}});
            Report report{.file = "kernel",
                          .kernel = checked.kernel,
                          .plan = checked.plan,
                          .outcome = checked.outcome,
                          .calls = checked.verdicts};
            outputs.files += jsonReport(report) + formatMarkdown(*report.kernel, report.outcome) +
                             formatPlanFile({.source = file, .lastRead = report.kernel}, {});
            report.fixes = checked.fixes;
            outputs.terminal +=
                textReport(report, textAdditions(report)) + textKernels({{entry, report.kernel}}, "kernel");
        } catch (const InputError& error) {
            outputs.files += error.what();
        }
    }
    return outputs;
}

std::string caseFile() {
    return repositoryPath("tests/cases/rules/first_fit.py").string();
}

}  // namespace

class LanguageTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        setLanguage(Language::English);
        setLocale("LC_ALL=C.UTF-8");
    }

    void followsTheEnvironment_data() {
        QTest::addColumn<bool>("inTerminal");
        QTest::addColumn<bool>("inWindow");
        QTest::newRow(" ") << false << false;
        QTest::newRow("LANG=zh_CN.UTF-8") << true << true;
        QTest::newRow("LANG=zh_CN") << true << true;
        QTest::newRow("LANG=zh_TW.UTF-8") << false << false;
        QTest::newRow("LANG=zh_CN.GBK") << false << true;
        QTest::newRow("LANG=zh_CN.UTF-8 LC_ALL=C") << false << false;
        QTest::newRow("LANG=zh_CN.UTF-8 LC_MESSAGES=en_US.UTF-8") << false << false;
        QTest::newRow("LANG=en_US.UTF-8 LC_MESSAGES=zh_CN.utf8") << true << true;
        QTest::newRow("LANG=en_US.UTF-8 LANGUAGE=fr:zh_CN:en") << true << true;
        QTest::newRow("LANG=zh_CN.UTF-8 LANGUAGE=en:zh_CN") << false << false;
        QTest::newRow("LANG=C LANGUAGE=zh_CN") << false << false;
    }

    void followsTheEnvironment() {
        QFETCH(bool, inTerminal);
        QFETCH(bool, inWindow);
        setLocale(QTest::currentDataTag());
        QCOMPARE(languageOfEnvironment(Medium::Terminal) == Language::Chinese, inTerminal);
        QCOMPARE(languageOfEnvironment(Medium::Window) == Language::Chinese, inWindow);
    }

    void onlyTheTerminalChanges_data() {
        QTest::addColumn<QString>("file");
        std::set<fs::path> files;
        for (const auto& group : fs::directory_iterator(repositoryPath("tests/cases"))) {
            const fs::path expected = group.path() / "expected.json";
            for (const auto& testCase : nlohmann::json::parse(exists(expected) ? readBytes(expected) : "[]")) {
                files.insert(group.path() / testCase.at("file").get<std::string>());
            }
        }
        for (const fs::path& file : files) {
            QTest::newRow(file.lexically_relative(repositoryPath("tests/cases")).c_str()) << file.c_str();
        }
    }

    void onlyTheTerminalChanges() {
        QFETCH(QString, file);
        if (!file.endsWith(".py") && !builtWithClang()) {
            QSKIP("built without Clang");
        }
        const fs::path source = openProject(file.toStdString()).source;
        if (source.empty()) {
            QSKIP("a design");
        }
        const Outputs chinese = outputsOf(source, Language::Chinese);
        QCOMPARE(chinese.files, outputsOf(source, Language::English).files);
        QCOMPARE(englishIn(chinese.terminal), "");
    }

    void theProgramSpeaksChinese() {
        setLocale("LANG=zh_CN.UTF-8");
        const std::vector<std::vector<std::string>> commands = {{"--help"},
                                                                {"export", "--help"},
                                                                {"explain"},
                                                                {"explain", "over-capacity"},
                                                                {"check"},
                                                                {"check", "absent.py"},
                                                                {"check", caseFile(), "--pin", "absent=0"},
                                                                {"check", caseFile(), "--diff"},
                                                                {"check", caseFile(), "--all", "--summary"},
                                                                {"fit", caseFile()},
                                                                {"diff", caseFile(), caseFile()}};
        for (const std::vector<std::string>& words : commands) {
            const Finished run = runTileplan(words);
            const QString said = QString::fromStdString(run.out + run.err).remove(repositoryPath("").c_str());
            QVERIFY2(said.contains(QRegularExpression("\\p{Han}")), qPrintable(said));
            QCOMPARE(englishIn(said.toStdString()), "");
        }
    }

    void whatIsForProgramsStaysEnglish() {
        const std::vector<std::vector<std::string>> commands = {
            {"check", caseFile(), "--json", "--call", "all"},
            {"fit", caseFile(), "--json"},
            {"export", caseFile(), "--force"},
            {"export", caseFile(), "--force", "--format", "ascend-c"}};
        for (const std::vector<std::string>& words : commands) {
            setLocale("LANG=zh_CN.UTF-8");
            const std::string out = runTileplan(words).out;
            setLocale("LANG=en_US.UTF-8");
            QCOMPARE(out, runTileplan(words).out);
        }
    }

    void anErrorHasBothLanguages() {
        setLanguage(Language::Chinese);
        const InputError error(Message("cannot read the file: {}", "permission denied"), {.line = 3, .file = "a.py"});
        QCOMPARE(error.what(), "a.py:3: error: cannot read the file: permission denied");
        QCOMPARE(error.cause(), "cannot read the file: permission denied");
        QCOMPARE(error.shown(), "a.py:3: 错误：无法读取文件：权限不足");
        QCOMPARE(error.printed(), "a.py:3: error: 无法读取文件：权限不足");
    }

    void spacesStandOnlyBesideLatin() {
        setLanguage(Language::Chinese);
        QCOMPARE(translated("{} and {}", "a b"s, "我 的"s), "a b 和我 的");
        QCOMPARE(translated("{} and {}", "pool", "kernel"), "内存池和核函数");
    }

    void aStoredPhraseIsShownTranslated() {
        setLanguage(Language::Chinese);
        QCOMPARE(Message::recognised("library scratch").shown(), "库的临时空间");
        QCOMPARE(Message::recognised("no id of ours").shown(), "no id of ours");
    }

    void aWideCommaPartsTheValuesOfASweep() {
        const auto sweep = [](const char* values) {
            return runTileplan({"sweep", repositoryPath("resources/examples/softmax.py"), "-S", values});
        };
        QCOMPARE(sweep("block_m=16，32").exitCode, 0);
        QCOMPARE(sweep("block_m=16，32").out, sweep("block_m=16,32").out);
    }

    void fullWidthFormsAreReadAsAscii() {
        const auto check = [](const char* value, const char* pin, const char* tie) {
            return runTileplan({"check", repositoryPath("resources/examples/rejected_plan.py"), "--json", "-D", value,
                                "--pin", pin, "--apart", tie});
        };
        const auto plain = check("stages=2", "hidden=(160+8)*1K", "hidden,gate");
        QVERIFY2(plain.out.find("172032") != std::string::npos, plain.err.c_str());
        QCOMPARE(check("stages=２", "hidden=（１６０＋８）＊１Ｋ", "hidden，gate").out, plain.out);
        QCOMPARE(check("stages＝２", "hidden＝１６８。０Ｋ", "hidden、gate").out, plain.out);
        QCOMPARE(typedValue("“float16”"), R"("float16")");
        QCOMPARE(typedValue("'甲，乙'"), "'甲，乙'");
    }

    void aSlipOfTheInputMethodIsNamed() {
        const ScratchFolder folder;
        const std::string kernel = readBytes(repositoryPath("resources/examples/softmax.py"));
        const auto error = [&](const std::string& text, const char* value) {
            return runTileplan({"check", folder.write("k.py", text), "-D", value}).err;
        };
        QVERIFY(error(kernel + "x = max(1，2)\n", "block_m=16")
                    .ends_with("is a full-width character; type `,` in its place\n"));
        QVERIFY(error(kernel, "block_m=十六").ends_with("block_m takes a number, not '十六'\n"));
    }

    void columnsLineUp() {
        QCOMPARE(widthOf("缓冲区（a），"), 13U);
        QCOMPARE(widthOf("…≤×≈→"), 5U);
        QCOMPARE(widthOf("e\u0301\U0001F680\uFB01"), 4U);
        QCOMPARE(formatTable({{"缓冲区", "大小", "x"}, {"a…", "≤2", "y"}}, "lr", ""),
                 "缓冲区  大小  x\na…        ≤2  y\n");

        setLocale("LANG=zh_CN.UTF-8");
        const std::string help = runTileplan({"check", "--help"}).out;
        const auto columnOf = [&](std::string_view description) {
            const std::string before = help.substr(0, help.find(description));
            return widthOf(before.substr(before.rfind('\n') + 1));
        };
        QCOMPARE(columnOf("核函数的源文件，或"), columnOf("输出 JSON"));
        QCOMPARE(columnOf("配合 --all"), columnOf("输出 JSON"));
    }

    void explanationsWrap() {
        setLanguage(Language::Chinese);
        for (const CodeEntry& entry : allCodes()) {
            for (const std::string& line : splitAt(explanationOf(entry.code), '\n')) {
                QVERIFY2(widthOf(line) <= 80 && !line.starts_with("，") && !line.starts_with("。"), line.c_str());
            }
        }
    }
};

TILEPLAN_SUITE(LanguageTest)
#include "language_test.moc"
