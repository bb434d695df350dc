#pragma once

#include "ui/document/session.h"
#include "ui/widgets/banner.h"

namespace tileplan::ui {

/// Says how the plan compares with the compiler's output, and leads to what a new one speaks of.
class ComparisonNotice : public Banner {
public:
    explicit ComparisonNotice(const Session& session);

private:
    void refresh();
    /// Goes to our problem for the error, or to the next pool that differs.
    void selectSubject();

    Session session_;
    QPushButton* show_;
};

}  // namespace tileplan::ui
