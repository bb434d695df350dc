#pragma once

#include <QAbstractTableModel>

#include "planner_core/placement/pool_use.h"
#include "planner_core/project/sweep.h"
#include "ui/theme/numbers.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

/// What is kept of one run of a sweep.
struct SweepPoint {
    Defines values;
    /// Nothing if it could not be read.
    std::optional<FitState> state;
    /// What gives the plan that it was judged with.
    Edits edits;
    /// It fits, and no other point that does is as large on every axis.
    bool isUnbeaten = false;
    /// The first problem, or why it could not be read.
    std::string problem;
    /// That problem in brief: "L1 overlap".
    std::string fault;
    std::vector<PoolUse> pools;
    /// In all pools.
    Bytes padding = 0;
    /// It fits, but with a warning, or only if the compiler packs a pool more tightly than our estimate.
    bool isWarned = false;

    /// What its mark and its colour say.
    Standing standing() const;
};

/// For the runs of sweepWithFit().
std::vector<SweepPoint> summarise(const std::vector<SweepRun>& runs);
/// For a point that could be read.
ToneRole toneOf(const SweepPoint& point);
/// Its values, its state, and each pool's use and padding.
QString describePoint(const SweepPoint& point, NumberFormat format);

/// A sweep's points as a grid: a row for each value of the first axis, a column for each of the second.
class SweepGrid : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setResults(std::vector<SweepAxis> axes, std::vector<SweepPoint> points);
    void setFormat(NumberFormat format);
    const std::vector<SweepAxis>& axes() const { return axes_; }
    const std::vector<SweepPoint>& points() const { return points_; }
    const SweepPoint& point(int row, int column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString cellText(const SweepPoint& point) const;

    std::vector<SweepAxis> axes_;
    std::vector<SweepPoint> points_;
    NumberFormat format_ = NumberFormat::Hex;
};

}  // namespace tileplan::ui
