#pragma once

#include <QDialog>

#include "planner_core/project/write_back.h"
#include "ui/document/session.h"

class QCheckBox;
class QLabel;

namespace tileplan::ui {

class Banner;
class CodeView;
class Job;

/// Shows what "Write to source" would change, and writes only once the user agrees. Accepted means written.
class WriteDialog : public QDialog {
public:
    WriteDialog(const Session& session, QWidget* parent);

private:
    QWidget* makeSpellingRow();
    QLayout* makeChoices();
    void prepare();
    void showPrepared(PreparedWrite write);
    void updateButtons();
    void write();
    void copyCode();
    WriteOptions options() const;

    Session session_;
    Job* job_;
    std::optional<PreparedWrite> prepared_;
    std::optional<Spelling> chosenSpelling_;
    QLabel* summary_;
    Banner* obstacles_;
    Banner* rejection_;
    Banner* notes_;
    QCheckBox* force_;
    QCheckBox* values_;
    QCheckBox* symbolic_;
    CodeView* diff_;
    QWidget* spellingRow_;
    QPushButton* write_;
};

}  // namespace tileplan::ui
