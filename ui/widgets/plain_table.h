#pragma once

#include <QStyledItemDelegate>

class QTableView;

namespace tileplan::ui {

/// What the text of a table keeps clear at the table's two edges, and between columns.
inline constexpr int kTableEdge = 12;
inline constexpr int kCellMargin = 5;

/// Draws a cell's swatch and text in the model's own colour, font and alignment.
class PlainDelegate : public QStyledItemDelegate {
public:
    /// Where a cell has it: the TellingPlaces that stay if its text is cut short. Others lose their end.
    static constexpr int kTellingRole = Qt::UserRole;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// A table of whole rows with no grid, whose headings line up with their columns.
QTableView* makePlainTable(const char* name, const QString& accessibleName);

}  // namespace tileplan::ui
