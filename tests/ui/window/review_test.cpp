#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QTableView>
#include <QTest>

#include "tests/support/git_folder.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "ui/base/strings.h"
#include "ui/panels/folder_page.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/window/pages.h"

using namespace tileplan;
using test::Editor;

namespace {

struct FolderEditor : Editor {
    FolderEditor() {
        folder.write("a_roomy.py", test::pairedKernel("roomy") + "roomy(2)\n");
        folder.write("b_tight.py", test::pairedKernel("tight") + "from sizes import ROWS\ntight(ROWS)\n");
        folder.write("sizes.py", "ROWS = 8\n");
        folder.write("deep/broken.py", test::pairedKernel("broken") + "broken(16)\n");
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(ui::pathText(folder.path()))});
        drop(data, &window, {200, 200});
    }

    QTableView* table() const { return find<QTableView>("folderTable"); }

    QStringList column(int index) const {
        QStringList cells;
        for (int row = 0; row < table()->model()->rowCount(); ++row) {
            cells << table()->model()->index(row, index).data().toString();
        }
        return cells;
    }

    QString names() const { return column(0).join('\n').remove(QRegularExpression(".* › ")).replace('\n', ' '); }
};

/// The names of the ghosts on the first ruler.
QStringList ghostsOf(const Editor& e) {
    QStringList names;
    for (const ui::TheirPiece& ghost : e.rulers().scene().rulers().front().layout.ghosts) {
        names << e.rulers().state().baseline->ghosts[ghost.index].name;
    }
    return names;
}

}  // namespace

class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderListsTheGravestAndTightestFirst() {
        FolderEditor e;
        QCOMPARE(e.names(), "broken tight roomy");
        QCOMPARE(e.column(0).front(), "deep/broken.py › broken");
        QCOMPARE(e.column(1).front(), "✗  rejected");
        QCOMPARE(e.column(3).back(), "232 KiB left");
        QVERIFY(e.column(4).front().contains("overlaps"));
        QVERIFY(e.textOf("folder").contains("3 kernels in 3 files: 1 rejected and 2 accepted"));
        e.table()->sortByColumn(0, Qt::AscendingOrder);
        QCOMPARE(e.names(), "roomy tight broken");
        e.type("accepted ti");
        QCOMPARE(e.names(), "tight");
    }

    void aClickOpensAKernelAndThereIsAWayBack() {
        FolderEditor e;
        e.clickCell(e.table(), 1, 2);
        QCOMPARE(e.document.kernel().name, "tight");
        e.pinAt("b", 64 * kKiB);
        e.press("Alt+Left");
        // No key reaches the kernel that is out of sight.
        e.press("Ctrl+1 F8");
        QVERIFY(e.window.pages().showsFolder());
        QVERIFY(!e.window.findChild<QAction*>("undo")->isEnabled());
        e.clickCell(e.table(), 1, 0);
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
        e.click("backToFolderButton");
        e.clickCell(e.table(), 0, 0);
        QVERIFY(e.lookFor("unsaved") != nullptr || QApplication::activeModalWidget() != nullptr);
        e.click("discard");
        QCOMPARE(e.document.kernel().name, "broken");
    }

    void theTableFollowsTheDisk() {
        FolderEditor e;
        e.folder.write("sizes.py", "ROWS = 32\n");
        e.folder.write("c_new.py", test::pairedKernel("fresh") + "fresh(1)\n");
        std::filesystem::remove_all(e.folder.path() / "deep");
        e.waitUntil([&] { return e.names() == "tight roomy fresh" && e.column(1).front().contains("rejected"); });
        QVERIFY(e.textOf("folder").contains("1 rejected and 2 accepted"));
    }

    void readingIsCancelledAndGoesOn() {
        FolderEditor e;
        e.window.pages().openFolder(e.folder.path());
        e.find<QAbstractButton>("cancelFolder")->click();
        e.settle();
        QCOMPARE(e.names(), "");
        QVERIFY(e.textOf("folder").contains("Stopped"));
        e.click("cancelFolder");
        QCOMPARE(e.names(), "broken tight roomy");
    }

    void theLayoutAsOpenedLiesUnderTheNewOne() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        e.press("Shift+G");
        QVERIFY(e.textOf("change").contains("no buffer has changed"));
        QVERIFY(ghostsOf(e).isEmpty());
        e.pinAt("b", 64 * kKiB);
        QCOMPARE(ghostsOf(e), QStringList{"b"});
        e.press("Ctrl+P");
        e.enter("2");
        QCOMPARE(ghostsOf(e), (QStringList{"a", "b"}));
        QVERIFY2(e.textOf("change").contains("Since it was opened: 2 resized; UB −"), qPrintable(e.textOf("change")));
        e.click("copyChange");
        QVERIFY(QGuiApplication::clipboard()->text().contains("| resized |"));
        e.click("dismissChange");
        QVERIFY(ghostsOf(e).isEmpty());
    }

    void headIsReadWithItsOwnImports() {
        Editor e;
        e.folder.write("sizes.py", "ROWS = 8\n");
        e.openText("k.py", test::pairedKernel("k") + "from sizes import ROWS\nk(ROWS)\n");
        e.press("G");
        QVERIFY2(e.textOf("change").contains("not in a git repository"), qPrintable(e.textOf("change")));
        test::commitAll(e.folder.path());
        e.folder.write("sizes.py", "ROWS = 4\n");
        e.press("G F5 G");
        QVERIFY2(e.textOf("change").contains("Since HEAD: 2 resized; UB −32 KiB."), qPrintable(e.textOf("change")));
        const ui::RulerScene& scene = e.rulers().scene();
        QCOMPARE(scene.explain(scene.hitAt(scene.rulers().front().layout.ghosts.front().rect.center())),
                 "a\nHEAD: [0x0, 0x8000), 32 KiB\nnow: [0x0, 0x4000), 16 KiB");
    }
};

TILEPLAN_SUITE(ReviewTest)
#include "review_test.moc"
