#include "ui/panels/fit_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QProgressBar>
#include <QScrollArea>
#include <algorithm>

#include "planner_core/project/fit_calls.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"
#include "ui/panels/fit_effects.h"
#include "ui/panels/fix_button.h"
#include "ui/widgets/flow_layout.h"

namespace tileplan::ui {

FitBar::FitBar(const Session& session)
    : Banner("fitBar", &Theme::accent),
      session_(session),
      search_(new Job(this)),
      progress_(new QProgressBar),
      reasons_(makeParagraph()),
      effects_(new FitEffects(session)),
      reductions_(new FlowLayout(6)) {
    progress_->setFixedSize(110, 8);
    progress_->setTextVisible(false);
    addWidget(progress_);
    apply_ = addButton(Ui::tr("Apply"), "applyFit", [this] {
        session_.document.apply(std::exchange(changes_, {}), Ui::tr("Make it fit"));
        dismiss();
    });
    setEmphasis(apply_, Emphasis::Primary);
    dismiss_ = addButton({}, "dismissFit", [this] { dismiss(); });
    auto* content = new QWidget;
    QBoxLayout* details = makeColumn(content, 0, 6);
    details->addWidget(reasons_);
    details->addLayout(reductions_);
    details_ = makeScroller(content);
    content->setAutoFillBackground(false);
    details_->viewport()->setAutoFillBackground(false);
    column()->addWidget(details_);
    column()->addWidget(effects_);
    setTabOrder(dismiss_, effects_);
    connect(&session.document, &Document::planChanged, this, &FitBar::dismiss);
}

void FitBar::start(PoolId pool) {
    clearResult();
    setTone(&Theme::accent);
    setMessage(Ui::tr("Searching for the nearest plan that fits…"));
    progress_->setRange(0, 0);
    progress_->show();
    dismiss_->setText(Ui::tr("Cancel"));
    dismiss_->setFocus();
    search_->start(
        [this, pool, kernel = session_.document.reading()->kernel, calls = session_.document.reading()->calls,
         edits = session_.document.edits(),
         plan = session_.document.plan()](const std::stop_token& stop) -> Job::Callback {
            const auto progress = [this](const std::string& line) {
                search_->report([this, line] { setMessage(qs(line)); });
            };
            const FitResult result =
                fitAllCalls(kernel, plan, edits, calls, {.pool = pool, .progress = progress}, stop);
            return [this, result, waits = waitsAddedBy(*kernel, plan, result.changes)] { showResult(result, waits); };
        },
        [this](const QString& message) { showResult({.summary = message.toStdString()}); });
}

void FitBar::dismiss() {
    if (isHidden()) {
        return;
    }
    if (isAncestorOf(QApplication::focusWidget())) {
        emit leaving();
    }
    search_->cancel();
    clearResult();
    setMessage({});
}

void FitBar::showResult(const FitResult& result, const std::vector<AddedWait>& waits) {
    using Status = FitResult::Status;
    clearResult();
    changes_ = result.changes;
    setTone(result.status == Status::Least        ? &Theme::success
            : result.status == Status::Impossible ? &Theme::error
                                                  : &Theme::warning);
    setMessage(qs(result.summary));
    effects_->setEffects(waits, result.sharings);
    setOptionalText(reasons_, (toStringList(result.reasons) << effects_->summary()).join('\n').remove('`').trimmed());
    dismiss_->setText(changes_.empty() ? Ui::tr("Close") : Ui::tr("Discard"));
    QWidget* previous = effects_;
    for (const Fix& reduction : result.reductions) {
        auto* button = new FixButton(session_);
        button->setFix(reduction);
        reductions_->addWidget(button);
        button->show();
        setTabOrder(std::exchange(previous, button), button);
    }
    details_->setVisible(!reasons_->isHidden() || !result.reductions.empty());
    sizeDetails();
    if (!changes_.empty()) {
        session_.selection.showPreview(Selection::Preview::Proposal, changes_);
        apply_->show();
        if (dismiss_->hasFocus()) {
            apply_->setFocus();
        }
    }
}

void FitBar::resizeEvent(QResizeEvent* event) {
    Banner::resizeEvent(event);
    sizeDetails();
}

void FitBar::sizeDetails() {
    constexpr int kMostLines = 11;
    const int wanted = details_->widget()->heightForWidth(column()->contentsRect().width());
    details_->setFixedHeight(std::clamp(wanted, 0, kMostLines * fontMetrics().lineSpacing()));
}

void FitBar::clearResult() {
    changes_.clear();
    session_.selection.endPreview(Selection::Preview::Proposal);
    // A range stops the animation.
    progress_->setRange(0, 1);
    progress_->hide();
    apply_->hide();
    reasons_->hide();
    details_->hide();
    effects_->setEffects({}, {});
    while (const QLayoutItem* item = reductions_->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
}

}  // namespace tileplan::ui
