#include "ui/ruler/input/drop_place.h"

#include <algorithm>
#include <cmath>

namespace tileplan::ui {

Hit dropPlace(const RulerScene& scene, QPointF point) {
    // In pixels: the least distance between round addresses, and how far a hole draws.
    constexpr double kPitch = 8;
    constexpr double kPull = 24;
    const RulerScene::Ruler* ruler = scene.rulerFor(scene.hitAt(point).pool);
    if (ruler == nullptr) {
        return {};
    }
    const Axis& axis = ruler->layout.axis;
    const double x = std::clamp(point.x(), axis.left, axis.right() - 1);
    const Bytes alignment = scene.state().kernel->pools[ruler->model.pool].alignment;
    Bytes offset = roundDown(std::llround(axis.address(x)), roundUp(axis.step(kPitch), alignment));
    for (const Hole& hole : ruler->model.holes) {
        offset = std::abs(axis.x(hole.range.begin) - x) <= kPull ? roundUp(hole.range.begin, alignment) : offset;
    }
    return {Hit::Kind::Hole, ruler->model.pool, -1, {offset, offset}};
}

}  // namespace tileplan::ui
