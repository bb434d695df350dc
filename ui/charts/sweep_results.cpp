#include "ui/charts/sweep_results.h"

#include <QGuiApplication>
#include <algorithm>

#include "ui/base/strings.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

SweepPoint pointOf(const SweepRun& run) {
    SweepPoint point{.values = run.point, .state = run.fit, .edits = run.edits, .problem = run.error};
    if (!run.kernel) {
        return point;
    }
    if (run.full != kNoPool) {
        point.problem = run.reason;
        point.fault = run.kernel->pools[static_cast<std::size_t>(run.full)].name + " is full";
    } else if (run.outcome.verdict != Verdict::Accepted && !run.outcome.diagnostics.empty()) {
        const Diagnostic& first = run.outcome.diagnostics.front();
        point.problem = first.message.text();
        point.fault = first.pool == kNoPool ? std::string(entryOf(first.code).name)
                                            : run.kernel->pools[static_cast<std::size_t>(first.pool)].name + " " +
                                                  std::string(entryOf(first.code).name);
    }
    for (std::size_t id = 0; id < run.kernel->pools.size(); ++id) {
        if (const Pool& pool = run.kernel->pools[id]; !run.outcome.pools[id].blocks.empty() && pool.capacity > 0) {
            const Occupancy bytes = occupancyOf(*run.kernel, run.outcome, static_cast<PoolId>(id));
            point.pools.push_back({pool.name, bytes.used() + bytes.unplaced, bytes.padding, pool.capacity,
                                   bytes.unplaced, estimateMark(run.outcome, static_cast<PoolId>(id))});
        }
    }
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

ToneRole toneOf(FitState state) {
    return state == FitState::AsPinned    ? &Theme::success
           : state == FitState::Repinned  ? &Theme::accent
           : state == FitState::CannotFit ? &Theme::error
                                          : &Theme::warning;
}

QString describePoint(const SweepPoint& point, NumberFormat format) {
    QStringList values;
    for (const auto& [name, value] : point.values) {
        values.append(qs(name + " = " + value));
    }
    QStringList lines{values.join(", ") + ": " + qs(point.state ? describeFitState(*point.state) : "cannot be read")};
    if (point.isUnbeaten) {
        lines.append("No larger point fits.");
    }
    if (!point.problem.empty()) {
        lines.append(qs(point.problem));
    }
    for (const PoolUse& use : point.pools) {
        lines.append(qs(use.pool) + ": " + use.mark + sizeText(use.used - use.unplaced, format) + " of " +
                     sizeText(use.capacity, format) +
                     (use.padding > 0 ? ", of which padding takes " + sizeText(use.padding, format) : "") +
                     (use.unplaced > 0 ? "; no room for another " + sizeText(use.unplaced, format) : ""));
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
    const Theme& theme = themeOf(QGuiApplication::palette());
    const Tone tone = cell.state ? theme.*toneOf(*cell.state) : Tone{theme.muted, theme.canvas};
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
        return "unreadable";
    }
    QString text = point.state == FitState::CannotFit   ? markOf(Verdict::Rejected)
                   : point.state == FitState::Undecided ? markOf(Verdict::Undecided)
                                                        : markOf(Verdict::Accepted);
    text += point.state == FitState::Repinned ? " repinned," : "";
    if (!point.fault.empty()) {
        text += qs(" " + point.fault);
    } else if (const auto fullest = std::ranges::max_element(point.pools, {}, &PoolUse::percent);
               fullest != point.pools.end()) {
        text += QString(" %1 %2%3%").arg(qs(fullest->pool), fullest->mark.trimmed()).arg(fullest->percent(), 0, 'f', 0);
    }
    Bytes padding = 0;
    for (const PoolUse& use : point.pools) {
        padding += use.padding;
    }
    return text + (padding > 0 ? " · pad " + shortSizeText(padding, format_) : "") + (point.isUnbeaten ? " ★" : "");
}

QVariant SweepGrid::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool across = orientation == Qt::Horizontal;
    if (role != Qt::DisplayRole || section < 0 || section >= (across ? columnCount() : rowCount())) {
        return {};
    }
    if (across && axes_.size() == 1) {
        return "verdict";
    }
    const SweepAxis& axis = across ? axes_.back() : axes_.front();
    return qs(axis.name + " " + axis.values[static_cast<std::size_t>(section)]);
}

}  // namespace tileplan::ui
