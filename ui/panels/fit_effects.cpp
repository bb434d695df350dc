#include "ui/panels/fit_effects.h"

#include <algorithm>
#include <iterator>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {

FitEffects::FitEffects(const Session& session) : session_(session) {
    setObjectName("fitEffects");
    setAccessibleName(Ui::tr("New waits and sharings"));
    setFrameShape(QFrame::NoFrame);
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideMiddle);
    hide();
    connect(this, &QListWidget::currentRowChanged, this, &FitEffects::goTo);
}

void FitEffects::setEffects(std::vector<AddedWait> waits, std::vector<NewSharing> sharings) {
    constexpr int kMostRowsInSight = 5;
    waits_.clear();
    sharings_.clear();
    clear();
    waits_ = std::move(waits);
    sharings_ = std::move(sharings);
    for (const AddedWait& wait : waits_) {
        addItem(describe(wait));
    }
    for (const NewSharing& sharing : sharings_) {
        const Kernel& kernel = session_.document.kernel();
        addItem(
            (sharing.needsWait ? Ui::tr("%1 share %2 at %3 in %4, with a new wait") : Ui::tr("%1 share %2 at %3 in %4"))
                .arg(namesOf(kernel, {sharing.first, sharing.second}),
                     sizeText(sharing.bytes.size(), session_.format()),
                     addressText(sharing.bytes.begin, session_.format()),
                     qs(session_.pool(session_.storage(sharing.first).pool).name)));
    }
    for (int row = 0; row < count(); ++row) {
        item(row)->setSizeHint({0, fontMetrics().height() + 5});
    }
    setFixedHeight(std::min(count(), kMostRowsInSight) * (fontMetrics().height() + 5));
    setVisible(count() > 0);
}

QString FitEffects::summary() const {
    const QString waits = plural(std::ssize(waits_), Ui::tr("%1 new wait"), Ui::tr("%1 new waits"));
    const QString sharings = plural(std::ssize(sharings_), Ui::tr("%1 new sharing"), Ui::tr("%1 new sharings"));
    if (!waits_.empty() && !sharings_.empty()) {
        return Ui::tr("This plan has %1 and %2:").arg(waits, sharings);
    }
    return waits_.empty() && sharings_.empty() ? QString()
                                               : Ui::tr("This plan has %1:").arg(waits_.empty() ? sharings : waits);
}

void FitEffects::goTo(int row) {
    if (const auto sharing = row - std::ssize(waits_); row >= 0 && sharing < 0) {
        session_.selection.showLine(waits_[row].before);
    } else if (row >= 0 && sharing < std::ssize(sharings_)) {
        session_.selection.select({sharings_[sharing].first, sharings_[sharing].second});
    }
}

std::vector<AddedWait> waitsAddedBy(const Kernel& kernel, const Plan& plan, const std::vector<Change>& changes) {
    const auto waitsOf = [&](const Plan& one) { return waitsToAdd(kernel, one, solve(kernel, one)); };
    std::vector<AddedWait> added;
    if (!changes.empty()) {
        std::ranges::set_difference(waitsOf(applyChanges(kernel, plan, changes)), waitsOf(plan),
                                    std::back_inserter(added));
    }
    return added;
}

}  // namespace tileplan::ui
