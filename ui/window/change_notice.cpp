#include "ui/window/change_notice.h"

#include <QPushButton>
#include <cstdlib>

#include "planner_core/base/text.h"
#include "planner_core/formats/change_report.h"
#include "ui/base/strings.h"
#include "ui/document/earlier_layout.h"

namespace tileplan::ui {

ChangeNotice::ChangeNotice(const Session& session, EarlierLayout& earlier)
    : Banner("change", &Theme::accent),
      session_(session),
      earlier_(earlier),
      copy_(addButton(Ui::tr("Copy as Markdown"), "copyChange", [this] {
          copyToClipboard(qs(inEnglish([this] {
              return markdownChanges({earlier_.change()}, earlier_.caption().toStdString(),
                                     session_.document.file().filename().string());
          })));
      })) {
    addButton(Ui::tr("Dismiss"), "dismissChange", [this] { earlier_.compareWith(EarlierLayout::When::Never); });
    connect(&earlier, &EarlierLayout::changed, this, &ChangeNotice::refresh);
    connect(&session.document, &Document::planChanged, this, &ChangeNotice::refresh);
    connect(&session.preferences, &Preferences::changed, this, &ChangeNotice::refresh);
}

void ChangeNotice::refresh() {
    // Another number of lines would move the rulers under the pointer.
    if (session_.document.isDragging()) {
        return;
    }
    copy_->setVisible(earlier_.isKnown());
    setTone(earlier_.error().isEmpty() ? &Theme::accent : &Theme::warning);
    setMessage(earlier_.when() == EarlierLayout::When::Never ? QString()
               : earlier_.isKnown()                          ? describe()
               : earlier_.error().isEmpty() ? Ui::tr("Reading the earlier layout…")
                                            : Ui::tr("The earlier layout cannot be shown. %1").arg(earlier_.error()));
}

QString ChangeNotice::describe() const {
    const LayoutChange change = earlier_.change();
    const QString since =
        earlier_.when() == EarlierLayout::When::Head ? Ui::tr("Since HEAD: %1.") : Ui::tr("Since it was opened: %1.");
    if (!change.before) {
        return since.arg(Ui::tr("this kernel is new"));
    }
    QStringList parts{change.buffers.empty() ? Ui::tr("no buffer has changed") : qs(summariseChanges(change))};
    for (const PoolChange& pool : change.pools) {
        if (const Bytes growth = pool.growth().value_or(0); growth != 0) {
            parts << qs(pool.name) + (growth > 0 ? " +" : " −") + sizeText(std::abs(growth), session_.format());
        }
    }
    if (!change.newProblems.empty()) {
        parts << plural(std::ssize(change.newProblems), Ui::tr("%1 new problem"), Ui::tr("%1 new problems"));
    }
    return sentences({since.arg(parts.join(Ui::tr("; ", "between clauses"))),
                      change.before == change.after
                          ? QString()
                          : Ui::tr("It was %1.").arg(qs(translated(standingName(*change.before)))),
                      change.gap.empty() ? QString() : Ui::tr("Not all could be compared: %1.").arg(qs(change.gap))});
}

}  // namespace tileplan::ui
