#include "ui/ruler/ruler_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <algorithm>
#include <map>
#include <utility>

#include "ui/base/strings.h"
#include "ui/ruler/glide.h"
#include "ui/ruler/input/ruler_keys.h"
#include "ui/ruler/input/ruler_pointer.h"
#include "ui/ruler/ruler_accessible.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {
namespace {

constexpr int kScrollStep = 20;
/// A zoom that would show more of a pool than this shows all of it.
constexpr double kMostZoomedShare = 0.75;

/// The bytes that show a problem best; nothing for the whole pool.
std::optional<ByteRange> sightOf(const RulerState& state, const Diagnostic& problem) {
    const Block* block = problem.storages.empty() ? nullptr : state.outcome.blockOf(problem.storages[0]);
    ByteRange bytes = problem.range.value_or(ByteRange{});
    if (block != nullptr) {
        bytes = faultyBytes({*state.kernel, state.plan, state.outcome}, problem, *block);
        bytes = bytes.empty() || !block->offset ? block->range().value_or(ByteRange{}) : bytes;
    }
    // The compiler's error may speak of other bytes than our problem for it does.
    if (const Comparison* comparison = state.comparison.get(); comparison != nullptr && comparison->fault == problem) {
        for (const Counterpart& theirs : comparison->theirs) {
            bytes = bytes.empty() || bytes.overlaps(theirs.range())
                        ? bytes
                        : ByteRange{std::min(bytes.begin, theirs.offset), std::max(bytes.end, theirs.range().end)};
        }
    }
    // As much again on either side shows whose bytes they are.
    return bytes.empty() ? std::nullopt
                         : std::optional(ByteRange{bytes.begin - bytes.size(), bytes.end + bytes.size()});
}

/// Zooms out where a pin would otherwise vanish, as when a fix moves it. `places` are the blocks' former offsets.
void keepInSight(RulerScene& scene, const std::vector<std::optional<Bytes>>& places) {
    const Outcome& outcome = scene.shown().outcome;
    for (const RulerScene::Ruler& ruler : scene.rulers()) {
        const Axis axis = ruler.layout.axis;
        Window wanted = axis.window;
        for (const Seat& seat : ruler.model.seats) {
            const std::optional<Bytes> before = places[seat.block];
            if (outcome.blocks[seat.block].pinned && before &&
                axis.shows(ByteRange{*before, *before + seat.range.size()}) && !axis.shows(seat.range) &&
                seat.range.begin < ruler.model.home) {
                const double begin = std::min<double>(wanted.begin, seat.range.begin);
                wanted = {begin, std::max<double>(wanted.end(), seat.range.end) - begin};
            }
        }
        if (wanted != axis.window) {
            scene.setWindow(ruler.model.pool, wanted);
        }
    }
}

}  // namespace

RulerView::RulerView(QWidget* parent)
    : QAbstractScrollArea(parent),
      scene_(std::make_unique<RulerScene>(font())),
      pointer_(std::make_unique<RulerPointer>(*this, *scene_)),
      glide_(std::make_unique<Glide>([this] { viewport()->update(); })) {
    installRulerAccessibility();
    setAccessibleName(Ui::tr("Memory rulers"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(kScrollStep);
    verticalScrollBar()->setBackgroundRole(QPalette::AlternateBase);
    viewport()->setMouseTracking(true);
    viewport()->setAcceptDrops(true);
    viewport()->setAutoFillBackground(false);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
}

RulerView::~RulerView() = default;

const RulerState& RulerView::state() const {
    return scene_->state();
}

QSize RulerView::sizeHint() const {
    return {760, 560};
}

void RulerView::refresh() {
    verticalScrollBar()->setPageStep(viewport()->height());
    const int overhang = std::max(0, static_cast<int>(scene_->height()) - viewport()->height());
    // Under a pressed button the rulers stay where they are.
    verticalScrollBar()->setMaximum(pointer_->isBusy() ? std::max(overhang, verticalScrollBar()->value()) : overhang);
    pointer_->lookAgain();
    viewport()->update();
    if (const bool wanted = scene_->wholePool() != kNoPool; std::exchange(wantsWholeWindow_, wanted) != wanted) {
        emit wholeWindowWanted(wanted);
    }
}

void RulerView::fitScene() {
    scene_->resize(contentsRect().size());
    refresh();
}

void RulerView::changeShown(const std::function<void()>& change) {
    const std::vector<std::optional<Bytes>> places = glide_->places(scene_->shown().outcome);
    change();
    const BlockDrag* drag = pointer_->drag();
    if (drag == nullptr) {
        keepInSight(*scene_, places);
    }
    if (isVisible()) {
        glide_->start(places, scene_->shown().outcome, drag != nullptr ? drag->moving() : std::vector<StorageId>());
    }
    refresh();
}

void RulerView::setPlan(std::shared_ptr<const Kernel> kernel, Plan plan, Outcome outcome,
                        std::shared_ptr<const Comparison> comparison) {
    const bool same = kernel && kernel == state().kernel;
    const auto change = [&] {
        scene_->setPlan(std::move(kernel), std::move(plan), std::move(outcome), std::move(comparison));
    };
    if (same) {
        changeShown(change);
    } else {
        glide_->stop();
        const bool dragging = isDragging();
        if (!isResizing()) {
            pointer_->finish();
        }
        change();
        refresh();
        // Last, since the owner may answer with another plan.
        if (dragging) {
            emit dragAborted();
        }
    }
    announceCurrentBuffer(*this);
}

void RulerView::setSelection(std::vector<StorageId> selection) {
    scene_->setSelection(std::move(selection));
    refresh();
    announceCurrentBuffer(*this);
}

void RulerView::setProblem(int index) {
    scene_->setProblem(index);
    refresh();
}

void RulerView::setPreview(std::optional<RulerPreview> preview) {
    if (state().kernel && (preview || state().preview) && !isDragging()) {
        changeShown([&] { scene_->setPreview(std::move(preview)); });
    }
}

void RulerView::setWaits(ShownWaits waits) {
    scene_->setWaits(std::move(waits));
    refresh();
}

void RulerView::setBaseline(std::shared_ptr<const Baseline> baseline) {
    scene_->setBaseline(std::move(baseline));
    refresh();
}

void RulerView::setOptions(const RulerOptions& options) {
    scene_->setOptions(options);
    refresh();
}

void RulerView::scrollToPool(PoolId pool) {
    scene_->setCollapsed(pool, false);
    refresh();
    if (const RulerScene::Ruler* ruler = scene_->rulerFor(pool)) {
        const int lowest = static_cast<int>(ruler->bottom()) + 10 - viewport()->height();
        const int highest = static_cast<int>(ruler->layout.heading.top()) - 10;
        verticalScrollBar()->setValue(std::min(std::max(verticalScrollBar()->value(), lowest), highest));
    }
}

void RulerView::scrollToArrow(PoolId pool, int problem) {
    constexpr int kRoomAround = 30;
    const std::optional<Timeline>& timeline = scene_->rulerFor(pool)->layout.timeline;
    for (const Timeline::Arrow& arrow : timeline ? timeline->arrows : std::vector<Timeline::Arrow>()) {
        if (const QRect bounds = arrow.bounds().toRect(); arrow.problem == problem) {
            const int lowest = bounds.bottom() + kRoomAround - viewport()->height();
            verticalScrollBar()->setValue(
                std::min(std::max(verticalScrollBar()->value(), lowest), bounds.top() - kRoomAround));
        }
    }
}

void RulerView::reveal(StorageId storage) {
    const Block* block = state().kernel ? scene_->shown().outcome.blockOf(storage) : nullptr;
    if (block == nullptr || pointer_->isBusy()) {
        return;
    }
    pointer_->forget();
    const PoolId pool = state().kernel->storages[storage].pool;
    const Axis axis = scene_->rulerFor(pool)->layout.axis;
    if (const auto range = block->range(); range && !axis.shows(*range)) {
        const double lead = std::max(axis.window.span / 10, (axis.window.span - range->size()) / 2);
        scene_->setWindow(pool, Window{range->begin - lead, axis.window.span});
    }
    // A pool may be higher than the view, and must not jump while the block is in sight.
    if (const QRect rect = blockRect(storage);
        rect.isNull() || rect.top() < 0 || rect.bottom() > viewport()->height()) {
        scrollToPool(pool);
        const int beyond = blockRect(storage).bottom() + kScrollStep - viewport()->height();
        verticalScrollBar()->setValue(verticalScrollBar()->value() + std::max(0, beyond));
    }
    refresh();
}

void RulerView::zoomTo(PoolId pool, ByteRange range) {
    const Bytes home = scene_->rulerFor(pool)->model.home;
    if (range.size() > kMostZoomedShare * home && range.begin < home) {
        scene_->setWindow(pool, std::nullopt);
    } else {
        scene_->frame(pool, range);
    }
    scrollToPool(pool);
}

void RulerView::zoomToProblem(int index) {
    if (index < 0 || index >= std::ssize(state().outcome.diagnostics) || isDragging()) {
        return;
    }
    const Diagnostic& problem = state().outcome.diagnostics[index];
    if (const PoolId pool = rulerOf(*state().kernel, problem); scene_->rulerFor(pool) != nullptr) {
        zoomTo(pool, sightOf(state(), problem).value_or(ByteRange{0, kMaxBytes}));
        if (problem.steps) {
            setUnfolded(pool, true);
            scrollToArrow(pool, index);
        }
    } else {
        verticalScrollBar()->setValue(0);
    }
}

void RulerView::zoomToSelection() {
    std::map<PoolId, ByteRange, std::greater<>> spans;
    for (const StorageId id : state().selection) {
        const Block* block = scene_->shown().outcome.blockOf(id);
        if (const auto range = block == nullptr ? std::nullopt : block->range()) {
            ByteRange& span = spans.try_emplace(state().kernel->storages[id].pool, *range).first->second;
            span = {std::min(span.begin, range->begin), std::max(span.end, range->end)};
        }
    }
    if (spans.empty()) {
        resetZoom();
    }
    for (const auto& [pool, span] : spans) {
        zoomTo(pool, span);
    }
}

PoolId RulerView::currentPool() const {
    if (const BlockDrag* drag = pointer_->drag()) {
        return drag->pool();
    }
    if (const auto point = pointer_->position(); point && scene_->hitAt(*point).pool != kNoPool) {
        return scene_->hitAt(*point).pool;
    }
    if (!state().selection.empty() && rulerOf(*state().kernel, state().selection.back()) != kNoPool) {
        return rulerOf(*state().kernel, state().selection.back());
    }
    if (scene_->wholePool() != kNoPool) {
        return scene_->wholePool();
    }
    return scene_->rulers().empty() ? kNoPool : scene_->rulers().front().model.pool;
}

void RulerView::zoomBy(double factor) {
    const PoolId pool = currentPool();
    const RulerScene::Ruler* ruler = scene_->rulerFor(pool);
    if (ruler == nullptr) {
        return;
    }
    double x = ruler->layout.bar.center().x();
    if (const auto point = pointer_->position(); point && (isDragging() || scene_->hitAt(*point).pool == pool)) {
        x = point->x();
    } else if (const QRectF rect = scene_->rectOf(state().selection.empty() ? kNoStorage : state().selection.back());
               !rect.isNull()) {
        const auto range = scene_->shown().outcome.blockOf(state().selection.back())->range();
        x = range ? ruler->layout.axis.x((range->begin + range->end) / 2.0) : rect.center().x();
    }
    scene_->zoom(pool, x, factor);
    refresh();
}

void RulerView::panBy(double share) {
    if (const RulerScene::Ruler* ruler = scene_->rulerFor(currentPool())) {
        scene_->pan(ruler->model.pool, share * ruler->layout.axis.width);
        refresh();
    }
}

void RulerView::resetZoom() {
    for (const RulerScene::Ruler& ruler : scene_->rulers()) {
        scene_->setWindow(ruler.model.pool, std::nullopt);
    }
    refresh();
}

bool RulerView::isUnfolded(PoolId pool) const {
    return scene_->isUnfolded(pool);
}

void RulerView::setUnfolded(PoolId pool, bool unfolded) {
    scene_->setUnfolded(pool, unfolded);
    scrollToPool(pool);
    emit foldingChanged();
}

void RulerView::setCollapsed(PoolId pool, bool collapsed) {
    if (!pointer_->isBusy()) {
        scene_->setCollapsed(pool, collapsed);
        refresh();
    }
}

void RulerView::setWholePool(PoolId pool) {
    if (!pointer_->isBusy()) {
        const PoolId shown = pool == kNoPool ? scene_->wholePool() : pool;
        scene_->setWholePool(pool);
        scrollToPool(shown);
    }
}

bool RulerView::isDragging() const {
    return pointer_->drag() != nullptr;
}

bool RulerView::isResizing() const {
    return pointer_->isResizing();
}

void RulerView::abortDrag() {
    pointer_->abort();
}

QRect RulerView::blockRect(StorageId storage) const {
    const QRectF rect = scene_->rectOf(storage);
    return rect.isNull() ? QRect() : rect.toRect().translated(0, -verticalScrollBar()->value());
}

QPoint RulerView::pointAt(PoolId pool, Bytes address) const {
    const RulerScene::Ruler* ruler = scene_->rulerFor(pool);
    return ruler == nullptr
               ? QPoint()
               : QPointF(ruler->layout.axis.x(address), ruler->layout.bar.center().y() - verticalScrollBar()->value())
                     .toPoint();
}

ByteRange RulerView::visibleRange(PoolId pool) const {
    const RulerScene::Ruler* ruler = scene_->rulerFor(pool);
    return ruler == nullptr
               ? ByteRange{}
               : ByteRange{qRound64(ruler->layout.axis.window.begin), qRound64(ruler->layout.axis.window.end())};
}

bool RulerView::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::ShortcutOverride:
            // No shortcut may change the plan under a drag.
            if (pointer_->isBusy() || isRulerKey(dynamic_cast<QKeyEvent&>(*event))) {
                event->accept();
                return true;
            }
            break;
        case QEvent::FontChange:
            scene_->setFont(font());
            refresh();
            break;
        case QEvent::FocusOut:
        case QEvent::Hide:
            // The release may never come.
            abortDrag();
            break;
        case QEvent::FocusIn:
        case QEvent::PaletteChange:
            viewport()->update();
            break;
        default:
            break;
    }
    return QAbstractScrollArea::event(event);
}

bool RulerView::viewportEvent(QEvent* event) {
    return (pointer_ && pointer_->handle(*event)) || QAbstractScrollArea::viewportEvent(event);
}

void RulerView::paintEvent(QPaintEvent* /*event*/) {
    Overlay overlay = pointer_->overlay();
    overlay.lag = glide_->lag();
    overlay.focused = hasFocus();
    const int top = verticalScrollBar()->value();
    QPainter painter(viewport());
    painter.translate(0, -top);
    scene_->paint(painter, themeOf(palette()), overlay, viewport()->rect().translated(0, top));
}

void RulerView::resizeEvent(QResizeEvent* /*event*/) {
    fitScene();
}

void RulerView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    pointer_->lookAgain();
    viewport()->update();
}

void RulerView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && pointer_->isBusy()) {
        abortDrag();
    } else if (event->key() == Qt::Key_Escape && !state().selection.empty() && !state().preview) {
        emit selectionRequested({});
    } else if (event->key() == Qt::Key_Escape && scene_->wholePool() != kNoPool && !state().preview) {
        setWholePool(kNoPool);
    } else {
        event->setAccepted(pressRulerKey(*this, *event) || isDragging());
        pointer_->setModifiers(event->modifiers());
    }
}

void RulerView::keyReleaseEvent(QKeyEvent* event) {
    pointer_->setModifiers(event->modifiers());
    event->ignore();
}

void RulerView::contextMenuEvent(QContextMenuEvent* event) {
    if (pointer_->takeSwallowedMenu() || pointer_->isBusy() || !state().kernel) {
        return;
    }
    if (event->reason() == QContextMenuEvent::Keyboard) {
        const StorageId current = state().selection.empty() ? kNoStorage : state().selection.back();
        reveal(current);
        const QRect block = blockRect(current);
        const QPoint at =
            block.isNull() ? pointAt(currentPool(), visibleRange(currentPool()).begin) : block.bottomLeft();
        emit menuRequested(viewport()->mapToGlobal(at), currentPool(), current);
        return;
    }
    const Hit hit = scene_->hitAt(event->pos() + QPoint(0, verticalScrollBar()->value()));
    const StorageId storage = hit.kind == Hit::Kind::Block ? state().outcome.blocks[hit.index].storage : kNoStorage;
    if (storage != kNoStorage && !scene_->isSelected(storage)) {
        emit selectionRequested({storage});
    }
    if (hit.pool != kNoPool) {
        emit menuRequested(event->globalPos(), hit.pool, storage);
    }
}

}  // namespace tileplan::ui
