#pragma once

#include <QStringList>
#include <functional>

#include "planner_core/base/error.h"

class QWidget;

// Opening a line of the source in the user's own text editor. No shell sees the command or the file's name.
namespace tileplan::ui {

class Preferences;

/// The program and its arguments. The command is split into words first, and then `{file}` and `{line}` are filled in.
/// The file comes last if the command has no place for it. Empty for an empty command.
QStringList editorWords(const QString& command, const SourcePos& where);

/// Runs the user's command, and asks for it first if there is none. `say` is told what happened.
void openInOwnEditor(Preferences& preferences, QWidget* window, const SourcePos& where,
                     const std::function<void(const QString&)>& say);
/// `then` runs once a command is set.
void askForEditorCommand(Preferences& preferences, QWidget* window, const std::function<void()>& then = {});

}  // namespace tileplan::ui
