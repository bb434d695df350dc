#include <QTest>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

/// ESC, CSI, a right-to-left override and a line separator, in UTF-8.
const std::string kObeyed[] = {"\x1b", "\xC2\x9B", {'\xE2', '\x80', '\xAE'}, "\xE2\x80\xA8"};

std::string hostile() {
    return kObeyed[0] + "[2J" + kObeyed[1] + kObeyed[2] + kObeyed[3] + "<b>|http://x.y\nstolen";
}

/// With such text in a buffer's name, a parameter's value and an assertion. It is rejected.
constexpr std::string_view kKernel = R"py(import tilelang.ascend.language as T
BAD = '\x1b[2J\x9b\u202e\u2028<b>|http://x.y\nstolen'
def make(n=64, label=BAD):
    assert n < 100, BAD
    @T.prim_func
    def main(X: T.Tensor((4096,), 'uint8')):
        with T.Kernel(1):
            tiles = {key: T.alloc_shared((n,), 'uint8') for key in (BAD, 'k=0')}
            T.annotate_buffer_versions({tile: 1 for tile in tiles.values()})
            T.annotate_buffer_offsets({tile: 0 for tile in tiles.values()})
            for tile in tiles.values():
                T.copy(X[0], tile)
    return main
)py";

/// What in the output a terminal would obey; empty if nothing.
std::string faultIn(const Finished& run) {
    const std::string text = run.out + run.err;
    const bool obeyed = std::ranges::any_of(kObeyed, [&](const std::string& mark) { return contains(text, mark); });
    return obeyed || contains(text, "\nstolen") || contains(text, "\xFF") || run.exitCode < 0 ? "in: " + text : "";
}

}  // namespace

class HostileTextTest : public QObject {
    Q_OBJECT

private slots:
    void noCommandPrintsAControl() {
        const ScratchFolder scratch;
        scratch.write("k\x1b[2J\xFF" + kObeyed[2] + ".py", kKernel);
        const json design = {
            {"name", hostile()},
            {"dialect", "tilelang"},
            {"params", json::array({{{"name", "p"}, {"value", hostile()}}})},
            {"buffers", json::array({{{"name", "a"}, {"pool", "UB"}, {"shape", {8}}, {"dtype", "int8"}}})}};
        const json plan = {{"format", 1}, {"design", design}, {"edits", {{hostile(), {{"offset", 0}}}}}};
        scratch.write("design.tileplan", plan.dump());
        // A shell finds the file whose name is not UTF-8, and so cannot pass through a QString.
        const auto run = [&](const std::string& command) {
            return runProgram("sh", {"-c", "\"$0\" " + command, programPath("tileplan").string()}, scratch.path());
        };
        for (const char* command : {"list",
                                    "list --json",
                                    "check",
                                    "check --json",
                                    "check --all",
                                    "check -D n=128",
                                    "check --pin b=0",
                                    "check --kernel other",
                                    "fit",
                                    "fit --json",
                                    "sweep -S n=32,128",
                                    "sweep -S n=32,128 --json",
                                    "export",
                                    "export --force",
                                    "export --force --format markdown",
                                    "export --force --format plan",
                                    "export --force --format ascend-c",
                                    "export --force --format tilelang-ascend",
                                    "fit --write",
                                    "grow",
                                    "sweep --fit -S n=32,128"}) {
            for (const char* file : {"*.py", "design.tileplan"}) {
                QCOMPARE(faultIn(run(fmt::format("{} {}", command, file))), "");
            }
        }
        QVERIFY(contains(run("check -D n=128 *.py").err, "k\\x1b[2J\\xff\\u202e.py:4"));
        QVERIFY(json::parse(run("check --json design.tileplan").out).at("kernel") == hostile());
        QVERIFY(contains(run("export --format markdown design.tileplan").out, "&lt;b&gt;\\|http\\://x.y"));
        QVERIFY(contains(run("export --format ascend-c design.tileplan").out, "void _2J_b_http_x_y_stolen()"));
    }

    void aFixAppliesToANameWithAnEqualsSign() {
        const ScratchFolder scratch;
        const std::string source = scratch.write("k.py", kKernel).string();
        QCOMPARE(runTileplan({"check", source}).exitCode, 1);
        QCOMPARE(runTileplan({"check", source, "--pin", "tiles['k=0']=64", "--versions", "tiles['k=0']=1"}).exitCode,
                 0);
    }

    void aPlanFileCannotWriteCode() {
        const ScratchFolder scratch;
        const std::string source = scratch.write("k.py", kKernel).string();
        const json saved = json::parse(runTileplan({"export", source, "--force", "--format", "plan"}).out);
        for (const char* field : {"/last_read/target", "/last_read/pools/0/name", "/last_read/buffers/0/dtype"}) {
            json plan = saved;
            plan[json::json_pointer(field)] = "x\nstolen";
            const Finished run = runTileplan({"export", scratch.write("a.tileplan", plan.dump()).string()});
            QVERIFY2(run.exitCode == 2 && contains(run.err, "control characters"), field);
        }
    }

    void aPlanFileMayHoldAnyFinding() {
        const ScratchFolder scratch;
        json plan = json::parse(R"({"format": 1, "source": "gone.py", "last_read": {"kernel": "k",
            "dialect": "tilelang", "target": "dav-3510", "pools": [{"name": "UB", "capacity": 64, "alignment": 32}],
            "buffers": [{"name": "pinned", "pool": 0, "offset": 0, "versions": 1}, {"name": "empty", "pool": 0},
                        {"name": "outside"}]}})");
        for (const char* code : {"no-room", "may-not-fit", "open-version-count", "misaligned", "possible-overlap",
                                 "missing-version-count", "over-loop-budget", "bank-conflict"}) {
            for (const json& buffers : {json::array(), json::array({2}), json::array({0, 2})}) {
                for (const int pool : {-1, 0}) {
                    plan["last_read"]["findings"].push_back({{"code", code},
                                                             {"severity", "error"},
                                                             {"message", "m"},
                                                             {"pool", pool},
                                                             {"buffers", buffers}});
                }
            }
        }
        const std::string file = scratch.write("a.tileplan", plan.dump()).string();
        QCOMPARE(runTileplan({"check", file}).exitCode, 1);
        QVERIFY(runTileplan({"fit", file}).exitCode > 0);
    }
};

TILEPLAN_SUITE(HostileTextTest)
#include "hostile_text_test.moc"
