#include <QRegularExpression>
#include <QTest>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
namespace fs = std::filesystem;

namespace {

QString pageText(const fs::path& page) {
    return QString::fromStdString(readBytes(page));
}

struct ShownCommand {
    QString command;
    QString output;
};

/// The `$ ` lines of a page's console blocks, each with the lines that follow it.
std::vector<ShownCommand> shownCommands(const QString& text) {
    std::vector<ShownCommand> commands;
    bool inBlock = false;
    for (const QString& line : text.split('\n')) {
        if (line.startsWith("```")) {
            inBlock = line == "```console";
        } else if (inBlock && line.startsWith("$ ")) {
            commands.push_back({line.mid(2), {}});
        } else if (inBlock && !commands.empty()) {
            commands.back().output += line + '\n';
        }
    }
    return commands;
}

QString withoutCodeBlocks(QString text) {
    return text.remove(QRegularExpression(R"((?ms)^```.*?^```$)"));
}

/// The anchors that GitHub gives to a page's headings.
QStringList anchorsOf(const fs::path& page) {
    QStringList anchors;
    const QString text = withoutCodeBlocks(pageText(page));
    for (const QRegularExpressionMatch& heading : QRegularExpression(R"((?m)^#+ (.+)$)").globalMatch(text)) {
        anchors.append(heading.captured(1).toLower().remove(QRegularExpression(R"((*UCP)[^\w -])")).replace(' ', '-'));
    }
    return anchors;
}

/// The targets of a page's links and pictures, other than URLs.
QStringList relativeLinksOf(const fs::path& page) {
    QStringList links;
    const QString text = withoutCodeBlocks(pageText(page)).remove(QRegularExpression("`[^`]*`"));
    for (const QRegularExpressionMatch& link : QRegularExpression(R"(\]\(([^):]+)\))").globalMatch(text)) {
        links.append(link.captured(1));
    }
    return links;
}

bool hasTarget(const fs::path& page, const QString& link) {
    const QString file = link.section('#', 0, 0);
    const QString anchor = link.section('#', 1);
    const fs::path target = file.isEmpty() ? page : page.parent_path() / file.toStdString();
    return fs::exists(target) && (anchor.isEmpty() || anchorsOf(target).contains(anchor));
}

std::vector<fs::path> manualPages() {
    std::vector<fs::path> pages{repositoryPath("README.md"), repositoryPath("README.zh-CN.md"),
                                repositoryPath("CHANGELOG.md")};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(repositoryPath("docs"))) {
        if (entry.path().extension() == ".md") {
            pages.push_back(entry.path());
        }
    }
    return pages;
}

}  // namespace

/// A reader who follows the manual sees what it shows.
class TutorialTest : public QObject {
    Q_OBJECT

private slots:
    void commandsPrintWhatThePageShows_data() {
        QTest::addColumn<QString>("page");
        QTest::addColumn<QString>("locale");
        QTest::newRow("English") << "docs/tutorial.md" << "C.UTF-8";
        QTest::newRow("Chinese") << "docs/zh-CN/tutorial.md" << "zh_CN.UTF-8";
    }

    void commandsPrintWhatThePageShows() {
        QFETCH(const QString, page);
        QFETCH(const QString, locale);
        const ScratchFolder checkout;
        fs::create_directory(checkout.path() / "resources");
        fs::copy(repositoryPath("resources/examples"), checkout.path() / "resources/examples",
                 fs::copy_options::recursive);

        const std::vector<ShownCommand> commands = shownCommands(pageText(repositoryPath(page.toStdString())));
        QVERIFY(commands.size() >= 5);
        for (const auto& [command, output] : commands) {
            // A terminal shows both streams as one.
            const std::string script =
                ("export LC_ALL=" + locale + "; PATH=$0:$PATH; exec 2>&1; " + command).toStdString();
            const Finished run =
                runProgram("sh", {"-c", script, programPath("tileplan").parent_path().string()}, checkout.path());
            const std::string printed = "$ " + command.toStdString() + "\n" + run.out;
            QVERIFY2(run.out == output.toStdString(), printed.c_str());
            QVERIFY2(run.exitCode == 0, printed.c_str());
        }
    }

    void everyLinkHasATarget() {
        int links = 0;
        QStringList broken;
        for (const fs::path& page : manualPages()) {
            for (const QString& link : relativeLinksOf(page)) {
                ++links;
                if (!hasTarget(page, link)) {
                    broken.append(QString::fromStdString(page.filename().string()) + ": " + link);
                }
            }
        }
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join('\n')));
        QVERIFY(links > 50);
    }
};

TILEPLAN_SUITE(TutorialTest)
#include "tutorial_test.moc"
