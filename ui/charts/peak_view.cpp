#include "ui/charts/peak_view.h"

#include <QGridLayout>
#include <algorithm>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/placement/occupancy.h"
#include "planner_core/placement/pool_use.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

constexpr int kListedAtPeak = 5;

/// "block_m = 64, dim = 128"
QString knobsText(const Kernel& kernel, StorageId storage) {
    QStringList knobs;
    for (const std::string& name : knobsOf(kernel, storage)) {
        const std::optional<std::int64_t> value = numberOf(kernel, name);
        knobs << oneLine(name) + (value ? " = " + QString::number(*value) : QString());
    }
    return knobs.isEmpty() ? Ui::tr("no parameter") : knobs.join(", ");
}

}  // namespace

PeakView::PeakView(const Session& session)
    : session_(session),
      title_(makeParagraph({}, Emphasis::Heading)),
      line_(new Link),
      losses_(makeParagraph()),
      rest_(new ElidedLabel(Emphasis::Muted)) {
    setObjectName("peak");
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(1);
    grid->setColumnStretch(2, 1);
    for (int index = 0; index < kListedAtPeak; ++index) {
        const Row& row = rows_.emplace_back(Row{new Link, makeLabel(), new ElidedLabel(Emphasis::Muted)});
        row.name->setFont(codeFont());
        row.knobs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(row.name, index, 0);
        grid->addWidget(row.size, index, 1, Qt::AlignRight);
        grid->addWidget(row.knobs, index, 2);
        connect(row.name, &Link::clicked, this, [this, index] {
            if (rows_[index].storage < std::ssize(session_.document.kernel().storages)) {
                session_.selection.select({rows_[index].storage});
            }
        });
    }
    connect(line_, &Link::clicked, this, [this] { session_.selection.showLine(SourcePos(where_)); });
    QBoxLayout* heading = makeRow(nullptr, 0, 8);
    heading->addWidget(title_, 1);
    heading->addWidget(line_, 0, Qt::AlignTop);
    QBoxLayout* column = makeColumn(this, 0, 4);
    column->setContentsMargins(14, 8, 4, 6);
    column->addLayout(heading);
    column->addWidget(losses_);
    column->addLayout(grid);
    column->addWidget(rest_);
    column->addStretch();
}

PoolId PeakView::shownPool() const {
    const Document& document = session_.document;
    if (session_.selection.current() != kNoStorage && session_.selection.pool() != kNoPool) {
        return session_.selection.pool();
    }
    const std::vector<PoolUse> uses = usesOf(document.kernel(), document.outcome());
    const PoolUse* tightest = tightestOf(uses);
    return tightest == nullptr  ? kNoPool
           : tightest->left < 0 ? document.kernel().findPool(tightest->pool)
                                : session_.currentPool();
}

void PeakView::refresh() {
    const Kernel& kernel = session_.document.kernel();
    const Outcome& outcome = session_.document.outcome();
    const PoolId pool = shownPool();
    const Lifetimes* lifetimes = pool == kNoPool ? nullptr : lifetimesOf(kernel);
    const Peak peak = lifetimes != nullptr ? peakOf(lifetimes->liveBytes(outcome, pool)) : Peak();
    line_->setVisible(peak.step >= 0);
    if (pool == kNoPool) {
        title_->setText(Ui::tr("No pool has a buffer."));
        losses_->clear();
        showBuffers({});
        return;
    }
    const NumberFormat format = session_.format();
    const PoolUse use = useOf(kernel, outcome, pool);
    PoolUse live = use;
    live.used = peak.bytes;
    title_->setText((peak.step >= 0 ? Ui::tr("%1 peaks at %2 live") : Ui::tr("%1 holds %2"))
                        .arg(qs(use.pool), usedText(peak.step >= 0 ? live : use, format)));
    if (peak.step >= 0) {
        where_ = kernel.trace->steps[peak.step].where;
        line_->setText(Ui::tr("on line %1").arg(where_.line));
    }
    const Occupancy bytes = occupancyOf(kernel, outcome, pool);
    losses_->setText(Ui::tr("Padding takes %1 and holes %2; %3.")
                         .arg(sizeText(bytes.padding, format), sizeText(bytes.holes, format), leftText(use, format)));
    std::vector<const Block*> blocks;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        const auto holdsPeak = [&](StepRange steps) { return steps.meets({peak.step, peak.step + 1}); };
        if (!block.dropped && outcome.blockOf(block.storage) == &block &&
            (peak.step < 0 || std::ranges::any_of(lifetimes->of(block.storage).ranges, holdsPeak))) {
            blocks.push_back(&block);
        }
    }
    showBuffers(std::move(blocks));
}

void PeakView::showBuffers(std::vector<const Block*> blocks) {
    constexpr int kWidestName = 140;
    const Kernel& kernel = session_.document.kernel();
    // One of unknown size may be the largest.
    std::ranges::stable_sort(blocks, std::greater(),
                             [](const Block* block) { return block->bytes.value_or(kMaxBytes); });
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        Row& row = rows_[index];
        for (QWidget* cell : std::initializer_list<QWidget*>{row.name, row.size, row.knobs}) {
            cell->setVisible(index < blocks.size());
        }
        if (index < blocks.size()) {
            const Block& block = *blocks[index];
            row.storage = block.storage;
            row.name->setText(plainCaption(
                row.name->fontMetrics().elidedText(nameOf(kernel, block.storage), Qt::ElideMiddle, kWidestName)));
            row.size->setText(block.bytes ? sizeText(*block.bytes, session_.format()) : "?");
            row.knobs->setText(knobsText(kernel, block.storage));
        }
    }
    const auto smaller = std::ssize(blocks) - kListedAtPeak;
    setOptionalText(rest_, smaller > 0 ? Ui::tr("and %1 more, none larger").arg(smaller) : QString());
}

}  // namespace tileplan::ui
