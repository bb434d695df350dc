#pragma once

#include <QListWidget>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/repair/fit.h"
#include "ui/document/session.h"

namespace tileplan::ui {

/// What a fit does besides moving buffers: a row for each wait that it adds, and for each new sharing. A row leads to
/// its line or its buffers. It is hidden while it has none.
class FitEffects : public QListWidget {
public:
    explicit FitEffects(const Session& session);

    void setEffects(std::vector<AddedWait> waits, std::vector<NewSharing> sharings);
    /// "This plan has 2 new waits and 1 new sharing:"; empty if there are no rows.
    QString summary() const;

private:
    void goTo(int row);

    Session session_;
    std::vector<AddedWait> waits_;
    std::vector<NewSharing> sharings_;
};

/// The waits that writing adds with the changes, and not without them. For background work.
std::vector<AddedWait> waitsAddedBy(const Kernel& kernel, const Plan& plan, const std::vector<Change>& changes);

}  // namespace tileplan::ui
