#include "ui/theme/theme.h"

#include <QApplication>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTest>
#include <array>
#include <cmath>

#include "planner_core/base/offset_expression.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"
#include "ui/theme/appearance.h"
#include "ui/theme/buffer_colours.h"
#include "ui/theme/numbers.h"
#include "ui/theme/style.h"

using namespace tileplan;
using namespace tileplan::ui;

namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

Vector times(const Matrix& matrix, const Vector& vector) {
    Vector product{};
    for (std::size_t row = 0; row < 3; ++row) {
        product[row] = matrix[row][0] * vector[0] + matrix[row][1] * vector[1] + matrix[row][2] * vector[2];
    }
    return product;
}

Vector linear(const QColor& colour) {
    const auto channel = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    return {channel(colour.redF()), channel(colour.greenF()), channel(colour.blueF())};
}

/// As WCAG 2 defines it.
double contrast(const QColor& a, const QColor& b) {
    const auto luminance = [](const Vector& c) { return 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2] + 0.05; };
    const double ratio = luminance(linear(a)) / luminance(linear(b));
    return std::max(ratio, 1 / ratio);
}

/// In Oklab, where 0.02 is just noticeable, to an eye that `vision` simulates.
double distance(const QColor& a, const QColor& b, const Matrix& vision) {
    const auto oklab = [&](const QColor& colour) {
        Vector cones = times({{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.63}}},
                             times(vision, linear(colour)));
        for (double& cone : cones) {
            cone = std::cbrt(cone);
        }
        return times({{{0.2105, 0.7936, -0.0041}, {1.978, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}}, cones);
    };
    return std::hypot(oklab(a)[0] - oklab(b)[0], oklab(a)[1] - oklab(b)[1], oklab(a)[2] - oklab(b)[2]);
}

/// Normal vision, then protanopia, deuteranopia and tritanopia by the model of Machado, Oliveira and Fernandes.
constexpr std::array<Matrix, 4> kVisions{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};

}  // namespace

class ThemeTest : public QObject {
    Q_OBJECT

private slots:
    void textIsLegible() {
        for (const Theme& theme : {lightTheme(), darkTheme()}) {
            std::vector<std::pair<QColor, QColor>> pairs{{theme.onAccent, theme.accent.ink},
                                                         {theme.tipText, theme.tip}};
            for (const QColor& fill : theme.buffers) {
                pairs.emplace_back(theme.text, fill);
            }
            for (const Tone& tone : {theme.accent, theme.error, theme.success, theme.warning}) {
                pairs.insert(pairs.end(), {{tone.ink, tone.wash}, {tone.ink, theme.canvas}});
            }
            for (const QColor& ink : {theme.muted, theme.keyword, theme.string, theme.number, theme.comment}) {
                pairs.emplace_back(ink, theme.panel);
            }
            for (const auto& [ink, ground] : pairs) {
                QVERIFY2(contrast(ink, ground) >= 4.5, qPrintable(ink.name() + " on " + ground.name()));
            }
        }
    }

    void bufferColoursDifferToEveryEye() {
        for (const Theme& theme : {lightTheme(), darkTheme()}) {
            for (const Matrix& vision : kVisions) {
                for (int a = 0; a < kBufferColours; ++a) {
                    for (int b = 0; b < a; ++b) {
                        const double apart = distance(theme.buffers[a], theme.buffers[b], vision);
                        QVERIFY2(apart >= 0.04,
                                 qPrintable(theme.buffers[a].name() + " and " + theme.buffers[b].name()));
                    }
                }
            }
        }
    }

    void neighboursDifferAndColoursOutliveAnEdit() {
        test::KernelBuilder before;
        test::KernelBuilder after;
        after.add("inserted", "L1", 512);
        for (int i = 0; i < 40; ++i) {
            before.add("b" + std::to_string(i), "UB", 32);
            after.add("b" + std::to_string(i), "UB", 64);
        }
        const BufferColours colours(before.kernel());
        for (StorageId id = 0; id < 40; ++id) {
            QCOMPARE(colours.of(id, lightTheme()), BufferColours(after.kernel()).of(id + 1, lightTheme()));
            for (StorageId earlier = std::max(0, id - 5); earlier < id; ++earlier) {
                QVERIFY(colours.of(id, lightTheme()) != colours.of(earlier, lightTheme()));
            }
        }
    }

    void numbersAreExactAndCanBeTypedBack() {
        QCOMPARE(addressText(49152, NumberFormat::Hex), "0xC000");
        QCOMPARE(addressText(49152, NumberFormat::Decimal), "49,152");
        QCOMPARE(addressText(49184, NumberFormat::KiB), "48 KiB + 32");
        QCOMPARE(rangeText({0, 1536}, NumberFormat::KiB), "[0, 1.5 KiB)");
        for (const NumberFormat format : {NumberFormat::Hex, NumberFormat::Decimal, NumberFormat::KiB}) {
            for (const Bytes value : {Bytes{0}, Bytes{31}, Bytes{1023}, Bytes{2047}, Bytes{40704}, kMaxBytes - 1}) {
                for (const auto spell : {addressText, sizeText}) {
                    QCOMPARE(parseOffset(spell(value, format).toStdString()), value);
                }
            }
        }
    }

    void widgetsFollowTheChoice() {
        Appearance appearance(ThemeChoice::Light);
        QLabel label("note");
        QPushButton button("Write");
        setEmphasis(&label, Emphasis::Error);
        setEmphasis(&button, Emphasis::Primary);
        for (const ThemeChoice choice : {ThemeChoice::Dark, ThemeChoice::Light}) {
            appearance.setChoice(choice);
            QApplication::processEvents();
            const Theme& theme = themeOf(label.palette());
            QCOMPARE(theme.dark, choice == ThemeChoice::Dark);
            QCOMPARE(label.palette().color(label.foregroundRole()), theme.error.ink);
            const QImage picture = button.grab().toImage();
            QCOMPARE(picture.pixelColor(6, picture.height() / 2), theme.accent.ink);
        }
    }

    void theSystemsDarkPaletteIsFollowed() {
        QApplication::setPalette(QPalette(Qt::darkGray, QColor(0x202020)));
        const Appearance appearance;
        QCOMPARE(QApplication::palette().color(QPalette::Window), darkTheme().panel);
    }

    void aScrollBarWithoutArrowsStillPagesAndDrags() {
        const Appearance appearance;
        QScrollBar bar(Qt::Vertical);
        bar.setRange(0, 300);
        bar.setPageStep(100);
        bar.resize(11, 400);
        bar.show();
        QTest::mouseClick(&bar, Qt::LeftButton, {}, QPoint(5, 398));
        QCOMPARE(bar.value(), 100);
        QTest::mousePress(&bar, Qt::LeftButton, {}, QPoint(5, 150));
        QTest::mouseMove(&bar, QPoint(5, 350));
        QTest::mouseRelease(&bar, Qt::LeftButton, {}, QPoint(5, 350));
        QCOMPARE(bar.value(), 300);
    }
};

TILEPLAN_SUITE(ThemeTest)
#include "theme_test.moc"
