#include <QTest>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

constexpr const char* kTriton = "import triton\n@triton.jit\ndef twice(x):\n    pass\n";
constexpr const char* kAscendC =
    "__global__ __aicore__ void k() {\n    AscendC::TPipe pipe;\n    AscendC::TBuf<> a;\n"
    "    pipe.InitBuffer(a, 300000);\n}\n";

/// `before` is one line above the kernel, and `statement` is line 7.
std::string kernelText(const std::string& before, const std::string& launch, const std::string& statement) {
    return "import tilelang.language as T\n" + before + "\n@T.prim_func\ndef main(X: T.Tensor((64,), 'float32')):\n" +
           "    with T.Kernel(" + launch + ") as ids:\n        a = T.alloc_shared((64,), 'float32')\n        " +
           statement + "\n        T.copy(a, X)\n";
}

/// Mainline TileLang for Ascend, though nothing in it shows that.
std::string looksLikeGpuCode() {
    return kernelText("", "1", "for i in T.Parallel(64): a[i] = 1");
}

}  // namespace

/// A file that is not read is named for what it is, and --dialect says what a file is.
class FileKindsTest : public QObject {
    Q_OBJECT

private slots:
    void foreignFilesAreNamed_data() {
        QTest::addColumn<QByteArray>("name");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* name, const std::string& text, const char* words) {
            QTest::newRow(name) << QByteArray(name) << QByteArray::fromStdString(text) << QByteArray(words);
        };
        row("a.py", kTriton, "Triton");
        row("b.py", "from te import tik\nit = tik.Tik()\n", "TIK");
        row("c.py", kernelText("BACK_END = 'npuir'", "1, is_npu=True", "pass"), "c.py:2:12: error: this kernel is for");
        row("d.py", kernelText("", "1, is_npu=True", "T.vexp(a, a)"), "npuir");
        row("d2.py", kernelText("OUTPUT = 'k.mlir'", "1, is_npu=True", "pass"), "npuir");
        row("e.py", looksLikeGpuCode(), "--dialect");
        row("f.IPYNB", R"({"cells": [], "metadata": null})", "notebook");
        if (builtWithClang()) {
            row("g.cpp", "__global__ __aicore__ void k() {\n    Tile<float, 8> t;\n    TASSIGN(t, 0);\n}\n", "PTO");
        }
    }

    void foreignFilesAreNamed() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, words);
        const ScratchFolder folder;
        const std::string file = name.toStdString();
        folder.write(file, text.toStdString());
        folder.write("good.py", kernelText("", "1, is_npu=True", "T.copy(X, a)"));
        const Finished alone = runTileplan({"check", file}, folder.path());
        QCOMPARE(alone.exitCode, 2);
        QVERIFY2(contains(alone.err, words.toStdString()), alone.err.c_str());

        const Finished all = runTileplan({"check", "--all", file, "good.py"}, folder.path());
        QCOMPARE(all.exitCode, 0);
        QVERIFY(contains(all.out, file + ": not checked: "));
        const json report = json::parse(runTileplan({"check", "--all", file, "good.py", "--json"}, folder.path()).out);
        QCOMPARE(report["reports"].size(), 1U);
        QCOMPARE(report["not_checked"].at(0)["file"].get<std::string>(), file);

        QCOMPARE(runTileplan({"export", "good.py", "-o", file}, folder.path()).exitCode, 2);
        QCOMPARE(readBytes(folder.path() / file), text.toStdString());
    }

    void aMentionOfAnotherKindDoesNoHarm() {
        const ScratchFolder folder;
        const std::string npu = kernelText("CHOICES = ['pto', 'npuir']", "1, is_npu=True", "T.copy(X, a)");
        QCOMPARE(runTileplan({"check", folder.write("k.py", npu + kTriton).string()}).exitCode, 0);
        if (builtWithClang()) {
            const std::string text = std::string("// Ported from pto::TASSIGN.\n") + kAscendC;
            QCOMPARE(runTileplan({"check", folder.write("k.asc", text).string()}).exitCode, 1);
        }
    }

    void cppIsKnownInAnyCaseOrByName() {
        if (!builtWithClang()) {
            QSKIP("built without Clang");
        }
        const ScratchFolder folder;
        QCOMPARE(runTileplan({"check", folder.write("K.CPP", kAscendC).string()}).exitCode, 1);
        const std::string other = folder.write("k.inc", kAscendC).string();
        QCOMPARE(runTileplan({"check", other}).exitCode, 2);
        QCOMPARE(runTileplan({"check", other, "--dialect", "ascend-c"}).exitCode, 1);
    }

    void aNamedDialectHoldsForPlansAndWrites() {
        const ScratchFolder folder;
        folder.write("k.py", looksLikeGpuCode());
        const auto run = [&](const std::vector<std::string>& arguments) {
            return runTileplan(arguments, folder.path());
        };
        QVERIFY(contains(run({"check", "k.py", "--dialect", "cuda"}).err, "there is no dialect 'cuda'"));
        QCOMPARE(json::parse(run({"check", "k.py", "--dialect", "tilelang-ascend", "--json"}).out).value("dialect", ""),
                 "tilelang-ascend");
        QCOMPARE(run({"export", "k.py", "--dialect", "tilelang", "--pin", "a=512", "-o", "p.tileplan"}).exitCode, 0);
        QCOMPARE(run({"export", "p.tileplan", "--write"}).exitCode, 0);
        QCOMPARE(json::parse(run({"check", "k.py", "--json"}).out)["buffers"][0]["offset"].get<int>(), 512);
    }

    void aPlanOpensThoughItsSourceIsNoLongerRead() {
        const ScratchFolder folder;
        folder.write("k.py", kernelText("", "1, is_npu=True", "T.copy(X, a)"));
        QCOMPARE(runTileplan({"export", "k.py", "--pin", "a=512", "-o", "p.tileplan"}, folder.path()).exitCode, 0);
        folder.write("k.py", kernelText("", "1, is_npu=True", "T.vexp(a, a)"));
        const Finished run = runTileplan({"check", "p.tileplan", "--json"}, folder.path());
        QCOMPARE(run.exitCode, 3);
        QVERIFY(contains(run.out, "npuir"));
        QCOMPARE(json::parse(run.out)["buffers"][0]["offset"].get<int>(), 512);
    }
};

TILEPLAN_SUITE(FileKindsTest)
#include "file_kinds_test.moc"
