#pragma once

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <functional>

#include "planner_core/placement/standing.h"
#include "ui/theme/style.h"
#include "ui/theme/theme.h"

class QBoxLayout;
class QComboBox;
class QPushButton;
class QScrollArea;

// Small controls that the panels and dialogs are made of. All show their text as plain text.
namespace tileplan::ui {

/// A colour by its meaning, to be looked up in whichever theme is in force.
using ToneRole = Tone Theme::*;

ToneRole toneOf(Standing standing);
/// "✓", "!", "?" or "✗"
QString markOf(Standing standing);

QLabel* makeLabel(const QString& text = {}, Emphasis emphasis = Emphasis::Plain);
/// A label that wraps, and never makes its panel wider.
QLabel* makeParagraph(const QString& text = {}, Emphasis emphasis = Emphasis::Plain);
QPushButton* makeButton(const QString& text, const char* name, QObject* context, std::function<void()> clicked);
/// As wide as `characters`, however long its entries are.
QComboBox* makeCombo(const char* name, const QString& accessibleName, int characters);
/// Scrolls `content` up and down, with no frame.
QScrollArea* makeScroller(QWidget* content);
QWidget* makeDivider();
/// Layouts for `parent`, if there is one, with `margin` all round.
QBoxLayout* makeColumn(QWidget* parent, int margin, int spacing);
QBoxLayout* makeRow(QWidget* parent, int margin, int spacing);
/// Lays out now what would be laid out over the next turns of the event loop, with a repaint after each.
void settleLayouts();
/// Hides the label while it has nothing to say.
void setOptionalText(QLabel* label, const QString& text);
void copyToClipboard(const QString& text);

/// One line, which ends in "…" and has a tooltip where it is cut short.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Emphasis emphasis = Emphasis::Plain, Qt::TextElideMode mode = Qt::ElideRight);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

class Link : public QAbstractButton {
public:
    explicit Link(QWidget* parent = nullptr);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
};

/// One that runs the action, and follows its short text and whether it is enabled.
Link* makeLink(QAction* action);

/// A field for a value of the document.
class ValueField : public QLineEdit {
    Q_OBJECT

public:
    ValueField();

    /// Shows the document's value, unless the user is typing another.
    void setValue(const QString& value);
    /// Whether it holds something that was typed, and that the document does not have.
    bool isPending() const { return isModified() && text() != value_; }
    /// Drops what was typed.
    void revert();

signals:
    /// Up and Down.
    void stepped(int steps);
    /// What was typed has been dropped, by Esc or Undo.
    void escaped();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString value_;
};

}  // namespace tileplan::ui
