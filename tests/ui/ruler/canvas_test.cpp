#include "ui/ruler/paint/canvas.h"

#include <QApplication>
#include <QTest>

#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::ui;

namespace {

/// Notes that differ in one thing each, at places between pixels.
QImage drawNotes(double scale, bool reuses) {
    QImage image(QSize(400, 300) * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    image.fill(lightTheme().canvas);
    QPainter painter(&image);
    const Typesetter type(QApplication::font());
    const Canvas canvas(painter, lightTheme(), type);
    for (int index = 0; index < 12; ++index) {
        const QRectF rect(10 + index * 7.3, 5 + index * 24.1, 140, 20);
        const auto paint = [&] {
            canvas.box(rect, index == 3 ? lightTheme().error.wash : lightTheme().warning.wash,
                       {lightTheme().text, 1, index == 5 ? Qt::DashLine : Qt::SolidLine});
            canvas.badge(index == 7 ? Severity::Error : Severity::Doubt, rect.center() - QPointF(60, 0));
            canvas.centredText(rect, Face::Small, index == 9 ? "ab" : "ba", lightTheme().text);
            canvas.hatch(rect.adjusted(100, 2, -2, -2), {lightTheme().muted});
        };
        if (reuses) {
            canvas.reuse(rect, paint);
        } else {
            paint();
        }
    }
    painter.end();
    return image;
}

int largestDifference(const QImage& a, const QImage& b) {
    int largest = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            largest = std::max(largest, std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))));
        }
    }
    return largest;
}

}  // namespace

class CanvasTest : public QObject {
    Q_OBJECT

private slots:
    void aReusedPictureIsWhatWouldHaveBeenDrawn() {
        constexpr int kRounding = 6;
        for (const double scale : {1.0, 1.25, 1.5, 2.0}) {
            const int difference = largestDifference(drawNotes(scale, true), drawNotes(scale, false));
            QVERIFY2(difference <= kRounding, qPrintable(QString("%1 at scale %2").arg(difference).arg(scale)));
        }
    }
};

TILEPLAN_SUITE(CanvasTest)
#include "canvas_test.moc"
