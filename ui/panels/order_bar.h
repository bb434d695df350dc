#pragma once

#include "ui/document/session.h"
#include "ui/widgets/banner.h"

namespace tileplan::ui {

class Job;

/// When new sizes break the pins, it offers to let the pins follow in their order.
class OrderBar : public Banner {
public:
    explicit OrderBar(const Session& session);

    /// Applies the plan as one undo step, or says why there is none.
    void keepOrder();
    /// While held, it neither comes nor goes.
    void hold(bool held);

private:
    void offer();
    void take(const FitResult& result);

    Session session_;
    Job* job_;
    QPushButton* keep_;
    bool held_ = false;
    /// The kernel at which the user put the offer away.
    std::weak_ptr<const Kernel> declined_;
};

}  // namespace tileplan::ui
