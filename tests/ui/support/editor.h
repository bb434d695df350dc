#pragma once

#include <QWidget>
#include <filesystem>

#include "tests/support/files.h"
#include "ui/ruler/ruler_view.h"
#include "ui/window/main_window.h"

class QAbstractItemView;
class QMimeData;

namespace tileplan::test {

/// The real window, and a user's hands: every input goes in at the top window, as the system's would. What cannot be
/// done, such as a click on a button that is not there, throws, and that fails the test.
class Editor {
public:
    explicit Editor(ui::Preferences::Keeping keeping = ui::Preferences::Keeping::Transient);

    /// Copies a file of the repository into `folder`, and opens the copy.
    std::filesystem::path openCopy(std::string_view relative);
    std::filesystem::path openText(std::string_view name, std::string_view text);
    void open(const std::filesystem::path& path);

    /// Until nothing is read, searched or refreshed any more. All input below ends with this.
    void settle();
    void waitUntil(const std::function<bool()>& holds);

    /// Keys as QKeySequence spells them, with spaces between: "Ctrl+F Down Return".
    void press(const QString& keys);
    void type(const QString& text);
    /// Replaces the text of the field that has the keyboard, and presses Enter.
    void enter(const QString& text);
    void click(const QString& name);
    void click(QWidget* widget, QPoint point = {}, Qt::KeyboardModifiers modifiers = {},
               Qt::MouseButton button = Qt::LeftButton);
    void clickCell(QAbstractItemView* view, int row, int column);
    void hover(QWidget* widget, QPoint point = {});
    void clickBuffer(const std::string& buffer, Qt::KeyboardModifiers modifiers = {});
    /// Selects the buffer and types the offset.
    void pinAt(const std::string& buffer, Bytes offset);
    /// Opens the menus that lead to the command, and clicks it.
    void choose(const QString& command);
    /// In the file dialog that is open.
    void pickFile(const std::filesystem::path& path);
    void drop(QMimeData& data, QWidget* widget, QPoint point);

    /// A drag of a buffer by its middle, in steps.
    void grab(const std::string& buffer);
    void carryTo(Bytes offset);
    void release();
    void drag(const std::string& buffer, Bytes offset);

    /// A widget that is in sight, in the dialog if one is open; null if there is none.
    QWidget* lookFor(const QString& name) const;
    template <typename Widget = QWidget>
    Widget* find(const QString& name) const {
        return &dynamic_cast<Widget&>(require(name));
    }
    /// The text of every label and button in sight in the named widget, a line each; empty if it is not in sight.
    QString textOf(const QString& name) const;
    /// A button in sight whose text starts so.
    QWidget* button(const QString& start) const;
    QString status() const;

    ui::RulerView& rulers() const;
    StorageId idOf(const std::string& buffer) const;
    const Block& block(const std::string& buffer) const;
    /// -1 for none.
    Bytes offsetOf(const std::string& buffer) const { return block(buffer).offset.value_or(-1); }
    QStringList selected() const;
    Verdict verdict() const { return document.outcome().verdict; }
    int undoSteps();

    ScratchFolder folder;
    ui::Document document;
    ui::Selection selection{document, nullptr};
    ui::Preferences preferences;
    ui::MainWindow window{{document, selection, preferences}};

private:
    QWidget& require(const QString& name) const;
    /// The popup, the dialog or the window.
    QWidget* top() const;

    std::string grabbed_;
    QPoint grabPoint_;
    QPoint pointer_;
    Bytes grabOffset_ = 0;
};

}  // namespace tileplan::test
