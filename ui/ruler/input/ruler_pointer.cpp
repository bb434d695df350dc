#include "ui/ruler/input/ruler_pointer.h"

#include <QMimeData>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>

#include "ui/base/strings.h"
#include "ui/ruler/input/drop_place.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// In pixels. Smaller than the system's, since a drag of a few pixels is a useful one here.
constexpr double kDragThreshold = 4;
constexpr double kEdgeWidth = 24;
constexpr int kEdgeMilliseconds = 16;

bool extendsSelection(Qt::KeyboardModifiers modifiers) {
    return modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
}

/// Empty if the storage can be dragged.
QString whyNoDrag(const Situation& now, StorageId storage) {
    for (const StorageId alias : aliasesOf(now, {storage})) {
        if (now.plan.choices[alias].locked) {
            return Ui::tr("%1 would move too, but it is locked.").arg(nameOf(now.kernel, alias));
        }
    }
    return whyImmovable(now, storage);
}

QString explainAt(const RulerScene& scene, QPointF point) {
    const Hit hit = scene.hitAt(point);
    const std::vector<std::string> knobs = knobsAtEdge(scene, hit, point);
    return knobs.empty() ? scene.explain(hit)
           : knobs.size() == 1
               ? Ui::tr("Drag to change %1").arg(oneLine(knobs.front()))
               : Ui::tr("Drag to change %1, or with Shift %2").arg(oneLine(knobs.front()), oneLine(knobs.back()));
}

}  // namespace

RulerPointer::RulerPointer(RulerView& view, RulerScene& scene) : view_(view), scene_(scene), wheel_(scene) {
    edgeTimer_.setInterval(kEdgeMilliseconds);
    edgeTimer_.setSingleShot(true);
    QObject::connect(&edgeTimer_, &QTimer::timeout, &edgeTimer_, [this] { scrollAtEdge(); });
}

bool RulerPointer::handle(QEvent& event) {
    switch (event.type()) {
        case QEvent::MouseButtonPress:
            press(dynamic_cast<QMouseEvent&>(event));
            return true;
        case QEvent::MouseMove:
            move(dynamic_cast<QMouseEvent&>(event));
            return true;
        case QEvent::MouseButtonRelease:
            release(dynamic_cast<QMouseEvent&>(event));
            return true;
        case QEvent::MouseButtonDblClick:
            doubleClick(dynamic_cast<QMouseEvent&>(event));
            return true;
        case QEvent::Wheel:
            return wheel(dynamic_cast<QWheelEvent&>(event));
        case QEvent::NativeGesture: {
            const auto& pinch = dynamic_cast<QNativeGestureEvent&>(event);
            const QPointF point = inScene(pinch.position());
            if (pinch.gestureType() == Qt::ZoomNativeGesture && pinch.value() > -1) {
                scene_.zoom(drag_ ? drag_->pool() : scene_.hitAt(point).pool, point.x(), 1 + pinch.value());
                view_.refresh();
            }
            return true;
        }
        case QEvent::ToolTip: {
            const auto& help = dynamic_cast<QHelpEvent&>(event);
            const QString text = isBusy() ? QString() : explainAt(scene_, inScene(help.pos()));
            QToolTip::showText(help.globalPos(), plainToolTip(text), view_.viewport(),
                               QRect(help.pos() - QPoint(6, 6), QSize(12, 12)));
            return true;
        }
        case QEvent::Leave:
            forget();
            return false;
        case QEvent::DragEnter:
        case QEvent::DragMove:
        case QEvent::Drop:
            dropMove(dynamic_cast<QDropEvent&>(event));
            return true;
        case QEvent::DragLeave:
            drop_ = {};
            view_.viewport()->update();
            return true;
        default:
            return false;
    }
}

Overlay RulerPointer::overlay() const {
    Overlay overlay{.hover = hover_, .drop = drop_};
    if (drag_) {
        overlay.drag = drag_->picture(scene_.state());
    } else if (resize_) {
        overlay.drag = resize_->picture(scene_.state());
    } else if (gesture_ == Gesture::Band) {
        overlay.band = QRectF(pressedAt_, *position()).normalized();
    }
    return overlay;
}

QPointF RulerPointer::inScene(QPointF viewportPoint) const {
    return viewportPoint + QPointF(0, view_.verticalScrollBar()->value());
}

std::optional<QPointF> RulerPointer::position() const {
    return at_ ? std::optional(inScene(*at_)) : std::nullopt;
}

void RulerPointer::forget() {
    if (!isBusy()) {
        at_.reset();
        lookAgain();
    }
}

void RulerPointer::lookAgain() {
    const Hit hover = at_ && gesture_ <= Gesture::Pressed ? scene_.hitAt(*position()) : Hit{};
    if (std::exchange(hover_, hover) != hover) {
        view_.viewport()->update();
    }
    setCursor();
}

void RulerPointer::setCursor() {
    Qt::CursorShape shape = Qt::ArrowCursor;
    if (gesture_ == Gesture::Drag || gesture_ == Gesture::Pan) {
        shape = Qt::ClosedHandCursor;
    } else if (resize_ || (at_ && !knobsAtEdge(scene_, hover_, *position()).empty())) {
        shape = Qt::SizeHorCursor;
    } else if (hover_.kind == Hit::Kind::Block) {
        const StorageId storage = scene_.shown().outcome.blocks[hover_.index].storage;
        shape = whyImmovable(scene_.shown(), storage).isEmpty() ? Qt::OpenHandCursor : Qt::ArrowCursor;
    } else if (hover_.kind == Hit::Kind::Group || hover_.kind == Hit::Kind::Theirs ||
               hover_.kind == Hit::Kind::Problem || hover_.kind == Hit::Kind::ResetButton ||
               hover_.kind == Hit::Kind::UnfoldButton || hover_.kind == Hit::Kind::Wait ||
               hover_.kind == Hit::Kind::Ghost || hover_.kind == Hit::Kind::CollapseButton ||
               hover_.kind == Hit::Kind::WholeButton) {
        shape = Qt::PointingHandCursor;
    }
    if (view_.viewport()->cursor().shape() != shape) {
        view_.viewport()->setCursor(shape);
    }
}

void RulerPointer::setModifiers(Qt::KeyboardModifiers modifiers) {
    modifiers_ = modifiers;
    if (drag_) {
        aim();
    }
}

StorageId RulerPointer::pressedStorage() const {
    return scene_.state().outcome.blocks[pressed_.index].storage;
}

void RulerPointer::press(const QMouseEvent& event) {
    swallowMenu_ = isBusy() && event.button() == Qt::RightButton;
    if (isBusy()) {
        abort();
        return;
    }
    at_ = event.position();
    modifiers_ = event.modifiers();
    pressedAt_ = *position();
    pressed_ = scene_.hitAt(pressedAt_);
    selectedBefore_ = scene_.state().selection;
    if (event.button() == Qt::MiddleButton) {
        gesture_ = Gesture::Pan;
    } else if (event.button() == Qt::LeftButton) {
        gesture_ = pressed_.kind == Hit::Kind::Overview ? Gesture::Overview : Gesture::Pressed;
        if (pressed_.kind == Hit::Kind::Overview) {
            centreOnOverview();
        } else if (pressed_.kind == Hit::Kind::Block) {
            pressBlock();
        }
    }
    setCursor();
}

void RulerPointer::pressBlock() {
    // What is selected stays so until the release, in case this is a drag of them all.
    const StorageId storage = pressedStorage();
    std::vector<StorageId> selection;
    if (extendsSelection(modifiers_) || scene_.isSelected(storage)) {
        selection = selectedBefore_;
        std::erase(selection, storage);
    }
    selection.push_back(storage);
    if (selection != selectedBefore_) {
        emit view_.selectionRequested(selection);
    }
}

void RulerPointer::move(const QMouseEvent& event) {
    const QPointF step = event.position() - at_.value_or(event.position());
    at_ = event.position();
    modifiers_ = event.modifiers();
    if (gesture_ == Gesture::Pressed && (*position() - pressedAt_).manhattanLength() >= kDragThreshold) {
        beginGesture();
    }
    if (gesture_ == Gesture::Drag) {
        aim();
    } else if (gesture_ == Gesture::Resize) {
        emit view_.resizeMoved(resize_->sizeAt(at_->x()));
    } else if (gesture_ == Gesture::Band) {
        selectBand();
    } else if (gesture_ == Gesture::Overview) {
        centreOnOverview();
    } else if (gesture_ == Gesture::Pan) {
        scene_.pan(pressed_.pool, -step.x());
        view_.refresh();
    }
    lookAgain();
}

bool RulerPointer::beginResize() {
    const std::vector<std::string> knobs = knobsAtEdge(scene_, pressed_, pressedAt_);
    if (knobs.empty()) {
        return false;
    }
    gesture_ = Gesture::Resize;
    resize_.emplace(scene_, pressed_, pressedAt_.x(),
                    modifiers_.testFlag(Qt::ShiftModifier) ? knobs.back() : knobs.front());
    scene_.hold(true);
    emit view_.resizeBegan(pressedStorage(), resize_->knob());
    return true;
}

void RulerPointer::beginGesture() {
    if (beginResize()) {
        return;
    }
    // A click on a pile steps through it; a drag takes the block that is on top.
    if (pressed_.kind == Hit::Kind::Group && !selectedBefore_.empty() &&
        scene_.rectOf(selectedBefore_.back()).contains(pressedAt_)) {
        const Outcome& outcome = scene_.shown().outcome;
        const Block* top = outcome.blockOf(selectedBefore_.back());
        pressed_ = {Hit::Kind::Block, pressed_.pool, static_cast<int>(top - outcome.blocks.data()),
                    top->range().value_or(ByteRange{})};
    }
    if (pressed_.kind != Hit::Kind::Block) {
        gesture_ = pressed_.kind == Hit::Kind::Scale ? Gesture::Pan : Gesture::Band;
        return;
    }
    const QString refusal = scene_.state().preview ? Ui::tr("This is a preview. Apply or dismiss it first.")
                                                   : whyNoDrag(scene_.shown(), pressedStorage());
    if (!refusal.isEmpty()) {
        gesture_ = Gesture::None;
        QToolTip::showText(view_.viewport()->mapToGlobal(at_->toPoint()), plainToolTip(refusal), view_.viewport());
        emit view_.refused(refusal);
        return;
    }
    gesture_ = Gesture::Drag;
    drag_.emplace(scene_.state(), pressed_, scene_.rulerFor(pressed_.pool)->layout.axis.address(pressedAt_.x()));
    scene_.hold(true);
    emit view_.dragBegan();
}

void RulerPointer::aim() {
    const bool inverted = modifiers_.testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    const Axis axis = scene_.rulerFor(drag_->pool())->layout.axis;
    if (!edgeTimer_.isActive() && (at_->x() < axis.left + kEdgeWidth || at_->x() > axis.right() - kEdgeWidth)) {
        edgeTimer_.start();
    }
    view_.viewport()->update();
    if (drag_->aim(axis, at_->x(), scene_.state().options.snap != inverted, scene_.state().outcome)) {
        emit view_.dragMoved(drag_->changes());
    }
}

void RulerPointer::scrollAtEdge() {
    const Axis axis = scene_.rulerFor(drag_->pool())->layout.axis;
    const double depth = at_->x() - std::clamp(at_->x(), axis.left + kEdgeWidth, axis.right() - kEdgeWidth);
    if (depth != 0 && scene_.pan(drag_->pool(), std::clamp(depth / 2, -40.0, 40.0))) {
        aim();
    }
}

void RulerPointer::selectBand() {
    std::vector<StorageId> selection = scene_.storagesIn(overlay().band.adjusted(0, 0, 0.1, 0.1));
    if (extendsSelection(modifiers_)) {
        const std::size_t banded = selection.size();
        for (const StorageId id : selectedBefore_) {
            if (!std::binary_search(selection.begin(), selection.begin() + banded, id)) {
                selection.push_back(id);
            }
        }
    }
    view_.viewport()->update();
    if (selection != scene_.state().selection) {
        emit view_.selectionRequested(selection);
    }
}

void RulerPointer::centreOnOverview() {
    const RulerScene::Ruler* ruler = scene_.rulerFor(pressed_.pool);
    if (const QRectF strip = ruler == nullptr ? QRectF() : ruler->layout.overview; !strip.isNull()) {
        const double span = ruler->layout.axis.window.span;
        const double address = (at_->x() - strip.left()) / strip.width() * ruler->model.reach;
        scene_.setWindow(pressed_.pool, Window{address - span / 2, span});
        view_.refresh();
    }
}

void RulerPointer::release(const QMouseEvent& event) {
    if (event.button() == Qt::RightButton) {
        return;
    }
    if (drag_ && drag_->changed(scene_.state().plan)) {
        const QString title = drag_->title();
        finish();
        emit view_.dragCommitted(title);
    } else if (drag_) {
        abort();
    } else if (resize_) {
        finish();
        emit view_.resizeEnded(true);
    } else if (std::exchange(gesture_, Gesture::None) == Gesture::Pressed &&
               scene_.hitAt(pressedAt_).kind == pressed_.kind) {
        click();
    }
    view_.refresh();
}

void RulerPointer::click() {
    // The scene may have changed since the press, and with it what the indices mean.
    pressed_ = pressed_.kind == Hit::Kind::Block ? pressed_ : scene_.hitAt(pressedAt_);
    std::vector<StorageId> selection = scene_.state().selection;
    switch (pressed_.kind) {
        case Hit::Kind::Block:
            if (!extendsSelection(modifiers_)) {
                selection = {pressedStorage()};
            } else if (std::ranges::count(selectedBefore_, pressedStorage()) > 0) {
                std::erase(selection, pressedStorage());
            }
            break;
        case Hit::Kind::Theirs:
            selection = {scene_.state().shownComparison()->theirs[pressed_.index].storage};
            std::erase(selection, kNoStorage);
            break;
        case Hit::Kind::Ghost:
            selection = {scene_.state().baseline->ghosts[pressed_.index].storage};
            std::erase(selection, kNoStorage);
            break;
        case Hit::Kind::CollapseButton:
            view_.setCollapsed(pressed_.pool, !scene_.isCollapsed(pressed_.pool));
            return;
        case Hit::Kind::WholeButton:
            view_.setWholePool(scene_.wholePool() == pressed_.pool ? kNoPool : pressed_.pool);
            return;
        case Hit::Kind::Group:
            clickGroup();
            return;
        case Hit::Kind::Problem:
            if (!scene_.state().preview) {
                emit view_.problemRequested(pressed_.index);
            }
            return;
        case Hit::Kind::UnfoldButton:
            view_.setUnfolded(pressed_.pool, !scene_.isUnfolded(pressed_.pool));
            return;
        case Hit::Kind::Step:
            emit view_.lineRequested(scene_.state().kernel->trace->steps[pressed_.index].where);
            return;
        case Hit::Kind::Wait:
            emit view_.lineRequested(
                SourcePos(scene_.rulerFor(pressed_.pool)->layout.timeline->waits[pressed_.index].where));
            return;
        case Hit::Kind::ResetButton:
            scene_.setWindow(pressed_.pool, std::nullopt);
            return;
        default:
            if (!extendsSelection(modifiers_)) {
                selection.clear();
            }
    }
    if (selection != scene_.state().selection) {
        emit view_.selectionRequested(selection);
    }
    if (pressed_.step >= 0) {
        emit view_.lineRequested(scene_.state().kernel->trace->steps[pressed_.step].where);
    }
}

void RulerPointer::clickGroup() {
    const PoolLayout& layout = scene_.rulerFor(pressed_.pool)->layout;
    const std::vector<StorageId> members = layout.labels[pressed_.index].members;
    const double span = layout.axis.window.span;
    if (!pressed_.range.empty() && framing(pressed_.range, kMaxBytes).span < span) {
        scene_.frame(pressed_.pool, pressed_.range);
        return;
    }
    auto next = selectedBefore_.empty() ? members.end() : std::ranges::find(members, selectedBefore_.back());
    next = next == members.end() || std::next(next) == members.end() ? members.begin() : std::next(next);
    emit view_.selectionRequested({*next});
}

void RulerPointer::doubleClick(const QMouseEvent& event) {
    const Hit hit = scene_.hitAt(inScene(event.position()));
    if (event.button() != Qt::LeftButton || isBusy() || extendsSelection(event.modifiers()) ||
        (hit.kind != Hit::Kind::Block && hit.kind != Hit::Kind::Scale)) {
        press(event);
    } else if (hit.kind == Hit::Kind::Block) {
        emit view_.offsetEditRequested(scene_.state().outcome.blocks[hit.index].storage);
    } else {
        scene_.setWindow(hit.pool, std::nullopt);
        view_.refresh();
    }
}

void RulerPointer::finish() {
    gesture_ = Gesture::None;
    edgeTimer_.stop();
    if (drag_ || resize_) {
        drag_.reset();
        resize_.reset();
        scene_.hold(false);
    }
    view_.refresh();
}

void RulerPointer::abort() {
    const Gesture gesture = gesture_;
    finish();
    if (gesture == Gesture::Drag) {
        emit view_.dragAborted();
    } else if (gesture == Gesture::Resize) {
        emit view_.resizeEnded(false);
    } else if (gesture == Gesture::Band) {
        emit view_.selectionRequested(selectedBefore_);
    }
}

bool RulerPointer::wheel(const QWheelEvent& event) {
    at_ = event.position();
    if (!wheel_.turn(event, *position(), view_.verticalScrollBar()->maximum() > 0, drag_ ? drag_->pool() : kNoPool)) {
        return false;
    }
    if (drag_) {
        aim();
    }
    view_.refresh();
    return true;
}

void RulerPointer::dropMove(QDropEvent& event) {
    const bool ours = event.mimeData()->hasFormat(QLatin1String(kNewBufferMimeType));
    drop_ = ours ? dropPlace(scene_, inScene(event.position())) : Hit{};
    const bool onPool = drop_.pool != kNoPool;
    // A drag that is refused as it enters sends no moves.
    event.setAccepted(onPool || (ours && event.type() == QEvent::DragEnter));
    view_.viewport()->update();
    if (event.type() == QEvent::Drop && onPool) {
        const Hit place = std::exchange(drop_, {});
        event.acceptProposedAction();
        emit view_.bufferDropped(event.mimeData()->data(QLatin1String(kNewBufferMimeType)), place.pool,
                                 place.range.begin);
    }
}

}  // namespace tileplan::ui
