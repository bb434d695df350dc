#include "ui/charts/sweep_panel.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QProgressBar>
#include <QPushButton>
#include <QTableView>
#include <algorithm>
#include <cmath>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/charts/sweep_chart.h"
#include "ui/charts/sweep_results.h"
#include "ui/document/job.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

constexpr int kProgressSteps = 200;

QString valuesAround(const QString& value) {
    constexpr qlonglong kLargest = qlonglong{1} << 40;
    if (value == "True" || value == "False") {
        return "False, True";
    }
    const qlonglong number = value.toLongLong();
    if (number < 1 || number > kLargest) {
        return value;
    }
    return number < 16 ? QString("1..%1").arg(number + 2)
                       : QString("%1, %2, %3, %4").arg(number / 2).arg(number).arg(number * 3 / 2).arg(number * 2);
}

/// 0 if the axis does not have it.
int indexOfCurrentValue(const Kernel& kernel, const SweepAxis& axis) {
    const auto parameter = std::ranges::find(kernel.parameters, axis.name, &Parameter::name);
    const auto value =
        std::ranges::find(axis.values, parameter == kernel.parameters.end() ? "" : parameter->value.value_or(""));
    return value == axis.values.end() ? 0 : static_cast<int>(value - axis.values.begin());
}

QString tally(const std::vector<SweepPoint>& points) {
    QStringList parts;
    for (const auto& [state, words] : std::initializer_list<std::pair<std::optional<FitState>, QString>>{
             {FitState::AsPinned, Ui::tr("%1 as pinned")},
             {FitState::Repinned, Ui::tr("%1 after repinning")},
             {FitState::CannotFit, Ui::tr("%1 cannot fit")},
             {FitState::Undecided, Ui::tr("%1 undecided")},
             {{}, Ui::tr("%1 unreadable")}}) {
        if (const auto count = std::ranges::count(points, state, &SweepPoint::state); count > 0) {
            parts << words.arg(qs(formatGrouped(count)));
        }
    }
    return Ui::tr("%1. ★ marks the largest. Click a point to open it.").arg(withCommas(parts));
}

}  // namespace

SweepPanel::SweepPanel(const Session& session)
    : Panel(session, "sweep"),
      job_(new Job(this)),
      progress_(new QProgressBar),
      status_(new ElidedLabel(Emphasis::Muted)),
      grid_(new SweepGrid(this)),
      table_(new QTableView),
      chart_(makeChart("sweepChart", Ui::tr("Each pool's use against its capacity"), [this](QPointF at) {
          return describePoint(grid_->point(rowAt(at), column_), this->session().format());
      })) {
    status_->setObjectName("sweepStatus");
    progress_->setRange(0, kProgressSteps);
    progress_->setTextVisible(false);
    progress_->setFixedSize(140, 8);
    QBoxLayout* line = makeRow(nullptr, 0, 8);
    line->addWidget(status_, 1);
    line->addWidget(progress_);
    QBoxLayout* results = makeRow(nullptr, 0, 4);
    results->addWidget(table_, 3);
    results->addWidget(chart_->widget(), 2);
    QBoxLayout* column = makeColumn(this, 0, 5);
    column->setContentsMargins(14, 8, 10, 4);
    column->addLayout(makeControls());
    column->addLayout(line);
    column->addLayout(results, 1);
    setUpResults();
    setFocusProxy(fields_[0].name);
    stop();
    showResults({}, {});
    connect(&document(), &Document::opened, this, [this] {
        stop();
        names_.clear();
        for (const AxisFields& fields : fields_) {
            fields.name->clear();
            suggestValues(fields);
        }
        showResults({}, {});
    });
}

QLayout* SweepPanel::makeControls() {
    QBoxLayout* row = makeRow(nullptr, 0, 6);
    fields_ = {{{makeCombo("sweepName", Ui::tr("Parameter to sweep"), 9), new QLineEdit},
                {makeCombo("sweepSecondName", Ui::tr("Second parameter"), 9), new QLineEdit}}};
    fields_[0].values->setObjectName("sweepValues");
    fields_[1].values->setObjectName("sweepSecondValues");
    for (const AxisFields& fields : fields_) {
        fields.values->setFont(codeFont());
        fields.values->setAccessibleName(Ui::tr("Values"));
        fields.values->setToolTip(Ui::tr("Values with commas between them. 64..256:32 is every 32nd from 64 to 256."));
        row->addWidget(fields.name);
        row->addWidget(fields.values, 1);
        connect(fields.name, &QComboBox::activated, this, [this, fields] { suggestValues(fields); });
        connect(fields.values, &QLineEdit::returnPressed, this, &SweepPanel::run);
    }
    run_ = makeButton({}, "runSweep", this, [this] {
        if (job_->running()) {
            stop();
            showStatus(Ui::tr("Cancelled."));
        } else {
            run();
        }
    });
    row->addWidget(run_);
    return row;
}

void SweepPanel::setUpResults() {
    table_->setObjectName("sweepGrid");
    table_->setAccessibleName(Ui::tr("Verdicts"));
    table_->setModel(grid_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->setWordWrap(false);
    table_->setCornerButtonEnabled(false);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    table_->horizontalHeader()->setResizeContentsPrecision(50);
    table_->setMinimumHeight(1);
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& at) { openPoint(at.row(), at.column()); });
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& at) { openPoint(at.row(), at.column()); });
    connect(table_->selectionModel(), &QItemSelectionModel::currentColumnChanged, this, [this](const QModelIndex& at) {
        column_ = std::max(0, at.column());
        drawColumn();
    });
    chart_->clicked = [this](QPointF at) { openPoint(rowAt(at), column_); };
}

void SweepPanel::refresh() {
    if (document().isDragging()) {
        return;
    }
    listParameters();
    grid_->setFormat(session().format());
    drawColumn();
    if (job_->running()) {
        return;
    }
    if (grid_->points().empty()) {
        showStatus(names_.isEmpty() ? Ui::tr("This kernel has no parameter to sweep.")
                                    : Ui::tr("Does it fit at other sizes? Choose a parameter or two, and press Run."));
    } else {
        showStatus(isCurrent() ? tally(grid_->points())
                               : Ui::tr("The plan has changed since this sweep. Run it again."));
    }
}

void SweepPanel::listParameters() {
    constexpr int kArrowRoom = 32;
    constexpr int kWidestName = 190;
    QStringList names;
    QStringList rest;
    for (const Parameter& parameter : document().kernel().parameters) {
        (parameter.isKnob ? names : rest).append(qs(parameter.name));
    }
    names += rest;
    run_->setEnabled(!names.isEmpty());
    if (names == names_) {
        return;
    }
    names_ = names;
    for (const AxisFields& fields : fields_) {
        const QString chosen = fields.name->currentText();
        fields.name->clear();
        fields.name->addItems(fields.name == fields_[0].name ? names : QStringList(Ui::tr("(no second)")) + names);
        fields.name->setCurrentText(chosen);
        fields.name->setMinimumWidth(std::min(fields.name->view()->sizeHintForColumn(0) + kArrowRoom, kWidestName));
        if (fields.name->currentText() != chosen) {
            suggestValues(fields);
        }
    }
}

void SweepPanel::suggestValues(const AxisFields& fields) {
    const std::vector<Parameter>& parameters = document().kernel().parameters;
    const auto found = std::ranges::find(parameters, fields.name->currentText().toStdString(), &Parameter::name);
    fields.values->setEnabled(found != parameters.end());
    fields.values->setText(found != parameters.end() ? valuesAround(qs(found->value.value_or(""))) : QString());
}

SweepPanel::Basis SweepPanel::basisFor(const std::vector<SweepAxis>& axes) const {
    Basis basis{document().reading()->opened.program, document().reading()->request, document().edits()};
    for (const SweepAxis& axis : axes) {
        basis.request.defines.erase(axis.name);
    }
    return basis;
}

std::vector<SweepAxis> SweepPanel::typedAxes() const {
    std::vector<SweepAxis> axes;
    for (const AxisFields& fields : fields_) {
        if (names_.contains(fields.name->currentText())) {
            axes.push_back(
                {fields.name->currentText().toStdString(), parseSweepValues(fields.values->text().toStdString())});
        }
    }
    if (axes.empty() || (axes.size() > 1 && axes.front().name == axes.back().name)) {
        throw InputError("Choose one parameter, or two different ones.");
    }
    return axes;
}

bool SweepPanel::isCurrent() const {
    Basis now = basisFor(grid_->axes());
    now.edits = now.edits == openedEdits_ ? basis_.edits : now.edits;
    return now == basis_;
}

void SweepPanel::run() {
    std::vector<SweepAxis> axes;
    try {
        axes = typedAxes();
    } catch (const InputError& error) {
        showStatus(qs(error.message()), true);
        return;
    }
    run_->setText(Ui::tr("Cancel"));
    progress_->setValue(0);
    progress_->show();
    showStatus(Ui::tr("Sweeping…"));
    job_->start(
        [this, axes, basis = basisFor(axes),
         pinnedFor = document().pinnedForReader()](const std::stop_token& token) -> Job::Callback {
            int reported = 0;
            const auto progress = [&](std::size_t done, std::size_t total) {
                if (const auto step = static_cast<int>(done * kProgressSteps / total); step > reported) {
                    reported = step;
                    job_->report([this, step] { progress_->setValue(step); });
                }
            };
            std::vector<SweepPoint> points = summarise(sweepWithFit(
                {.program = &*basis.program, .read = basis.request, .edits = basis.edits, .steps = {.calls = true}},
                axes, {pinnedFor(token)}, progress, token));
            return [this, axes, basis, points = std::move(points)] {
                stop();
                basis_ = basis;
                openedEdits_.reset();
                showResults(axes, points);
            };
        },
        [this](const QString& message) {
            stop();
            showStatus(message, true);
        });
}

void SweepPanel::stop() {
    job_->cancel();
    run_->setText(Ui::tr("Run"));
    progress_->hide();
}

void SweepPanel::showResults(std::vector<SweepAxis> axes, std::vector<SweepPoint> points) {
    column_ = axes.size() > 1 ? indexOfCurrentValue(document().kernel(), axes.back()) : 0;
    grid_->setResults(std::move(axes), std::move(points));
    table_->setVisible(!grid_->points().empty());
    table_->resizeColumnsToContents();
    const int wanted = table_->horizontalHeader()->length() + table_->verticalHeader()->sizeHint().width() + 16;
    table_->setMaximumWidth(wanted);

    drawColumn();
    invalidate();
}

void SweepPanel::showStatus(const QString& text, bool error) {
    setEmphasis(status_, error ? Emphasis::Error : Emphasis::Muted);
    status_->setText(text);
}

void SweepPanel::drawColumn() {
    const Theme& theme = themeOf(palette());
    chart_->draw(sweepChart(*grid_, column_, theme), theme);
}

int SweepPanel::rowAt(QPointF value) const {
    return static_cast<int>(std::clamp<long>(std::lround(value.x()), 0, grid_->rowCount() - 1));
}

void SweepPanel::openPoint(int row, int column) {
    table_->setCurrentIndex(grid_->index(row, column));
    ReadRequest request = document().request();
    QStringList words;
    const SweepPoint& point = grid_->point(row, column);
    for (const auto& [name, value] : point.values) {
        request.defines[name] = value;
        words << qs(name) << qs(value);
    }
    const QString title = words.size() == 2
                              ? Ui::tr("Set %1 to %2").arg(words[0], words[1])
                              : Ui::tr("Set %1 to %2 and %3 to %4").arg(words[0], words[1], words[2], words[3]);
    // What the user has changed since the sweep stays.
    if (!point.state || !isCurrent()) {
        document().setRequest(std::move(request), title);
        return;
    }
    if (point.state == FitState::Repinned) {
        document().noteFollowsValues();
    }
    openedEdits_ = point.edits;
    document().setRequestAndEdits(std::move(request), point.edits, title);
}

}  // namespace tileplan::ui
