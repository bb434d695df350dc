#include "ui/widgets/controls.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "ui/base/strings.h"
#include "ui/theme/fonts.h"

namespace tileplan::ui {
namespace {

class Divider : public QWidget {
protected:
    void paintEvent(QPaintEvent*) override { QPainter(this).fillRect(rect(), themeOf(palette()).divider); }
};

QBoxLayout* spaced(QBoxLayout* layout, int margin, int spacing) {
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(spacing);
    return layout;
}

}  // namespace

ToneRole toneOf(Standing standing) {
    return standing == Standing::Clean        ? &Theme::success
           : standing <= Standing::Unreadable ? &Theme::error
                                              : &Theme::warning;
}

QString markOf(Standing standing) {
    constexpr const char* kMarks[] = {"✗", "✗", "?", "!", "✓", "–"};
    return kMarks[static_cast<int>(standing)];
}

QLabel* makeLabel(const QString& text, Emphasis emphasis) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setEmphasis(label, emphasis);
    return label;
}

QLabel* makeParagraph(const QString& text, Emphasis emphasis) {
    QLabel* label = makeLabel(text, emphasis);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    return label;
}

QPushButton* makeButton(const QString& text, const char* name, QObject* context, std::function<void()> clicked) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    // So that Enter presses it when it has the focus, outside dialogs too.
    button->setAutoDefault(true);
    QObject::connect(button, &QPushButton::clicked, context, std::move(clicked));
    return button;
}

QComboBox* makeCombo(const char* name, const QString& accessibleName, int characters) {
    auto* combo = new QComboBox;
    combo->setObjectName(name);
    combo->setAccessibleName(accessibleName);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(characters);
    combo->setIconSize({0, 0});
    return combo;
}

QScrollArea* makeScroller(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

QWidget* makeDivider() {
    auto* divider = new Divider;
    divider->setFixedHeight(1);
    return divider;
}

QBoxLayout* makeColumn(QWidget* parent, int margin, int spacing) {
    return spaced(new QVBoxLayout(parent), margin, spacing);
}

QBoxLayout* makeRow(QWidget* parent, int margin, int spacing) {
    return spaced(new QHBoxLayout(parent), margin, spacing);
}

void settleLayouts() {
    // Each pass settles one level of nesting.
    constexpr int kDeepest = 10;
    for (int depth = 0; depth < kDeepest; ++depth) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

void setOptionalText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

void copyToClipboard(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
}

ElidedLabel::ElidedLabel(Emphasis emphasis, Qt::TextElideMode mode) : mode_(mode) {
    setTextFormat(Qt::PlainText);
    setEmphasis(this, emphasis);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, QLabel::minimumSizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        setToolTip(sizeHint().width() > width() ? plainToolTip(text()) : QString());
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const bool fits = sizeHint().width() <= width();
    style()->drawItemText(&painter, contentsRect(), static_cast<int>(alignment()), palette(), isEnabled(),
                          fits ? text() : fontMetrics().elidedText(text(), mode_, contentsRect().width()),
                          foregroundRole());
}

Link::Link(QWidget* parent) : QAbstractButton(parent) {
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

QSize Link::sizeHint() const {
    return fontMetrics().size(Qt::TextShowMnemonic, text()) + QSize(6, 2);
}

void Link::paintEvent(QPaintEvent*) {
    const Theme& theme = themeOf(palette());
    QPainter painter(this);
    if (hasFocus()) {
        painter.fillRect(rect(), theme.accent.wash);
    }
    QFont face = font();
    face.setUnderline(isEnabled() && (underMouse() || hasFocus()));
    painter.setFont(face);
    painter.setPen(isEnabled() ? theme.accent.ink : theme.disabled);
    painter.drawText(rect().adjusted(2, 0, 0, 0), Qt::AlignVCenter | Qt::TextShowMnemonic, text());
}

void Link::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        click();
    } else {
        QAbstractButton::keyPressEvent(event);
    }
}

Link* makeLink(QAction* action) {
    auto* link = new Link;
    link->setObjectName(action->objectName() + "Link");
    const auto follow = [link, action] {
        link->setText(action->iconText());
        link->setToolTip(action->toolTip());
        link->setEnabled(action->isEnabled());
    };
    follow();
    QObject::connect(action, &QAction::changed, link, follow);
    QObject::connect(link, &Link::clicked, action, &QAction::trigger);
    return link;
}

ValueField::ValueField() {
    setFont(codeFont());
}

void ValueField::setValue(const QString& value) {
    value_ = value;
    if (!hasFocus() || !isModified()) {
        revert();
    }
}

void ValueField::revert() {
    if (text() != value_) {
        setText(value_);
        if (!hasFocus()) {
            setCursorPosition(0);
        }
    }
    setModified(false);
}

void ValueField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        emit stepped(event->key() == Qt::Key_Up ? 1 : -1);
    } else if (event->key() == Qt::Key_Escape) {
        revert();
        emit escaped();
        // The window gives the focus back to the rulers.
        event->ignore();
    } else if (event->matches(QKeySequence::Undo)) {
        // The field's own history may lead to a value that the document no longer has.
        revert();
        emit escaped();
    } else if (!event->matches(QKeySequence::Redo)) {
        QLineEdit::keyPressEvent(event);
    }
}

}  // namespace tileplan::ui
