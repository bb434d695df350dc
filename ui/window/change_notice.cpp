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
      copy_(addButton("Copy as Markdown", "copyChange", [this] {
          copyToClipboard(qs(markdownChanges({earlier_.change()}, earlier_.caption().toStdString(),
                                             session_.document.file().filename().string())));
      })) {
    addButton("Dismiss", "dismissChange", [this] { earlier_.compareWith(EarlierLayout::When::Never); });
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
               : earlier_.error().isEmpty() ? "Reading the earlier layout…"
                                            : "The earlier layout cannot be shown. " + earlier_.error());
}

QString ChangeNotice::describe() const {
    const LayoutChange change = earlier_.change();
    const QString since = earlier_.when() == EarlierLayout::When::Head ? "Since HEAD: " : "Since it was opened: ";
    if (!change.before) {
        return since + "this kernel is new.";
    }
    QStringList parts{change.buffers.empty() ? "no buffer has changed" : qs(summariseChanges(change))};
    for (const PoolChange& pool : change.pools) {
        if (const Bytes growth = pool.growth().value_or(0); growth != 0) {
            parts << qs(pool.name) + (growth > 0 ? " +" : " −") + sizeText(std::abs(growth), session_.format());
        }
    }
    if (!change.newProblems.empty()) {
        parts << qs(counted(std::ssize(change.newProblems), "new problem"));
    }
    return since + parts.join("; ") + '.' +
           (change.before == change.after ? QString() : " It was " + qs(standingName(*change.before)) + '.') +
           (change.gap.empty() ? QString() : " Not all could be compared: " + qs(change.gap) + '.');
}

}  // namespace tileplan::ui
