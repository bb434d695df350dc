#pragma once

#include "ui/ruler/ruler_scene.h"

namespace tileplan::ui {

/// Where a new buffer that is dropped at `point` would start: a hole's start if one is near, else a round address.
/// It has no pool if the point is on no ruler.
Hit dropPlace(const RulerScene& scene, QPointF point);

}  // namespace tileplan::ui
