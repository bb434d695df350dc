#include "ui/window/workspace.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTimer>
#include <algorithm>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/charts/occupancy_panel.h"
#include "ui/charts/sweep_panel.h"
#include "ui/panels/buffer_table.h"
#include "ui/panels/fit_bar.h"
#include "ui/panels/inspector.h"
#include "ui/panels/order_bar.h"
#include "ui/panels/palette_panel.h"
#include "ui/panels/parameter_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/panels/source_panel.h"
#include "ui/panels/text_panels.h"
#include "ui/ruler/ruler_view.h"
#include "ui/widgets/find_bar.h"
#include "ui/widgets/tabs.h"
#include "ui/window/commands.h"
#include "ui/window/knob_drag.h"
#include "ui/window/ruler_binding.h"

namespace tileplan::ui {
namespace {

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    return splitter;
}

/// Keeps the place of `panels` in a splitter while they are not yet shown.
QWidget* placeFor(QWidget* panels) {
    auto* place = new QWidget;
    makeColumn(place, 0, 0)->addWidget(panels);
    return place;
}

}  // namespace

Workspace::Workspace(const Session& session)
    : session_(session),
      rulers_(new RulerView),
      fitBar_(new FitBar(session)),
      orderBar_(new OrderBar(session)),
      across_(makeSplitter("across", Qt::Horizontal)),
      left_(makeSplitter("left", Qt::Vertical)),
      centre_(makeSplitter("centre", Qt::Vertical)),
      right_(makeSplitter("right", Qt::Vertical)),
      bottomTabs_(new Tabs("bottomTabs")),
      rightTabs_(new Tabs("rightTabs")) {
    // The bars are under the rulers, so that those stay where they are as a bar comes and goes.
    auto* stage = new QWidget;
    QBoxLayout* column = makeColumn(stage, 0, 0);
    column->addWidget(rulers_, 1);
    column->addWidget(orderBar_);
    column->addWidget(fitBar_);
    centre_->addWidget(stage);
    centre_->addWidget(placeFor(bottomTabs_));
    centre_->setStretchFactor(0, 1);
    auto* inspectorPlace = new QWidget;
    inspectorColumn_ = makeColumn(inspectorPlace, 0, 0);
    right_->addWidget(rightTabs_);
    right_->addWidget(inspectorPlace);
    right_->setStretchFactor(0, 1);
    across_->addWidget(placeFor(left_));
    across_->addWidget(centre_);
    across_->addWidget(placeFor(right_));
    across_->setStretchFactor(1, 1);
    makeColumn(this, 0, 0)->addWidget(across_);
    rulers_->setObjectName("rulers");
    setFocusProxy(rulers_);
    connectRulers();
}

template <typename Made>
Made* Workspace::forwardStatus(Made* panel) {
    connect(panel, &Panel::statusMessage, this, &Workspace::statusMessage);
    return panel;
}

void Workspace::populate(const Commands& commands) {
    commands_ = &commands;
    populateTabs();
    restoreLayout();

    connect(centre_, &QSplitter::splitterMoved, this, [this] { balancing_ = false; });
    connect(bottomTabs_, &QTabWidget::currentChanged, this, &Workspace::balance);
    // Queued, so that the rulers have the new kernel by then.
    connect(
        &session_.document, &Document::kernelChanged, this,
        [this] {
            if (!rulers_->isResizing()) {
                balance();
            }
        },
        Qt::QueuedConnection);
    connect(&session_.document, &Document::compared, this, &Workspace::balance, Qt::QueuedConnection);
    connect(&session_.selection, &Selection::problemSelected, this, [this] {
        // Not under the pointer, if the problem was chosen by a click in its panel.
        if (!bottomTabs_->underMouse()) {
            balance();
        }
    });
    connect(&session_.document, &Document::opened, this, &Workspace::followDocument);
    // A new title lays the tabs out again, which no drag should pay for at each step.
    auto* counter = new QTimer(this);
    counter->setSingleShot(true);
    counter->setTimerType(Qt::PreciseTimer);
    counter->callOnTimeout(this, &Workspace::countProblems);
    connect(&session_.document, &Document::planChanged, this, [this, counter] {
        if (!session_.document.isDragging()) {
            countProblems();
        } else if (!counter->isActive()) {
            counter->start(Panel::bookTurn());
        }
    });
    connect(&session_.document, &Document::lateProblemsChanged, this, &Workspace::countProblems);
    connect(&session_.preferences, &Preferences::changed, this, &Workspace::countProblems);
    connect(&session_.selection, &Selection::lineRequested, this,
            [this](const SourcePos& where) { source().showLine(where); });
}

void Workspace::populateRight(const Commands& commands) {
    inspector_ =
        forwardStatus(new Inspector(session_, {commands["pin"], commands["free"], commands["lock"], commands["swap"],
                                               commands["waits"], commands["editBuffer"], commands["remove"]}));
    connect(inspector_, &Inspector::entered, this, [this] { rulers_->setFocus(); });
    inspectorColumn_->addWidget(inspector_);
}

void Workspace::populateLeft(const Commands& commands) {
    parameters_ = forwardStatus(new ParameterPanel(session_, commands["addValue"]));
    connect(parameters_, &ParameterPanel::entered, this, [this] { rulers_->setFocus(); });
    connect(parameters_, &ParameterPanel::needsRoom, this, [this](int more) {
        const QList<int> sizes = left_->sizes();
        left_->setSizes({sizes[0] + more, sizes[1] - more});
    });
    table_ = forwardStatus(new BufferTable(session_));
    connect(table_, &BufferTable::menuRequested, this,
            [this](const QPoint& at) { emit menuRequested(at, session_.selection.current() != kNoStorage); });
    connect(table_, &BufferTable::chosen, this, [this] {
        rulers_->zoomToSelection();
        rulers_->setFocus();
    });
    auto* buffers = new QWidget;
    bufferColumn_ = makeColumn(buffers, 0, 0);
    bufferColumn_->addWidget(table_, 1);
    left_->addWidget(parameters_);
    left_->addWidget(buffers);
    left_->setStretchFactor(1, 1);
}

void Workspace::populateTabs() {
    bottomTabs_->addPage(Ui::tr("Problems"), [this] {
        ProblemsPanel* panel = forwardStatus(new ProblemsPanel(session_));
        connect(panel, &ProblemsPanel::fixApplied, this, [this] {
            // The zoom was on bytes that the fix has cleared.
            if (session_.selection.problem() >= 0) {
                rulers_->resetZoom();
            }
            rulers_->setFocus();
        });
        return panel;
    });
    bottomTabs_->addPage(Ui::tr("Occupancy"), [this] { return forwardStatus(new OccupancyPanel(session_)); });
    bottomTabs_->addPage(Ui::tr("Sweep"), [this] { return forwardStatus(new SweepPanel(session_)); });
    rightTabs_->addPage(Ui::tr("Source"), [this] {
        return forwardStatus(new SourcePanel(session_, {(*commands_)["openInEditor"], (*commands_)["wideSource"]}));
    });
    rightTabs_->addPage(Ui::tr("Changes"), [this] { return forwardStatus(new ChangesPanel(session_)); });
    rightTabs_->addPage(Ui::tr("Code"), [this] { return forwardStatus(new CodePanel(session_)); });
}

void Workspace::connectRulers() {
    bindRulers(*rulers_, session_);
    bindKnobDrag(*rulers_, session_.document);
    connect(rulers_, &RulerView::resizeBegan, this, [this] { orderBar_->hold(true); });
    connect(rulers_, &RulerView::resizeEnded, this, [this] { orderBar_->hold(false); });
    connect(rulers_, &RulerView::wholeWindowWanted, this, &Workspace::makeRoomForRulers);
    connect(rulers_, &RulerView::refused, this, &Workspace::statusMessage);
    connect(rulers_, &RulerView::problemRequested, this, [this] { reveal(Place::Problems); });
    connect(rulers_, &RulerView::offsetEditRequested, this, &Workspace::editOffset);
    connect(rulers_, &RulerView::menuRequested, this, [this](const QPoint& at, PoolId pool, StorageId storage) {
        session_.selection.selectPool(pool);
        emit menuRequested(at, storage != kNoStorage);
    });
    connect(rulers_, &RulerView::bufferDropped, this, [this](const QByteArray& payload, PoolId pool, Bytes offset) {
        if (palette_ != nullptr) {
            palette_->add(payload, pool, offset);
            rulers_->setFocus();
        }
    });
    connect(fitBar_, &FitBar::leaving, this, [this] { rulers_->setFocus(); });
}

void Workspace::followDocument() {
    if (held_) {
        return;
    }
    releasePanels();
    const bool design = session_.document.isDesign();
    if (design && palette_ == nullptr) {
        palette_ = forwardStatus(new PalettePanel(session_));
        bufferColumn_->insertWidget(0, palette_);
    }
    if (palette_ != nullptr) {
        palette_->setVisible(design);
    }
    const bool wasDesign = !rightTabs_->isTabVisible(tabOf(Place::Source));
    rightTabs_->setTabVisible(tabOf(Place::Source), !design);
    rightTabs_->setTabVisible(tabOf(Place::Changes), !design);
    if (design != wasDesign) {
        rightTabs_->setCurrentIndex(tabOf(design ? Place::Code : Place::Source));
    }
    // As much room as the parameters need, up to a third or so, and what a short list of buffers leaves.
    const int total = std::max(left_->height(), window()->height() - 90);
    const auto buffers = static_cast<int>(session_.document.kernel().storages.size());
    const int spare = design ? 0 : total - (std::max(buffers, 4) + 6) * (fontMetrics().height() + 7);
    const int height = std::min(parameters_->wantedHeight(), std::max(total * 2 / 5, spare));
    left_->setSizes({height, total - height});
    balance();
}

void Workspace::countProblems() {
    const int count = session_.document.isOpen() ? session_.shownProblems() : 0;
    const QString title = count > 0 ? Ui::tr("Problems (%1)").arg(qs(formatGrouped(count))) : Ui::tr("Problems");
    if (bottomTabs_->tabText(tabOf(Place::Problems)) != title) {
        bottomTabs_->setTabText(tabOf(Place::Problems), title);
    }
}

ProblemsPanel& Workspace::problems() {
    return *static_cast<ProblemsPanel*>(reveal(Place::Problems));
}

SourcePanel& Workspace::source() {
    return *static_cast<SourcePanel*>(reveal(Place::Source));
}

CodePanel& Workspace::code() {
    return *static_cast<CodePanel*>(reveal(Place::Code));
}

void Workspace::makeItFit(PoolId pool) {
    // Any buffer may move, so the preview needs the whole of each pool.
    rulers_->resetZoom();
    fitBar_->start(pool);
}

void Workspace::find() {
    if (rightTabs_->currentIndex() == tabOf(Place::Source) && rightTabs_->isAncestorOf(window()->focusWidget())) {
        source().findBar().start();
        return;
    }
    reveal(Place::Buffers);
    table_->startFinding();
}

BufferTable& Workspace::table() {
    releasePanels();
    return *table_;
}

void Workspace::editOffset() {
    releasePanels();
    setShown(Side::Right, true);
    inspector_->editOffset();
}

void Workspace::editVersions() {
    releasePanels();
    setShown(Side::Right, true);
    inspector_->editVersions();
}

void Workspace::goTo(Place place) {
    QWidget* panel = reveal(place);
    if (place == Place::Parameters) {
        parameters_->focusParameter();
    } else if (place == Place::Problems && session_.shownProblems() > 0) {
        problems().step(session_.selection.problem() < 0 ? 1 : 0);
    } else if (panel != nullptr && (place == Place::Rulers || panel->focusProxy() != nullptr)) {
        panel->setFocus(Qt::ShortcutFocusReason);
    }
}

QWidget* Workspace::reveal(Place place) {
    if (place == Place::Rulers) {
        return rulers_;
    }
    releasePanels();
    if (place < Place::Problems) {
        setShown(Side::Left, true);
        return place == Place::Parameters ? static_cast<QWidget*>(parameters_)
               : place == Place::Palette  ? static_cast<QWidget*>(palette_)
                                          : table_;
    }
    const bool bottom = place < Place::Source;
    setShown(bottom ? Side::Bottom : Side::Right, true);
    return (bottom ? bottomTabs_ : rightTabs_)->raisePage(tabOf(place));
}

}  // namespace tileplan::ui
