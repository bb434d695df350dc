#pragma once

#include <QKeySequence>
#include <QObject>
#include <functional>
#include <vector>

#include "ui/document/session.h"

class QAction;
class QMenu;

namespace tileplan::ui {

/// Everything that the user can ask for by menu, button or key. Each command is a QAction, named by its id, whose
/// state follows the session.
class Commands : public QObject {
public:
    using Test = std::function<bool()>;

    struct Command {
        const char* id;
        QString text;
        QList<QKeySequence> keys;
        std::function<void()> run;
        /// Each of these is optional.
        Test enabled;
        Test checked;
        std::function<QString()> caption;
        /// For the status bar.
        QString help;
        /// For a button, if that is not to follow the caption.
        QString buttonText;
    };

    Commands(const Session& session, QWidget* window);

    QAction* add(QMenu* menu, Command command);
    /// As add(), for one of several that exclude each other.
    void addChoices(QMenu* menu, std::vector<Command> choices);
    QAction* operator[](const char* id) const;
    void update();
    /// While the document is out of sight, each command with an `enabled` test is off.
    void setPaused(bool paused);

    Test isOpen() const;
    Test hasSelection() const;

protected:
    /// Watches the text field that has the keyboard, which would keep many shortcuts for itself.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool paused_ = false;
    Session session_;
    QWidget* window_;
    std::vector<std::pair<QAction*, Command>> all_;
};

}  // namespace tileplan::ui
