#pragma once

class QWidget;

// Dialogs for what the command line gives with -D and -I.
namespace tileplan::ui {

class Document;

/// For a design, a new parameter.
void askForValue(Document& document, QWidget* parent);
/// One form for all the values that the layout needs.
void askForNeededValues(Document& document, QWidget* parent);
void askForIncludeFolders(Document& document, QWidget* parent);

}  // namespace tileplan::ui
