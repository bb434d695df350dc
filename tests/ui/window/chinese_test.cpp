#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>
#include <QTabBar>
#include <QTest>
#include <QTextDocumentFragment>
#include <optional>

#include "planner_core/base/language.h"
#include "planner_core/dialects/dialect.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "ui/base/strings.h"
#include "ui/base/translation.h"
#include "ui/ruler/ruler_export.h"
#include "ui/theme/theme.h"
#include "ui/window/ruler_binding.h"

using namespace tileplan;
using test::Editor;
using Keeping = ui::Preferences::Keeping;

namespace {

constexpr const char* kRejected = "resources/examples/rejected_plan.py";

bool hasChinese(const QString& text) {
    return text.contains(QRegularExpression(R"(\p{Han})"));
}

/// The words that are the same in every language.
QStringList namesIn(const Kernel& kernel) {
    QStringList names{"tileplan", "English", "Esc", "Home", "End", ui::qs(kernel.name)};
    for (const Storage& storage : kernel.storages) {
        names << ui::qs(storage.name);
    }
    for (const Parameter& parameter : kernel.parameters) {
        names << ui::qs(parameter.name);
    }
    for (const Parameter& value : kernel.derived) {
        names << ui::qs(value.name);
    }
    for (const Dialect* dialect : allDialects()) {
        names << ui::qs(dialect->name());
    }
    for (const CodeEntry& entry : allCodes()) {
        names << ui::qs(entry.name);
    }
    return names;
}

/// Two words in a row, or one that stands alone.
bool isEnglish(const QString& text) {
    static const QRegularExpression prose(R"((?<![\w.])[A-Za-z][a-z]+ [a-z]{2,}(?![\w.]\w)|^[A-Za-z][a-z]+[.…]?$)");
    return text.contains(prose);
}

QStringList textsOf(const QWidget& widget) {
    QStringList texts{QTextDocumentFragment::fromHtml(widget.toolTip()).toPlainText(), widget.accessibleName(),
                      widget.windowTitle()};
    if (const auto* label = qobject_cast<const QLabel*>(&widget)) {
        texts << label->text();
    } else if (const auto* button = qobject_cast<const QAbstractButton*>(&widget)) {
        texts << button->text();
    } else if (const auto* field = qobject_cast<const QLineEdit*>(&widget)) {
        texts << field->placeholderText();
    } else if (const auto* combo = qobject_cast<const QComboBox*>(&widget)) {
        texts << combo->placeholderText() << combo->currentText();
    } else if (const auto* tabs = qobject_cast<const QTabBar*>(&widget)) {
        for (int tab = 0; tab < tabs->count(); ++tab) {
            texts << tabs->tabText(tab);
        }
    } else if (const auto* header = qobject_cast<const QHeaderView*>(&widget)) {
        for (int section = 0; section < header->count(); ++section) {
            for (const int role : {Qt::DisplayRole, Qt::ToolTipRole}) {
                texts << header->model()->headerData(section, header->orientation(), role).toString();
            }
        }
    }
    for (const QAction* action : widget.actions()) {
        texts << action->text() << action->toolTip() << action->statusTip();
    }
    return texts;
}

/// A text a line.
QString englishIn(const Editor& e) {
    const QStringList names = namesIn(e.document.kernel());
    QStringList found;
    for (const QWidget* widget : e.window.findChildren<QWidget*>()) {
        for (const QString& text : textsOf(*widget)) {
            if (!names.contains(text) && isEnglish(ui::withoutMnemonic(text))) {
                found << text;
            }
        }
    }
    found.removeDuplicates();
    return found.join('\n');
}

}  // namespace

class ChineseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        setLanguage(Language::Chinese);
        translation_.emplace();
    }

    void cleanupTestCase() {
        translation_.reset();
        setLanguage(Language::English);
    }

    void theWindowHoldsNoEnglish() {
        Editor e;
        e.openCopy(kRejected);
        QCOMPARE(e.find<QAbstractButton>("verdict")->text(), "不通过：2 个错误");
        e.clickBuffer("hidden");
        for (const char* command : {"goProblems", "goOccupancy", "goSweep", "goChanges", "goCode", "fit", "write"}) {
            e.choose(command);
            const QString english = englishIn(e);
            QVERIFY2(english.isEmpty(), qPrintable(command + (": " + english)));
        }
    }

    void aButtonShowsNoKeyOfAMenu() {
        Editor e;
        e.openCopy(kRejected);
        QCOMPARE(e.window.findChild<QAction*>("fit")->text(), "自动排布(&M)");
        QCOMPARE(e.find<QAbstractButton>("fitButton")->text(), "自动排布");
    }

    void noMenuHasAKeyTwice() {
        Editor e;
        e.openCopy(kRejected);
        e.click(e.rulers().viewport(), e.rulers().blockRect(e.idOf("hidden")).center(), {}, Qt::RightButton);
        QVERIFY(e.lookFor("contextMenu"));
        QStringList twice;
        for (const QMenu* menu : e.window.findChildren<QMenu*>()) {
            QStringList keys;
            for (const QAction* action : menu->actions()) {
                const QString key = QKeySequence::mnemonic(action->text()).toString();
                if (!key.isEmpty() && keys.contains(key)) {
                    twice << action->text();
                }
                keys << key;
            }
        }
        QCOMPARE(twice.join(' '), "");
    }

    void anExportedPictureIsEnglish() {
        Editor e;
        e.openCopy(kRejected);
        e.choose("ghostsOfOpened");
        e.pinAt("gate_l1", 0x38000);
        ui::RulerState state = ui::rulerStateOf({e.document, e.selection, e.preferences});
        state.baseline = e.rulers().state().baseline;
        const QString svg = QString::fromUtf8(ui::rulerSvg(state, ui::lightTheme()));
        QVERIFY(svg.contains("as opened"));
        QVERIFY2(!hasChinese(svg), qPrintable(svg));
    }

    void theChoiceIsStoredAndToldInBothLanguages() {
        const test::PrivateSettings settings;
        Editor e(Keeping::Stored);
        QVERIFY(!e.preferences.language());
        e.choose("languageEnglish");
        QVERIFY(hasChinese(e.status()) && e.status().contains("next start"));
        QVERIFY(language() == Language::Chinese);
        QVERIFY(ui::Preferences(Keeping::Stored).language() == Language::English);
        e.choose("languageChinese");
        QVERIFY(ui::Preferences(Keeping::Stored).language() == Language::Chinese);
        QVERIFY(!ui::Preferences(Keeping::Transient).language());
        e.choose("languageSystem");
        QVERIFY(!ui::Preferences(Keeping::Stored).language());
    }

private:
    std::optional<ui::Translation> translation_;
};

TILEPLAN_SUITE(ChineseTest)
#include "chinese_test.moc"
