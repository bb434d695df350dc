#include "ui/panels/problem_card.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPainter>

#include "planner_core/project/missing_values.h"
#include "ui/base/strings.h"
#include "ui/dialogs/request_dialogs.h"
#include "ui/panels/fix_button.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/flow_layout.h"

namespace tileplan::ui {
namespace {

constexpr int kIndent = 42;
constexpr int kTop = 9;

/// A badge that tells the severity by its mark as well as by its colour.
void paintBadge(QPainter& painter, const QRectF& disc, Severity severity, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(severity == Severity::Error  ? theme.error.ink
                     : severity == Severity::Hint ? theme.muted
                                                  : theme.warning.ink);
    painter.drawEllipse(disc);
    painter.setPen(QPen(theme.panel, 1.6, Qt::SolidLine, Qt::RoundCap));
    if (severity == Severity::Error) {
        const QRectF cross = disc.adjusted(5.2, 5.2, -5.2, -5.2);
        painter.drawLine(cross.topLeft(), cross.bottomRight());
        painter.drawLine(cross.bottomLeft(), cross.topRight());
    } else {
        painter.setFont(scaledFont(painter.font(), 0.85, QFont::Bold));
        painter.drawText(disc, Qt::AlignCenter,
                         severity == Severity::Doubt  ? "?"
                         : severity == Severity::Hint ? "i"
                                                      : "!");
    }
}

}  // namespace

ProblemCard::ProblemCard(const Session& session)
    : session_(session),
      message_(makeParagraph({}, Emphasis::Heading)),
      place_(new Link),
      cause_(makeParagraph({}, Emphasis::Muted)),
      action_(new Link),
      relatedFlow_(new FlowLayout(6)),
      fixFlow_(new FlowLayout(6)) {
    setFocusPolicy(Qt::StrongFocus);
    // Tab leads straight to the fixes; selecting the card shows this line anyway.
    place_->setFocusPolicy(Qt::NoFocus);
    QBoxLayout* heading = makeRow(nullptr, 0, 12);
    heading->addWidget(message_, 1);
    heading->addWidget(place_, 0, Qt::AlignTop);
    QBoxLayout* column = makeColumn(this, 0, 5);
    column->setContentsMargins(kIndent, kTop, 14, kTop + 1);
    column->addLayout(heading);
    column->addWidget(cause_);
    column->addWidget(action_, 0, Qt::AlignLeft);
    column->addLayout(relatedFlow_);
    column->addLayout(fixFlow_);
    action_->setObjectName("problemAction");
    connect(action_, &Link::clicked, this, [this] {
        if (problem_.call != 0) {
            session_.document.showCall(problem_.call);
        } else {
            askForNeededValues(session_.document, window());
        }
    });
    connect(place_, &Link::clicked, this, [this] {
        const SourcePos where = problem_.where;
        session_.selection.selectProblem(index_);
        session_.selection.showLine(where);
    });
}

void ProblemCard::setProblem(int index, const std::vector<Fix>& fixes) {
    index_ = index;
    problem_ = session_.document.outcome().diagnostics[static_cast<std::size_t>(index)];
    const bool asks = !valuesAskedBy(problem_).empty();
    QString message = qs(asks ? problem_.message.withoutRequest() : problem_.message).remove('`');
    const bool isOfCall = problem_.call != 0;
    if (problem_.pool != kNoPool && !message.contains(qs(session_.pool(problem_.pool).name))) {
        message = labelled(qs(session_.pool(problem_.pool).name), message);
    }
    message_->setText(message);
    message_->setToolTip(plainToolTip(qs(entryOf(problem_.code).name)));
    setAccessibleName(message);
    setAccessibleDescription(qs(problem_.cause));
    setOptionalText(cause_, isOfCall ? QString() : qs(problem_.cause).remove('`'));
    action_->setText(isOfCall ? Ui::tr("Show that call") : Ui::tr("Give values…"));
    action_->setVisible(isOfCall || asks);
    place_->setText(plainCaption(placeOf(problem_.where)));
    place_->setVisible(problem_.where.line > 0);
    showRelated();
    showFixes(fixes);
    update();
}

QString ProblemCard::placeOf(const SourcePos& where) const {
    const QString line = QString::number(where.line);
    return where.file.empty() ? Ui::tr("line %1").arg(line)
                              : pathText(std::filesystem::path(where.file).filename()) + ':' + line;
}

void ProblemCard::showRelated() {
    constexpr std::size_t kMostLinks = 12;
    while (related_.size() < std::min(problem_.related.size(), kMostLinks)) {
        auto* link = new Link;
        connect(link, &Link::clicked, this, [this, which = related_.size()] {
            session_.selection.showLine(SourcePos(problem_.related[which].where));
        });
        relatedFlow_->addWidget(link);
        setTabOrder(related_.empty() ? static_cast<QWidget*>(this) : related_.back(), link);
        related_.push_back(link);
    }
    for (std::size_t which = 0; which < related_.size(); ++which) {
        if (which < problem_.related.size()) {
            const RelatedLine& line = problem_.related[which];
            related_[which]->setText(plainCaption(labelled(placeOf(line.where), qs(line.label))));
        }
        related_[which]->setVisible(which < problem_.related.size() && problem_.related[which].where.line > 0);
    }
}

void ProblemCard::showFixes(const std::vector<Fix>& fixes) {
    while (fixes_.size() < fixes.size()) {
        auto* button = new FixButton(session_);
        connect(button, &FixButton::applying, this, &ProblemCard::applyingFix);
        fixFlow_->addWidget(button);
        setTabOrder(fixes_.empty() ? static_cast<QWidget*>(this) : fixes_.back(), button);
        fixes_.push_back(button);
    }
    for (std::size_t which = 0; which < fixes_.size(); ++which) {
        if (which < fixes.size()) {
            fixes_[which]->setFix(fixes[which]);
        } else if (fixes_[which]->hasFocus()) {
            // Or the focus would pass to the next button, and preview that.
            setFocus();
        }
        fixes_[which]->setVisible(which < fixes.size());
    }
}

void ProblemCard::paintEvent(QPaintEvent*) {
    const Theme& theme = themeOf(palette());
    QPainter painter(this);
    if (index_ == session_.selection.problem()) {
        painter.fillRect(rect(), mix(theme.panel, theme.selection, 0.55));
    }
    if (hasFocus()) {
        painter.fillRect(0, 0, 3, height(), theme.accent.ink);
    }
    painter.fillRect(kIndent, height() - 1, width(), 1, theme.divider);
    paintBadge(painter, QRectF(17, kTop + (fontMetrics().height() - 14) / 2.0, 16, 16), problem_.severity, theme);
}

void ProblemCard::mousePressEvent(QMouseEvent*) {
    session_.selection.selectProblem(index_);
}

void ProblemCard::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        emit stepped(event->key() == Qt::Key_Up ? -1 : 1);
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space) {
        session_.selection.selectProblem(index_);
    } else {
        QWidget::keyPressEvent(event);
    }
}

}  // namespace tileplan::ui
