#pragma once

#include "planner_core/analysis/added_waits.h"
#include "planner_core/repair/fit.h"
#include "ui/document/session.h"
#include "ui/widgets/banner.h"

class QProgressBar;
class QScrollArea;

namespace tileplan::ui {

class FitEffects;
class FlowLayout;
class Job;

/// "Make it fit": the search's progress, and then what it found, which the rulers preview until it is applied or
/// dismissed. Any change of plan dismisses it.
class FitBar : public Banner {
    Q_OBJECT

public:
    explicit FitBar(const Session& session);

    /// kNoPool for all.
    void start(PoolId pool);
    void dismiss();

signals:
    /// It is about to go while it has the keyboard.
    void leaving();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// A long explanation scrolls, and leaves the rulers in sight.
    void sizeDetails();
    void showResult(const FitResult& result, const std::vector<AddedWait>& waits = {});
    void clearResult();

    Session session_;
    Job* search_;
    std::vector<Change> changes_;
    QProgressBar* progress_;
    QPushButton* apply_;
    QPushButton* dismiss_;
    QScrollArea* details_ = nullptr;
    QLabel* reasons_;
    FitEffects* effects_;
    FlowLayout* reductions_;
};

}  // namespace tileplan::ui
