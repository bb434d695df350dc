#include "ui/panels/panel.h"

#include <QEvent>

namespace tileplan::ui {

Panel::Panel(const Session& session, const char* name) : session_(session) {
    setObjectName(name);
    connect(&session.document, &Document::planChanged, this, &Panel::invalidate);
    connect(&session.document, &Document::lateProblemsChanged, this, &Panel::invalidate);
    connect(&session.preferences, &Preferences::changed, this, &Panel::invalidate);
}

void Panel::invalidate() {
    constexpr int kDragMilliseconds = 30;
    stale_ = true;
    if (isVisible() && !timer_.isActive()) {
        timer_.start(document().isDragging() ? kDragMilliseconds : 0, this);
    }
}

void Panel::refreshIfStale() {
    timer_.stop();
    if (stale_ && document().isOpen()) {
        stale_ = false;
        refresh();
    }
}

bool Panel::event(QEvent* event) {
    if (event->type() == QEvent::Show) {
        refreshIfStale();
    } else if (event->type() == QEvent::PaletteChange) {
        invalidate();
    }
    return QWidget::event(event);
}

void Panel::timerEvent(QTimerEvent*) {
    refreshIfStale();
}

}  // namespace tileplan::ui
