#include "ui/window/notices.h"

#include <QBoxLayout>
#include <QLocale>
#include <QMenu>
#include <QPushButton>

#include "planner_core/base/text.h"
#include "planner_core/project/missing_values.h"
#include "ui/base/strings.h"
#include "ui/dialogs/request_dialogs.h"
#include "ui/widgets/banner.h"
#include "ui/window/change_notice.h"
#include "ui/window/comparison_notice.h"
#include "ui/window/file_actions.h"
#include "ui/window/file_notices.h"

namespace tileplan::ui {

Notices::Notices(const Session& session, FileActions& files, EarlierLayout& earlier)
    : session_(session),
      files_(files),
      failure_(new Banner("failure", &Theme::error)),
      ofDocument_(new QWidget),
      broken_(new Banner("broken", &Theme::error)),
      stale_(new Banner("stale", &Theme::warning)),
      staleValues_(new Banner("staleValues", &Theme::warning)),
      needed_(new Banner("needed", &Theme::warning)),
      recovered_(new Banner("recovered", &Theme::accent)) {
    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addWidget(recovered_);
    column->addWidget(failure_);
    column->addWidget(ofDocument_);
    column = makeColumn(ofDocument_, 0, 0);
    for (Banner* banner : {broken_, stale_, staleValues_, needed_}) {
        column->addWidget(banner);
    }
    column->addWidget(new ComparisonNotice(session));
    column->addWidget(new ChangeNotice(session, earlier));
    readAs_ = failure_->addButton(Ui::tr("Read it as"), "readForeign", [] {});
    readAs_->setMenu(new QMenu(readAs_));
    files.offerDialects(readAs_->menu(), [this] { return foreign_; });
    failure_->addButton(Ui::tr("Dismiss"), "dismissFailure", [this] { dismiss(); });
    stale_->addButton(Ui::tr("For&get them"), "forgetStale", [this] { forgetStaleEdits(); });
    staleValues_->addButton(Ui::tr("Remove"), "forgetValues", [this] { forgetStaleValues(); });
    needed_->addButton(Ui::tr("Give values…"), "giveValues",
                       [this] { askForNeededValues(session_.document, window()); });
    connect(&session.document, &Document::statusChanged, this, &Notices::refresh);
    connect(&session.document, &Document::opened, this, [this] {
        const Reading& reading = *session_.document.reading();
        showFailure(reading.skippedError.empty()
                        ? QString()
                        : qs(reading.skippedError) + '\n' +
                              Ui::tr("This is %1, the first kernel that can be read.").arg(qs(reading.request.kernel)));
    });
    connect(&session.document, &Document::openFailed, this, &Notices::showFailure);
    connect(&session.document, &Document::foundForeign, this, [this](const Document::Opening& opening) {
        foreign_ = opening;
        readAs_->show();
    });
    connect(&session.document, &Document::compareFailed, this, &Notices::showFailure);
    connect(&session.document, &Document::compared, this, &Notices::dismiss);
    connect(&files, &FileActions::failed, this, &Notices::showFailure);
}

void Notices::showFailure(const QString& message) {
    readAs_->hide();
    failure_->setMessage(message);
}

void Notices::dismiss() {
    failure_->setMessage({});
}

void Notices::setDocumentShown(bool shown) {
    ofDocument_->setVisible(shown);
}

void Notices::offerRecovery(Recovery& recovery) {
    orphans_ = Recovery::orphans();
    if (orphans_.empty()) {
        return;
    }
    QPushButton* restore = recovered_->addButton(Ui::tr("&Restore"), "restore", [this, &recovery] {
        files_.whenSaved([this, &recovery] {
            recovery.restore(orphans_.front());
            // The rest are offered at the next start: a window holds one thing at a time.
            orphans_.clear();
            offerNext();
        });
    });
    setEmphasis(restore, Emphasis::Primary);
    recovered_->addButton(Ui::tr("D&iscard"), "discardRecovered", [this] {
        Recovery::discard(orphans_.front());
        orphans_.erase(orphans_.begin());
        offerNext();
    });
    recovered_->addButton(Ui::tr("&Later"), "recoverLater", [this] {
        orphans_.erase(orphans_.begin());
        offerNext();
    });
    offerNext();
}

void Notices::offerNext() {
    if (orphans_.empty()) {
        recovered_->setMessage({});
        return;
    }
    const Recovery::Orphan& orphan = orphans_.front();
    const QString time = QLocale().toString(orphan.time, QLocale::ShortFormat);
    recovered_->setMessage(
        orphan.subject.isEmpty()
            ? Ui::tr("The editor was stopped with unsaved work on a new design, from %1.").arg(time)
            : Ui::tr("The editor was stopped with unsaved work on %1, from %2.").arg(orphan.subject, time));
}

void Notices::refresh() {
    const Document& document = session_.document;
    if (!document.isOpen()) {
        return;
    }
    broken_->setMessage(document.reloadError().isEmpty()
                            ? QString()
                            : document.reloadError() + '\n' + Ui::tr("This is the last picture that could be read."));
    if (fileNotices_ == nullptr && FileNotices::hasAnyFor(document)) {
        fileNotices_ = new FileNotices(session_, files_);
        auto* column = qobject_cast<QBoxLayout*>(ofDocument_->layout());
        column->insertWidget(column->indexOf(stale_), fileNotices_);
    }
    if (fileNotices_ != nullptr) {
        fileNotices_->refresh();
    }
    const std::vector<std::string>& unused = document.kernel().unusedDefines;
    staleValues_->setMessage(
        unused.empty()
            ? QString()
            : Ui::tr("A value is given for %1, but this kernel has no such parameter. It may have a new name.")
                  .arg(qs(listOf(unused))));
    // While the kernel is in question, so are all its edits.
    const std::vector<std::string> stale = document.reading()->opened.missing == Missing::Kernel
                                               ? std::vector<std::string>()
                                               : staleEdits(document.kernel(), document.edits());
    stale_->setMessage(
        stale.empty()
            ? QString()
            : Ui::tr("Your changes to %1 no longer apply to this kernel. They are kept in case it changes back.")
                  .arg(qs(listOf(stale))));
    const std::vector<std::string> needed = missingValues(document.kernel(), document.outcome());
    needed_->setMessage(
        needed.empty() ? QString()
                       : Ui::tr("The layout depends on %1, which the source does not give.").arg(qs(listOf(needed))));
}

void Notices::forgetStaleEdits() {
    Edits edits = session_.document.edits();
    for (const std::string& name : staleEdits(session_.document.kernel(), edits)) {
        edits.erase(name);
    }
    session_.document.setEdits(edits, Ui::tr("Forget changes that no longer apply"));
}

void Notices::forgetStaleValues() {
    ReadRequest request = session_.document.request();
    for (const std::string& name : session_.document.kernel().unusedDefines) {
        request.defines.erase(name);
    }
    session_.document.setRequest(std::move(request), Ui::tr("Remove values that name nothing"));
}

}  // namespace tileplan::ui
