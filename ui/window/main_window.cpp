#include "ui/window/main_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDir>
#include <QEventLoop>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QTimer>
#include <QUrl>
#include <algorithm>

#include "ui/base/strings.h"
#include "ui/document/data_folder.h"
#include "ui/document/earlier_layout.h"
#include "ui/document/job.h"
#include "ui/panels/fit_bar.h"
#include "ui/panels/panel.h"
#include "ui/widgets/controls.h"
#include "ui/window/file_actions.h"
#include "ui/window/menus.h"
#include "ui/window/notices.h"
#include "ui/window/pages.h"
#include "ui/window/ruler_binding.h"
#include "ui/window/top_bar.h"
#include "ui/window/welcome.h"
#include "ui/window/workspace.h"

namespace tileplan::ui {
namespace {

/// For the title bar and the borders, whose sizes are not known until the window is shown.
constexpr QSize kFrameRoom{16, 48};

/// Empty unless a file or a folder is what is dragged.
QString droppedFile(const QMimeData& data) {
    return data.hasUrls() ? data.urls().value(0).toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(const Session& session) : session_(session), workspace_(new Workspace(session)) {
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    resize(session.preferences.isStored() ? kWindowSize.boundedTo(screen()->availableSize() - kFrameRoom)
                                          : kWindowSize);
    restoreGeometry(session.preferences.value("layout/window").toByteArray());

    auto* commands = new Commands(session, this);
    auto* files = new FileActions(session, *workspace_, this);
    auto* topBar = new TopBar(session, *files);
    auto* earlier = new EarlierLayout(session.document, this);
    pages_ = new Pages(session, *workspace_, *files);
    bindGhosts(workspace_->rulers(), session, *earlier);
    parts_ = std::make_unique<WindowParts>(WindowParts{session, *this, *commands, *workspace_, *topBar, *files, *pages_,
                                                       *earlier, [this](const QString& message) { say(message); }});
    for (const auto add :
         {addFileMenu, addEditMenu, addBufferMenu, addPlanMenu, addDesignMenu, addViewMenu, addHelpMenu}) {
        add(*menuBar(), *parts_);
    }
    notices_ = new Notices(session, *files, *earlier);
    auto* centre = new QWidget;
    QBoxLayout* column = makeColumn(centre, 0, 0);
    column->addWidget(notices_);
    column->addWidget(pages_, 1);
    setCentralWidget(centre);
    addToolBar(topBar);
    topBar->populate(*commands);
    workspace_->populate(*commands);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(makeLabel(Ui::tr("? lists the keys") + "  ", Emphasis::Muted));
    commands->update();
    connectParts();
    showTitle();

    if (session.preferences.isStored()) {
        recovery_ = new Recovery(
            session.document,
            [this](const QString& why) { say(Ui::tr("Unsaved work is not safe from a crash. %1").arg(why)); }, this);
        notices_->offerRecovery(*recovery_);
    }
}

MainWindow::~MainWindow() {
    // A field that loses the keyboard hands its value in, which needs the other parts whole.
    if (QWidget* focused = focusWidget()) {
        focused->clearFocus();
    }
    hide();
}

void MainWindow::showRulersFirst() {
    constexpr int kPatienceMilliseconds = 150;
    firstFrameDue_ = true;
    workspace_->holdPanels();
    if (session_.document.isReading()) {
        QEventLoop wait;
        connect(&session_.document, &Document::opened, &wait, &QEventLoop::quit);
        connect(&session_.document, &Document::openFailed, &wait, &QEventLoop::quit);
        QTimer::singleShot(kPatienceMilliseconds, &wait, &QEventLoop::quit);
        wait.exec();
    }
    show();
    settleLayouts();
}

void MainWindow::paintEvent(QPaintEvent*) {
    if (std::exchange(firstFrameDue_, false)) {
        QTimer::singleShot(0, this, [this] {
            workspace_->releasePanels();
            settleLayouts();
            rememberFile();
        });
    }
}

void MainWindow::connectParts() {
    Document* document = &session_.document;
    connect(workspace_, &Workspace::statusMessage, this, &MainWindow::say);
    connect(workspace_, &Workspace::menuRequested, this,
            [this](const QPoint& at, bool onBuffer) { showContextMenu(*parts_, at, onBuffer); });
    connect(&parts_->files, &FileActions::statusMessage, this, &MainWindow::say);
    connect(document, &Document::refused, this, &MainWindow::say);
    connect(document, &Document::requestFailed, this, [this](const QString& message) {
        say(message);
        // Until another value has been taken.
        connect(
            &session_.document, &Document::planChanged, this,
            [this, message] {
                if (statusBar()->currentMessage() == message) {
                    statusBar()->clearMessage();
                }
            },
            Qt::SingleShotConnection);
    });
    connect(document, &Document::statusChanged, this, &MainWindow::showTitle);
    connect(document, &Document::opened, this, &MainWindow::showOpened);
    connect(pages_, &Pages::currentChanged, this, &MainWindow::followPage);
    connect(pages_, &Pages::folderOpened, this, &MainWindow::followPage);
}

bool MainWindow::isBusy() const {
    return session_.document.isBusy() || Job::anyRunning(*this) ||
           std::ranges::any_of(findChildren<Panel*>(), &Panel::isStale);
}

void MainWindow::say(const QString& message) {
    constexpr int kMilliseconds = 8000;
    statusBar()->showMessage(message, kMilliseconds);
}

void MainWindow::showTitle() {
    const Document& document = session_.document;
    const std::filesystem::path& file = document.file();
    const QString name = file.empty() ? Ui::tr("New design") : pathText(file.filename()).replace("[*]", "[*][*]");
    setWindowTitle(pages_->showsFolder()
                       ? QDir(pathText(pages_->folder())).dirName().replace("[*]", "[*][*]") + "[*] — tileplan"
                   : document.isOpen() ? name + "[*] — tileplan"
                                       : "tileplan[*]");
    setWindowModified(document.hasUnsavedWork());
}

void MainWindow::showOpened() {
    say(isExampleCopy(pathText(session_.document.file()))
            ? Ui::tr("This is your own copy of an example: drag a buffer, and write to it freely.")
            : "");
    // Writing the settings waits for the disk.
    if (!firstFrameDue_) {
        rememberFile();
    }
}

void MainWindow::rememberFile() {
    if (const QString file = pathText(session_.document.file()); !file.isEmpty() && !isExampleCopy(file)) {
        session_.preferences.addRecentFile(file);
    }
}

void MainWindow::followPage() {
    const bool showsFolder = pages_->showsFolder();
    parts_->commands.setPaused(showsFolder);
    parts_->topBar.setVisible(!showsFolder);
    notices_->setDocumentShown(!showsFolder);
    showTitle();
}

void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        session_.document.lookAtFiles();
        parts_->earlier.lookAgain();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!mayClose_ && session_.document.hasUnsavedWork()) {
        event->ignore();
        if (findChild<QWidget*>("unsaved") == nullptr) {
            parts_->files.whenSaved([this] {
                mayClose_ = true;
                QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
            });
        }
        return;
    }
    session_.preferences.setValue("layout/window", saveGeometry());
    if (session_.document.isOpen()) {
        workspace_->saveLayout();
    }
    if (recovery_ != nullptr) {
        recovery_->finish();
    }
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Escape) {
        QMainWindow::keyPressEvent(event);
        return;
    }
    session_.document.abortDrag();
    session_.document.cancelReading();
    workspace_->fitBar().dismiss();
    notices_->dismiss();
    pages_->currentWidget()->setFocus();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    parts_->files.open(droppedFile(*event->mimeData()));
}

}  // namespace tileplan::ui
