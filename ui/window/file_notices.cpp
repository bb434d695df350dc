#include "ui/window/file_notices.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>

#include "ui/base/strings.h"
#include "ui/widgets/banner.h"
#include "ui/window/file_actions.h"

namespace tileplan::ui {

FileNotices::FileNotices(const Session& session, FileActions& files)
    : document_(session.document),
      noSource_(new Banner("gone", &Theme::warning)),
      noKernel_(new Banner("whichKernel", &Theme::warning)),
      changedPlan_(new Banner("changedPlan", &Theme::warning)),
      twoSources_(new Banner("whichSource", &Theme::warning)),
      candidates_(makeCombo("candidates", Ui::tr("The kernel that the changes are for"), 20)) {
    QBoxLayout* column = makeColumn(this, 0, 0);
    for (Banner* banner : {changedPlan_, twoSources_, noSource_, noKernel_}) {
        column->addWidget(banner);
    }
    noSource_->addButton(Ui::tr("Find it…"), "findSource", [&files] { files.findSource(); });

    const auto candidate = [this] { return candidates_->currentText().toStdString(); };
    noKernel_->addWidget(candidates_);
    move_ = noKernel_->addButton(Ui::tr("&Move them there"), "moveEdits",
                                 [this, candidate] { document_.moveToKernel(candidate()); });
    setEmphasis(move_, Emphasis::Primary);
    openCandidate_ = noKernel_->addButton(Ui::tr("Open it without them"), "openCandidate",
                                          [&files, candidate] { files.openKernel(candidate()); });

    reloadPlan_ = changedPlan_->addButton(Ui::tr("Re&load"), "reloadPlan", [this] { document_.revertToPlanFile(); });
    changedPlan_->addButton(Ui::tr("Save &as…"), "saveAs", [&files] { files.savePlanAs(); });
    overwrite_ = changedPlan_->addButton({}, "overwrite", [this, &files] {
        const FileVersion told = document_.changedPlan()->version;
        files.overwritePlan(told);
    });

    setEmphasis(twoSources_->addButton(Ui::tr("Use the &copy"), "useCopy",
                                       [this] { document_.chooseSource(document_.sourceCopy()); }),
                Emphasis::Primary);
    twoSources_->addButton(Ui::tr("Keep the original"), "useOriginal",
                           [this] { document_.chooseSource(document_.sourcePath()); });
}

bool FileNotices::hasAnyFor(const Document& document) {
    return document.reading()->opened.missing != Missing::Nothing || document.changedPlan() != nullptr ||
           !document.sourceCopy().empty();
}

void FileNotices::refresh() {
    showMissing();
    showChangedPlan();
    twoSources_->setMessage(document_.sourceCopy().empty()
                                ? QString()
                                : sentences({qs(doubtOnSource(document_.project())), Ui::tr("Which is meant?")}));
}

void FileNotices::showMissing() {
    const ProjectProgram& opened = document_.reading()->opened;
    const QStringList names = toStringList(opened.candidates);
    const QString notice = Ui::tr("%1.", "a sentence").arg(qs(opened.notice));
    const QString sequel =
        names.isEmpty() ? Ui::tr("Your changes are kept.") : Ui::tr("Which kernel are your changes for?");
    noSource_->setMessage(opened.missing == Missing::Source ? notice : QString());
    noKernel_->setMessage(opened.missing == Missing::Kernel ? sentences({notice, sequel}) : QString());
    for (QWidget* widget : std::initializer_list<QWidget*>{candidates_, move_, openCandidate_}) {
        widget->setVisible(!names.isEmpty());
    }
    // The user's choice stays for as long as the list does.
    if (candidates_->property("names") != names) {
        candidates_->setProperty("names", names);
        candidates_->clear();
        candidates_->addItems(names);
    }
}

void FileNotices::showChangedPlan() {
    const Document::ChangedPlan* change = document_.changedPlan();
    if (change == nullptr) {
        changedPlan_->setMessage({});
        return;
    }
    const QString name = pathText(change->version.path.filename());
    const bool removed = !change->version.bytes && change->error.isEmpty();
    changedPlan_->setMessage(removed ? Ui::tr("%1 is no longer on disk. The plan is still open here.").arg(name)
                             : change->error.isEmpty()
                                 ? Ui::tr("%1 has changed on disk, and you have unsaved changes.").arg(name)
                                 : Ui::tr("%1 has changed on disk, and cannot be read.").arg(name) + '\n' +
                                       change->error);
    reloadPlan_->setVisible(!removed && change->error.isEmpty());
    overwrite_->setText(removed ? Ui::tr("Save it again") : Ui::tr("&Overwrite"));
}

}  // namespace tileplan::ui
