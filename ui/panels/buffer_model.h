#pragma once

#include <QAbstractTableModel>
#include <QFont>

#include "ui/base/elision.h"
#include "ui/document/session.h"
#include "ui/theme/buffer_colours.h"

namespace tileplan::ui {

/// The buffers as a table, pool by pool, each pool under a heading row.
class BufferModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Versions, Size, Padding, Offset, ColumnCount };

    BufferModel(const Session& session, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    /// Within each pool. Column -1 is the order of allocation.
    void sort(int column, Qt::SortOrder order) override;

    /// Keeps the buffers whose name, or that of a view or a scale handle, contains `text`.
    void setFilter(const QString& text);
    /// Follows a change of plan. Rows stay in their places during a drag.
    void update();

    /// kNoStorage for a heading; -1 for a storage with no row.
    StorageId storageAt(int row) const;
    int rowOf(StorageId storage) const;

signals:
    void editRefused(const QString& reason);

private:
    struct Row {
        PoolId pool = kNoPool;
        StorageId storage = kNoStorage;

        bool operator==(const Row&) const = default;
    };

    /// What the columns between the name and the offset show of a block.
    struct Measure {
        std::optional<Bytes> bytes;
        int versions = 1;
        bool open = false;
        bool declared = false;

        bool operator==(const Measure&) const = default;
    };

    std::vector<Measure> measures() const;
    std::vector<Row> arrange() const;
    bool matches(const Storage& storage) const;
    void sortStorages(std::vector<StorageId>& storages) const;
    void setRows(std::vector<Row> rows);
    void rearrange();
    QVariant text(const Block& block, int column) const;
    QVariant editValue(const Block& block, int column) const;
    QColor ink(const Block& block, int column) const;

    Session session_;
    BufferColours colours_;
    /// By storage, as tellingPlaces() gives them.
    QList<TellingPlaces> telling_;
    std::vector<Row> rows_;
    std::vector<int> rowByStorage_;
    std::vector<Measure> measures_;
    QString filter_;
    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    QFont code_;
    QFont boldCode_;
    QFont heading_;
};

}  // namespace tileplan::ui
