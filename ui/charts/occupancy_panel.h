#pragma once

#include "planner_core/placement/occupancy.h"
#include "ui/panels/panel.h"

namespace tileplan::ui {

class Chart;
class PeakView;

/// One pool's peak, and what each pool's bytes go to, as a bar. A click selects the pool's buffers.
class OccupancyPanel : public Panel {
public:
    explicit OccupancyPanel(const Session& session);

private:
    struct Bar {
        PoolId pool;
        Occupancy bytes;
    };

    void refresh() override;
    const Bar* barAt(QPointF value) const;
    QString describe(const Bar& bar) const;
    void selectPool(PoolId pool);

    PeakView* peak_;
    Chart* chart_;
    /// From the bottom up.
    std::vector<Bar> bars_;
};

}  // namespace tileplan::ui
