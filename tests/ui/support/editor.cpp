#include "tests/ui/support/editor.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QDeadlineTimer>
#include <QDropEvent>
#include <QMenu>
#include <QMenuBar>
#include <QStatusBar>
#include <QTest>
#include <QThread>
#include <QUndoStack>
#include <QWindow>
#include <stdexcept>

#include "ui/base/strings.h"
#include "ui/window/workspace.h"

namespace tileplan::test {
namespace {

void demand(bool holds, const QString& what) {
    if (!holds) {
        throw std::runtime_error(what.toStdString());
    }
}

QPoint inWindow(const QWidget* widget, QPoint point) {
    return widget->mapTo(widget->window(), point.isNull() ? widget->rect().center() : point);
}

void flushEvents() {
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

/// The actions that lead from `menu` to `wanted`.
QList<QAction*> pathTo(const QWidget* menu, const QAction* wanted) {
    for (QAction* action : menu->actions()) {
        if (action == wanted) {
            return {action};
        }
        if (const QMenu* inner = QMenu::menuInAction(action)) {
            if (const QList<QAction*> rest = pathTo(inner, wanted); !rest.isEmpty()) {
                return QList{action} + rest;
            }
        }
    }
    return {};
}

}  // namespace

Editor::Editor(ui::Preferences::Keeping keeping) : preferences(keeping) {
    // One for all the windows of a test program, as in the editor.
    static auto* const appearance = new ui::Appearance(ui::ThemeChoice::Light, QApplication::instance());
    QObject::connect(&preferences, &ui::Preferences::themeChanged, appearance, &ui::Appearance::setChoice);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    window.show();
    settle();
}

std::filesystem::path Editor::openCopy(std::string_view relative) {
    return openText(std::filesystem::path(relative).filename().string(), readBytes(repositoryPath(relative)));
}

std::filesystem::path Editor::openText(std::string_view name, std::string_view text) {
    std::filesystem::path path = folder.write(name, text);
    open(path);
    demand(document.sourcePath() == path, "not opened: " + textOf("failure"));
    return path;
}

void Editor::open(const std::filesystem::path& path) {
    document.open(path);
    settle();
}

void Editor::settle() {
    // Several times over, since one piece of work may queue the next, and nested layouts settle a level at a time.
    for (int round = 0; round < 5; ++round) {
        waitUntil([this] {
            // With no window manager, nothing else gives the keyboard back when a dialog closes.
            if (QApplication::activePopupWidget() == nullptr && top()->isVisible() && !top()->isActiveWindow()) {
                top()->activateWindow();
                return false;
            }
            return !window.isBusy();
        });
    }
}

void Editor::waitUntil(const std::function<bool()>& holds) {
    const QDeadlineTimer deadline(120'000);
    for (flushEvents(); !holds(); flushEvents()) {
        demand(!deadline.hasExpired(), "waited in vain");
        QThread::msleep(1);
    }
}

void Editor::press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
        const QKeyCombination pressed = QKeySequence(key)[0];
        QTest::keyClick(top()->windowHandle(), pressed.key(), pressed.keyboardModifiers());
        settle();
    }
}

void Editor::type(const QString& text) {
    for (const QChar character : text) {
        QTest::keyClick(top()->windowHandle(), character.toLatin1());
    }
    settle();
}

void Editor::enter(const QString& text) {
    press("Ctrl+A Backspace");
    type(text);
    press("Return");
}

void Editor::click(const QString& name) {
    click(find(name));
}

void Editor::click(QWidget* widget, QPoint point, Qt::KeyboardModifiers modifiers, Qt::MouseButton button) {
    QTest::mouseClick(widget->window()->windowHandle(), button, modifiers, inWindow(widget, point));
    settle();
}

void Editor::clickCell(QAbstractItemView* view, int row, int column) {
    click(view->viewport(), view->visualRect(view->model()->index(row, column)).center());
}

void Editor::hover(QWidget* widget, QPoint point) {
    QTest::mouseMove(widget->window()->windowHandle(), inWindow(widget, point));
    settle();
}

void Editor::clickBuffer(const std::string& buffer, Qt::KeyboardModifiers modifiers) {
    click(rulers().viewport(), rulers().blockRect(idOf(buffer)).center(), modifiers);
}

void Editor::pinAt(const std::string& buffer, Bytes offset) {
    // A block that is still gliding to its place may not be under the pointer.
    waitUntil([&] {
        clickBuffer(buffer);
        return selected() == QStringList{ui::qs(buffer)};
    });
    press("O");
    enter(QString::number(offset));
    press("Esc");
}

void Editor::choose(const QString& command) {
    const auto* wanted = window.findChild<QAction*>(command);
    demand(wanted != nullptr && wanted->isEnabled(), "no such command, or not now: " + command);
    const QList<QAction*> path = pathTo(window.menuBar(), wanted);
    click(window.menuBar(), window.menuBar()->actionGeometry(path.front()).center());
    for (qsizetype step = 1; step < path.size(); ++step) {
        QMenu* menu = QMenu::menuInAction(path[step - 1]);
        waitUntil([menu] { return menu->isVisible(); });
        click(menu, menu->actionGeometry(path[step]).center());
    }
}

void Editor::pickFile(const std::filesystem::path& path) {
    find("fileNameEdit")->setFocus();
    press("Ctrl+A Backspace");
    type(ui::pathText(path));
    if (QWidget* completions = QApplication::activePopupWidget()) {
        completions->hide();
    }
    press("Return");
}

void Editor::drop(QMimeData& data, QWidget* widget, QPoint point) {
    QDragEnterEvent enter(inWindow(widget, point), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDragMoveEvent move(inWindow(widget, point), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop(inWindow(widget, point), Qt::CopyAction, &data, Qt::LeftButton, {});
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &move, &drop}) {
        QApplication::sendEvent(window.windowHandle(), event);
    }
    settle();
}

void Editor::grab(const std::string& buffer) {
    grabbed_ = buffer;
    grabOffset_ = offsetOf(buffer);
    pointer_ = grabPoint_ = inWindow(rulers().viewport(), rulers().blockRect(idOf(buffer)).center());
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, pointer_);
    settle();
}

void Editor::carryTo(Bytes offset) {
    constexpr int kSteps = 4;
    const PoolId pool = document.kernel().storages[static_cast<std::size_t>(idOf(grabbed_))].pool;
    const QPoint from = pointer_;
    pointer_ = grabPoint_ + rulers().pointAt(pool, offset) - rulers().pointAt(pool, grabOffset_);
    for (int step = 1; step <= kSteps; ++step) {
        QTest::mouseMove(window.windowHandle(), from + (pointer_ - from) * step / kSteps);
    }
    settle();
}

void Editor::release() {
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, pointer_);
    settle();
}

void Editor::drag(const std::string& buffer, Bytes offset) {
    grab(buffer);
    carryTo(offset);
    release();
}

QWidget* Editor::lookFor(const QString& name) const {
    if (top()->objectName() == name) {
        return top();
    }
    const QList<QWidget*> named = top()->findChildren<QWidget*>(name);
    const auto shown = std::ranges::find_if(named, &QWidget::isVisible);
    return shown == named.end() ? nullptr : *shown;
}

QString Editor::textOf(const QString& name) const {
    QWidget* part = lookFor(name);
    QStringList lines;
    for (const QWidget* widget : part == nullptr ? QWidgetList() : QWidgetList{part} + part->findChildren<QWidget*>()) {
        const QString text = widget->property(widget->inherits("QPlainTextEdit") ? "plainText" : "text").toString();
        if (widget->isVisible() && !text.isEmpty()) {
            lines.append(text);
        }
    }
    return lines.join('\n');
}

QWidget* Editor::button(const QString& start) const {
    const QList<QAbstractButton*> all = top()->findChildren<QAbstractButton*>();
    const auto found = std::ranges::find_if(
        all, [&](const QAbstractButton* one) { return one->isVisible() && one->text().startsWith(start); });
    demand(found != all.end(), "no button in sight: " + start);
    return *found;
}

QString Editor::status() const {
    return window.statusBar()->currentMessage();
}

ui::RulerView& Editor::rulers() const {
    return window.workspace().rulers();
}

StorageId Editor::idOf(const std::string& buffer) const {
    const StorageId id = document.kernel().findStorage(buffer);
    demand(id != kNoStorage, "no buffer " + ui::qs(buffer));
    return id;
}

const Block& Editor::block(const std::string& buffer) const {
    return *rulers().state().outcome.blockOf(idOf(buffer));
}

QStringList Editor::selected() const {
    QStringList names;
    for (const StorageId id : rulers().state().selection) {
        names.append(ui::qs(document.kernel().storages[static_cast<std::size_t>(id)].name));
    }
    return names;
}

int Editor::undoSteps() {
    return document.undoStack().index();
}

QWidget& Editor::require(const QString& name) const {
    QWidget* widget = lookFor(name);
    demand(widget != nullptr, "not in sight: " + name);
    return *widget;
}

QWidget* Editor::top() const {
    for (QWidget* widget : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
        if (widget != nullptr) {
            return widget;
        }
    }
    return window.window();
}

}  // namespace tileplan::test
