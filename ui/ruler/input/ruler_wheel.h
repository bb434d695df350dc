#pragma once

#include <QElapsedTimer>
#include <QPointF>

#include "planner_core/kernel/diagnostic.h"

class QWheelEvent;

namespace tileplan::ui {

class RulerScene;

/// What a wheel does on the rulers: it zooms or pans one, or is left to scroll them all.
class RulerWheel {
public:
    explicit RulerWheel(RulerScene& scene) : scene_(scene) {}

    /// `at` is in the scene, and `dragged` is the pool of a drag under way. Returns false if the turn is to scroll.
    bool turn(const QWheelEvent& event, QPointF at, bool canScroll, PoolId dragged);

private:
    /// Where there is something to scroll, the wheel alone zooms only on a bar, and only if the bar can zoom that way.
    PoolId poolFor(const QWheelEvent& event, QPointF at) const;

    RulerScene& scene_;
    /// A run of steps keeps to its first purpose, whatever comes under the pointer: kNoPool for scrolling.
    QElapsedTimer sinceStep_;
    PoolId pool_ = kNoPool;
};

}  // namespace tileplan::ui
