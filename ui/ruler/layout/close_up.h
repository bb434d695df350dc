#pragma once

#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_layout.h"

namespace tileplan::ui {

inline QString closeUpCaption() {
    return Ui::tr("Close-up");
}

/// A second, magnified ruler under a pool, for an error whose blocks are too small to see on the first.
struct CloseUp {
    /// An index into Outcome::diagnostics.
    int problem = 0;
    QRectF card;
    PoolLayout layout;
};

/// Below all of `whole`. Nothing if the pool needs none.
std::optional<CloseUp> layOutCloseUp(const RulerContext& context, const PoolModel& model, const PoolLayout& whole,
                                     double barHeight);

}  // namespace tileplan::ui
