#include "ui/window/top_bar.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QPainter>
#include <QTimer>
#include <QToolButton>
#include <algorithm>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/window/commands.h"
#include "ui/window/file_actions.h"

namespace tileplan::ui {

/// The verdict, always in sight. It has one width, so that a drag lays nothing out afresh.
class VerdictPill : public QAbstractButton {
public:
    VerdictPill() {
        setObjectName("verdict");
        setFont(scaledFont(font(), 1, QFont::DemiBold));
        setFocusPolicy(Qt::NoFocus);
        setFixedSize(fontMetrics().horizontalAdvance("!  " + Ui::tr("Accepted: %1 missing waits").arg(888)) + 24,
                     fontMetrics().height() + 12);
    }

    void setOutcome(const Outcome& outcome) {
        standing_ = standingOf(outcome);
        const int warnings = outcome.count(Severity::Warning);
        const auto races = std::ranges::count(outcome.diagnostics, Code::MissingWait, &Diagnostic::code);
        if (standing_ == Standing::Rejected) {
            say(Ui::tr("Rejected: %1").arg(countText(outcome.count(Severity::Error), Severity::Error)),
                Ui::tr("A rule is broken, whatever the scheduler chooses. Click, or press F8, to see which."));
        } else if (standing_ == Standing::Undecided) {
            say(Ui::tr("Undecided: %1").arg(countText(outcome.count(Severity::Doubt), Severity::Doubt)),
                Ui::tr("The answer depends on an unknown value, on the compiler's own choice, or on which pipe runs "
                       "first. "
                       "Click to see which."));
        } else if (races > 0) {
            say(plural(races, Ui::tr("Accepted: %1 missing wait"), Ui::tr("Accepted: %1 missing waits")),
                Ui::tr("The layout breaks no rule, but the result may differ from run to run. Click to see why."));
        } else if (warnings > 0) {
            say(Ui::tr("Accepted: %1").arg(countText(warnings, Severity::Warning)),
                Ui::tr("No rule is broken, but something may be wrong. Click to see what."));
        } else {
            say(Ui::tr("Accepted"), Ui::tr("No rule is broken, whatever the scheduler chooses."));
        }
    }

protected:
    void paintEvent(QPaintEvent*) override {
        if (text().isEmpty()) {
            return;
        }
        const Tone& tone = themeOf(palette()).*toneOf(standing_);
        const QString caption = markOf(standing_) + "  " + text();
        QRectF pill = QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5);
        pill.setLeft(std::max(0.5, pill.right() - fontMetrics().horizontalAdvance(caption) - 32));
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setBrush(tone.wash);
        painter.setPen(mix(tone.wash, tone.ink, 0.6));
        painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
        painter.setPen(tone.ink);
        painter.drawText(pill, Qt::AlignCenter, caption);
    }

private:
    void say(const QString& caption, const QString& meaning) {
        setText(caption);
        setToolTip(meaning);
    }

    Standing standing_ = Standing::Clean;
};

TopBar::TopBar(const Session& session, FileActions& files)
    : session_(session),
      files_(files),
      kernels_(makeCombo("kernels", Ui::tr("Kernel"), 26)),
      targets_(makeCombo("targets", Ui::tr("Target"), 8)),
      busy_(new ElidedLabel(Emphasis::Muted)),
      verdict_(new VerdictPill) {
    setObjectName("topBar");
    setMovable(false);
    setContextMenuPolicy(Qt::PreventContextMenu);
    busy_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    busy_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QComboBox* combo : {kernels_, targets_}) {
        // Letters are commands, and must not switch the kernel.
        combo->setFocusPolicy(Qt::NoFocus);
        combo->setEnabled(false);
    }
    connect(kernels_, &QComboBox::activated, this, &TopBar::chooseKernel);
    connect(targets_, &QComboBox::activated, this, &TopBar::chooseTarget);
    connect(&session.document, &Document::kernelChanged, this, &TopBar::listChoices);
    connect(&session.document, &Document::requestFailed, this, &TopBar::listChoices);
    connect(&session.document, &Document::statusChanged, this, &TopBar::showStatus);
    connect(&session.document, &Document::progressed, this, [this](const QString& step) {
        step_ = step;
        if (!busy_->text().isEmpty()) {
            showProgress();
        }
    });
    for (const auto changed : {&Document::planChanged, &Document::lateProblemsChanged}) {
        connect(&session.document, changed, this, [this] { verdict_->setOutcome(session_.document.outcome()); });
    }
}

void TopBar::populate(const Commands& commands) {
    QAction* back = addButton(commands["backToFolder"]);
    back->setVisible(false);
    connect(commands["backToFolder"], &QAction::enabledChanged, this, [this, back](bool enabled) {
        back->setVisible(enabled);
        makeRoom();
    });
    QAction* open = addButton(commands["open"]);
    addWidget(kernels_);
    addWidget(targets_);
    QAction* divider = addSeparator();
    QAction* undo = addButton(commands["undo"]);
    QAction* redo = addButton(commands["redo"]);
    addSeparator();
    spare_ = {open, redo, undo, divider, addButton(commands["fit"])};
    write_ = addButton(commands["write"], true);
    commands["exportCode"]->setIconText(Ui::tr("Export code…"));
    export_ = addButton(commands["exportCode"], true);
    addWidget(busy_);
    commands["cancelReading"]->setIconText(Ui::tr("Cancel"));
    cancel_ = addWidget(makeLink(commands["cancelReading"]));
    cancel_->setVisible(false);
    addWidget(verdict_);
    connect(verdict_, &QAbstractButton::clicked, commands["nextProblem"], &QAction::trigger);
    showStatus();
}

void TopBar::resizeEvent(QResizeEvent* event) {
    QToolBar::resizeEvent(event);
    makeRoom();
}

void TopBar::makeRoom() {
    const int spacing = style()->pixelMetric(QStyle::PM_ToolBarItemSpacing);
    const auto widthOf = [&](QAction* action) {
        const QWidget* widget = widgetForAction(action);
        return std::clamp(widget->sizeHint().width(), widget->minimumWidth(), widget->maximumWidth()) + spacing;
    };
    int excess = 2 * spacing - width();
    for (QAction* action : actions()) {
        excess += action->isVisible() || spare_.contains(action) ? widthOf(action) : 0;
    }
    for (QAction* action : std::as_const(spare_)) {
        action->setVisible(excess <= 0);
        excess -= widthOf(action);
    }
}

void TopBar::pickKernel() {
    kernels_->showPopup();
}

void TopBar::pickTarget() {
    targets_->showPopup();
}

QAction* TopBar::addButton(QAction* action, bool primary) {
    auto* button = new QToolButton;
    button->setObjectName(action->objectName() + "Button");
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus);
    setEmphasis(button, primary ? Emphasis::Primary : Emphasis::Outlined);
    // Each time that the bar's own action is shown, it makes the button as enabled as it is itself.
    QAction* place = addWidget(button);
    place->setEnabled(action->isEnabled());
    connect(action, &QAction::enabledChanged, place, &QAction::setEnabled);
    return place;
}

void TopBar::listChoices() {
    constexpr int kWidestPicker = 380;
    constexpr int kArrowRoom = 40;
    const Document& document = session_.document;
    const Kernel& kernel = document.kernel();
    kernels_->clear();
    if (document.isDesign()) {
        for (const Dialect* dialect : pinningDialects()) {
            kernels_->addItem(Ui::tr("Design for %1").arg(qs(dialect->name())), qs(dialect->name()));
        }
    } else {
        for (const KernelEntry& entry : document.reading()->kernels) {
            const QString title = pathText(document.sourcePath().filename()) + " › " + qs(entry.name);
            kernels_->addItem(
                fontMetrics().horizontalAdvance(title) + kArrowRoom <= kWidestPicker ? title : qs(entry.name),
                qs(entry.name));
        }
    }
    kernels_->setCurrentIndex(
        kernels_->findData(qs(document.isDesign() ? kernel.dialect : document.reading()->request.kernel)));
    kernels_->setFixedWidth(std::clamp(kernels_->view()->sizeHintForColumn(0) + kArrowRoom, 200, kWidestPicker));
    kernels_->view()->setMinimumWidth(std::min(700, kernels_->view()->sizeHintForColumn(0) + 24));
    kernels_->setToolTip(plainToolTip(pathText(document.sourcePath())));
    targets_->clear();
    targets_->addItems(toStringList(dialectNamed(kernel.dialect).targets()));
    targets_->setCurrentText(qs(kernel.target));
    kernels_->setEnabled(true);
    targets_->setEnabled(true);
    makeRoom();
}

void TopBar::showStatus() {
    constexpr int kPatienceMilliseconds = 250;
    const Document& document = session_.document;
    write_->setVisible(!document.isOpen() || document.hasSource());
    export_->setVisible(!write_->isVisible());
    if (document.isReading()) {
        QTimer::singleShot(kPatienceMilliseconds, this, &TopBar::showProgress);
    } else {
        showProgress();
    }
}

void TopBar::showProgress() {
    const Document& document = session_.document;
    step_ = document.isReading() ? step_ : "";
    busy_->setText(!document.isReading() ? "" : step_.isEmpty() ? Ui::tr("Reading…") : step_ + "…");
    if (cancel_->isVisible() != document.canCancelReading()) {
        cancel_->setVisible(document.canCancelReading());
        makeRoom();
    }
}

void TopBar::chooseKernel(int index) {
    Document& document = session_.document;
    const std::string name = kernels_->itemData(index).toString().toStdString();
    // The picker shows what is open until the other has been read.
    listChoices();
    if (document.isDesign()) {
        Project project = document.project();
        if (project.design->dialect != name) {
            project.design->dialect = name;
            project.request.target.clear();
            files_.complain(document.reviseDesign(project, Ui::tr("Design for %1").arg(qs(name))));
        }
    } else if (name != document.reading()->request.kernel) {
        files_.openKernel(name);
    }
}

void TopBar::chooseTarget(int index) {
    const QString target = targets_->itemText(index);
    const Kernel& kernel = session_.document.kernel();
    ReadRequest request = session_.document.request();
    request.target = target.toStdString();
    if (const auto file = kernel.otherFiles.find(request.target); file != kernel.otherFiles.end()) {
        listChoices();
        files_.open(file->second, {.target = request.target, .includeFolders = request.includeFolders});
    } else if (request.target != kernel.target) {
        session_.document.setRequest(std::move(request), Ui::tr("Target %1").arg(target));
    }
}

}  // namespace tileplan::ui
