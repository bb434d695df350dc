#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/ruler/layout/axis.h"
#include "ui/ruler/overlay.h"
#include "ui/ruler/ruler_state.h"

namespace tileplan::ui {

class RulerScene;

/// The knobs of the block whose upper edge is at that point of the scene; empty if there is no such edge.
std::vector<std::string> knobsAtEdge(const RulerScene& scene, const Hit& hit, QPointF point);

/// One drag of a block's upper edge. It outlives the kernel that it began on, since each new value gives another.
class EdgeDrag {
public:
    EdgeDrag(const RulerScene& scene, const Hit& grabbed, double x, std::string knob);

    const std::string& knob() const { return knob_; }
    /// The size of one version that the pointer asks for at `x`.
    Bytes sizeAt(double x) const;
    /// Nothing if the kernel no longer has the block.
    std::optional<DragPicture> picture(const RulerState& now) const;

private:
    std::string storage_;
    std::string knob_;
    Axis axis_;
    double hold_;
    ByteRange origin_;
    int versions_ = 1;
};

}  // namespace tileplan::ui
