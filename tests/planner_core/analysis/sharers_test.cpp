#include "planner_core/analysis/sharers.h"

#include <QTest>

#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;
using enum Sharer::Safety;

namespace {

const std::string kPinned = "a = ub(4, 256)\nb = ub(2, 256)\nT.annotate_address({a: 0, b: 1024})\n";
const std::string kInTurn = "T.copy(G[0, 0], a)\nT.copy(a, G[0, 0])\nT.copy(G[8, 0], b)\nT.copy(b, G[8, 0])\n";
const std::string kTogether = "T.copy(G[0, 0], a)\nT.copy(G[8, 0], b)\nT.copy(a, G[0, 0])\nT.copy(b, G[8, 0])\n";

std::vector<Sharer> sharersOfA(const std::string& body, const test::NpuOptions& options = {}) {
    const auto kernel = test::readNpu(body, options);
    return sharersOf(*kernel, kernel->sourcePlan, solve(*kernel, kernel->sourcePlan), kernel->findStorage("a"));
}

Bytes peakOfUb(const std::string& body) {
    const auto kernel = test::readNpu(body);
    return peakOf(lifetimesOf(*kernel)->liveBytes(solve(*kernel, kernel->sourcePlan), kernel->findPool("UB"))).bytes;
}

}  // namespace

class SharersTest : public QObject {
    Q_OBJECT

private slots:
    void oneAfterTheOtherIsSafe() {
        const std::vector<Sharer> sharers = sharersOfA(kPinned + kInTurn);
        QCOMPARE(sharers.size(), 1);
        QCOMPARE(sharers[0].bytes, (ByteRange{1024, 3072}));
        QCOMPARE(sharers[0].safety, Safe);
        QCOMPARE(sharers[0].when.text(), "lines 16 to 17, after it");
    }

    void lostDataIsUnsafeAndAMissingWaitIsADoubt() {
        const Sharer together = sharersOfA(kPinned + kTogether).at(0);
        QCOMPARE(together.safety, Unsafe);
        QCOMPARE(together.when.text(), "lines 15 to 17, at the same time");
        QCOMPARE(sharersOfA(kPinned + kInTurn, {.waitsByHand = true}).at(0).safety, Doubtful);
    }

    void commentsAreNamedAsTheReason() {
        QCOMPARE(sharersOfA("# tileplan: share(a, b)\n" + kPinned + kInTurn, {.waitsByHand = true}).at(0).safety,
                 Vouched);
        QCOMPARE(sharersOfA("# tileplan: alias(a, b)\n" + kPinned + kTogether).at(0).safety, Alias);
    }

    void aBufferOnOtherBytesIsNoSharer() {
        QVERIFY(sharersOfA("a = ub(4, 256)\nb = ub(2, 256)\n" + kTogether).empty());
    }

    void thePeakCountsAnAliasOnceAndAClashTwice() {
        QCOMPARE(peakOfUb("# tileplan: alias(a, b)\n" + kPinned + kTogether), 4 * kKiB);
        QCOMPARE(peakOfUb(kPinned + kTogether), 6 * kKiB);
    }
};

TILEPLAN_SUITE(SharersTest)
#include "sharers_test.moc"
