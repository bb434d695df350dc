#include "ui/panels/text_panels.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <algorithm>

#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/project/write_back.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"
#include "ui/widgets/code_view.h"

namespace tileplan::ui {

LiveTextPanel::LiveTextPanel(const Session& session, const char* name, Kind kind)
    : Panel(session, name),
      kind_(kind),
      job_(new Job(this)),
      bar_(makeRow(nullptr, 0, 8)),
      copy_(makeButton(Ui::tr("Copy"), "copy", this, [this] { copy(); })),
      note_(makeParagraph({}, Emphasis::Muted)),
      view_(kind == Kind::Diff ? new CodeView("diffView", Ui::tr("Changes"))
                               : new CodeView("codeView", Ui::tr("Code"))) {
    bar_->setContentsMargins(12, 6, 10, 4);
    bar_->addWidget(copy_);
    note_->setContentsMargins(12, 4, 12, 6);
    note_->hide();
    setFocusProxy(view_);
    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addLayout(bar_);
    column->addWidget(note_);
    column->addWidget(view_, 1);
}

void LiveTextPanel::copy() {
    copyToClipboard(text_);
    emit statusMessage(kind_ == Kind::Diff ? Ui::tr("Copied the diff.") : Ui::tr("Copied the code."));
}

void LiveTextPanel::refresh() {
    // Laying a long text out would hold the drag up; it catches up at the drop.
    constexpr qsizetype kLongText = 12'000;
    behind_ = document().isDragging() && (job_->running() || text_.size() > kLongText);
    if (behind_) {
        return;
    }
    job_->start([this, work = prepare()](
                    const std::stop_token&) -> Job::Callback { return [this, content = work()] { display(content); }; },
                [this](const QString& message) { display({.note = message}); });
}

void LiveTextPanel::display(const Content& content) {
    text_ = content.text;
    copy_->setEnabled(!text_.isEmpty());
    setOptionalText(note_, content.note.left(600));
    if (kind_ == Kind::Diff) {
        view_->setDiff(text_);
    } else {
        view_->setCode(text_, false);
    }
    if (behind_) {
        invalidate();
    }
}

ChangesPanel::ChangesPanel(const Session& session)
    : LiveTextPanel(session, "changes", Kind::Diff), file_(new ElidedLabel(Emphasis::Muted)) {
    bar()->insertWidget(0, file_, 1);
}

std::function<LiveTextPanel::Content()> ChangesPanel::prepare() {
    file_->setText(pathText(document().sourcePath().filename()));
    return [reading = document().reading(), plan = document().plan(), follows = document().followsValues(),
            options = session().preferences.writeOptions()]() -> Content {
        const SourceFile* source = reading->opened.program->source();
        if (source == nullptr) {
            return {.note = Ui::tr(
                        "There is no source to change. “Code” has the allocations and the annotations to copy.")};
        }
        const auto isCount = [&](const auto& define) { return isSlotCount(*reading->kernel, define.first); };
        if (std::ranges::any_of(reading->request.defines, isCount)) {
            const PreparedWrite write =
                prepareWrite(*reading->opened.program, reading->request, *reading->kernel, plan, options);
            return {qs(unifiedTextDiff(write.before, write.after)),
                    (toStringList(write.obstacles) + toStringList(write.notes)).join('\n')};
        }
        Rewrite rewrite = reading->opened.program->rewrite(*reading->kernel, plan, options);
        if (follows) {
            rewrite.notes.push_back(
                Ui::tr("“Write to source” also writes the new values, and the offsets as expressions.").toStdString());
        }
        const QString diff = qs(unifiedTextDiff(*source, applyTextEdits(*source, rewrite.edits)));
        const QString notes = (toStringList(rewrite.obstacles) + toStringList(rewrite.notes)).join('\n');
        if (diff.isEmpty() && notes.isEmpty()) {
            return {.note = Ui::tr("The plan is the source's own. Drag a buffer, and the lines to write appear here.")};
        }
        return {diff, notes};
    };
}

CodePanel::CodePanel(const Session& session)
    : LiveTextPanel(session, "code", Kind::Code),
      format_(makeCombo("format", Ui::tr("Format"), 13)),
      allocations_(new QCheckBox(Ui::tr("Allocations"))) {
    for (const Dialect* dialect : pinningDialects()) {
        format_->addItem(qs(dialect->name()));
    }
    allocations_->setToolTip(Ui::tr("Declare the buffers too"));
    bar()->insertWidget(0, format_);
    bar()->insertWidget(1, allocations_);
    bar()->insertStretch(2);
    connect(format_, &QComboBox::activated, this, &CodePanel::invalidate);
    connect(allocations_, &QCheckBox::clicked, this, &CodePanel::invalidate);
}

QString CodePanel::code() {
    return prepare()().text;
}

std::function<LiveTextPanel::Content()> CodePanel::prepare() {
    if (dialect_ != document().kernel().dialect) {
        dialect_ = document().kernel().dialect;
        format_->setCurrentText(qs(dialect_));
    }
    const std::string format = format_->currentText().toStdString();
    const bool optional = document().hasSource() && format == dialect_;
    allocations_->setVisible(optional);
    const CodeOptions options{session().preferences.writeOptions(), !optional || allocations_->isChecked(),
                              document().isDesign()};
    return [kernel = document().reading()->kernel, plan = document().plan(), outcome = document().sharedOutcome(),
            format, options]() -> Content {
        const QString code = qs(inEnglish([&] { return dialectNamed(format).code(*kernel, plan, *outcome, options); }));
        return {code, code.isEmpty()                          ? Ui::tr("Nothing is pinned or declared yet.")
                      : outcome->verdict == Verdict::Rejected ? Ui::tr("This plan is rejected.")
                                                              : ""};
    };
}

}  // namespace tileplan::ui
