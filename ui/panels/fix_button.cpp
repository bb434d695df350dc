#include "ui/panels/fix_button.h"

#include <QFocusEvent>

#include "ui/base/strings.h"

namespace tileplan::ui {

FixButton::FixButton(const Session& session) : session_(session) {
    setAutoDefault(true);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    connect(&session.document, &Document::planChanged, this, [this] {
        fix_ = {};
        previewing_ = false;
    });
    connect(this, &QPushButton::clicked, this, [this] {
        if (const Fix fix = fix_; !fix.changes.empty()) {
            emit applying();
            session_.document.apply(fix.changes, qs(fix.title));
        }
    });
}

void FixButton::setFix(const Fix& fix) {
    fix_ = fix;
    setText(plainCaption(qs(fix.title)));
}

bool FixButton::event(QEvent* event) {
    switch (event->type()) {
        // Not on Enter: a button that appears under a resting pointer must not hide what the last click did.
        case QEvent::MouseMove:
            setPreviewing(true);
            break;
        case QEvent::FocusIn:
            setPreviewing(static_cast<QFocusEvent*>(event)->reason() != Qt::ActiveWindowFocusReason);
            break;
        case QEvent::Leave:
        case QEvent::FocusOut:
        case QEvent::Hide:
            setPreviewing(false);
            break;
        default:
            break;
    }
    return QPushButton::event(event);
}

void FixButton::setPreviewing(bool previewing) {
    if (previewing == previewing_ || fix_.changes.empty()) {
        return;
    }
    previewing_ = previewing;
    if (previewing) {
        session_.selection.showPreview(Selection::Preview::Glance, fix_.changes);
    } else {
        session_.selection.endPreview(Selection::Preview::Glance);
    }
}

}  // namespace tileplan::ui
