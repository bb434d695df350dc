#pragma once

#include <QBasicTimer>
#include <QWidget>

#include "ui/document/session.h"

namespace tileplan::ui {

/// A view of the session. However much changes in one turn of the event loop, it is refreshed once; not at all while
/// it is hidden; and during a drag only in its turn, so that the rulers come first.
class Panel : public QWidget {
    Q_OBJECT

public:
    Panel(const Session& session, const char* name);

    /// Whether a refresh is on its way.
    bool isStale() const { return timer_.isActive(); }
    /// In how many milliseconds something may refresh during a drag. They take turns, so that no one step pays for all.
    static int bookTurn();

signals:
    /// For the status bar.
    void statusMessage(const QString& message);

protected:
    const Session& session() const { return session_; }
    Document& document() const { return session_.document; }
    Selection& selection() const { return session_.selection; }

    /// The plan and the preferences do this by themselves.
    void invalidate();
    void refreshIfStale();
    /// For a panel that lays itself out afresh: during a drag, it waits until the pointer rests.
    void waitForRest() { waitsForRest_ = true; }
    /// Only while a document is open.
    virtual void refresh() = 0;

    bool event(QEvent* event) override;
    void timerEvent(QTimerEvent* event) override;

private:
    Session session_;
    bool stale_ = true;
    bool waitsForRest_ = false;
    QBasicTimer timer_;
};

}  // namespace tileplan::ui
