#include "ui/panels/panel.h"

#include <QEvent>
#include <algorithm>
#include <chrono>

namespace tileplan::ui {

int Panel::bookTurn() {
    using namespace std::chrono_literals;
    static std::chrono::steady_clock::time_point last;
    const auto now = std::chrono::steady_clock::now();
    last = std::max(last + 12ms, now + 30ms);
    return static_cast<int>((last - now) / 1ms);
}

Panel::Panel(const Session& session, const char* name) : session_(session) {
    setObjectName(name);
    connect(&session.document, &Document::planChanged, this, &Panel::invalidate);
    connect(&session.document, &Document::lateProblemsChanged, this, &Panel::invalidate);
    connect(&session.preferences, &Preferences::changed, this, &Panel::invalidate);
}

void Panel::invalidate() {
    stale_ = true;
    constexpr int kRestMilliseconds = 50;
    if (isVisible() && waitsForRest_ && document().isDragging()) {
        timer_.start(kRestMilliseconds, Qt::PreciseTimer, this);
    } else if (isVisible() && !(timer_.isActive() && document().isDragging())) {
        timer_.start(document().isDragging() ? bookTurn() : 0, Qt::PreciseTimer, this);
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
