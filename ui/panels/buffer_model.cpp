#include "ui/panels/buffer_model.h"

#include <QGuiApplication>
#include <QPalette>
#include <algorithm>
#include <array>
#include <compare>
#include <limits>

#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/panels/buffer_facts.h"
#include "ui/ruler/wording.h"
#include "ui/theme/fonts.h"
#include "ui/theme/theme.h"
#include "ui/widgets/plain_table.h"

namespace tileplan::ui {
namespace {

const Theme& theme() {
    return themeOf(QGuiApplication::palette());
}

QVariant alignmentOf(int column) {
    return static_cast<int>(Qt::AlignVCenter | (column == BufferModel::Name ? Qt::AlignLeft : Qt::AlignRight));
}

}  // namespace

BufferModel::BufferModel(const Session& session, QObject* parent)
    : QAbstractTableModel(parent),
      session_(session),
      code_(codeFont()),
      boldCode_(scaledFont(code_, 1, QFont::Bold)),
      heading_(scaledFont(QGuiApplication::font(), 0.88, QFont::DemiBold)) {
    const auto takeKernel = [this] {
        colours_ = BufferColours(session_.document.kernel());
        QStringList names;
        for (const Storage& storage : session_.document.kernel().storages) {
            names << oneLine(storage.name);
        }
        telling_ = tellingPlaces(names);
        setRows(arrange());
    };
    connect(&session.document, &Document::kernelAboutToChange, this, [this] { beginResetModel(); });
    connect(&session.document, &Document::kernelChanged, this, [this, takeKernel] {
        takeKernel();
        endResetModel();
    });
    if (session.document.isOpen()) {
        takeKernel();
    }
}

int BufferModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int BufferModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant BufferModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const int column = index.column();
    const Row& row = rows_[static_cast<std::size_t>(index.row())];
    if (row.storage == kNoStorage) {
        return role == Qt::DisplayRole && column == Name ? QVariant(qs(session_.pool(row.pool).name))
               : role == Qt::FontRole                    ? QVariant(heading_)
               : role == Qt::ForegroundRole              ? QVariant(theme().muted)
                                                         : QVariant();
    }
    const Block& block = *session_.document.outcome().blockOf(row.storage);
    switch (role) {
        case Qt::DisplayRole:
            return text(block, column);
        case PlainDelegate::kTellingRole:
            return column == Name ? QVariant::fromValue(telling_[row.storage]) : QVariant();
        case Qt::EditRole:
            return editValue(block, column);
        case Qt::TextAlignmentRole:
            return alignmentOf(column);
        case Qt::ForegroundRole:
            return ink(block, column);
        case Qt::DecorationRole:
            return column == Name ? QVariant(colours_.of(row.storage, theme())) : QVariant();
        case Qt::FontRole:
            return column == Offset && block.pinned     ? QVariant(boldCode_)
                   : column == Name || column == Offset ? QVariant(code_)
                                                        : QVariant();
        case Qt::ToolTipRole:
            return plainToolTip(qs(explainSize(session_.storage(row.storage), block.versions)) + '\n' +
                                standingOf(session_, row.storage));
        default:
            return {};
    }
}

QVariant BufferModel::text(const Block& block, int column) const {
    const Storage& storage = session_.storage(block.storage);
    switch (column) {
        case Name:
            return oneLine(storage.name);
        case Versions:
            return countText(block);
        case Size:
            return bytesText(storage, block, session_.format());
        case Padding: {
            const Bytes padding = paddingOf(storage, block);
            return padding > 0 ? sizeText(padding, session_.format()) : QString();
        }
        default:
            return offsetText(storage, block, session_.format());
    }
}

QVariant BufferModel::editValue(const Block& block, int column) const {
    if (column == Versions) {
        return session_.choice(block.storage).versions.value_or(0);
    }
    if (column == Offset) {
        return block.offset ? addressText(*block.offset, session_.format()) : QString();
    }
    return text(block, column);
}

QColor BufferModel::ink(const Block& block, int column) const {
    if (column == Offset && block.broken) {
        return theme().error.ink;
    }
    const bool quiet = block.dropped || session_.storage(block.storage).hidden || column == Padding ||
                       (column == Offset && !block.pinned) ||
                       (column == Versions && !session_.choice(block.storage).versions);
    return quiet ? theme().muted : theme().text;
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const std::array<QString, ColumnCount> titles{Ui::tr("name"), "×", Ui::tr("size"), Ui::tr("pad"), Ui::tr("offset")};
    const std::array<QString, ColumnCount> meanings{
        Ui::tr("As the source refers to it"), Ui::tr("Versions: grey if none are declared, ≤ if the scheduler chooses"),
        Ui::tr("All versions and padding"), Ui::tr("Bytes wasted on padding"),
        Ui::tr("Bold if pinned, ≈ if an estimate")};
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    return role == Qt::DisplayRole         ? QVariant(titles[static_cast<std::size_t>(section)])
           : role == Qt::ToolTipRole       ? QVariant(meanings[static_cast<std::size_t>(section)])
           : role == Qt::TextAlignmentRole ? alignmentOf(section)
                                           : QVariant();
}

Qt::ItemFlags BufferModel::flags(const QModelIndex& index) const {
    const StorageId storage = storageAt(index.row());
    if (storage == kNoStorage) {
        return Qt::NoItemFlags;
    }
    const Kernel& kernel = session_.document.kernel();
    const bool editable = (index.column() == Offset && refusalOf(kernel, {Change::Kind::Pin, storage, 0}).empty()) ||
                          (index.column() == Versions && takesCount(kernel, storage));
    return Qt::ItemIsEnabled | Qt::ItemIsSelectable | (editable ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool BufferModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    // An editor that is opened and left must not pin a free buffer where it lies.
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable) || value == data(index, role)) {
        return false;
    }
    const StorageId storage = storageAt(index.row());
    const QString refusal = index.column() == Offset ? typeOffset(session_, storage, value.toString())
                                                     : declareVersions(session_, storage, value.toInt());
    if (!refusal.isEmpty()) {
        emit editRefused(refusal);
        return false;
    }
    emit dataChanged(index, index);
    return true;
}

void BufferModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    rearrange();
}

void BufferModel::setFilter(const QString& text) {
    filter_ = text;
    rearrange();
}

void BufferModel::update() {
    if (sortColumn_ > Name && !session_.document.isDragging()) {
        rearrange();
    }
    // Most steps of a drag change offsets alone, and painting every cell would take longer than the rulers do.
    const std::vector<Measure> before = std::exchange(measures_, measures());
    const bool offsetsAlone = session_.document.isDragging() && before == measures_;
    if (!rows_.empty()) {
        emit dataChanged(index(0, offsetsAlone ? Offset : Name), index(rowCount() - 1, Offset));
    }
}

std::vector<BufferModel::Measure> BufferModel::measures() const {
    std::vector<Measure> all;
    for (const Block& block : session_.document.outcome().blocks) {
        all.push_back(
            {block.bytes, block.versions, block.openCount, session_.choice(block.storage).versions.has_value()});
    }
    return all;
}

StorageId BufferModel::storageAt(int row) const {
    return row >= 0 && row < rowCount() ? rows_[static_cast<std::size_t>(row)].storage : kNoStorage;
}

int BufferModel::rowOf(StorageId storage) const {
    return storage >= 0 && storage < std::ssize(rowByStorage_) ? rowByStorage_[static_cast<std::size_t>(storage)] : -1;
}

std::vector<BufferModel::Row> BufferModel::arrange() const {
    const Kernel& kernel = session_.document.kernel();
    std::vector<Row> rows;
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        std::vector<StorageId> storages;
        for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
            if (session_.storage(id).pool == pool && matches(session_.storage(id))) {
                storages.push_back(id);
            }
        }
        sortStorages(storages);
        if (!storages.empty()) {
            rows.push_back({pool, kNoStorage});
        }
        for (const StorageId id : storages) {
            rows.push_back({pool, id});
        }
    }
    return rows;
}

bool BufferModel::matches(const Storage& storage) const {
    const auto contains = [this](const std::string& name) { return qs(name).contains(filter_, Qt::CaseInsensitive); };
    return filter_.isEmpty() || contains(storage.name) || std::ranges::any_of(storage.views, contains) ||
           (storage.scale.handle != kNoStorage && contains(session_.storage(storage.scale.handle).name));
}

void BufferModel::sortStorages(std::vector<StorageId>& storages) const {
    if (sortColumn_ < 0) {
        return;
    }
    const auto key = [this](StorageId id) -> Bytes {
        const Block& block = *session_.document.outcome().blockOf(id);
        return sortColumn_ == Versions  ? block.versions
               : sortColumn_ == Size    ? block.bytes.value_or(-1)
               : sortColumn_ == Padding ? paddingOf(session_.storage(id), block)
                                        : block.offset.value_or(std::numeric_limits<Bytes>::max());
    };
    std::ranges::sort(storages, [&](StorageId a, StorageId b) {
        const auto order =
            sortColumn_ == Name ? session_.storage(a).name <=> session_.storage(b).name : key(a) <=> key(b);
        return std::is_eq(order) ? a < b : std::is_lt(order) == (sortOrder_ == Qt::AscendingOrder);
    });
}

void BufferModel::setRows(std::vector<Row> rows) {
    rows_ = std::move(rows);
    rowByStorage_.assign(session_.document.kernel().storages.size(), -1);
    for (int row = 0; row < rowCount(); ++row) {
        if (const StorageId storage = storageAt(row); storage != kNoStorage) {
            rowByStorage_[static_cast<std::size_t>(storage)] = row;
        }
    }
}

void BufferModel::rearrange() {
    if (!session_.document.isOpen()) {
        return;
    }
    if (std::vector<Row> rows = arrange(); rows != rows_) {
        beginResetModel();
        setRows(std::move(rows));
        endResetModel();
    }
}

}  // namespace tileplan::ui
