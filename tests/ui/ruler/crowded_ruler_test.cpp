#include <QScrollBar>
#include <QTest>
#include <random>
#include <set>

#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/phased_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/ruler_rig.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/wording.h"

using namespace tileplan;
using namespace tileplan::ui;
using test::RulerRig;

namespace {

/// `count` buffers in UB, most of them tiny, in up to four phases. Some are pinned, anywhere or on one another, and
/// some are never used.
std::shared_ptr<const Kernel> crowdedKernel(std::mt19937& random, int count) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int phases = 1 + below(4);
    const bool pinsAll = below(3) > 0;
    std::string buffers;
    std::string pins;
    std::vector<std::string> writes(phases);
    std::vector<std::string> reads(phases);
    std::vector<int> ends(phases);
    for (int index = 0; index < count; ++index) {
        const std::string name = fmt::format("{}_{}", std::string(1 + below(22), 'w'), index);
        const int phase = below(phases);
        const int elements = below(5) == 0 ? 1024 << below(4) : 8 << below(5);
        buffers += fmt::format("{} = ub(1, {})\n", name, elements);
        if (pinsAll || below(4) == 0) {
            pins += fmt::format("{}: {}, ", name, below(6) == 0 ? below(3) * 65536 : ends[phase]);
            ends[phase] += 4 * elements;
        }
        if (below(12) > 0) {
            writes[phase] += fmt::format("T.copy(G[0, 0], {})\n", name);
            reads[below(15) == 0 ? phases - 1 : phase] += fmt::format("T.copy({}, G[0, 0])\n", name);
        }
    }
    std::string body = buffers + (pins.empty() ? "" : "T.annotate_address({" + pins + "})\n");
    for (int phase = 0; phase < phases; ++phase) {
        body += "for i in T.serial(2):\n" +
                QString::fromStdString("    " + writes[phase] + reads[phase] + "pass")
                    .replace("\n", "\n    ")
                    .toStdString() +
                "\n";
    }
    return test::readNpu(body);
}

/// All that has words on it.
std::vector<std::pair<QString, QRectF>> wordsOf(const PoolLayout& layout) {
    std::vector<std::pair<QString, QRectF>> words;
    words.reserve(layout.labels.size());
    for (const Label& label : layout.labels) {
        words.emplace_back(label.text, label.rect);
    }
    for (const Piece& piece : layout.pieces) {
        if (piece.named) {
            words.emplace_back("a block", piece.rect.adjusted(0.01, 0, -0.01, 0));
        }
    }
    if (layout.timeline) {
        for (const Timeline::Name& name : layout.timeline->names) {
            words.emplace_back(name.text, name.rect);
        }
        for (const Timeline::Event& event : layout.timeline->events) {
            words.emplace_back(event.text, event.label);
        }
    }
    return words;
}

QString overlapIn(const PoolLayout& layout) {
    const auto words = wordsOf(layout);
    for (auto one = words.begin(); one != words.end(); ++one) {
        for (auto other = one + 1; other != words.end(); ++other) {
            if (one->second.intersects(other->second)) {
                return one->first + " touches " + other->first;
            }
        }
    }
    return {};
}

/// Where its whole name is written; null if it is nowhere.
QRectF nameRectOf(const RulerScene& scene, StorageId storage) {
    const PoolLayout& layout = scene.rulers().front().layout;
    const auto isOwn = [&](int block) { return block >= 0 && scene.state().outcome.blocks[block].storage == storage; };
    for (const Label& label : layout.labels) {
        if (isOwn(label.block) && label.text == nameOf(*scene.state().kernel, storage)) {
            return label.rect;
        }
    }
    const auto piece =
        std::ranges::find_if(layout.pieces, [&](const Piece& one) { return one.named && isOwn(one.block); });
    return piece == layout.pieces.end() ? QRectF() : piece->rect;
}

/// Whether the entry's number is on its block, or in a key that holds that block.
bool leadsToItsBlock(const RulerScene& scene, const Label& entry) {
    const PoolLayout& layout = scene.rulers().front().layout;
    const int number = entry.number.toInt();
    const auto bears = [&](const Piece& piece) { return piece.block == entry.block && piece.number == number; };
    const auto holds = [&](const Label& key) {
        const QStringList ends = QString(key.text).replace(", ", "–").split("–");
        return key.kind == Label::Kind::Key && key.target.contains(entry.target.center()) &&
               ends.front().toInt() <= number && number <= ends.back().toInt();
    };
    return std::ranges::any_of(layout.pieces, bears) || std::ranges::any_of(layout.labels, holds);
}

}  // namespace

class CrowdedRulerTest : public QObject {
    Q_OBJECT

private slots:
    void everyBufferIsNamedAndPickedWithoutZooming() {
        std::mt19937 random(18);
        int phased = 0;
        int numbered = 0;
        for (int round = 0; round < 40; ++round) {
            const int count = round % 2 == 0 ? 60 : 1 + static_cast<int>(random() % 60);
            RulerRig rig(crowdedKernel(random, count), {480 + static_cast<int>(random() % 900), 420});
            const RulerScene& scene = rig.view.scene();
            rig.view.setUnfolded(rig.pool("UB"), round % 3 == 0);
            rig.view.setWholePool(round % 9 == 0 ? rig.pool("UB") : kNoPool);
            phased += scene.rulers().front().model.isPhased ? 1 : 0;
            for (const Label& label : scene.rulers().front().layout.labels) {
                numbered += label.kind == Label::Kind::Entry ? 1 : 0;
                QVERIFY2(label.kind != Label::Kind::Entry || leadsToItsBlock(scene, label), qPrintable(label.text));
            }
            const std::vector<StorageId> all = readingOrder(scene.state().outcome);
            QCOMPARE(all.size(), count);
            for (const StorageId id : all) {
                const QString place = QString("round %1, %2: ").arg(round).arg(nameOf(rig.kernel(), id));
                const QString overlap = overlapIn(scene.rulers().front().layout);
                QVERIFY2(overlap.isEmpty(), qPrintable(place + overlap));
                const QRectF name = nameRectOf(scene, id);
                QVERIFY2(!name.isNull(), qPrintable(place + "no name"));
                rig.view.verticalScrollBar()->setValue(static_cast<int>(name.top()) - 100);
                rig.click(name.center().toPoint() - QPoint(0, rig.view.verticalScrollBar()->value()));
                QVERIFY2(scene.state().selection == std::vector{id}, qPrintable(place + "not picked"));
            }
            std::set<StorageId> reached;
            for (int step = 0; step < count; ++step) {
                rig.key(step == 0 ? Qt::Key_Home : Qt::Key_Down);
                reached.insert(scene.state().selection.back());
                QVERIFY(rig.view.viewport()->rect().intersects(rig.view.blockRect(scene.state().selection.back())));
            }
            QCOMPARE(reached.size(), count);
        }
        QVERIFY(phased >= 5 && numbered >= 500);
    }

    void eachPhaseHasALaneThatADragLeavesAlone() {
        RulerRig rig(test::readNpuSource(test::phasedKernel()));
        const auto lanes = [&] { return rig.view.scene().rulers().front().layout.laneTops; };
        const std::vector<double> before = lanes();
        QCOMPARE(before.size(), 4);
        QVERIFY(rig.centre("first_stage_tile_0").y() < before[1] && rig.centre("second_stage_tile_0").y() > before[1]);
        QVERIFY(rig.centre("third_stage_row_10").y() > before[2]);
        const QPoint start = rig.centre("third_stage_tile_3");
        rig.press(start);
        rig.move({rig.at("UB", 166 * kKiB).x(), start.y()});
        QCOMPARE(lanes(), before);
        rig.release();
    }

    void phasesOnBytesOfTheirOwnNeedNoLanes() {
        const std::string source =
            QString::fromStdString(test::phasedKernel()).replace("T.annotate_address", "dict").toStdString();
        const RulerRig rig(test::readNpuSource(source));
        QCOMPARE(rig.view.scene().rulers().front().model.lanes.size(), 1);
    }

    void aSingleAccessIsDrawnAndExplained() {
        RulerRig rig(test::readNpu("a = ub(64, 256)\nT.copy(G[0, 0], a)\nT.copy(a[48:64, :], G[0, 0])\n"));
        rig.key(Qt::Key_T);
        const RulerScene& scene = rig.view.scene();
        const std::vector<Timeline::Mark>& marks = scene.rulers().front().layout.timeline->marks;
        QCOMPARE(marks.size(), 2);
        QCOMPARE(marks[1].kind, Access::Kind::Read);
        QCOMPARE(marks[1].rect.width() * 4, marks[0].rect.width());
        QCOMPARE(marks[1].rect.right(), marks[0].rect.right());
        QVERIFY(scene.explain(scene.hitAt(marks[1].rect.center())).startsWith("T.copy on line 13 reads a."));
    }

    void aCloseUpNamesTheCulprits() {
        const RulerRig rig(test::KernelBuilder()
                               .add("large", "UB", 64 * kKiB)
                               .pin(0)
                               .add("a_tiny_one_with_a_long_name", "UB", 32)
                               .pin(64 * kKiB - 32)
                               .add("another_one_with_a_long_name", "UB", 32)
                               .pin(64 * kKiB - 96)
                               .share());
        const PoolLayout& layout = rig.view.scene().rulers().front().closeUp.value().layout;
        QCOMPARE(std::ranges::count(layout.labels, "a_tiny_one_with_a_long_name", &Label::text), 1);
        QCOMPARE(std::ranges::count(layout.labels, "another_one_with_a_long_name", &Label::text), 1);
    }

    void aPoolIsCollapsedOrGivenTheWholeWindow() {
        RulerRig rig(test::KernelBuilder().add("a", "UB", 64 * kKiB).add("b", "L1", 64 * kKiB).share());
        const RulerScene& scene = rig.view.scene();
        rig.click(scene.rulers().front().layout.collapseButton.center().toPoint());
        QVERIFY(rig.view.blockRect(rig.id("a")).isNull());
        rig.key(Qt::Key_Home);
        QVERIFY(!rig.view.blockRect(rig.id("a")).isNull());
        const int height = rig.view.blockRect(rig.id("a")).height();
        rig.key(Qt::Key_Z);
        QVERIFY(scene.isCollapsed(rig.pool("L1")) && rig.view.blockRect(rig.id("a")).height() > height);
        rig.key(Qt::Key_Down);
        QCOMPARE(scene.wholePool(), rig.pool("L1"));
        rig.key(Qt::Key_Z);
        QVERIFY(!scene.isCollapsed(rig.pool("UB")) && !scene.isCollapsed(rig.pool("L1")));
    }
};

TILEPLAN_SUITE(CrowdedRulerTest)
#include "crowded_ruler_test.moc"
