#pragma once

#include <map>

#include "planner_core/project/check.h"
#include "ui/panels/panel.h"
#include "ui/panels/problem_order.h"

class QBoxLayout;
class QComboBox;
class QLabel;
class QLineEdit;
class QScrollArea;

namespace tileplan::ui {

class Job;
class Link;
class ProblemCard;

/// The plan's problems by cause, a page at a time, so that thousands cost no more than ten. Their fixes are found in
/// the background, and never during a drag.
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
    QWidget* makeFilter();
    /// Fills in order_ and titles_.
    void arrange();
    void listCauses(const std::vector<ProblemGroup>& groups);
    void clearFilter();
    /// In order_; -1 if it is not there.
    int placeOf(int problem) const;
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
    /// The problems that pass the filter, as they are listed; and the title of each group, by the place of its first.
    std::vector<int> order_;
    std::map<int, QString> titles_;
    /// For each place on the page.
    std::vector<ProblemCard*> cards_;
    std::vector<QLabel*> headings_;
    QComboBox* causes_ = nullptr;
    QLineEdit* words_ = nullptr;
    QWidget* filter_ = nullptr;
    QBoxLayout* list_;
    QScrollArea* scroller_;
    QLabel* empty_;
    QWidget* pager_;
    QLabel* range_;
    Link* previous_;
    Link* next_;
};

}  // namespace tileplan::ui
