#pragma once

#include "ui/panels/panel.h"

class QLabel;

namespace tileplan::ui {

class CodeView;
class FindBar;

/// The source, at the line of whatever is selected. A click on a line selects the buffers that it allocates or pins.
class SourcePanel : public Panel {
public:
    /// Each of `actions` gets a link beside the search field.
    SourcePanel(const Session& session, const QList<QAction*>& actions);

    /// Also a line of another file that the kernel was read from.
    void showLine(const SourcePos& where);
    /// The line of the cursor, with its file filled in.
    SourcePos currentLine();
    FindBar& findBar() const { return *findBar_; }

private:
    void refresh() override;
    void followSelection();
    void load(const std::string& file);
    void mark();
    void choose(int line);

    QLabel* caption_;
    CodeView* view_;
    FindBar* findBar_;
    /// What is shown: a file, empty for the kernel's own, as of a reading.
    std::string file_;
    std::weak_ptr<const Reading> loadedFor_;
    /// The line that was last asked for, and whether it is still to be scrolled to.
    SourcePos line_;
    bool revealing_ = false;
    /// A line to bring into sight with it; 0 for none.
    int otherLine_ = 0;
    /// The selection comes from a click in here, so the text must stay where it is.
    bool choosing_ = false;
};

}  // namespace tileplan::ui
