#include "ui/ruler/ruler_scene.h"

#include <algorithm>
#include <cmath>

#include "planner_core/analysis/lifetimes.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/labels.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr double kLeftMargin = 18;
/// Wide enough for a scroll bar, so that its coming and going changes no scale.
constexpr double kRightMargin = 24;
constexpr double kTopMargin = 10;
constexpr double kPoolGap = 11;
constexpr double kMaxGutter = 130;
/// Bars grow into spare height by up to the first, and leave the second for what an edit may bring.
constexpr double kMostBarGrowth = 14;
constexpr double kRoomForNotes = 30;

}  // namespace

RulerScene::RulerScene(const QFont& font, RulerState state) : state_(std::move(state)), type_(font) {
    adoptKernel();
    remodel();
    growBars();
}

Situation RulerScene::shown() const {
    return state_.preview ? Situation{*state_.kernel, state_.preview->plan, state_.preview->outcome}
                          : Situation{*state_.kernel, state_.plan, state_.outcome};
}

void RulerScene::setPlan(std::shared_ptr<const Kernel> kernel, Plan plan, Outcome outcome,
                         std::shared_ptr<const Comparison> comparison) {
    state_.comparison = std::move(comparison);
    state_.plan = std::move(plan);
    state_.outcome = std::move(outcome);
    const bool another = kernel != state_.kernel;
    if (another) {
        if (!kernel || !state_.kernel || kernel->name != state_.kernel->name ||
            kernel->target != state_.kernel->target || kernel->dialect != state_.kernel->dialect) {
            windows_.clear();
            unfolded_.clear();
            collapsed_.clear();
            whole_ = kNoPool;
        }
        state_.kernel = std::move(kernel);
        state_.selection.clear();
        state_.problem = -1;
        state_.preview.reset();
        state_.waits = {};
        state_.baseline.reset();
        adoptKernel();
    }
    if (state_.problem >= std::ssize(state_.outcome.diagnostics)) {
        state_.problem = -1;
    }
    remodel();
    if (another) {
        growBars();
    }
}

void RulerScene::adoptKernel() {
    colours_ = state_.kernel ? BufferColours(*state_.kernel) : BufferColours();
    markSelected();
}

void RulerScene::markSelected() {
    selected_.assign(state_.kernel ? state_.kernel->storages.size() : 0, false);
    std::erase_if(state_.selection, [&](StorageId id) { return id < 0 || id >= std::ssize(selected_); });
    for (const StorageId id : state_.selection) {
        selected_[id] = true;
    }
}

void RulerScene::setSelection(std::vector<StorageId> selection) {
    if (selection != state_.selection) {
        state_.selection = std::move(selection);
        markSelected();
        relayout();
    }
}

void RulerScene::setProblem(int index) {
    index = index >= 0 && index < std::ssize(state_.outcome.diagnostics) ? index : -1;
    if (index != state_.problem) {
        state_.problem = index;
        relayout();
    }
}

void RulerScene::setPreview(std::optional<RulerPreview> preview) {
    // One that was made for an earlier kernel cannot be drawn.
    if (preview && (preview->outcome.blocks.size() != state_.outcome.blocks.size() ||
                    preview->plan.choices.size() != state_.plan.choices.size())) {
        preview.reset();
    }
    if (preview || state_.preview) {
        state_.preview = std::move(preview);
        remodel();
    }
}

void RulerScene::setWaits(ShownWaits waits) {
    state_.waits = std::move(waits);
    if (!unfolded_.empty()) {
        relayout();
    }
}

void RulerScene::setBaseline(std::shared_ptr<const Baseline> baseline) {
    if (baseline != state_.baseline) {
        state_.baseline = std::move(baseline);
        remodel();
    }
}

void RulerScene::setOptions(const RulerOptions& options) {
    if (options != state_.options) {
        state_.options = options;
        remodel();
        growBars();
    }
}

void RulerScene::setFont(const QFont& font) {
    type_ = Typesetter(font);
    growBars();
}

void RulerScene::resize(QSizeF size) {
    if (size != size_) {
        size_ = size;
        growBars();
    }
}

void RulerScene::hold(bool held) {
    held_ = held;
    if (!held) {
        remodel();
    }
}

const RulerScene::Ruler* RulerScene::rulerFor(PoolId pool) const {
    const auto ruler = std::ranges::find(rulers_, pool, [](const Ruler& each) { return each.model.pool; });
    return ruler == rulers_.end() ? nullptr : &*ruler;
}

void RulerScene::remodel() {
    std::vector<Ruler> rulers;
    notices_.model.problems.clear();
    for (PoolId pool = 0; state_.kernel && pool < std::ssize(state_.kernel->pools); ++pool) {
        const Ruler* before = rulerFor(pool);
        // A drag of an edge goes on over new kernels, whose steps may be others.
        const bool keepsPhases = before != nullptr && held_ && modelledFor_ == state_.kernel.get();
        PoolModel model = modelPool(shown(), pool, state_, keepsPhases ? &before->model : nullptr);
        if (shown().outcome.pools[pool].blocks.empty() && model.problems.empty() && model.theirs.empty() &&
            model.ghosts.empty() && !state_.options.emptyPools) {
            continue;
        }
        if (before != nullptr && (held_ || state_.preview)) {
            model.home = before->model.home;
            model.theirRows = before->model.theirRows;
            model.reach = held_ ? before->model.reach : std::max(model.reach, before->model.reach);
        }
        rulers.push_back({std::move(model), {}});
        if (before != nullptr) {
            rulers.back().layout.heading = before->layout.heading;
        }
    }
    for (int index = 0; state_.kernel && index < std::ssize(shown().outcome.diagnostics); ++index) {
        const Diagnostic& problem = shown().outcome.diagnostics[index];
        if (rulerOf(*state_.kernel, problem) == kNoPool && problem.severity != Severity::Hint) {
            notices_.model.problems.push_back(index);
        }
    }
    rulers_ = std::move(rulers);
    modelledFor_ = state_.kernel.get();
    whole_ = rulerFor(whole_) != nullptr ? whole_ : kNoPool;
    relayout();
}

double RulerScene::gutterWidth() const {
    double widest = 0;
    for (const Ruler& ruler : rulers_) {
        if (state_.baseline) {
            widest = std::max(widest, type_.width(Face::SmallBold, state_.baseline->caption()) + 7);
        }
        if (isCollapsed(ruler.model.pool)) {
            continue;
        }
        if (isUnfolded(ruler.model.pool)) {
            widest = std::max(widest, kTimelineGutter * type_.height(Face::Small));
        }
        if (ruler.model.theirRows > 0) {
            widest = std::max(widest, type_.width(Face::SmallBold, theirsCaption()) + 7);
        }
        for (const Lane& lane : ruler.model.lanes) {
            if (!lane.label.empty()) {
                widest = std::max({widest, type_.width(Face::SmallBold, oneLine(lane.label)) + 7,
                                   type_.width(Face::Small, oneLine(lane.lines)) + 7});
            }
        }
    }
    return std::ceil(std::min(widest, kMaxGutter));
}

void RulerScene::growBars() {
    barGrowth_ = 0;
    relayout();
    std::size_t lanes = 1;
    for (const Ruler& ruler : rulers_) {
        lanes += isCollapsed(ruler.model.pool) ? 0 : ruler.model.lanes.size();
    }
    const double most = whole_ == kNoPool ? kMostBarGrowth : 4 * kMostBarGrowth;
    barGrowth_ = std::floor(std::clamp((size_.height() - height_ - kRoomForNotes) / lanes, 0.0, most));
    if (barGrowth_ > 0) {
        relayout();
    }
}

void RulerScene::relayout() {
    const double left = kLeftMargin + gutterWidth();
    const double width = std::max(size_.width() - left - kRightMargin, 100.0);
    notices_.layout = {.axis = {kLeftMargin, left + width - kLeftMargin}, .bottom = kTopMargin - 6};
    height_ = 0;
    if (!state_.kernel) {
        return;
    }
    placeNotes(context(), notices_.model, notices_.layout);

    const double twoLines = type_.height(Face::Name) + type_.height(Face::Small) + 2 * kLaneInset + 4;
    const double barHeight = twoLines + barGrowth_;
    double top = notices_.layout.labels.empty() ? kTopMargin : notices_.layout.bottom + kPoolGap;
    for (Ruler& ruler : rulers_) {
        const auto window = windows_.find(ruler.model.pool);
        const bool zoomed = window != windows_.end();
        const Window whole{0, static_cast<double>(std::max<Bytes>(ruler.model.home, 1))};
        const Axis axis{left, width, zoomed ? confined(window->second, ruler.model.reach) : whole};
        top = std::round(held_ ? std::max(top, ruler.layout.heading.top()) : top);
        ruler.layout = layOutPool(context(), ruler.model,
                                  {axis, kLeftMargin, top, barHeight, zoomed, isUnfolded(ruler.model.pool),
                                   isCollapsed(ruler.model.pool), whole_ == ruler.model.pool});
        ruler.closeUp = held_ ? std::nullopt : layOutCloseUp(context(), ruler.model, ruler.layout, twoLines);
        top = ruler.bottom() + (ruler.layout.collapsed ? kPoolGap / 2 : kPoolGap);
    }
    height_ = std::ceil(top);
}

void RulerScene::setUnfolded(PoolId pool, bool unfolded) {
    if (unfolded && rulerFor(pool) != nullptr && hasLifetimes(*state_.kernel)) {
        unfolded_.insert(pool);
    } else {
        unfolded_.erase(pool);
    }
    remodel();
}

void RulerScene::setCollapsed(PoolId pool, bool collapsed) {
    if (rulerFor(pool) == nullptr || collapsed == isCollapsed(pool)) {
        return;
    }
    if (whole_ != kNoPool) {
        whole_ = collapsed ? kNoPool : pool;
    }
    if (collapsed) {
        collapsed_.insert(pool);
    } else {
        collapsed_.erase(pool);
    }
    growBars();
}

void RulerScene::setWholePool(PoolId pool) {
    whole_ = rulerFor(pool) != nullptr ? pool : kNoPool;
    collapsed_.erase(pool);
    growBars();
}

void RulerScene::setWindow(PoolId pool, std::optional<Window> window) {
    const Ruler* ruler = rulerFor(pool);
    if (ruler == nullptr) {
        return;
    }
    const Window wanted = confined(window.value_or(Window{}), ruler->model.reach);
    if (window && (wanted.begin > 0 || std::abs(wanted.span - ruler->model.home) >= 1)) {
        windows_[pool] = wanted;
    } else {
        windows_.erase(pool);
    }
    relayout();
}

bool RulerScene::zoom(PoolId pool, double x, double factor) {
    const Ruler* ruler = rulerFor(pool);
    if (ruler == nullptr || ruler->layout.collapsed) {
        return false;
    }
    const Axis axis = ruler->layout.axis;
    const double pivot = axis.address(std::clamp(x, axis.left, axis.right()));
    setWindow(pool, zoomed(axis.window, pivot, factor, ruler->model.reach));
    return ruler->layout.axis.window != axis.window;
}

bool RulerScene::pan(PoolId pool, double pixels) {
    const Ruler* ruler = rulerFor(pool);
    if (ruler == nullptr || ruler->layout.collapsed) {
        return false;
    }
    const Axis axis = ruler->layout.axis;
    setWindow(pool, Window{axis.window.begin + pixels * axis.bytesPerPixel(), axis.window.span});
    return ruler->layout.axis.window != axis.window;
}

void RulerScene::frame(PoolId pool, ByteRange range) {
    if (const Ruler* ruler = rulerFor(pool)) {
        setWindow(pool, framing(range, ruler->model.reach));
    }
}

void RulerScene::paint(QPainter& painter, const Theme& theme, const Overlay& overlay, const QRectF& sight) const {
    const Canvas canvas(painter, theme, type_);
    canvas.fill(sight.adjusted(-1, -1, 1, 1), theme.canvas);
    if (!state_.kernel) {
        return;
    }
    const RulerContext context = this->context();
    const auto painting = [&](const Ruler& ruler) {
        return PoolPainting{canvas, context, colours_, overlay, ruler.model, ruler.layout, sight};
    };
    paintLabels(painting(notices_));
    for (const Ruler& ruler : rulers_) {
        if (ruler.layout.collapsed) {
            paintHeading(painting(ruler));
        } else if (ruler.layout.heading.top() - kPoolGap < sight.bottom() && ruler.bottom() + kPoolGap > sight.top()) {
            for (const auto layer : {paintHeading, paintTrack, paintScale, paintOldPlaces, paintLeaders, paintTimeline,
                                     paintPieces, paintTheirs, paintGhosts, paintBanks, paintMarks, paintLabels}) {
                layer(painting(ruler));
            }
            if (ruler.closeUp) {
                paintCloseUp(painting(ruler), *ruler.closeUp);
            }
        }
    }
    if (rulers_.empty()) {
        canvas.centredText({QPointF(), size_}, Face::Body, Ui::tr("This kernel has no on-chip buffers."), theme.muted);
    }
    if (!overlay.band.isNull()) {
        canvas.box(overlay.band, withAlpha(theme.accent.ink, 0.12), {theme.accent.ink}, 0);
    }
    if (const Ruler* ruler = overlay.drag ? rulerFor(overlay.drag->pool) : nullptr) {
        paintDragTip(painting(*ruler), sight.adjusted(6, 2, -6, -2));
    }
}

}  // namespace tileplan::ui
