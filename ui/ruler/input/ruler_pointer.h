#pragma once

#include <QTimer>
#include <optional>
#include <utility>

#include "ui/ruler/input/block_drag.h"
#include "ui/ruler/input/edge_drag.h"
#include "ui/ruler/input/ruler_wheel.h"

class QDropEvent;
class QMouseEvent;
class QWheelEvent;

namespace tileplan::ui {

class RulerScene;
class RulerView;

/// What the mouse and the touchpad do on a RulerView.
class RulerPointer {
public:
    RulerPointer(RulerView& view, RulerScene& scene);

    /// An event of the viewport. Returns whether it was used up.
    bool handle(QEvent& event);

    /// All of it but the lag and the focus.
    Overlay overlay() const;
    /// Null unless blocks are being dragged.
    const BlockDrag* drag() const { return drag_ ? &*drag_ : nullptr; }
    bool isResizing() const { return gesture_ == Gesture::Resize; }
    bool isBusy() const { return gesture_ != Gesture::None; }
    /// Both end whatever is under way. Only abort() asks for the plan and the selection to be put back.
    void finish();
    void abort();
    /// After a change of the scene or the scroll position, under a pointer that has not moved.
    void lookAgain();
    /// Also aims a drag anew.
    void setModifiers(Qt::KeyboardModifiers modifiers);

    /// In the scene. Nothing if the pointer is elsewhere, or has rested since forget().
    std::optional<QPointF> position() const;
    void forget();
    /// True once after a right click has aborted a drag, and should open no menu.
    bool takeSwallowedMenu() { return std::exchange(swallowMenu_, false); }

private:
    enum class Gesture { None, Pressed, Drag, Resize, Band, Pan, Overview };

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void doubleClick(const QMouseEvent& event);
    bool wheel(const QWheelEvent& event);
    void dropMove(QDropEvent& event);

    void pressBlock();
    void beginGesture();
    /// False if no edge was pressed.
    bool beginResize();
    void click();
    void clickGroup();
    void aim();
    void scrollAtEdge();
    void selectBand();
    void centreOnOverview();

    StorageId pressedStorage() const;
    QPointF inScene(QPointF viewportPoint) const;
    void setCursor();

    RulerView& view_;
    RulerScene& scene_;
    RulerWheel wheel_;

    /// In the viewport.
    std::optional<QPointF> at_;
    Qt::KeyboardModifiers modifiers_;
    Hit hover_;
    Hit drop_;

    Gesture gesture_ = Gesture::None;
    /// What was pressed, where in the scene, and what was selected before.
    Hit pressed_;
    QPointF pressedAt_;
    std::vector<StorageId> selectedBefore_;
    std::optional<BlockDrag> drag_;
    std::optional<EdgeDrag> resize_;
    QTimer edgeTimer_;
    bool swallowMenu_ = false;
};

}  // namespace tileplan::ui
