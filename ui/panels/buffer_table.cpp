#include "ui/panels/buffer_table.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <QTableView>
#include <algorithm>

#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/panels/buffer_facts.h"
#include "ui/panels/buffer_model.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plain_table.h"

namespace tileplan::ui {
namespace {

/// A Chinese character is as wide as two letters.
qsizetype lengthOf(const QString& text) {
    return text.size() + std::ranges::count(text, QChar::Script_Han, [](QChar letter) { return letter.script(); });
}

class BufferDelegate : public PlainDelegate {
public:
    using PlainDelegate::PlainDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const override {
        QWidget* editor = QStyledItemDelegate::createEditor(parent, option, index);
        if (auto* count = qobject_cast<QSpinBox*>(editor)) {
            count->setRange(0, kMaxVersions);
            count->setSpecialValueText(Ui::tr("open", "a count that is not declared"));
        }
        return editor;
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override {
        // Room for an expression.
        QRect area = option.rect;
        area.setLeft(std::max(0, area.right() - (index.column() == BufferModel::Offset ? 170 : 70)));
        editor->setGeometry(area);
    }
};

}  // namespace

BufferTable::BufferTable(const Session& session)
    : Panel(session, "buffers"),
      model_(new BufferModel(session, this)),
      finder_(new QLineEdit),
      view_(makePlainTable("bufferTable", Ui::tr("Buffers"))),
      empty_(makeParagraph({}, Emphasis::Muted)) {
    finder_->setObjectName("find");
    finder_->setAccessibleName(Ui::tr("Find a buffer"));
    finder_->setPlaceholderText(Ui::tr("Find (Ctrl+F)"));
    finder_->installEventFilter(this);
    empty_->setContentsMargins(kTableEdge, 4, kTableEdge, 4);
    empty_->setAlignment(Qt::AlignTop);
    setUpView();
    setFocusProxy(view_);

    QBoxLayout* heading = makeRow(nullptr, 0, 24);
    heading->setContentsMargins(kTableEdge, 8, 10, 4);
    heading->addWidget(makeLabel(Ui::tr("Buffers"), Emphasis::Heading));
    heading->addWidget(finder_, 1);
    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addLayout(heading);
    column->addWidget(empty_);
    column->addWidget(view_, 1);

    connect(finder_, &QLineEdit::textChanged, this, &BufferTable::find);
    connect(model_, &BufferModel::editRefused, this, &Panel::statusMessage);
    connect(model_, &BufferModel::modelReset, this, &BufferTable::invalidate);
    connect(&selection(), &Selection::changed, this, &BufferTable::invalidate);
    connect(&document(), &Document::opened, finder_, &QLineEdit::clear);
}

void BufferTable::setUpView() {
    view_->setModel(model_);
    view_->setItemDelegate(new BufferDelegate(view_));
    view_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked);
    view_->setContextMenuPolicy(Qt::CustomContextMenu);
    view_->installEventFilter(this);
    QHeaderView* header = view_->horizontalHeader();
    header->setSectionResizeMode(QHeaderView::Fixed);
    header->setSectionResizeMode(BufferModel::Name, QHeaderView::Stretch);
    header->setSortIndicatorClearable(true);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    view_->setSortingEnabled(true);

    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &BufferTable::takeSelection);
    connect(view_, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& position) { emit menuRequested(view_->viewport()->mapToGlobal(position)); });
    connect(view_, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        if (!index.flags().testFlag(Qt::ItemIsEditable)) {
            emit chosen();
        }
    });
}

void BufferTable::startFinding() {
    finder_->setFocus(Qt::ShortcutFocusReason);
    finder_->selectAll();
}

void BufferTable::sortBy(int column, Qt::SortOrder order) {
    view_->sortByColumn(column, order);
}

bool BufferTable::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return Panel::eventFilter(watched, event);
    }
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (watched == view_) {
        if (!enter || !view_->hasFocus()) {
            return false;
        }
        if (view_->currentIndex().flags().testFlag(Qt::ItemIsEditable)) {
            view_->edit(view_->currentIndex());
        } else {
            emit chosen();
        }
        return true;
    }
    if (key == Qt::Key_Down || key == Qt::Key_Up) {
        refreshIfStale();
        QCoreApplication::sendEvent(view_, event);
        return true;
    }
    if (enter || key == Qt::Key_Escape) {
        finder_->clear();
    }
    if (enter) {
        emit chosen();
    }
    return enter;
}

void BufferTable::refresh() {
    model_->update();
    if (document().isDragging() && shown_ == selection().storages()) {
        return;
    }
    shown_ = selection().storages();
    sizeColumns();
    showSelection();
    setOptionalText(empty_, model_->rowCount() > 0       ? ""
                            : !finder_->text().isEmpty() ? Ui::tr("No buffer has that in its name.")
                            : document().isDesign() ? Ui::tr("None yet. Drag one from the palette, or press Insert.")
                                                    : Ui::tr("This kernel allocates nothing on the chip."));
    view_->horizontalHeader()->setVisible(model_->rowCount() > 0);
}

void BufferTable::sizeColumns() {
    // Measuring the longest text alone keeps this quick for thousands of rows.
    constexpr int kSampledRows = 300;
    for (const int column : {BufferModel::Versions, BufferModel::Size, BufferModel::Padding, BufferModel::Offset}) {
        QString longest = column == BufferModel::Offset ? "0x00000" : "";
        for (int row = 0; row < std::min(model_->rowCount(), kSampledRows); ++row) {
            longest = std::max(longest, model_->index(row, column).data().toString(),
                               [](const QString& a, const QString& b) { return lengthOf(a) < lengthOf(b); });
        }
        const bool last = column == BufferModel::Offset;
        const int text = QFontMetrics(last ? codeFont() : font()).horizontalAdvance(longest);
        const int title = fontMetrics().horizontalAdvance(model_->headerData(column, Qt::Horizontal, 0).toString());
        view_->setColumnWidth(column,
                              std::max(text, title + 6) + kCellMargin + (last ? kTableEdge + 4 : kCellMargin + 2));
    }
    // The names need the room more than a column of ones does.
    const Kernel& kernel = document().kernel();
    view_->setColumnHidden(
        BufferModel::Versions,
        !kernel.policy->abilities().versions && std::ranges::none_of(document().outcome().blocks, [&](const Block& b) {
            return b.versions > 1 || takesCount(kernel, b.storage);
        }));
    view_->setColumnHidden(BufferModel::Padding, std::ranges::none_of(document().outcome().blocks, [&](const Block& b) {
                               return paddingOf(session().storage(b.storage), b) > 0;
                           }));
}

void BufferTable::showSelection() {
    std::vector<int> rows;
    for (const StorageId storage : selection().storages()) {
        if (const int row = model_->rowOf(storage); row >= 0) {
            rows.push_back(row);
        }
    }
    const int current = rows.empty() ? -1 : rows.back();
    std::ranges::sort(rows);
    QItemSelection wanted;
    for (auto first = rows.begin(); first != rows.end();) {
        auto last = std::adjacent_find(first, rows.end(), [](int a, int b) { return b != a + 1; });
        last = last == rows.end() ? last - 1 : last;
        wanted.select(model_->index(*first, 0), model_->index(*last, BufferModel::ColumnCount - 1));
        first = last + 1;
    }
    const QScopedValueRollback guard(following_, true);
    if (current >= 0 && current != view_->currentIndex().row()) {
        const QModelIndex index = model_->index(current, std::max(0, view_->currentIndex().column()));
        view_->selectionModel()->setCurrentIndex(index, QItemSelectionModel::NoUpdate);
        view_->scrollTo(index);
    }
    // Selecting afresh what is selected would lose the anchor of a selection with Shift.
    if (view_->selectionModel()->selection().indexes().size() != std::ssize(rows) * BufferModel::ColumnCount ||
        !std::ranges::all_of(rows,
                             [&](int row) { return view_->selectionModel()->isSelected(model_->index(row, 0)); })) {
        view_->selectionModel()->select(wanted, QItemSelectionModel::ClearAndSelect);
    }
}

void BufferTable::takeSelection() {
    if (following_) {
        return;
    }
    std::vector<StorageId> storages;
    for (const QItemSelectionRange& range : view_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            storages.push_back(model_->storageAt(row));
        }
    }
    std::erase(storages, kNoStorage);
    const StorageId current = model_->storageAt(view_->currentIndex().row());
    if (std::erase(storages, current) > 0) {
        storages.push_back(current);
    }
    selection().select(std::move(storages));
}

void BufferTable::find(const QString& text) {
    const QString wanted = text.trimmed();
    model_->setFilter(wanted);
    invalidate();
    if (wanted.isEmpty() || model_->rowCount() == 0) {
        return;
    }
    const StorageId exact = document().kernel().findStorage(wanted.toStdString());
    selection().select({model_->rowOf(exact) >= 0 ? exact : model_->storageAt(1)});
}

}  // namespace tileplan::ui
