#include "ui/widgets/find_bar.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <algorithm>

#include "ui/base/strings.h"
#include "ui/widgets/code_view.h"

namespace tileplan::ui {

FindBar::FindBar(CodeView& view, const char* name, const QString& placeholder)
    : view_(view), field_(new QLineEdit), count_(makeLabel({}, Emphasis::Muted)), row_(makeRow(this, 0, 8)) {
    field_->setObjectName(name);
    field_->setPlaceholderText(placeholder);
    field_->setAccessibleName(placeholder);
    field_->installEventFilter(this);
    count_->setObjectName("matches");
    count_->hide();
    row_->setContentsMargins(8, 5, 8, 4);
    row_->addWidget(field_, 1);
    row_->addWidget(count_);
    connect(field_, &QLineEdit::textChanged, this, [this] {
        findAgain();
        step(0);
    });
}

void FindBar::addWidget(QWidget* widget) {
    row_->addWidget(widget);
}

void FindBar::start() {
    if (const QString selected = view_.textCursor().selectedText(); view_.hasFocus() && !selected.isEmpty()) {
        field_->setText(selected.section(QChar::ParagraphSeparator, 0, 0));
    }
    field_->setFocus(Qt::ShortcutFocusReason);
    field_->selectAll();
}

void FindBar::findAgain() {
    const QString wanted = field_->text();
    const QString text = wanted.isEmpty() ? QString() : view_.toPlainText();
    matches_.clear();
    for (qsizetype at = 0; !text.isEmpty() && (at = text.indexOf(wanted, at, Qt::CaseInsensitive)) >= 0;
         at += wanted.size()) {
        matches_ << static_cast<int>(at);
    }
    view_.setMatches(matches_, static_cast<int>(wanted.size()));
    setOptionalText(count_, wanted.isEmpty()     ? QString()
                            : matches_.isEmpty() ? Ui::tr("none")
                                                 : QString::number(matches_.size()));
}

void FindBar::step(int steps) {
    if (matches_.isEmpty()) {
        return;
    }
    const int cursor = view_.textCursor().selectionStart();
    const qsizetype next = std::ranges::lower_bound(matches_, cursor + (steps > 0 ? 1 : 0)) - matches_.begin();
    const qsizetype index = (next - (steps < 0 ? 1 : 0) + matches_.size()) % matches_.size();
    view_.select(matches_[index], static_cast<int>(field_->text().size()));
    count_->setText(Ui::tr("%1 of %2").arg(index + 1).arg(matches_.size()));
}

bool FindBar::eventFilter(QObject* watched, QEvent* event) {
    const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key != nullptr && (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
        step(key->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
        return true;
    }
    if (key != nullptr && key->key() == Qt::Key_Escape) {
        field_->clear();
        view_.setFocus();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace tileplan::ui
