#include "ui/panels/problems_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <algorithm>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"
#include "ui/panels/problem_card.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

QString keyOf(const ProblemGroup& group) {
    return qs(entryOf(group.code).name) + QString::number(static_cast<int>(group.severity));
}

}  // namespace

ProblemsPanel::ProblemsPanel(const Session& session)
    : Panel(session, "problems"),
      finder_(new Job(this)),
      empty_(makeParagraph({}, Emphasis::Muted)),
      pager_(new QWidget),
      range_(makeLabel({}, Emphasis::Muted)),
      previous_(new Link),
      next_(new Link) {
    waitForRest();
    auto* content = new QWidget;
    list_ = makeColumn(content, 0, 0);
    list_->addStretch();
    scroller_ = makeScroller(content);
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setMargin(16);

    previous_->setText(Ui::tr("‹ Earlier"));
    next_->setText(Ui::tr("Later ›"));
    next_->setObjectName("laterProblems");
    QBoxLayout* row = makeRow(pager_, 0, 6);
    row->addWidget(range_, 1);
    row->addWidget(previous_);
    row->addWidget(next_);

    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addWidget(makeFilter());
    column->addWidget(empty_, 1);
    column->addWidget(scroller_, 1);

    connect(previous_, &Link::clicked, this, [this] { turnTo(page_ - 1); });
    connect(next_, &Link::clicked, this, [this] { turnTo(page_ + 1); });
    connect(&selection(), &Selection::changed, this, &ProblemsPanel::invalidate);
    connect(&selection(), &Selection::problemSelected, this, &ProblemsPanel::followSelection);
    connect(&document(), &Document::opened, this, &ProblemsPanel::clearFilter);
    connect(&document(), &Document::planChanged, this, [this] {
        finder_->cancel();
        checked_.reset();
        fixesWanted_ = true;
        applyWhenFound_ = false;
    });
}

QWidget* ProblemsPanel::makeFilter() {
    causes_ = makeCombo("problemCauses", Ui::tr("Show the problems of one cause"), 12);
    words_ = new QLineEdit;
    words_->setObjectName("problemFilter");
    words_->setAccessibleName(Ui::tr("Filter the problems"));
    words_->setPlaceholderText(Ui::tr("Filter by a name or a word"));
    connect(causes_, &QComboBox::activated, this, [this] { turnTo(0); });
    connect(words_, &QLineEdit::textChanged, this, [this] { turnTo(0); });
    filter_ = new QWidget;
    QBoxLayout* row = makeRow(filter_, 0, 8);
    row->setContentsMargins(14, 5, 14, 3);
    row->addWidget(causes_, 3);
    row->addWidget(words_, 2);
    row->addWidget(pager_);
    return filter_;
}

void ProblemsPanel::clearFilter() {
    causes_->setCurrentIndex(0);
    words_->clear();
    turnTo(0);
}

void ProblemsPanel::listCauses(const std::vector<ProblemGroup>& groups) {
    QList<std::pair<QString, QVariant>> items{{Ui::tr("All causes"), {}}};
    for (const ProblemGroup& group : groups) {
        items.emplace_back(group.title(), keyOf(group));
    }
    const QVariant chosen = causes_->currentData();
    while (causes_->count() > items.size()) {
        causes_->removeItem(causes_->count() - 1);
    }
    for (int index = 0; index < items.size(); ++index) {
        if (index == causes_->count()) {
            causes_->addItem({});
        }
        causes_->setItemText(index, items[index].first);
        causes_->setItemData(index, items[index].second);
    }
    // A cause that is gone must not hide the others.
    causes_->setCurrentIndex(std::max(0, causes_->findData(chosen)));
}

void ProblemsPanel::arrange() {
    const auto problems = std::span(document().outcome().diagnostics).first(session().shownProblems());
    std::vector<ProblemGroup> groups = groupProblems(problems);
    listCauses(groups);
    const bool isTitled = groups.size() > 1 && causes_->currentIndex() == 0;
    if (!words_->text().isEmpty()) {
        groups = groupProblems(problems, words_->text());
    }
    order_.clear();
    titles_.clear();
    for (const ProblemGroup& group : groups) {
        if (causes_->currentIndex() == 0 || causes_->currentData() == keyOf(group)) {
            titles_[static_cast<int>(order_.size())] = isTitled ? group.title() : QString();
            order_.insert(order_.end(), group.problems.begin(), group.problems.end());
        }
    }
    filter_->setVisible(problems.size() > 2 || order_.size() < problems.size() || words_->hasFocus());
}

int ProblemsPanel::placeOf(int problem) const {
    const auto found = std::ranges::find(order_, problem);
    return found == order_.end() ? -1 : static_cast<int>(found - order_.begin());
}

void ProblemsPanel::step(int steps) {
    refreshIfStale();
    const auto count = static_cast<int>(order_.size());
    if (count == 0) {
        emit statusMessage(session().shownProblems() == 0 ? Ui::tr("There are no problems.") : emptyText());
        return;
    }
    const int current = placeOf(selection().problem());
    const int place = current >= 0 ? (current + steps + count) % count : steps >= 0 ? 0 : count - 1;
    selection().selectProblem(order_[place]);
    cards_[static_cast<std::size_t>(place % kPageSize)]->setFocus();
}

void ProblemsPanel::applyBestFix() {
    refreshIfStale();
    if (finder_->running()) {
        applyWhenFound_ = true;
        return;
    }
    const int selected = selection().problem();
    for (const int index : std::vector(order_)) {
        if (const std::vector<Fix>& fixes = fixesFor(index); !fixes.empty() && (selected < 0 || selected == index)) {
            const Fix fix = fixes.front();
            emit fixApplied();
            document().apply(fix.changes, qs(fix.title));
            emit statusMessage(qs(fix.title));
            return;
        }
    }
    emit statusMessage(Ui::tr("There is no fix to apply."));
}

void ProblemsPanel::refresh() {
    if (fixesWanted_ && !document().isDragging()) {
        findFixes();
    }
    arrange();
    const auto count = static_cast<int>(order_.size());
    page_ = std::clamp(page_, 0, std::max(0, count - 1) / kPageSize);
    const int first = page_ * kPageSize;
    const int shown = std::min(kPageSize, count - first);
    while (std::ssize(cards_) < shown) {
        auto* card = new ProblemCard(session());
        connect(card, &ProblemCard::stepped, this, &ProblemsPanel::step);
        connect(card, &ProblemCard::applyingFix, this, &ProblemsPanel::fixApplied);
        QLabel* heading = headings_.emplace_back(new ElidedLabel(Emphasis::Muted));
        heading->setFont(scaledFont(font(), 0.88, QFont::DemiBold));
        heading->setContentsMargins(17, 6, 14, 0);
        list_->insertWidget(list_->count() - 1, heading);
        list_->insertWidget(list_->count() - 1, card);
        cards_.push_back(card);
    }
    for (int place = 0; place < std::ssize(cards_); ++place) {
        ProblemCard* card = cards_[static_cast<std::size_t>(place)];
        QString title;
        if (place < shown) {
            card->setProblem(order_[first + place], fixesFor(order_[first + place]));
            // A page begins with the title of the group that it continues.
            const auto group = std::prev(titles_.upper_bound(first + place));
            title = place == 0 || group->first == first + place ? group->second : QString();
        }
        setOptionalText(headings_[static_cast<std::size_t>(place)], title);
        card->setVisible(place < shown);
    }
    setOptionalText(empty_, count == 0 ? emptyText() : QString());
    scroller_->setVisible(count > 0);
    pager_->setVisible(count > kPageSize);
    range_->setText(Ui::tr("%1–%2 of %3")
                        .arg(qs(formatGrouped(first + 1)), qs(formatGrouped(first + shown)), qs(formatGrouped(count))));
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
    arrange();
    if (placeOf(index) < 0) {
        clearFilter();
        arrange();
    }
    const int place = placeOf(index);
    turnTo(place / kPageSize);
    refreshIfStale();
    // Once the cards are laid out.
    QTimer::singleShot(0, this, [this, card = cards_[static_cast<std::size_t>(place % kPageSize)]] {
        scroller_->ensureVisible(0, card->geometry().bottom(), 0, 0);
        scroller_->ensureVisible(0, card->y(), 0, 0);
    });
}

QString ProblemsPanel::emptyText() const {
    if (session().shownProblems() > 0) {
        return Ui::tr("No problem passes the filter.");
    }
    if (document().isDesign() && document().kernel().storages.empty()) {
        return Ui::tr("Drag a buffer from the palette onto a pool, or press Insert to describe one.");
    }
    const int hints = document().outcome().count(Severity::Hint);
    return Ui::tr("No problems: this plan breaks none of the compiler's rules.") +
           (hints > 0 ? '\n' + plural(hints, Ui::tr("View > Hints shows %1 hint on speed."),
                                      Ui::tr("View > Hints shows %1 hints on speed."))
                      : QString());
}

}  // namespace tileplan::ui
