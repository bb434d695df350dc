#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QHelpEvent>
#include <QLabel>
#include <QTest>
#include <QTextDocument>
#include <QToolTip>
#include <QXmlStreamReader>

#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/ruler/ruler_export.h"
#include "ui/theme/theme.h"
#include "ui/window/ruler_binding.h"

using namespace tileplan;
using test::Editor;

namespace {

/// Markup that would vanish if it were taken for markup. It stands after "left" in two buffers' names, in a
/// parameter's value and in the file's name.
constexpr QLatin1String kMarkup("<b>&amp;");

const char* const kKernel = R"(import tilelang.ascend.language as T


def staged(mode="left<b>&amp;", rows=64):
    @T.prim_func
    def main(X: T.Tensor((4096, 1024), "float32")):
        with T.Kernel(1) as bx:
            t = {key: T.alloc_shared((rows, 256), "float32") for key in (mode + "1", mode + "2\x01]]>")}
            T.annotate_buffer_versions({one: 1 for one in t.values()})
            T.annotate_buffer_offsets({one: 32768 * index for index, one in enumerate(t.values())})
            for one in t.values():
                T.copy(X[0, 0], one)

    return main
)";

QString asShown(const QString& text, Qt::TextFormat format = Qt::AutoText) {
    if (format == Qt::PlainText || (format == Qt::AutoText && !Qt::mightBeRichText(text))) {
        return text;
    }
    QTextDocument document;
    document.setHtml(text);
    return document.toPlainText();
}

QString toolTipAt(QWidget* widget, QPoint point) {
    QHelpEvent event(QEvent::ToolTip, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
    return asShown(QToolTip::text());
}

/// All that the window's labels, buttons, tables and tooltips show.
QStringList textsOf(const QWidget& window) {
    QStringList texts;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        texts.append(asShown(widget->toolTip()));
        if (const auto* label = qobject_cast<QLabel*>(widget)) {
            texts.append(asShown(label->text(), label->textFormat()));
        } else if (const auto* button = qobject_cast<QAbstractButton*>(widget)) {
            texts.append(button->text().replace(QRegularExpression("&(.)"), "\\1"));
        } else if (const auto* view = qobject_cast<QAbstractItemView*>(widget)) {
            for (int row = 0; row < view->model()->rowCount(); ++row) {
                texts.append(asShown(view->model()->index(row, 0).data(Qt::ToolTipRole).toString()));
            }
        }
    }
    return texts;
}

/// How often the markup is there whole; -1 if it is anywhere eaten.
qsizetype wholeMarkupIn(const QString& text) {
    const qsizetype whole = text.count("left" + kMarkup);
    return text.count(QRegularExpression("left[<&12.]")) == whole ? whole : -1;
}

}  // namespace

/// Names and text from a user's file stay text.
class PlainTextTest : public QObject {
    Q_OBJECT

private slots:
    void inLabelsButtonsAndTooltips() {
        Editor e;
        e.openText("left<b>&amp;.py", kKernel);
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(wholeMarkupIn(toolTipAt(e.rulers().viewport(), e.rulers().blockRect(0).topLeft() + QPoint(8, 8))) > 0);
        e.press("Down Right F8");
        for (const char* keys : {"Ctrl+3", "Ctrl+5 Tab Return", "Ctrl+1 M", "Esc Ctrl+Shift+W", "Esc Ctrl+Q"}) {
            e.press(keys);
            const QString texts = textsOf(e.window).filter("left").join('\n');
            QVERIFY2(wholeMarkupIn(texts) > 5, qPrintable(texts));
        }
    }

    void aNameCannotTurnItsLineAround() {
        Editor e;
        e.openText("kernel.py", test::replaced(kKernel, "\\x01", "\\u202e"));
        QCOMPARE(e.document.kernel().storages.back().name, "t['left<b>&amp;2\\u202e]]>']");
    }

    void inSvg() {
        Editor e;
        e.openText("kernel.py", test::replaced(kKernel, "\\x01", R"(\x01\ufffe\uffff)"));
        QXmlStreamReader svg(
            ui::rulerSvg(ui::rulerStateOf({e.document, e.selection, e.preferences}), ui::lightTheme()));
        QString texts;
        while (!svg.atEnd()) {
            texts += svg.readNext() == QXmlStreamReader::Characters ? svg.text() : QStringView();
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        QVERIFY2(wholeMarkupIn(texts) >= 2, qPrintable(texts));
    }
};

TILEPLAN_SUITE(PlainTextTest)
#include "plain_text_test.moc"
