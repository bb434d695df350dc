#include "ui/panels/folder_model.h"

#include <QGuiApplication>
#include <QPalette>
#include <algorithm>
#include <limits>

#include "ui/base/elision.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plain_table.h"

namespace tileplan::ui {
namespace {

/// Of its tightest pool. A kernel with none comes after all others.
double shareLeft(const KernelSummary& kernel) {
    const PoolUse* use = tightestOf(kernel.pools);
    return use == nullptr ? std::numeric_limits<double>::max() : use->shareLeft();
}

Bytes bytesLeft(const KernelSummary& kernel) {
    const PoolUse* use = tightestOf(kernel.pools);
    return use == nullptr ? std::numeric_limits<Bytes>::max() : use->left;
}

}  // namespace

FolderModel::FolderModel(const FolderSurvey& survey, QObject* parent) : QAbstractTableModel(parent), survey_(survey) {
    connect(&survey, &FolderSurvey::found, this, &FolderModel::take);
    connect(&survey, &FolderSurvey::reopened, this, [this] {
        beginResetModel();
        kernels_.clear();
        names_.clear();
        files_.clear();
        endResetModel();
    });
}

void FolderModel::take(const FolderSurvey::News& news) {
    FolderSurvey::News fresh = news;
    // A kernel that is read again keeps its row, and so stays selected.
    const bool knowsAny = std::ranges::any_of(news, [&](const auto& one) { return files_.contains(one.first); });
    for (int row = knowsAny ? rowCount() : 0; row-- > 0;) {
        const auto file = fresh.find(kernels_[row].file);
        if (file == fresh.end()) {
            continue;
        }
        if (const auto same = std::ranges::find(file->second, kernels_[row].kernel, &KernelSummary::kernel);
            same != file->second.end()) {
            kernels_[row] = std::move(*same);
            file->second.erase(same);
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
        } else {
            beginRemoveRows({}, row, row);
            kernels_.erase(kernels_.begin() + row);
            names_.removeAt(row);
            endRemoveRows();
        }
    }
    std::vector<KernelSummary> added;
    for (auto& [file, kernels] : fresh) {
        std::ranges::move(kernels, std::back_inserter(added));
    }
    if (added.empty()) {
        return;
    }
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
    for (KernelSummary& one : added) {
        files_.insert(one.file);
        names_ << oneLine(one.file.lexically_relative(survey_.folder()).string() +
                          (one.kernel.empty() ? "" : " › " + one.kernel));
        kernels_.push_back(std::move(one));
    }
    endInsertRows();
}

void FolderModel::setFormat(NumberFormat format) {
    if (std::exchange(format_, format) != format && !kernels_.empty()) {
        emit dataChanged(index(0, Left), index(rowCount() - 1, Left));
    }
}

int FolderModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(kernels_.size());
}

int FolderModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString FolderModel::textOf(int row, int column) const {
    const KernelSummary& one = kernels_[row];
    const PoolUse* tightest = tightestOf(one.pools);
    switch (column) {
        case Name:
            return names_[row];
        case Verdict:
            return markOf(one.standing) + "  " + qs(translated(standingName(one.standing)));
        case Pool:
            return tightest != nullptr ? qs(tightest->pool + "  " + formatPercent(*tightest)) : QString();
        case Left:
            return tightest != nullptr ? leftText(*tightest, format_) : QString();
        default:
            return oneLine(one.reasonWithLine()).remove('`');
    }
}

QString FolderModel::tipOf(int row) const {
    QStringList lines{names_[row]};
    for (const PoolUse& use : kernels_[row].pools) {
        lines << describe(use, format_);
    }
    return plainToolTip((lines << textOf(row, Reason)).join('\n').trimmed());
}

QVariant FolderModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Standing standing = kernels_[index.row()].standing;
    const QPalette palette = QGuiApplication::palette();
    const Theme& theme = themeOf(palette);
    switch (role) {
        case Qt::DisplayRole:
            return textOf(index.row(), index.column());
        case PlainDelegate::kTellingRole:
            // The file's own name, and the kernel's.
            return index.column() == Name ? QVariant::fromValue(TellingPlaces{names_[index.row()].lastIndexOf('/') + 1,
                                                                              names_[index.row()].lastIndexOf(u'›')})
                                          : QVariant();
        case Qt::ToolTipRole:
            return tipOf(index.row());
        case Qt::TextAlignmentRole:
            return headerData(index.column(), Qt::Horizontal, role);
        case Qt::ForegroundRole:
            return standing == Standing::NotChecked || index.column() == Reason ? theme.muted
                   : index.column() == Verdict                                  ? (theme.*toneOf(standing)).ink
                                                                                : theme.text;
        default:
            return {};
    }
}

QVariant FolderModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const QString titles[] = {Ui::tr("kernel"), Ui::tr("verdict"), Ui::tr("tightest pool"), Ui::tr("bytes left"),
                              Ui::tr("first reason")};
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    const Qt::Alignment side = section == Left ? Qt::AlignRight : Qt::AlignLeft;
    return role == Qt::DisplayRole         ? QVariant(titles[section])
           : role == Qt::TextAlignmentRole ? QVariant(static_cast<int>(Qt::AlignVCenter | side))
                                           : QVariant();
}

FolderOrder::FolderOrder(FolderModel& model) : QSortFilterProxyModel(&model), model_(model) {
    setSourceModel(&model);
}

void FolderOrder::setWords(const QString& words) {
    words_ = words.simplified().split(' ', Qt::SkipEmptyParts);
    invalidate();
}

bool FolderOrder::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    const KernelSummary& a = model_.kernels()[left.row()];
    const KernelSummary& b = model_.kernels()[right.row()];
    const std::partial_ordering order =
        left.column() == FolderModel::Verdict ? a.standing <=> b.standing
        : left.column() == FolderModel::Left  ? bytesLeft(a) <=> bytesLeft(b)
        : left.column() == FolderModel::Reason
            ? std::tuple(a.reason.empty(), a.reason.shown()) <=> std::tuple(b.reason.empty(), b.reason.shown())
            : std::strong_ordering::equal;
    if (std::is_neq(order)) {
        return std::is_lt(order);
    }
    if (left.column() != FolderModel::Name && shareLeft(a) != shareLeft(b)) {
        return shareLeft(a) < shareLeft(b);
    }
    return model_.nameOf(left.row()) < model_.nameOf(right.row());
}

bool FolderOrder::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const {
    QString text;
    for (int column = 0; column < FolderModel::ColumnCount && !words_.isEmpty(); ++column) {
        text += model_.index(row, column).data().toString() + ' ';
    }
    return std::ranges::all_of(words_, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

}  // namespace tileplan::ui
