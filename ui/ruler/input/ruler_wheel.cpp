#include "ui/ruler/input/ruler_wheel.h"

#include <QWheelEvent>
#include <cmath>

#include "ui/ruler/ruler_scene.h"

namespace tileplan::ui {
namespace {

constexpr int kWheelRunMilliseconds = 350;
/// For one notch of a wheel, which Qt counts as 120.
constexpr double kNotchZoom = 1.4;
constexpr double kNotch = 120;

bool isSideways(const QWheelEvent& event) {
    return std::abs(event.angleDelta().x()) > std::abs(event.angleDelta().y());
}

}  // namespace

bool RulerWheel::turn(const QWheelEvent& event, QPointF at, bool canScroll, PoolId dragged) {
    if (dragged != kNoPool) {
        pool_ = dragged;
    } else if (!canScroll || event.modifiers() != Qt::NoModifier) {
        pool_ = scene_.hitAt(at).pool;
    } else if (!sinceStep_.isValid() || sinceStep_.elapsed() > kWheelRunMilliseconds) {
        pool_ = poolFor(event, at);
    }
    sinceStep_.start();
    if (pool_ == kNoPool) {
        return false;
    }
    const QPoint angle = event.angleDelta();
    if (isSideways(event) || event.modifiers().testFlag(Qt::ShiftModifier)) {
        scene_.pan(pool_, -(isSideways(event) ? angle.x() : angle.y()) / 2.0);
    } else {
        scene_.zoom(pool_, at.x(), std::pow(kNotchZoom, angle.y() / kNotch));
    }
    return true;
}

PoolId RulerWheel::poolFor(const QWheelEvent& event, QPointF at) const {
    const PoolId pool = scene_.hitAt(at).pool;
    const RulerScene::Ruler* ruler = scene_.rulerFor(pool);
    const bool zooms = ruler != nullptr && (ruler->layout.scale | ruler->layout.bar).contains(at) &&
                       (event.angleDelta().y() > 0 || ruler->layout.axis.window.span < ruler->model.reach);
    return zooms || isSideways(event) ? pool : kNoPool;
}

}  // namespace tileplan::ui
