#pragma once

#include <QAbstractTableModel>
#include <QSortFilterProxyModel>
#include <set>

#include "ui/document/folder_survey.h"
#include "ui/theme/numbers.h"

namespace tileplan::ui {

/// A row for each kernel of a folder, in the order in which they were read.
class FolderModel : public QAbstractTableModel {
public:
    enum Column { Name, Verdict, Pool, Left, Reason, ColumnCount };

    FolderModel(const FolderSurvey& survey, QObject* parent);

    const std::vector<KernelSummary>& kernels() const { return kernels_; }
    void setFormat(NumberFormat format);
    /// "ops/add.py › add"
    QString nameOf(int row) const { return names_[row]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void take(const FolderSurvey::News& news);
    QString textOf(int row, int column) const;
    QString tipOf(int row) const;

    const FolderSurvey& survey_;
    std::vector<KernelSummary> kernels_;
    QStringList names_;
    /// Each that has had a row.
    std::set<std::filesystem::path> files_;
    NumberFormat format_ = NumberFormat::Hex;
};

/// Sorts and filters a FolderModel. Rows that are equal in the sorted column go the tightest first.
class FolderOrder : public QSortFilterProxyModel {
public:
    explicit FolderOrder(FolderModel& model);

    /// Keeps the rows that have each of the words in some column.
    void setWords(const QString& words);

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;

private:
    const FolderModel& model_;
    QStringList words_;
};

}  // namespace tileplan::ui
