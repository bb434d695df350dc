#include "ui/charts/sweep_results.h"

#include <QGuiApplication>
#include <algorithm>

#include "ui/base/strings.h"

namespace tileplan::ui {
namespace {

SweepPoint pointOf(const SweepRun& run) {
    SweepPoint point{.values = run.point, .state = run.fit, .edits = run.edits, .problem = run.error};
    if (!run.kernel) {
        return point;
    }
    if (run.full != kNoPool) {
        point.problem = run.reason;
        point.fault =
            Ui::tr("%1 is full").arg(qs(run.kernel->pools[static_cast<std::size_t>(run.full)].name)).toStdString();
    } else if (!isClean(run.outcome) && !run.outcome.diagnostics.empty()) {
        const Diagnostic& first = run.outcome.diagnostics.front();
        point.problem = first.message.shown();
        point.fault = first.pool == kNoPool ? std::string(entryOf(first.code).name)
                                            : run.kernel->pools[static_cast<std::size_t>(first.pool)].name + " " +
                                                  std::string(entryOf(first.code).name);
    }
    point.pools = usesOf(*run.kernel, run.outcome);
    for (PoolId pool = 0; pool < std::ssize(run.kernel->pools); ++pool) {
        point.padding += occupancyOf(*run.kernel, run.outcome, pool).padding;
    }
    const PoolUse* tightest = tightestOf(point.pools);
    point.isWarned = !isClean(run.outcome) || (tightest != nullptr && tightest->left < 0);
    return point;
}

}  // namespace

std::vector<SweepPoint> summarise(const std::vector<SweepRun>& runs) {
    std::vector<SweepPoint> points(runs.size());
    std::ranges::transform(runs, points.begin(), pointOf);
    for (const std::size_t index : unbeatenRuns(runs)) {
        points[index].isUnbeaten = true;
    }
    return points;
}

Standing SweepPoint::standing() const {
    return !state                         ? Standing::Unreadable
           : state == FitState::CannotFit ? Standing::Rejected
           : state == FitState::Undecided ? Standing::Undecided
                                          : standingOf(Verdict::Accepted, !isWarned);
}

ToneRole toneOf(const SweepPoint& point) {
    return point.standing() == Standing::Clean && point.state == FitState::Repinned ? &Theme::accent
                                                                                    : toneOf(point.standing());
}

QString describePoint(const SweepPoint& point, NumberFormat format) {
    QStringList values;
    for (const auto& [name, value] : point.values) {
        values.append(qs(name + " = " + value));
    }
    QStringList lines{labelled(
        values.join(", "), point.state ? qs(translated(describeFitState(*point.state))) : Ui::tr("cannot be read"))};
    if (point.isUnbeaten) {
        lines.append(Ui::tr("No larger point fits."));
    }
    if (!point.problem.empty()) {
        lines.append(qs(point.problem));
    }
    for (const PoolUse& use : point.pools) {
        lines.append(describe(use, format));
    }
    if (point.padding > 0) {
        lines.append(Ui::tr("Padding takes %1.").arg(sizeText(point.padding, format)));
    }
    return lines.join('\n');
}

void SweepGrid::setResults(std::vector<SweepAxis> axes, std::vector<SweepPoint> points) {
    beginResetModel();
    axes_ = std::move(axes);
    points_ = std::move(points);
    endResetModel();
}

void SweepGrid::setFormat(NumberFormat format) {
    format_ = format;
    if (!points_.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

const SweepPoint& SweepGrid::point(int row, int column) const {
    return points_[static_cast<std::size_t>(row) * static_cast<std::size_t>(columnCount()) +
                   static_cast<std::size_t>(column)];
}

int SweepGrid::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || axes_.empty() ? 0 : static_cast<int>(axes_.front().values.size());
}

int SweepGrid::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || axes_.empty() ? 0 : axes_.size() > 1 ? static_cast<int>(axes_.back().values.size()) : 1;
}

QVariant SweepGrid::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const SweepPoint& cell = point(index.row(), index.column());
    const QPalette palette = QGuiApplication::palette();
    const Theme& theme = themeOf(palette);
    const Tone tone = cell.state ? theme.*toneOf(cell) : Tone{theme.muted, theme.canvas};
    switch (role) {
        case Qt::DisplayRole:
            return cellText(cell);
        case Qt::ForegroundRole:
            return tone.ink;
        case Qt::BackgroundRole:
            return tone.wash;
        case Qt::ToolTipRole:
            return plainToolTip(describePoint(cell, format_));
        case Qt::AccessibleTextRole:
            return describePoint(cell, format_);
        default:
            return {};
    }
}

QString SweepGrid::cellText(const SweepPoint& point) const {
    if (!point.state) {
        return Ui::tr("unreadable");
    }
    QString text = qs(point.fault);
    if (const PoolUse* tightest = tightestOf(point.pools); tightest != nullptr && text.isEmpty()) {
        text = qs(tightest->pool + " " + formatPercent(*tightest));
    }
    if (point.state == FitState::Repinned) {
        text = Ui::tr("repinned, %1").arg(text);
    }
    return (markOf(point.standing()) + ' ' + text).trimmed() +
           (point.padding > 0 ? " · " + Ui::tr("pad %1").arg(sizeText(point.padding, format_)) : QString()) +
           (point.isUnbeaten ? " ★" : "");
}

QVariant SweepGrid::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool across = orientation == Qt::Horizontal;
    if (role != Qt::DisplayRole || section < 0 || section >= (across ? columnCount() : rowCount())) {
        return {};
    }
    if (across && axes_.size() == 1) {
        return Ui::tr("verdict");
    }
    const SweepAxis& axis = across ? axes_.back() : axes_.front();
    return qs(axis.name + " = " + axis.values[static_cast<std::size_t>(section)]);
}

}  // namespace tileplan::ui
