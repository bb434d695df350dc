#pragma once

#include "ui/window/commands.h"

class QMenuBar;

// The commands, menu by menu.
namespace tileplan::ui {

class EarlierLayout;
class FileActions;
class Pages;
class TopBar;
class Workspace;

/// The parts of a window that commands act on. All outlive the commands' use.
struct WindowParts {
    Session session;
    QWidget& window;
    Commands& commands;
    Workspace& workspace;
    TopBar& topBar;
    FileActions& files;
    Pages& pages;
    EarlierLayout& earlier;
    /// Shows a line in the status bar.
    std::function<void(const QString&)> say;
};

void addFileMenu(QMenuBar& bar, const WindowParts& parts);
void addEditMenu(QMenuBar& bar, const WindowParts& parts);
void addBufferMenu(QMenuBar& bar, const WindowParts& parts);
void addTieCommands(QMenu* menu, const WindowParts& parts);
void addPlanMenu(QMenuBar& bar, const WindowParts& parts);
void addDesignMenu(QMenuBar& bar, const WindowParts& parts);
void addViewMenu(QMenuBar& bar, const WindowParts& parts);
void addHelpMenu(QMenuBar& bar, const WindowParts& parts);

/// For the selected buffers, or with none for the current pool.
void showContextMenu(const WindowParts& parts, const QPoint& globalPosition, bool onBuffer);

}  // namespace tileplan::ui
