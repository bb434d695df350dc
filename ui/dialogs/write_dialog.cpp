#include "ui/dialogs/write_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QRadioButton>
#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"
#include "ui/ruler/wording.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/code_view.h"

namespace tileplan::ui {

WriteDialog::WriteDialog(const Session& session, QWidget* parent)
    : QDialog(parent),
      session_(session),
      job_(new Job(this)),
      summary_(makeParagraph()),
      obstacles_(new Banner("obstacles", &Theme::error)),
      rejection_(new Banner("rejection", &Theme::error)),
      notes_(new Banner("notes", &Theme::warning)),
      force_(new QCheckBox(Ui::tr("Write it &anyway"))),
      values_(new QCheckBox),
      symbolic_(new QCheckBox(Ui::tr("Offsets as &expressions of the sizes"))),
      diff_(new CodeView("writeDiff", Ui::tr("The changes to write"))),
      spellingRow_(makeSpellingRow()),
      write_(makeButton(Ui::tr("&Write"), "write", this, [this] { write(); })) {
    setWindowTitle(Ui::tr("Write to source"));
    resize(780, 480);
    force_->setObjectName("force");
    rejection_->addWidget(force_);
    obstacles_->addButton(Ui::tr("&Copy the code"), "copyCode", [this] { copyCode(); });
    setEmphasis(write_, Emphasis::Primary);
    write_->setDefault(true);
    summary_->setContentsMargins(16, 12, 16, 12);

    QBoxLayout* buttons = makeRow(nullptr, 12, 8);
    buttons->addWidget(spellingRow_);
    buttons->addStretch();
    buttons->addWidget(makeButton(Ui::tr("Cancel"), "cancel", this, [this] { reject(); }));
    buttons->addWidget(write_);
    QBoxLayout* column = makeColumn(this, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{summary_, obstacles_, rejection_, notes_, makeDivider()}) {
        column->addWidget(part);
    }
    column->addWidget(diff_, 1);
    column->addWidget(makeDivider());
    column->addLayout(makeChoices());
    column->addLayout(buttons);
    spellingRow_->hide();
    diff_->setFocus();

    connect(force_, &QCheckBox::toggled, this, &WriteDialog::updateButtons);
    // The source may be saved by its editor while this is open.
    connect(&session.document, &Document::planChanged, this, &WriteDialog::prepare);
    prepare();
}

QLayout* WriteDialog::makeChoices() {
    constexpr std::size_t kNamed = 4;
    const Document& document = session_.document;
    std::vector<std::string> given;
    for (const auto& [name, value] : document.reading()->request.defines) {
        if (!isSlotCount(document.kernel(), name)) {
            given.push_back(fmt::format("{} = {}", name, value));
        }
    }
    values_->setObjectName("withValues");
    values_->setText(
        Ui::tr("Also write the &values: %1").arg(plainCaption(oneLine(listOfSome(given, kNamed)).left(100))));
    values_->setToolTip(
        Ui::tr("Each goes where the source has its own: a local, a constant, a default or an argument."));
    symbolic_->setObjectName("symbolic");
    symbolic_->setToolTip(Ui::tr("So that they stay right when a size changes. Each is proved at several sizes."));
    const bool hasKnobs = std::ranges::any_of(document.kernel().parameters, &Parameter::isKnob);
    QBoxLayout* row = makeRow(nullptr, 0, 18);
    row->setContentsMargins(16, given.empty() && !hasKnobs ? 0 : 12, 16, 0);
    for (const auto& [box, applies] : {std::pair(values_, !given.empty()), std::pair(symbolic_, hasKnobs)}) {
        row->addWidget(box);
        if (!applies) {
            box->hide();
        }
        box->setChecked(applies && document.followsValues());
        connect(box, &QCheckBox::toggled, this, &WriteDialog::prepare);
    }
    row->addStretch();
    return row;
}

QWidget* WriteDialog::makeSpellingRow() {
    auto* holder = new QWidget;
    holder->setToolTip(
        Ui::tr("TileLang has had two names for this call, and nothing here tells which yours has. "
               "Your choice is remembered."));
    QBoxLayout* row = makeRow(holder, 0, 10);
    row->addWidget(makeLabel(Ui::tr("Your TileLang has"), Emphasis::Muted));
    for (const auto& [spelling, name] : {std::pair{Spelling::Offsets, "annotate_buffer_offsets"},
                                         std::pair{Spelling::Addresses, "annotate_buffer_addresses"}}) {
        auto* choice = new QRadioButton(name);
        choice->setObjectName(name);
        choice->setChecked(spelling == options().fallbackSpelling.value_or(Spelling::Addresses));
        row->addWidget(choice);
        connect(choice, &QRadioButton::clicked, this, [this, chosen = spelling] {
            chosenSpelling_ = chosen;
            session_.preferences.setSpelling(chosen);
            prepare();
        });
    }
    return holder;
}

WriteOptions WriteDialog::options() const {
    WriteOptions options = session_.preferences.writeOptions();
    options.spelling = chosenSpelling_;
    options.withValues = values_->isChecked();
    options.symbolic = symbolic_->isChecked();
    return options;
}

void WriteDialog::prepare() {
    const Document& document = session_.document;
    const int errors = document.outcome().count(Severity::Error);
    rejection_->setMessage(errors == 0 ? QString()
                                       : plural(errors, Ui::tr("This plan is rejected, with %1 error: %2"),
                                                Ui::tr("This plan is rejected, with %1 errors: %2"))
                                             .arg(qs(document.outcome().diagnostics.front().message)));
    summary_->setText(Ui::tr("Checking that the new text reads back as this plan…"));
    prepared_.reset();
    updateButtons();
    if (!document.sourceCopy().empty()) {
        summary_->setText(Ui::tr("Nothing can be written yet."));
        obstacles_->setMessage(
            sentences({qs(doubtOnSource(document.project())), Ui::tr("Close this, and say which is meant.")}));
        return;
    }
    job_->start(
        [this, reading = document.reading(), plan = document.plan(),
         options = options()](const std::stop_token& stop) -> Job::Callback {
            return [this, write = prepareWrite(*reading->opened.program, reading->request, *reading->kernel, plan,
                                               options, stop)] { showPrepared(write); };
        },
        [this](const QString& message) {
            summary_->setText(Ui::tr("Nothing can be written."));
            obstacles_->setMessage(message);
        });
}

void WriteDialog::showPrepared(PreparedWrite write) {
    const QString path = pathText(write.before.path);
    const QString diff = qs(unifiedTextDiff(write.before, write.after));
    summary_->setText(!write.obstacles.empty() ? Ui::tr("This plan cannot be written to %1.").arg(path)
                      : diff.isEmpty()         ? Ui::tr("%1 already holds this plan.").arg(path)
                                               : Ui::tr("These lines of %1 will change, and no others.").arg(path));
    if (const FileVersion& plan = session_.document.planFile();
        !plan.path.empty() && !diff.isEmpty() && write.obstacles.empty() && session_.document.hasUnsavedWork()) {
        summary_->setText(
            sentences({summary_->text(), Ui::tr("%1 is saved too.").arg(pathText(plan.path.filename()))}));
    }
    diff_->setDiff(diff);
    obstacles_->setMessage(toStringList(write.obstacles).join('\n'));
    notes_->setMessage(toStringList(write.notes).join('\n'));
    spellingRow_->setVisible(write.spellingIsOpen || chosenSpelling_);
    prepared_ = std::move(write);
    updateButtons();
    if (focusWidget() == diff_ && write_->isEnabled()) {
        write_->setFocus();
    }
}

void WriteDialog::updateButtons() {
    write_->setEnabled(prepared_ && prepared_->obstacles.empty() && prepared_->before.bytes != prepared_->after.bytes &&
                       (rejection_->message().isEmpty() || force_->isChecked()));
}

void WriteDialog::write() {
    try {
        session_.document.writeSource(*prepared_);
        disconnect(&session_.document, nullptr, this, nullptr);
        accept();
    } catch (const InputError& error) {
        obstacles_->setMessage(qs(error.shown()));
    }
}

void WriteDialog::copyCode() {
    const Document& document = session_.document;
    try {
        const Dialect& dialect = dialectNamed(document.kernel().dialect);
        copyToClipboard(qs(inEnglish(
            [&] { return dialect.code(document.kernel(), document.plan(), document.outcome(), {options()}); })));
        summary_->setText(Ui::tr("The code is on the clipboard."));
    } catch (const InputError& error) {
        summary_->setText(qs(error.shown()));
    }
}

}  // namespace tileplan::ui
