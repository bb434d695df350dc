#include <QTest>
#include <algorithm>
#include <array>
#include <filesystem>
#include <random>

#include "planner_core/dialects/registry.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/ui/support/ruler_rig.h"
#include "ui/ruler/ruler_export.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/theme/theme.h"

using namespace tileplan;
using namespace tileplan::ui;
using test::RulerRig;

namespace {

std::shared_ptr<const Kernel> kernelIn(const std::filesystem::path& path) {
    const std::shared_ptr<const Program> program = openProgram(loadSource(path));
    return readKernel(*program, {.kernel = program->kernels({}, {}).at(0).name});
}

std::shared_ptr<const Kernel> caseKernel(const std::string& name) {
    return kernelIn(test::repositoryPath("tests/cases/" + name + ".py"));
}

const RulerScene::Ruler& rulerNamed(const RulerRig& rig, std::string_view pool) {
    return *rig.view.scene().rulerFor(rig.pool(pool));
}

bool hasNote(const PoolLayout& layout, int problem) {
    return std::ranges::count(layout.labels, problem, &Label::problem) == 1;
}

/// The hatched bytes of a buffer.
std::vector<ByteRange> faultsOf(const RulerRig& rig, const PoolLayout& layout, std::string_view name) {
    std::vector<ByteRange> ranges;
    for (const Piece& piece : layout.pieces) {
        for (const Fault& fault : piece.faults) {
            if (rig.view.state().outcome.blocks[piece.block].storage == rig.id(name)) {
                ranges.push_back(fault.range);
            }
        }
    }
    return ranges;
}

bool showsColour(const QImage& image, const QColor& colour) {
    const QImage mask = image.createMaskFromColor(colour.rgb());
    return mask != image.createMaskFromColor(qRgba(0, 0, 0, 0));
}

}  // namespace

/// The rulers of kernels that are read from source.
class RulerCasesTest : public QObject {
    Q_OBJECT

private slots:
    void everyErrorIsDrawn_data() {
        QTest::addColumn<QString>("path");
        for (const char* folder : {"tests/cases/rules", "tests/cases/tilelang-ascend", "resources/examples"}) {
            for (const auto& entry : std::filesystem::directory_iterator(test::repositoryPath(folder))) {
                if (entry.path().extension() == ".py") {
                    QTest::newRow(entry.path().filename().c_str()) << entry.path().c_str();
                }
            }
        }
    }

    void everyErrorIsDrawn() {
        QFETCH(QString, path);
        RulerRig rig(kernelIn(path.toStdString()));
        const Outcome& outcome = rig.view.state().outcome;
        QCOMPARE(showsColour(rulerImage(rig.view.state(), lightTheme(), 760, 1), lightTheme().error.ink),
                 outcome.verdict == Verdict::Rejected);
        for (int index = 0; index < outcome.count(Severity::Error); ++index) {
            const RulerScene::Ruler* ruler =
                rig.view.scene().rulerFor(rulerOf(rig.kernel(), outcome.diagnostics[index]));
            QVERIFY(hasNote(ruler == nullptr ? rig.view.scene().notices() : ruler->layout, index));
            rig.view.zoomToProblem(index);
            for (const StorageId id : outcome.diagnostics[index].storages) {
                QVERIFY(outcome.blockOf(id) == nullptr || !rig.view.blockRect(id).isNull());
            }
            rig.view.resetZoom();
        }
    }

    void bothSidesOfAnOverlapAreHatched() {
        const RulerRig rig(caseKernel("rules/two_problems"));
        for (const char* name : {"scores", "probs"}) {
            QCOMPARE(faultsOf(rig, rulerNamed(rig, "UB").layout, name), (std::vector<ByteRange>{{0xC000, 0x10000}}));
        }
        QVERIFY(!rulerNamed(rig, "UB").closeUp);
    }

    void versionsThatNoLoopOwnsAreHatched() {
        const RulerRig rig(caseKernel("rules/accumulator_reads_first"));
        QCOMPARE(faultsOf(rig, rulerNamed(rig, "L0C").layout, "acc"), (std::vector<ByteRange>{{16 * kKiB, 32 * kKiB}}));
    }

    void anErrorTooSmallToSeeGetsACloseUp() {
        RulerRig rig(caseKernel("rules/overlap_after_padding"));
        const std::optional<CloseUp>& closeUp = rulerNamed(rig, "L1").closeUp;
        QVERIFY(closeUp);
        QCOMPARE(closeUp->layout.pieces.size(), 2);
        QVERIFY(std::ranges::all_of(closeUp->layout.pieces, &Piece::named));
        rig.click(closeUp->card.center().toPoint());
        QCOMPARE(rig.view.state().problem, 0);
        rig.view.zoomToProblem(0);
        QVERIFY(!closeUp);
    }

    void aMisalignedStartStandsBetweenItsLegalNeighbours() {
        const RulerRig rig(caseKernel("rules/misaligned"));
        const Loupe loupe = rulerNamed(rig, "L1").layout.labels.back().loupe.value();
        QCOMPARE(loupe.below + " " + loupe.above, "0x1000 0x1200");
        QCOMPARE(loupe.share, 0.5);
    }

    void aScaleHandleRidesUnderItsTile() {
        RulerRig rig(caseKernel("rules/pin_on_scale_handle"));
        const Piece handle = rulerNamed(rig, "L0A").layout.pieces.back();
        QCOMPARE(handle.kind, Piece::Kind::ScaleHandle);
        const QPoint grip = handle.rect.center().toPoint();
        rig.drag(grip, grip + rig.at("L0A", 32 * kKiB) - rig.at("L0A", 0));
        QCOMPARE(rulerNamed(rig, "L0A").layout.pieces.back().range.begin, 32 * kKiB);
    }

    void theUnfoldedViewShowsWhatAFirstPinGivesUp() {
        RulerRig rig(caseKernel("rules/first_pin_ends_reuse"));
        rig.click(rulerNamed(rig, "UB").layout.unfoldButton.center().toPoint());
        const Timeline timeline = rulerNamed(rig, "UB").layout.timeline.value();
        QVERIFY2(timeline.summary.contains("A first pin ends reuse"), qPrintable(timeline.summary));
        QVERIFY(timeline.spans[0].rect.bottom() < timeline.spans[1].rect.top());

        int line = 0;
        connect(&rig.view, &RulerView::lineRequested, this, [&](const SourcePos& where) { line = where.line; });
        rig.click(QPoint(40, timeline.chart.top() + 2));
        QCOMPARE(line, rig.kernel().trace->steps[timeline.steps[0]].where.line);

        const QPoint grip = timeline.spans[0].rect.center().toPoint();
        rig.drag(grip, grip + rig.at("UB", 32 * kKiB) - rig.at("UB", 0));
        QCOMPARE(rig.offset("early"), 32 * kKiB);
        rig.key(Qt::Key_T);
        QVERIFY(!rig.view.isUnfolded(rig.pool("UB")));
    }

    void intendedSharingIsCalm() {
        const RulerRig rig(caseKernel("tilelang-ascend/shared_on_purpose"));
        int stacked = 0;
        for (const RulerScene::Ruler& ruler : rig.view.scene().rulers()) {
            stacked += ruler.model.lanes[0].rows > 1 ? 1 : 0;
            QVERIFY(std::ranges::all_of(ruler.layout.pieces, [](const Piece& piece) { return piece.faults.empty(); }));
        }
        QVERIFY(stacked > 0);
    }

    void aLiveOverlapHasItsThreeStepsMarked() {
        RulerRig rig(caseKernel("tilelang-ascend/stale_offsets"));
        const Diagnostic& problem = rig.view.state().outcome.diagnostics.at(0);
        QCOMPARE(problem.code, Code::LiveOverlap);
        rig.view.setUnfolded(problem.pool, true);
        QCOMPARE(rig.view.scene().rulerFor(problem.pool)->layout.timeline->events.size(), 3);
    }

    void aPreviewIsShownInPlaceOfThePlanAndCannotBeDragged() {
        RulerRig rig(caseKernel("rules/two_problems"));
        const Plan plan =
            applyChanges(rig.kernel(), rig.view.state().plan, {{Change::Kind::Pin, rig.id("v_l1"), 256 * kKiB}});
        rig.view.setPreview(RulerPreview{plan, solve(rig.kernel(), plan), true});
        QCOMPARE(rig.view.blockRect(rig.id("v_l1")).left(), rig.at("L1", 256 * kKiB).x());
        QVERIFY(rulerNamed(rig, "L1").layout.arrowsTop > 0);
        QCOMPARE(rulerNamed(rig, "UB").layout.arrowsTop, 0.0);
        rig.drag(rig.centre("v_l1"), rig.centre("q_l1"));
        QCOMPARE(rig.refusals.size(), 1);
        rig.view.setPreview(std::nullopt);
        QCOMPARE(rig.view.blockRect(rig.id("v_l1")).left(), rig.at("L1", 320 * kKiB).x());
    }

    void randomInputLeavesThePictureTrue() {
        const std::array kernels{kernelIn(test::repositoryPath("resources/examples/attention.py")),
                                 caseKernel("rules/two_problems"), caseKernel("rules/pin_on_unused"),
                                 caseKernel("rules/dynamic_neighbour"), caseKernel("tilelang-ascend/stale_offsets")};
        const std::array keys{Qt::Key_Up, Qt::Key_Down, Qt::Key_Left, Qt::Key_Right, Qt::Key_PageDown, Qt::Key_End,
                              Qt::Key_W,  Qt::Key_S,    Qt::Key_A,    Qt::Key_F,     Qt::Key_T,        Qt::Key_Escape};
        const std::array modifiers{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier};
        std::mt19937 random(3);
        const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
        RulerRig rig(kernels[0], {600, 400});
        for (int step = 0; step < 2500; ++step) {
            const QRect block = rig.view.blockRect(static_cast<StorageId>(random() % rig.kernel().storages.size()));
            const QPoint anywhere(static_cast<int>(random() % 700) - 50, static_cast<int>(random() % 440) - 20);
            const QPoint point = random() % 2 == 0 && !block.isNull() ? block.center() : anywhere;
            const auto roll = random() % 100;
            if (roll < 18) {
                rig.press(point, pick(modifiers));
            } else if (roll < 55) {
                rig.move(point, pick(modifiers));
            } else if (roll < 72) {
                rig.release();
            } else if (roll < 78) {
                rig.wheel(point, static_cast<int>(random() % 21) - 10, pick(modifiers));
            } else if (roll < 95) {
                rig.key(pick(keys), pick(modifiers));
            } else if (roll < 98) {
                rig.view.setProblem(static_cast<int>(random() % 3));
                rig.view.zoomToProblem(rig.view.state().problem);
                rig.view.setOptions({.format = static_cast<NumberFormat>(random() % 3), .banks = random() % 2 == 0});
            } else {
                rig.load(pick(kernels));
            }
            rig.view.viewport()->repaint();
            const Outcome outcome = solve(rig.kernel(), rig.view.state().plan);
            for (const RulerScene::Ruler& ruler : rig.view.scene().rulers()) {
                for (const Piece& piece : ruler.layout.pieces) {
                    QVERIFY(piece.kind == Piece::Kind::Parked || piece.range == outcome.blocks[piece.block].range());
                }
            }
        }
        QVERIFY(rig.steps.size() > 30);
    }

    void banksAreShownOnlyWhereTheyArePublished() {
        RulerRig rig(caseKernel("rules/accumulator_reads_first"));
        QVERIFY(rulerNamed(rig, "L1").layout.banks.isNull());
        rig.view.setOptions({.banks = true});
        QVERIFY(rulerNamed(rig, "L0A").layout.banks.isNull());
        const QImage picture = rig.view.grab().toImage();
        const int y = qRound(rulerNamed(rig, "L1").layout.banks.center().y());
        const auto colourAt = [&](Bytes address) { return picture.pixel(rig.at("L1", address).x(), y); };
        QCOMPARE(colourAt(8 * kKiB), colourAt(250 * kKiB));
        QVERIFY(colourAt(250 * kKiB) != colourAt(262 * kKiB));
    }
};

TILEPLAN_SUITE(RulerCasesTest)
#include "ruler_cases_test.moc"
