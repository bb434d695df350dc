#include "ui/panels/problems_panel.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <algorithm>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"
#include "ui/panels/problem_card.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

ProblemsPanel::ProblemsPanel(const Session& session)
    : Panel(session, "problems"),
      finder_(new Job(this)),
      empty_(makeParagraph({}, Emphasis::Muted)),
      pager_(new QWidget),
      range_(makeLabel({}, Emphasis::Muted)),
      previous_(new Link),
      next_(new Link) {
    auto* content = new QWidget;
    list_ = makeColumn(content, 0, 0);
    list_->addStretch();
    scroller_ = makeScroller(content);
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setMargin(16);

    previous_->setText("‹ Earlier");
    next_->setText("Later ›");
    next_->setObjectName("laterProblems");
    QBoxLayout* row = makeRow(pager_, 0, 12);
    row->setContentsMargins(16, 4, 14, 4);
    row->addWidget(range_, 1);
    row->addWidget(previous_);
    row->addWidget(next_);

    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addWidget(empty_, 1);
    column->addWidget(scroller_, 1);
    column->addWidget(pager_);

    connect(previous_, &Link::clicked, this, [this] { turnTo(page_ - 1); });
    connect(next_, &Link::clicked, this, [this] { turnTo(page_ + 1); });
    connect(&selection(), &Selection::changed, this, &ProblemsPanel::invalidate);
    connect(&selection(), &Selection::problemSelected, this, &ProblemsPanel::followSelection);
    connect(&document(), &Document::opened, this, [this] { turnTo(0); });
    connect(&document(), &Document::planChanged, this, [this] {
        finder_->cancel();
        checked_.reset();
        fixesWanted_ = true;
        applyWhenFound_ = false;
    });
}

void ProblemsPanel::step(int steps) {
    const int count = session().shownProblems();
    if (count == 0) {
        emit statusMessage("There are no problems.");
        return;
    }
    const int from = selection().problem() >= 0 ? selection().problem() : steps > 0 ? -1 : 0;
    const int index = (from + steps + count) % count;
    selection().selectProblem(index);
    cards_[static_cast<std::size_t>(index % kPageSize)]->setFocus();
}

void ProblemsPanel::applyBestFix() {
    refreshIfStale();
    if (finder_->running()) {
        applyWhenFound_ = true;
        return;
    }
    const int selected = selection().problem();
    for (int index = 0; index < session().shownProblems(); ++index) {
        if (const std::vector<Fix>& fixes = fixesFor(index); !fixes.empty() && (selected < 0 || selected == index)) {
            const Fix fix = fixes.front();
            emit fixApplied();
            document().apply(fix.changes, qs(fix.title));
            emit statusMessage(qs(fix.title));
            return;
        }
    }
    emit statusMessage("There is no fix to apply.");
}

void ProblemsPanel::refresh() {
    if (fixesWanted_ && !document().isDragging()) {
        findFixes();
    }
    const int count = session().shownProblems();
    page_ = std::clamp(page_, 0, std::max(0, count - 1) / kPageSize);
    const int first = page_ * kPageSize;
    const int shown = std::min(kPageSize, count - first);
    while (std::ssize(cards_) < shown) {
        auto* card = new ProblemCard(session());
        connect(card, &ProblemCard::stepped, this, &ProblemsPanel::step);
        connect(card, &ProblemCard::applyingFix, this, &ProblemsPanel::fixApplied);
        list_->insertWidget(static_cast<int>(cards_.size()), card);
        cards_.push_back(card);
    }
    for (int place = 0; place < std::ssize(cards_); ++place) {
        ProblemCard* card = cards_[static_cast<std::size_t>(place)];
        if (const int index = first + place; place < shown) {
            card->setProblem(index, fixesFor(index));
        }
        card->setVisible(place < shown);
    }
    setOptionalText(empty_, count == 0 ? emptyText() : QString());
    scroller_->setVisible(count > 0);
    pager_->setVisible(count > kPageSize);
    range_->setText(qs(formatGrouped(first + 1) + "–" + formatGrouped(first + shown) + " of " + formatGrouped(count)));
    previous_->setEnabled(page_ > 0);
    next_->setEnabled(first + shown < count);
}

void ProblemsPanel::findFixes() {
    if (document().outcome().diagnostics.empty()) {
        return;
    }
    fixesWanted_ = false;
    finder_->start(
        [this, request = document().checkRequest({.hints = true, .fixes = true})](
            const std::stop_token& stop) -> Job::Callback {
            return [this, checked = std::make_shared<const Checked>(check(request, stop))] {
                checked_ = checked;
                invalidate();
                if (std::exchange(applyWhenFound_, false)) {
                    applyBestFix();
                }
            };
        },
        [this](const QString& message) { emit statusMessage(message); });
}

const std::vector<Fix>& ProblemsPanel::fixesFor(int problem) const {
    static const std::vector<Fix> kNone;
    const auto index = static_cast<std::size_t>(problem);
    // A hint in sight may still be one of an earlier plan.
    const bool found = checked_ && index < checked_->fixes.size() &&
                       checked_->outcome.diagnostics[index] == document().outcome().diagnostics[index];
    return found ? checked_->fixes[index] : kNone;
}

void ProblemsPanel::turnTo(int page) {
    if (page != page_) {
        page_ = page;
        scroller_->verticalScrollBar()->setValue(0);
    }
    invalidate();
}

void ProblemsPanel::followSelection() {
    const int index = selection().problem();
    if (index < 0 || index >= session().shownProblems()) {
        return;
    }
    turnTo(index / kPageSize);
    refreshIfStale();
    // Once the cards are laid out.
    QTimer::singleShot(0, this, [this, card = cards_[static_cast<std::size_t>(index % kPageSize)]] {
        scroller_->ensureVisible(0, card->geometry().bottom(), 0, 0);
        scroller_->ensureVisible(0, card->y(), 0, 0);
    });
}

QString ProblemsPanel::emptyText() const {
    if (document().isDesign() && document().kernel().storages.empty()) {
        return "Drag a buffer from the palette onto a pool, or press Insert to describe one.";
    }
    const int hints = document().outcome().count(Severity::Hint);
    return "No problems: this plan breaks none of the compiler's rules." +
           qs(hints > 0 ? "\nView > Hints shows " + counted(hints, "hint") + " on speed." : "");
}

}  // namespace tileplan::ui
