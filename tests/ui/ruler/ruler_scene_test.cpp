#include "ui/ruler/ruler_scene.h"

#include <QFile>
#include <QGuiApplication>
#include <QPainter>
#include <QSvgRenderer>
#include <QTest>
#include <QXmlStreamReader>
#include <random>
#include <set>

#include "tests/support/files.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/ruler_export.h"
#include "ui/theme/fonts.h"
#include "ui/theme/theme.h"

using namespace tileplan;
using namespace tileplan::ui;
using test::KernelBuilder;

namespace {

RulerState stateOf(const KernelBuilder& builder) {
    const Kernel& kernel = builder.kernel();
    return {.kernel = builder.share(), .plan = kernel.sourcePlan, .outcome = solve(kernel, kernel.sourcePlan)};
}

RulerScene sceneOf(const KernelBuilder& builder) {
    return RulerScene(interfaceFont(), stateOf(builder));
}

KernelBuilder randomKernel(std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    KernelBuilder builder(tilelangDialect(), below(2) == 0);
    const bool split = below(2) == 0;
    for (int i = 0, count = 1 + below(below(4) == 0 ? 150 : 20); i < count; ++i) {
        const bool ub = below(3) > 0;
        builder.add(std::string(1 + below(14), 'w') + std::to_string(i), ub ? "UB" : "L1", Bytes{24} << below(13));
        builder.stages(1 + below(2)).on(ub && split ? static_cast<Residence>(below(4)) : Residence::Common);
        builder.storage().used = below(20) > 0;
        if (below(3) == 0) {
            builder.pin(below(8) == 0 ? below(300'000) : below(8) * 32 * kKiB);
        }
    }
    return builder;
}

/// Why the layout is wrong; empty if it is not.
QString faultOf(const RulerScene& scene, const RulerScene::Ruler& ruler) {
    const PoolLayout& layout = ruler.layout;
    const Outcome& outcome = scene.state().outcome;
    std::set<StorageId> named;
    for (const Piece& piece : layout.pieces) {
        const double left = std::max(layout.axis.x(piece.range.begin), layout.axis.left);
        const double width = std::min(layout.axis.x(piece.range.end), layout.axis.right()) - left;
        if (std::abs(piece.rect.width() - std::max(width, kLeastWidth)) > 0.01 ||
            std::abs(piece.rect.left() - left) > kLeastWidth) {
            return "a block is not to scale";
        }
        for (const Piece& other : layout.pieces) {
            if (&other != &piece && other.range.overlaps(piece.range) && other.rect.intersects(piece.rect)) {
                return "a block hides another";
            }
        }
        if (piece.named || piece.kind == Piece::Kind::Parked) {
            named.insert(outcome.blocks[piece.block].storage);
        }
    }
    for (const Label& label : layout.labels) {
        if (label.rect.left() < layout.axis.left - 0.01 || label.rect.right() > layout.axis.right() + 0.01 ||
            label.rect.bottom() > layout.bottom + 0.01) {
            return "a label is out of bounds: " + label.text;
        }
        for (const Label& other : layout.labels) {
            if (&other != &label && other.rect.intersects(label.rect)) {
                return "labels collide: " + label.text + " and " + other.text;
            }
        }
        named.insert(label.members.begin(), label.members.end());
        if (label.block >= 0) {
            named.insert(outcome.blocks[label.block].storage);
            if (scene.hitAt(label.rect.center()).index != label.block) {
                return "a label cannot be clicked: " + label.text;
            }
        }
    }
    for (const Seat& seat : ruler.model.seats) {
        if (layout.axis.shows(seat.range) && !named.contains(outcome.blocks[seat.block].storage)) {
            return "a block has no name";
        }
    }
    return {};
}

}  // namespace

class RulerSceneTest : public QObject {
    Q_OBJECT

private slots:
    void zoomKeepsItsPivotAndItsBounds() {
        QCOMPARE(zoomed({0, 4096}, 1024, 2, 4096), (Window{512, 2048}));
        QCOMPARE(zoomed({3072, 1024}, 4000, 0.125, 4096), (Window{0, 4096}));
        QCOMPARE(zoomed({0, 4096}, 0, 1e9, 4096).span, kLeastSpan);
        QCOMPARE(framing({4090, 4096}, 4096), (Window{4096 - kLeastSpan, kLeastSpan}));
        const Axis axis{10, 100, {1000, 1000}};
        QCOMPARE(axis.x(1500), 60.0);
        QCOMPARE(axis.address(60), 1500.0);
        QCOMPARE(axis.multiples(axis.step(30)), (std::vector<Bytes>{1024, 1536}));
    }

    void labelsGiveWayEvenly() {
        QCOMPARE(spread({{50, 10}, {50, 10}, {90, 20}}, 0, 100, 2), (std::vector<double>{44, 56, 80}));
        QCOMPARE(spread({{-5, 10}, {0, 10}}, 0, 100, 0), (std::vector<double>{0, 10}));
    }

    void anyPlanIsDrawnTrueAtAnyZoom() {
        std::mt19937 random(7);
        for (int round = 0; round < 120; ++round) {
            RulerScene scene = sceneOf(randomKernel(random));
            scene.resize(QSizeF(480 + random() % 900, 600));
            for (int zoom = 0; zoom < 3; ++zoom) {
                for (const RulerScene::Ruler& ruler : scene.rulers()) {
                    const QString fault = faultOf(scene, ruler);
                    QVERIFY2(fault.isEmpty(), qPrintable(QStringLiteral("round %1: %2").arg(round).arg(fault)));
                    scene.zoom(ruler.model.pool, random() % 700, 9);
                }
            }
        }
    }

    void aSplitPoolHasALaneForEachAiv() {
        const RulerScene scene = sceneOf(KernelBuilder()
                                             .add("both", "UB", 32 * kKiB)
                                             .add("left", "UB", 64 * kKiB)
                                             .on(Residence::V0)
                                             .add("right", "UB", 32 * kKiB)
                                             .on(Residence::V1));
        QCOMPARE(scene.rectOf(1).left(), scene.rectOf(2).left());
        QVERIFY(scene.rectOf(1).bottom() < scene.rectOf(2).top());
        QCOMPARE(scene.rectOf(0).top(), scene.rectOf(1).top());
        QCOMPARE(scene.rectOf(0).bottom(), scene.rectOf(2).bottom());
        const Hit hole = scene.hitAt(scene.rectOf(2).center() + QPointF(100, 0));
        QCOMPARE(scene.explain(hole), "Free, by estimate: [0x10000, 0x3E000), 184 KiB");
        QVERIFY(scene.explain(scene.hitAt(scene.rulers()[0].layout.heading.center())).startsWith("no pins"));
    }

    void phasesHaveLanesOfTheirOwn() {
        KernelBuilder builder;
        builder.add("early", "UB", 32 * kKiB).pin(0).add("late", "UB", 32 * kKiB).pin(0).storage().address.phase = 1;
        RulerState state = stateOf(builder);
        Kernel phased = builder.kernel();
        phased.phases = {"first", "after Reset"};
        state.kernel = std::make_shared<const Kernel>(phased);
        const RulerScene scene(interfaceFont(), state);
        QCOMPARE(scene.rulers()[0].model.lanes[1].label, "after Reset");
        QVERIFY(scene.rectOf(0).bottom() < scene.rulers()[0].layout.laneTops[1]);
        QVERIFY(scene.rectOf(1).top() > scene.rulers()[0].layout.laneTops[1]);
    }

    void aBufferWithNoRoomHangsUnderTheLargestHole() {
        const RulerScene scene =
            sceneOf(KernelBuilder().add("pin", "L0A", 16 * kKiB).pin(16 * kKiB).add("big", "L0A", 40 * kKiB));
        const PoolLayout& layout = scene.rulers()[0].layout;
        QCOMPARE(layout.pieces.back().range, (ByteRange{32 * kKiB, 72 * kKiB}));
        QCOMPARE(layout.pieces.back().faults[0].range, (ByteRange{64 * kKiB, 72 * kKiB}));
        QVERIFY(layout.pieces.back().rect.top() > layout.bar.bottom());
        QCOMPARE(layout.labels.back().text, "no room for big: 8 KiB longer than the largest hole");
    }

    void aPinFarPastTheEndLeavesThePoolReadable() {
        RulerScene scene = sceneOf(KernelBuilder().add("near", "L0A", 16 * kKiB).add("far", "L0A", 512).pin(kMaxBytes));
        QVERIFY(scene.rectOf(0).width() > 100);
        scene.frame(scene.rulers()[0].model.pool, {kMaxBytes, kMaxBytes + 512});
        QVERIFY(scene.rectOf(1).width() > 400);
    }

    void usageCountsBytesPastTheEndButSharedOnesOnce() {
        const RulerScene scene =
            sceneOf(KernelBuilder().add("a", "L0A", 48 * kKiB).pin(0).add("b", "L0A", 48 * kKiB).pin(32 * kKiB));
        QCOMPARE(scene.rulers()[0].model.use.used, 80 * kKiB);
    }

    void sixPoolsFitWithoutScrolling() {
        KernelBuilder builder;
        for (const Pool& pool : std::vector(builder.kernel().pools)) {
            builder.add("x", pool.name, pool.capacity / 2);
        }
        const RulerScene scene = sceneOf(builder);
        QCOMPARE(scene.rulers().size(), 6);
        QVERIFY(scene.height() <= 560);
    }

    void thousandsOfBlocksMakeFewShapes() {
        for (const Bytes step : {0, 32}) {
            KernelBuilder builder;
            for (int i = 0; i < 5000; ++i) {
                builder.add("b" + std::to_string(i), "UB", 32).pin(i * step);
            }
            const RulerScene scene = sceneOf(builder);
            const PoolLayout& layout = scene.rulers()[0].layout;
            QVERIFY(layout.pieces.size() + layout.labels.size() < 400);
            QCOMPARE(scene.storagesIn(layout.bar).size(), 5000);
        }
    }

    void statesDifferByMoreThanColour() {
        const std::vector<void (*)(KernelBuilder&)> states{
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB); },
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB).add("p", "UB", 32).pin(200 * kKiB); },
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB).pin(0); },
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB).pin(0).choice().locked = true; },
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB).pin(0).choice().versions.reset(); },
            [](KernelBuilder& b) { b.add("x", "UB", 64 * kKiB).hidden(); },
        };
        std::vector<QImage> inks;
        for (const auto make : states) {
            KernelBuilder builder;
            make(builder);
            const QRect rect = sceneOf(builder).rectOf(0).toRect();
            QImage image(760, 560, QImage::Format_RGB32);
            QPainter painter(&image);
            sceneOf(builder).paint(painter, lightTheme(), {}, image.rect());
            // All that is not the fill, in one ink.
            const QImage block = image.copy(rect);
            const QImage ink = block.createMaskFromColor(block.pixel(rect.width() - 11, 9));
            QVERIFY(std::ranges::find(inks, ink) == inks.end());
            inks.push_back(ink);
        }
    }

    void edgesAreCrispAtAnyScale() {
        const RulerState state = stateOf(KernelBuilder().add("a", "L1", 512));
        for (const double scale : {1.0, 1.5, 2.0}) {
            const QImage image = rulerImage(state, lightTheme(), 761, scale);
            // Up from the bottom, through the lower edge of the empty bar.
            std::set<QRgb> colours;
            for (int y = image.height() - 1; !colours.contains(lightTheme().panel.rgb()); --y) {
                colours.insert(image.pixel(image.width() * 3 / 4, y));
            }
            QCOMPARE(colours,
                     (std::set{lightTheme().canvas.rgb(), lightTheme().outline.rgb(), lightTheme().panel.rgb()}));
        }
    }

    void namesStayTextInAnSvg() {
        const QByteArray svg = rulerSvg(stateOf(KernelBuilder().add("<b>&%1\x01</b>", "UB", 200 * kKiB)), darkTheme());
        QVERIFY(QSvgRenderer(svg).isValid());
        QVERIFY(svg.contains(", sans-serif\""));
        QString text;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            text += reader.readNext() == QXmlStreamReader::Characters ? reader.text().toString() : QString();
        }
        QVERIFY(!reader.hasError());
        QVERIFY2(text.contains("<b>&%1\\x01</b>"), qPrintable(text.simplified()));
    }

    void picturesAreWrittenOrRefusedByName() {
        const RulerState state = stateOf(KernelBuilder().add("a", "UB", kKiB));
        const test::ScratchFolder folder;
        const QString base = QString::fromStdString(folder.path().string());
        exportRulers(state, lightTheme(), base + "/a.PNG");
        QCOMPARE(QImage(base + "/a.PNG").width(), 2 * kExportWidth);
        exportRulers(state, lightTheme(), base + "/a.svg");
        QCOMPARE(QSvgRenderer(base + "/a.svg").viewBox().width(), kExportWidth);
        QVERIFY_THROWS_EXCEPTION(InputError, exportRulers(state, lightTheme(), base + "/a.jpg"));
        QVERIFY_THROWS_EXCEPTION(InputError, exportRulers(state, lightTheme(), base + "/missing/a.png"));
        QVERIFY(!QFile::exists(base + "/a.jpg"));
    }
};

TILEPLAN_SUITE(RulerSceneTest)
#include "ruler_scene_test.moc"
