#pragma once

#include "planner_core/project/check.h"
#include "ui/panels/panel.h"

class QBoxLayout;
class QLabel;
class QScrollArea;

namespace tileplan::ui {

class Job;
class Link;
class ProblemCard;

/// The plan's problems, a page at a time, so that thousands cost no more than ten. Their fixes are found in the
/// background, and never during a drag.
class ProblemsPanel : public Panel {
    Q_OBJECT

public:
    static constexpr int kPageSize = 10;

    explicit ProblemsPanel(const Session& session);

    /// Selects the next problem, or with -1 the one before, going round; and gives it the keyboard.
    void step(int steps);
    /// The best fix of the selected problem, or else of the first that has one.
    void applyBestFix();

signals:
    void fixApplied();

private:
    void refresh() override;
    void findFixes();
    /// Empty until they are found.
    const std::vector<Fix>& fixesFor(int problem) const;
    void turnTo(int page);
    void followSelection();
    QString emptyText() const;

    Job* finder_;
    /// The check of the current plan, with its fixes; null until they are found.
    std::shared_ptr<const Checked> checked_;
    bool fixesWanted_ = true;
    /// A fix was asked for before they were found.
    bool applyWhenFound_ = false;
    int page_ = 0;
    std::vector<ProblemCard*> cards_;
    QBoxLayout* list_;
    QScrollArea* scroller_;
    QLabel* empty_;
    QWidget* pager_;
    QLabel* range_;
    Link* previous_;
    Link* next_;
};

}  // namespace tileplan::ui
