#include "ui/widgets/plain_table.h"

#include <QHeaderView>
#include <QPainter>
#include <QTableView>

#include "ui/base/elision.h"
#include "ui/theme/fonts.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {
namespace {

/// Where a column's text goes in its cell, and in its heading.
QRect textArea(const QRect& cell, int column, const QAbstractItemModel& model) {
    const bool isLeft = (model.headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignRight) == 0;
    return cell.adjusted(isLeft ? kTableEdge : 0, 0, column == model.columnCount() - 1 ? -kTableEdge : -kCellMargin, 0);
}

/// Headings that line up with their columns, and need no more room when they are sorted by.
class PlainHeader : public QHeaderView {
public:
    PlainHeader() : QHeaderView(Qt::Horizontal) { setSectionsClickable(true); }

protected:
    void paintSection(QPainter* painter, const QRect& cell, int column) const override {
        const Theme& theme = themeOf(palette());
        const bool sorted = sortIndicatorSection() == column;
        const QString arrow = !sorted ? "" : sortIndicatorOrder() == Qt::AscendingOrder ? "↑" : "↓";
        painter->fillRect(cell, theme.panel);
        painter->fillRect(cell.x(), cell.bottom(), cell.width(), 1, theme.divider);
        painter->setFont(scaledFont(font(), 0.9));
        painter->setPen(sorted ? theme.accent.ink : theme.muted);
        painter->drawText(textArea(cell, column, *model()),
                          model()->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt(),
                          arrow + model()->headerData(column, Qt::Horizontal).toString());
    }
};

}  // namespace

void PlainDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const Theme& theme = themeOf(option.palette);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme.selection);
    }
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        painter->setPen(withAlpha(theme.accent.ink, 0.6));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    }
    QRect area = textArea(option.rect, index.column(), *index.model());
    if (const QVariant swatch = index.data(Qt::DecorationRole); swatch.isValid()) {
        painter->setPen(Qt::NoPen);
        painter->setBrush(swatch.value<QColor>());
        painter->drawRoundedRect(QRectF(area.x(), area.center().y() - 4, 10, 10), 2.5, 2.5);
        area.setLeft(area.x() + 16);
    }
    const QVariant font = index.data(Qt::FontRole);
    painter->setFont(font.isValid() ? font.value<QFont>() : option.font);
    painter->setPen(index.data(Qt::ForegroundRole).value<QColor>());
    const QString text = index.data().toString();
    const QVariant telling = index.data(kTellingRole);
    const QVariant alignment = index.data(Qt::TextAlignmentRole);
    painter->drawText(area, alignment.isValid() ? alignment.toInt() : Qt::AlignVCenter,
                      telling.isValid()
                          ? elidedAround(text, telling.value<TellingPlaces>(), painter->fontMetrics(), area.width())
                          : painter->fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
    painter->restore();
}

QTableView* makePlainTable(const char* name, const QString& accessibleName) {
    auto* view = new QTableView;
    view->setObjectName(name);
    view->setAccessibleName(accessibleName);
    view->setHorizontalHeader(new PlainHeader);
    view->setItemDelegate(new PlainDelegate(view));
    view->setFrameShape(QFrame::NoFrame);
    view->setShowGrid(false);
    view->setTabKeyNavigation(false);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->horizontalHeader()->setMinimumSectionSize(20);
    view->horizontalHeader()->setHighlightSections(false);
    view->verticalHeader()->hide();
    view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    view->verticalHeader()->setMinimumSectionSize(1);
    view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 6);
    return view;
}

}  // namespace tileplan::ui
