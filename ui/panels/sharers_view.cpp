#include "ui/panels/sharers_view.h"

#include <QGridLayout>
#include <algorithm>

#include "planner_core/analysis/sharers.h"
#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

/// At first, and after a click for more.
constexpr std::size_t kFewSharers = 3;
constexpr std::size_t kMostSharers = 60;

Standing standingOf(Sharer::Safety safety) {
    return safety == Sharer::Safety::Unsafe     ? Standing::Rejected
           : safety == Sharer::Safety::Doubtful ? Standing::Undecided
                                                : Standing::Clean;
}

void tint(QLabel* label, Standing standing) {
    QPalette palette = label->palette();
    const QColor ink = (themeOf(label->parentWidget()->palette()).*toneOf(standing)).ink;
    if (palette.color(QPalette::WindowText) != ink) {
        palette.setColor(QPalette::WindowText, ink);
        label->setPalette(palette);
    }
}

/// `sharers` are the gravest first.
QString summaryOf(const std::vector<Sharer>& sharers) {
    const Sharer::Safety worst = sharers.front().safety;
    const bool areVouched = worst == Sharer::Safety::Vouched;
    return labelled(
        plural(std::ssize(sharers), Ui::tr("Shares bytes with %1 buffer"), Ui::tr("Shares bytes with %1 buffers")),
        worst == Sharer::Safety::Unsafe     ? Ui::tr("not safe")
        : worst == Sharer::Safety::Doubtful ? Ui::tr("may not be safe")
        : areVouched                        ? Ui::tr("safe, by a comment")
                                            : Ui::tr("safe"));
}

}  // namespace

SharersView::SharersView(const Session& session)
    : session_(session), summary_(makeParagraph()), more_(new Link), grid_(new QGridLayout) {
    setObjectName("sharers");
    more_->setObjectName("moreSharers");
    grid_->setHorizontalSpacing(5);
    grid_->setVerticalSpacing(1);
    grid_->setColumnStretch(2, 1);
    QBoxLayout* column = makeColumn(this, 0, 2);
    column->addWidget(summary_);
    column->addLayout(grid_);
    column->addWidget(more_);
    connect(more_, &Link::clicked, this, [this] {
        showsAll_ = true;
        showBuffer(session_.selection.current());
    });
}

void SharersView::showBuffer(StorageId storage) {
    const Situation now = session_.document.situation();
    const Block* block = now.outcome.blockOf(storage);
    showsAll_ = std::exchange(storage_, storage) == storage && showsAll_;
    setVisible(block != nullptr && block->range());
    if (isHidden()) {
        return;
    }
    const std::vector<Sharer> sharers = sharersOf(now.kernel, now.plan, now.outcome, storage);
    if (sharers.empty()) {
        summary_->setText(block->exact ? Ui::tr("No other buffer is on its bytes.")
                                       : Ui::tr("By our estimate, no other buffer is on its bytes."));
        summary_->setPalette({});
    } else {
        summary_->setText(summaryOf(sharers));
        tint(summary_, standingOf(sharers.front().safety));
    }
    const std::size_t shown =
        std::min(sharers.size(), showsAll_ || sharers.size() == kFewSharers + 1 ? kMostSharers : kFewSharers);
    while (rows_.size() < shown) {
        addRow();
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        Row& row = rows_[index];
        if (index < shown) {
            // Beside a doubt or an error, why another is safe would only take room.
            const bool isSaid = (index + 1 < shown && sharers[index + 1].why == sharers[index].why) ||
                                (standingOf(sharers[index].safety) == Standing::Clean &&
                                 standingOf(sharers[0].safety) != Standing::Clean);
            fillRow(row, sharers[index], !isSaid);
        } else {
            row.why->hide();
        }
        for (QWidget* cell : std::initializer_list<QWidget*>{row.mark, row.name, row.when}) {
            cell->setVisible(index < shown);
        }
    }
    more_->setText(Ui::tr("and %1 more").arg(sharers.size() - shown));
    more_->setEnabled(!showsAll_);
    more_->setVisible(shown < sharers.size());
}

void SharersView::addRow() {
    const auto line = static_cast<int>(2 * rows_.size());
    const Row& row =
        rows_.emplace_back(Row{makeLabel(), new Link, new ElidedLabel, makeParagraph({}, Emphasis::Muted)});
    row.name->setFont(codeFont());
    row.when->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.why->setFont(scaledFont(font(), 0.88));
    grid_->addWidget(row.mark, line, 0);
    grid_->addWidget(row.name, line, 1);
    grid_->addWidget(row.when, line, 2);
    grid_->addWidget(row.why, line + 1, 1, 1, 2);
    connect(row.name, &Link::clicked, this, [this, index = rows_.size() - 1] {
        if (const StorageId id = session_.document.kernel().findStorage(rows_[index].buffer); id != kNoStorage) {
            session_.selection.select({id});
        }
    });
}

void SharersView::fillRow(Row& row, const Sharer& sharer, bool withReason) {
    constexpr int kWidestName = 150;
    const NumberFormat format = session_.format();
    const QString name = nameOf(session_.document.kernel(), sharer.storage);
    const QString why = qs(sharer.why).remove('`');
    row.buffer = session_.storage(sharer.storage).name;
    row.mark->setText(markOf(standingOf(sharer.safety)));
    tint(row.mark, standingOf(sharer.safety));
    row.name->setText(plainCaption(row.name->fontMetrics().elidedText(name, Qt::ElideMiddle, kWidestName)));
    row.name->setToolTip(
        plainToolTip(Ui::tr("%1 shares %2, %3\n%4")
                         .arg(name, rangeText(sharer.bytes, format), sizeText(sharer.bytes.size(), format), why)));
    row.when->setText(sharer.when.empty() ? sizeText(sharer.bytes.size(), format) : qs(sharer.when));
    setOptionalText(row.why, withReason ? why : QString());
}

}  // namespace tileplan::ui
