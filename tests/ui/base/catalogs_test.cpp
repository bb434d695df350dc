#include <QRegularExpression>
#include <QTest>
#include <QXmlStreamReader>

#include "planner_core/base/language.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

struct Entry {
    QString english;
    /// Empty if it is not finished.
    QString chinese;
};

QList<Entry> entriesOf(const std::string& name) {
    QXmlStreamReader reader(QByteArray::fromStdString(readBytes(repositoryPath("resources/translations/" + name))));
    QList<Entry> entries;
    while (!reader.atEnd()) {
        reader.readNext();
        if (reader.isStartElement() && reader.name() == u"source") {
            entries.append({reader.readElementText()});
        } else if (reader.isStartElement() && reader.name() == u"translation" && reader.attributes().isEmpty()) {
            entries.back().chinese = reader.readElementText();
        }
    }
    return reader.hasError() ? QList<Entry>() : entries;
}

/// Sorted, with each `{}` as the number that it stands for. A stray brace is one too.
QStringList placeholdersOf(const QString& text, bool isOfCore) {
    static const QRegularExpression kOfCore(R"(\{\{|\}\}|\{\d*\}|[{}])");
    static const QRegularExpression kOfEditor(R"(%\d)");
    QStringList found;
    int next = 0;
    for (const QRegularExpressionMatch& match : (isOfCore ? kOfCore : kOfEditor).globalMatch(text)) {
        found.append(match.captured() == "{}" ? QString("{%1}").arg(next++) : match.captured());
    }
    // fmt refuses a text that numbers only some of its arguments.
    if (next > 0 && text.contains(QRegularExpression(R"(\{\d+\})"))) {
        found.append("mixed");
    }
    found.sort();
    found.removeDuplicates();
    return found;
}

}  // namespace

class CatalogsTest : public QObject {
    Q_OBJECT

private slots:
    void everyTextIsTranslatedWithItsPlaceholders_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("core") << "core_zh_CN.ts";
        QTest::newRow("editor") << "editor_zh_CN.ts";
    }

    void everyTextIsTranslatedWithItsPlaceholders() {
        QFETCH(const QString, file);
        const QList<Entry> entries = entriesOf(file.toStdString());
        QVERIFY(entries.size() > 500);
        const bool isOfCore = file.startsWith("core");
        for (const auto& [english, chinese] : entries) {
            QVERIFY2(!chinese.isEmpty(), qPrintable("no translation: " + english));
            QVERIFY2(placeholdersOf(english, isOfCore) == placeholdersOf(chinese, isOfCore),
                     qPrintable("other placeholders: " + english));
        }
    }

    void otherPlaceholdersAreNoticed() {
        QCOMPARE(placeholdersOf("{} in {}", true), placeholdersOf("{1} 中的 {0}", true));
        QVERIFY(placeholdersOf("{} in {}", true) != placeholdersOf("{}", true));
        QVERIFY(placeholdersOf("{} in {}", true) != placeholdersOf("{1} {}", true));
        QVERIFY(placeholdersOf("%1 in %2", false) != placeholdersOf("%1 %3", false));
    }

    void theCoreHoldsItsWholeCatalog() {
        std::string expected;
        for (const auto& [english, chinese] : entriesOf("core_zh_CN.ts")) {
            expected += english.toStdString() + '\0' + chinese.toStdString() + '\0';
        }
        QVERIFY(chineseCatalog() == expected);
    }
};

TILEPLAN_SUITE(CatalogsTest)
#include "catalogs_test.moc"
