#include <QTest>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/suite.h"
#include "tests/support/tied.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

const std::string kDeclared =
    "    GlobalTensor<float> g;\n    LocalTensor<float> a(TPosition::VECIN, 0, 64);\n"
    "    LocalTensor<float> b(TPosition::VECIN, 0, 64);\n";
/// Once `a` is stored, the next load of `b` must wait.
const std::string kStoredA =
    kDeclared + "    Duplicate(a, 0.f, 64);\n    PipeBarrier<PIPE_ALL>();\n    DataCopy(g, a, 64);\n";
const std::string kSetFlag = "SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID5);";
const std::string kWaitFlag = "WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID5);";

std::string tiedText(const std::string& text, Tie::Kind kind, const char* a = "a", const char* b = "b",
                     bool isSet = true) {
    const ScratchFolder folder;
    const OpenKernel open(loadSource(folder.write("k.asc", text)), {.kernel = "k"});
    return textAfter(open, {tying(*open.kernel, kind, a, b, isSet)});
}

}  // namespace

class AscendCTiesTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (!builtWithClang()) {
            QSKIP("this build has no Clang, and does not read Ascend C");
        }
    }

    void aWaitStandsBeforeItsStatement() {
        const std::string flag = "    " + kSetFlag + "\n    " + kWaitFlag + "\n";
        const std::string nested = "        " + kSetFlag + "\n        " + kWaitFlag + "\n";
        const std::string loop = "    #pragma unroll\n    for (int i = 0; i < n; ++i) { DataCopy(b[i * 8], g, 8); }";
        const std::string open = "    SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID5);\n";
        const std::pair<std::string, std::string> cases[] = {
            {"    DataCopy(b, g, 64);", flag + "    DataCopy(b, g, 64);"},
            {"    AscendC::DataCopy(b, g, 64);",
             "    AscendC::SetFlag<AscendC::HardEvent::MTE3_MTE2>(EVENT_ID5);\n"
             "    AscendC::WaitFlag<AscendC::HardEvent::MTE3_MTE2>(EVENT_ID5);\n    AscendC::DataCopy(b, g, 64);"},
            {"    if (n)\n        DataCopy(b, g, 64);  // once\n    else\n        n = 1;",
             "    if (n) {\n" + nested + "        DataCopy(b, g, 64);  // once\n    }\n    else\n        n = 1;"},
            {"    if (n) DataCopy(b, g, 64);", "    if (n) { " + kSetFlag + " " + kWaitFlag + " DataCopy(b, g, 64); }"},
            {loop, flag + loop},
            {open + "    DataCopy(b, g, 64);",
             open + "    SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID4);\n    WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID4);\n"
                    "    DataCopy(b, g, 64);"},
        };
        for (const auto& [before, after] : cases) {
            QCOMPARE(tiedText(kernelWith(kStoredA + before), Tie::Kind::Wait), kernelWith(kStoredA + after));
        }
    }

    void aWaitIsWrittenIntoALongLoop() {
        const std::string body = kDeclared +
                                 "for (int i = 0; i < 9000; ++i) {\nDataCopy(a, g, 64);\nPipeBarrier<PIPE_ALL>();\n"
                                 "DataCopy(g, a, 64);\nDataCopy(b, g, 64);\nPipeBarrier<PIPE_ALL>();\n}";
        QCOMPARE(tiedText(kernelWith(body), Tie::Kind::Wait),
                 kernelWith(replacedOnce(body, "DataCopy(b", kSetFlag + "\n" + kWaitFlag + "\nDataCopy(b")));
    }

    void withAPipeTheIdIsFetched() {
        const std::string start =
            "TPipe p; TBuf<> a; p.InitBuffer(a, 256); GlobalTensor<float> g; auto t = a.Get<float>();\n"
            "DataCopy(t, g, 64);\n";
        const std::string id = "<HardEvent::MTE2_V>(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));\n";
        const std::string flag = "SetFlag" + id + "WaitFlag" + id;
        const auto written = [&](const std::string& first) {
            return tiedText(kernelWith(first + start + "Abs(t, t, 64);"), Tie::Kind::Wait, "a", "a");
        };
        QCOMPARE(written(""), kernelWith(start + flag + "Abs(t, t, 64);"));
        // That flag is still open.
        QCOMPARE(written("SetFlag" + id),
                 kernelWith("SetFlag" + id + start + "PipeBarrier<PIPE_ALL>();\nAbs(t, t, 64);"));
    }

    void saysWhichWaitHasNoPlace() {
        for (const char* load : {"LOAD(b);", "n = (DataCopy(g, a, 64), DataCopy(b, g, 64), 1);",
                                 "if (n)\n#if 1\nDataCopy(b, g, 64);\n#endif"}) {
            const std::string text =
                tiedText(kernelWith(kStoredA + load, "#define LOAD(t) DataCopy(t, g, 64)"), Tie::Kind::Wait);
            QVERIFY2(text.starts_with("There is no safe place for a flag from MTE3 to MTE2"), text.c_str());
        }
    }

    void writesAndRemovesComments() {
        const std::string plain = kernelWith(kDeclared);
        const std::string tied =
            replacedOnce(plain, "    LocalTensor<float> b", "    // tileplan: share(a, b)\n    LocalTensor<float> b");
        QCOMPARE(tiedText(plain, Tie::Kind::Share), tied);
        QCOMPARE(tiedText(tied, Tie::Kind::Share, "a", "b", false), plain);
        const std::string third = kDeclared + "    LocalTensor<float> c(TPosition::VECIN, 0, 64);";
        QCOMPARE(tiedText(kernelWith(third + "  // tileplan: share(a, b)"), Tie::Kind::Share, "a", "b", false),
                 kernelWith(third));
        QCOMPARE(
            tiedText(kernelWith(third + "\n// tileplan: share(a, b, c) by turns"), Tie::Kind::Share, "a", "b", false),
            kernelWith(third + "\n// tileplan: share(a, c) by turns\n// tileplan: share(b, c)"));
    }
};

TILEPLAN_SUITE(AscendCTiesTest)
#include "ascend_c_ties_test.moc"
