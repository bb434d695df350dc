#include <QComboBox>
#include <QTest>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "planner_core/formats/plan_file.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"

using namespace tileplan;
using test::contains;
using test::Editor;
using test::pairedKernel;
using test::readBytes;
using test::replaced;
using test::writeBytes;
namespace fs = std::filesystem;

namespace {

const std::string kDesign = R"({"format":1,"design":{"name":"d","dialect":"tilelang","buffers":[
    {"name":"a","pool":"UB","shape":["8192"],"dtype":"float32"}]}})";
const std::string kLargerDesign =
    replaced(kDesign, "}]", R"(}, {"name":"z","pool":"UB","shape":["64"],"dtype":"int8"}])");
const std::string kPlan = R"({"format":1,"source":"k.py","edits":{"b":{"offset":131072}}})";
const std::string kTwoKernels = pairedKernel("forward") + pairedKernel("backward", 4);

fs::path openPlan(Editor& e, const std::string& text) {
    e.folder.write("k.py", pairedKernel("k"));
    fs::path path = e.folder.write("p.tileplan", text);
    e.open(path);
    return path;
}

/// Changes bytes in place and tells no watcher, as a change on a file server does.
void changeUnannounced(const fs::path& path, const std::string& from, const std::string& to) {
    const std::string text = replaced(readBytes(path), from, to);
    const int file = ::open(path.c_str(), O_RDWR);
    void* bytes = ::mmap(nullptr, text.size(), PROT_WRITE, MAP_SHARED, file, 0);
    std::memcpy(bytes, text.data(), text.size());
    ::munmap(bytes, text.size());
    ::close(file);
}

}  // namespace

/// What becomes of the user's work when its files change under the editor.
class ChangedFilesTest : public QObject {
    Q_OBJECT

private slots:
    void anUneditedPlanFollowsItsFile() {
        Editor e;
        const fs::path path = openPlan(e, kDesign);
        writeBytes(path, kLargerDesign);
        e.waitUntil([&] { return e.document.kernel().storages.size() == 2; });
        QVERIFY(!e.window.isWindowModified());
        e.pinAt("a", 64 * kKiB);
        e.press("Ctrl+S");
        QVERIFY(contains(readBytes(path), "\"z\"") && contains(readBytes(path), "65536"));
    }

    void anEditedPlanAsksBeforeItReplacesAChange_data() {
        QTest::addColumn<QString>("answer");
        for (const char* answer : {"cancel", "reloadPlan", "saveAs", "overwrite"}) {
            QTest::newRow(answer) << answer;
        }
    }

    void anEditedPlanAsksBeforeItReplacesAChange() {
        QFETCH(QString, answer);
        Editor e;
        const fs::path path = openPlan(e, kDesign);
        e.pinAt("a", 64 * kKiB);
        writeBytes(path, kLargerDesign);
        e.press("Ctrl+S");
        QVERIFY(e.lookFor("planConflict") != nullptr);
        e.click(answer);
        if (answer == "saveAs") {
            e.pickFile(e.folder.path() / "mine");
            QVERIFY(contains(readBytes(e.folder.path() / "mine.tileplan"), "65536"));
        }
        QCOMPARE(readBytes(path) == kLargerDesign, answer != "overwrite");
        QCOMPARE(e.window.isWindowModified(), answer == "cancel");
        if (answer == "reloadPlan") {
            QCOMPARE(e.document.kernel().storages.size(), 2U);
            e.press("Ctrl+Z");
        }
        QCOMPARE(e.offsetOf("a"), 64 * kKiB);
    }

    void twoWindowsDoNotUndoEachOther() {
        Editor e;
        const fs::path path = openPlan(e, kPlan);
        e.pinAt("a", 64 * kKiB);
        {
            Editor other;
            other.open(path);
            other.pinAt("b", 96 * kKiB);
            other.press("Ctrl+S");
        }
        e.waitUntil([&] { return e.textOf("changedPlan").contains("p.tileplan has changed"); });
        e.settle();
        QCOMPARE(e.offsetOf("a"), 64 * kKiB);

        // What is overwritten is the version that the question was about, and no later one.
        e.press("Ctrl+S");
        writeBytes(path, kDesign);
        e.click("overwrite");
        QCOMPARE(readBytes(path), kDesign);
        QVERIFY(e.textOf("failure").contains("changed on disk"));
    }

    void aDamagedOrRemovedPlanFileLeavesTheWorkUnsaved() {
        Editor e;
        const fs::path path = openPlan(e, kPlan);
        writeBytes(path, "<<<<<<< HEAD\n");
        e.press("F5");
        QVERIFY(e.textOf("changedPlan").contains("p.tileplan:1") && e.window.isWindowModified());
        e.press("Ctrl+S");
        e.click("cancel");
        fs::remove(path);
        e.press("F5");
        QVERIFY(e.textOf("changedPlan").contains("no longer on disk"));
        e.press("Ctrl+S");
        QVERIFY(contains(readBytes(path), "131072") && !e.window.isWindowModified());
        QCOMPARE(e.textOf("changedPlan"), "");
    }

    void reloadReadsBothFiles() {
        Editor e;
        const fs::path path = openPlan(e, kPlan);
        changeUnannounced(path, "131072", "163840");
        changeUnannounced(e.document.sourcePath(), "rows=8", "rows=2");
        e.press("F5");
        QCOMPARE(e.offsetOf("b"), 160 * kKiB);
        QCOMPARE(*e.block("a").bytes, 8 * kKiB);
    }

    void aChangeThatNoWatcherReportsIsFound() {
        Editor e;
        const fs::path path = openPlan(e, kPlan);
        changeUnannounced(e.document.sourcePath(), "rows=8", "rows=2");
        e.waitUntil([&] { return e.block("a").bytes == 8 * kKiB; });
        changeUnannounced(path, "131072", "163840");
        e.waitUntil([&] { return e.offsetOf("b") == 160 * kKiB; });
    }

    void lookingAtUnchangedFilesReadsNothing() {
        Editor e;
        openPlan(e, kPlan);
        const auto before = e.document.reading();
        e.press("? Esc");
        QTest::qWait(1200);
        QVERIFY(e.document.reading() == before);
    }

    void editsWaitWhenTheirKernelIsRenamed_data() {
        QTest::addColumn<bool>("saved");
        QTest::newRow("unsaved") << false;
        QTest::newRow("in a plan file") << true;
    }

    void editsWaitWhenTheirKernelIsRenamed() {
        QFETCH(bool, saved);
        Editor e;
        const fs::path path = e.openText("k.py", kTwoKernels);
        e.pinAt("b", 64 * kKiB);
        if (saved) {
            e.press("Ctrl+Shift+S");
            e.pickFile(e.folder.path() / "p");
        }
        const std::string renamed = replaced(kTwoKernels, "forward", "ahead");
        for (const std::string& text : {renamed, kTwoKernels, renamed}) {
            writeBytes(path, text);
            e.press("F5");
            QCOMPARE(e.document.kernel().name, "forward");
            QCOMPARE(e.offsetOf("b"), 64 * kKiB);
            QCOMPARE(e.textOf("whichKernel").contains("Which kernel"), text == renamed);
            QCOMPARE(e.verdict(), text == renamed ? Verdict::Undecided : Verdict::Accepted);
            QCOMPARE(e.document.hasSource(), text != renamed);
        }
        if (saved) {
            e.open(e.folder.path() / "p.tileplan");
        }
        QCOMPARE(e.find<QComboBox>("candidates")->currentText(), "ahead");
        e.click("moveEdits");
        e.press("Ctrl+Shift+W Return");
        QCOMPARE(readBytes(path), replaced(renamed, "b: 32768", "b: 65536"));
        QVERIFY(!e.window.isWindowModified());
    }

    void aWindowWithNoWorkFollowsARename() {
        Editor e;
        const fs::path path = e.openText("k.py", kTwoKernels);
        writeBytes(path, replaced(kTwoKernels, "forward", "ahead"));
        e.press("F5");
        QCOMPARE(e.document.kernel().name, "ahead");
    }

    void editsWaitWhenALaunchIsAddedBeforeTheirs() {
        Editor e;
        const std::string one = pairedKernel("k");
        const std::size_t launch = one.find("        with T.Kernel");
        const fs::path path = e.openText("k.py", one);
        e.pinAt("b", 64 * kKiB);
        writeBytes(path, one.substr(0, one.find("    return main")) + one.substr(launch));
        for (int twice = 0; twice < 2; ++twice) {
            e.press("F5");
            QVERIFY(e.textOf("whichKernel").contains("from 1 to 2"));
        }
        e.find<QComboBox>("candidates")->setCurrentText("k");
        e.click("moveEdits");
        QCOMPARE(e.textOf("whichKernel"), "");
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
    }

    void undoDoesNotHandEditsToAnotherKernel() {
        Editor e;
        const fs::path path = e.openText("k.py", kTwoKernels);
        e.pinAt("b", 64 * kKiB);
        e.press("Ctrl+K Down Return");
        e.click("discard");
        writeBytes(path, replaced(kTwoKernels, "forward", "ahead"));
        e.press("F5 Ctrl+Z");
        QCOMPARE(e.document.kernel().name, "forward");
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
        QVERIFY(e.lookFor("whichKernel") != nullptr);
    }

    void anotherKernelIsNotSavedOverThePlan() {
        Editor e;
        e.folder.write("k.py", kTwoKernels);
        const std::string text = replaced(kPlan, "\"edits\"", R"("kernel":"forward","edits")");
        const fs::path plan = e.folder.write("p.tileplan", text);
        e.open(plan);
        e.press("Ctrl+K Down Return");
        e.pinAt("b", 64 * kKiB);
        e.press("Ctrl+S Return");
        QCOMPARE(readBytes(plan), text);
        e.press("Ctrl+Z Ctrl+Z");
        QCOMPARE(e.document.file(), plan);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
    }

    void aPinOutlivesASourceThatSaysTheSame_data() { editsWaitWhenTheirKernelIsRenamed_data(); }

    void aPinOutlivesASourceThatSaysTheSame() {
        QFETCH(bool, saved);
        Editor e;
        if (saved) {
            openPlan(e, kPlan);
        } else {
            e.openText("k.py", pairedKernel("k"));
            e.pinAt("b", 128 * kKiB);
        }
        for (const char* offset : {"131072", "32768"}) {
            writeBytes(e.document.sourcePath(), replaced(pairedKernel("k"), "32768", offset));
            e.press(saved ? "F5 Ctrl+S" : "F5");
            QCOMPARE(e.offsetOf("b"), 128 * kKiB);
        }
        QCOMPARE(e.window.isWindowModified(), !saved);
    }

    void aWrittenPinIsTheSourcesOwn() {
        Editor e;
        const fs::path path = e.openText("k.py", pairedKernel("k"));
        e.pinAt("b", 128 * kKiB);
        e.press("Ctrl+S Return");
        writeBytes(path, replaced(readBytes(path), "131072", "65536"));
        e.press("F5");
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
        QVERIFY(!e.window.isWindowModified());
    }

    void aWriteSavesThePlanFileToo() {
        Editor e;
        const fs::path plan = openPlan(e, replaced(kPlan, "131072", "4096"));
        e.press("M Return");
        e.pinAt("b", 128 * kKiB);
        e.press("Ctrl+Shift+W Return");
        QVERIFY(!e.window.isWindowModified());
        QCOMPARE(test::runTileplan({"check", plan.string()}).exitCode, 0);
    }

    void aLockIsUnsavedWork() {
        Editor e;
        e.openText("k.py", pairedKernel("k"));
        e.clickBuffer("a");
        e.press("L Ctrl+Q");
        QVERIFY(e.textOf("unsaved").contains("locks") && e.lookFor("write") == nullptr);
        e.click("cancel");

        // A write keeps the pin, but not the lock.
        e.pinAt("b", 64 * kKiB);
        e.press("Ctrl+Q Return Return");
        QVERIFY(contains(readBytes(e.document.sourcePath()), "65536"));
        e.click("save");
        e.pickFile(e.folder.path() / "p");
        e.waitUntil([&] { return !e.window.isVisible(); });
        QVERIFY(openProject(e.folder.path() / "p.tileplan").edits.at("a").locked);
    }

    void aCopiedPlanAsksWhichSourceIsMeant() {
        Editor e;
        const fs::path original = e.folder.write("a/k.py", pairedKernel("k"));
        const fs::path copy = e.folder.write("b/k.py", pairedKernel("k"));
        const fs::path plan = e.folder.write("b/p.tileplan", replaced(kPlan, "k.py", original.string()));
        e.open(plan);
        e.press("Ctrl+Shift+W");
        QVERIFY(!e.find("write")->isEnabled() && e.textOf("obstacles").contains("copied"));
        e.press("Esc");
        e.click("useCopy");
        e.press("Ctrl+Shift+W Return");
        QCOMPARE(readBytes(original), pairedKernel("k"));
        QVERIFY(contains(readBytes(copy), "131072") && contains(readBytes(plan), "\"source\": \"k.py\""));
    }

    void aMovedSourceIsFound() {
        Editor e;
        openPlan(e, kPlan);
        fs::rename(e.document.sourcePath(), e.folder.path() / "moved.py");
        e.press("F5");
        QCOMPARE(e.verdict(), Verdict::Undecided);
        e.click("findSource");
        e.pickFile(e.folder.path() / "moved.py");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
        QVERIFY(e.window.isWindowModified());
    }

    void aStaleValueIsNamedUntilItIsRemoved() {
        Editor e;
        openPlan(e, replaced(kPlan, "\"edits\"", R"("params":{"block_m":"64"},"edits")"));
        QVERIFY(e.textOf("staleValues").contains("block_m"));
        QCOMPARE(e.verdict(), Verdict::Undecided);
        e.click("forgetValues");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
    }

private:
    test::PrivateSettings settings_;
};

TILEPLAN_SUITE(ChangedFilesTest)
#include "changed_files_test.moc"
