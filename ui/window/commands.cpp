#include "ui/window/commands.h"

#include <QActionGroup>
#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QUndoStack>
#include <algorithm>
#include <array>

#include "ui/base/strings.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

Commands::Commands(const Session& session, QWidget* window) : QObject(window), session_(session), window_(window) {
    connect(&session.document, &Document::statusChanged, this, &Commands::update);
    connect(&session.document.undoStack(), &QUndoStack::indexChanged, this, &Commands::update);
    connect(&session.selection, &Selection::changed, this, &Commands::update);
    connect(&session.preferences, &Preferences::changed, this, &Commands::update);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
        if (qobject_cast<QLineEdit*>(now) != nullptr && now->window() == window_) {
            now->installEventFilter(this);
        }
    });
}

bool Commands::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride) {
        return false;
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    const auto matches = [&](QKeySequence::StandardKey standard) { return key.matches(standard); };
    // A value of the document is undone there, unless another has been typed and not yet taken.
    const auto* value = qobject_cast<ValueField*>(watched);
    const bool editsText =
        std::ranges::any_of(std::array{QKeySequence::Copy, QKeySequence::Cut, QKeySequence::Paste}, matches) ||
        ((value == nullptr || value->isPending()) && (matches(QKeySequence::Undo) || matches(QKeySequence::Redo)));
    const auto isPressed = [&](const auto& entry) {
        return entry.second.keys.contains(QKeySequence(key.keyCombination()));
    };
    if (editsText || !key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier) ||
        std::ranges::none_of(all_, isPressed)) {
        return false;
    }
    event->ignore();
    return true;
}

void Commands::setPaused(bool paused) {
    paused_ = paused;
    update();
}

QAction* Commands::add(QMenu* menu, Command command) {
    auto* action = new QAction(command.text, this);
    action->setObjectName(command.id);
    action->setShortcuts(command.keys);
    action->setCheckable(command.checked != nullptr);
    action->setStatusTip(command.help);
    action->setIconText(command.buttonText.isEmpty() ? withoutMnemonic(command.text) : command.buttonText);
    // The list of keys shows this, which no caption replaces.
    action->setWhatsThis(withoutMnemonic(command.text).remove("…"));
    action->setToolTip(command.keys.isEmpty()
                           ? withoutMnemonic(command.text)
                           : action->whatsThis() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    connect(action, &QAction::triggered, this, [this, run = command.run] {
        session_.document.abortDrag();
        if (auto* field = qobject_cast<ValueField*>(window_->focusWidget()); field != nullptr && field->isModified()) {
            emit field->editingFinished();
        }
        run();
        update();
    });
    menu->addAction(action);
    window_->addAction(action);
    all_.emplace_back(action, std::move(command));
    return action;
}

void Commands::addChoices(QMenu* menu, std::vector<Command> choices) {
    auto* group = new QActionGroup(this);
    for (Command& choice : choices) {
        group->addAction(add(menu, std::move(choice)));
    }
}

QAction* Commands::operator[](const char* id) const {
    return findChild<QAction*>(id);
}

void Commands::update() {
    for (const auto& [action, command] : all_) {
        const bool enabled = !command.enabled || (!paused_ && command.enabled());
        action->setEnabled(enabled);
        if (command.checked) {
            action->setChecked(enabled && command.checked());
        }
        if (command.caption) {
            action->setText(enabled ? command.caption() : command.text);
            action->setIconText(command.buttonText.isEmpty() ? withoutMnemonic(action->text()) : command.buttonText);
        }
    }
}

Commands::Test Commands::isOpen() const {
    return [this] { return session_.document.isOpen(); };
}

Commands::Test Commands::hasSelection() const {
    return [this] { return session_.selection.current() != kNoStorage; };
}

}  // namespace tileplan::ui
