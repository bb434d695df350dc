#include "ui/ruler/input/edge_drag.h"

#include <algorithm>
#include <cmath>

#include "planner_core/kernel/knobs.h"
#include "ui/base/strings.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// In pixels. A narrower block has no edge to hold, so that it can still be moved.
constexpr double kEdgeGrip = 5;
constexpr double kLeastResizable = 24;

}  // namespace

std::vector<std::string> knobsAtEdge(const RulerScene& scene, const Hit& hit, QPointF point) {
    if (hit.kind != Hit::Kind::Block || scene.state().preview) {
        return {};
    }
    const Block& block = scene.state().outcome.blocks[hit.index];
    const PoolLayout& layout = scene.rulerFor(hit.pool)->layout;
    const bool isAtEdge = block.bytes && layout.axis.pixels(*block.bytes) >= kLeastResizable &&
                          hit.range.size() == block.bytes &&
                          std::abs(layout.axis.x(static_cast<double>(hit.range.end)) - point.x()) <= kEdgeGrip &&
                          point.y() >= layout.bar.top() && point.y() <= layout.bar.bottom();
    return isAtEdge ? knobsOf(*scene.state().kernel, block.storage) : std::vector<std::string>();
}

EdgeDrag::EdgeDrag(const RulerScene& scene, const Hit& grabbed, double x, std::string knob)
    : knob_(std::move(knob)), axis_(scene.rulerFor(grabbed.pool)->layout.axis), hold_(x), origin_(grabbed.range) {
    const Block& block = scene.state().outcome.blocks[grabbed.index];
    storage_ = scene.state().kernel->storages[block.storage].name;
    versions_ = block.versions;
}

Bytes EdgeDrag::sizeAt(double x) const {
    return std::max<Bytes>(origin_.size() + std::llround((x - hold_) * axis_.bytesPerPixel()), 0) / versions_;
}

std::optional<DragPicture> EdgeDrag::picture(const RulerState& now) const {
    const StorageId id = now.kernel->findStorage(storage_);
    const Block* block = id == kNoStorage ? nullptr : now.outcome.blockOf(id);
    if (block == nullptr || !block->bytes) {
        return std::nullopt;
    }
    const PoolId pool = now.kernel->storages[id].pool;
    DragPicture picture{.pool = pool, .block = static_cast<int>(block - now.outcome.blocks.data()), .origin = origin_};
    picture.tip << Ui::tr("%1 = %2 · %3 takes %4")
                       .arg(oneLine(knob_), QString::number(numberOf(*now.kernel, knob_).value_or(0)),
                            oneLine(storage_), sizeText(*block->bytes, now.options.format));
    picture.verdict = now.outcome.verdict;
    if (picture.verdict != Verdict::Accepted) {
        picture.tip << caption({*now.kernel, now.plan, now.outcome}, now.outcome.diagnostics.front(),
                               now.options.format);
    }
    return picture;
}

}  // namespace tileplan::ui
