#include "ui/panels/palette_panel.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QMimeData>
#include <algorithm>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/ruler/ruler_view.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

struct Pattern {
    /// For Ui::tr(). As it stands, it names the pattern in a drag.
    const char* title;
    DesignBuffer buffer;
};

const std::vector<Pattern>& patterns() {
    static const std::vector<Pattern> all{
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "A tile"),
         {"a_l1", "L1", {"block_m", "block_k"}, "float16", Layout::MajorK, "stages"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "B tile"),
         {"b_l1", "L1", {"block_n", "block_k"}, "float16", Layout::MajorK, "stages"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "A operand"),
         {"a_l0", "L0A", {"block_m", "block_k"}, "float16", Layout::MajorK, "stages"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "B operand"),
         {"b_l0", "L0B", {"block_n", "block_k"}, "float16", Layout::MajorK, "stages"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "C tile"),
         {"acc", "L0C", {"block_m", "block_n"}, "float32", Layout::L0c, "1"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Vector tile"),
         {"tile_ub", "UB", {"block_m", "block_n"}, "float16", Layout::None, "stages"}},
        {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Row values"),
         {"row_ub", "UB", {"block_m"}, "float32", Layout::None, "1"}}};
    return all;
}

std::vector<DesignParameter> parametersOf(const DesignBuffer& buffer) {
    std::vector<DesignParameter> used{{"block_m", "128"}, {"block_n", "128"}, {"block_k", "64"}, {"stages", "2"}};
    std::erase_if(used, [&](const DesignParameter& parameter) {
        return buffer.versions != parameter.name && std::ranges::count(buffer.shape, parameter.name) == 0;
    });
    return used;
}

class PatternList : public QListWidget {
public:
    PatternList() { setViewportMargins(9, 0, 0, 0); }

protected:
    QStringList mimeTypes() const override { return {kNewBufferMimeType}; }

    QMimeData* mimeData(const QList<QListWidgetItem*>& items) const override {
        auto* data = new QMimeData;
        data->setData(kNewBufferMimeType, items.front()->data(Qt::UserRole).toByteArray());
        return data;
    }
};

}  // namespace

PalettePanel::PalettePanel(const Session& session) : Panel(session, "palette"), list_(new PatternList) {
    constexpr int kColumnWidth = 134;
    const int rowHeight = fontMetrics().height() + 8;
    list_->setObjectName("patterns");
    list_->setAccessibleName(Ui::tr("Palette"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setDragDropMode(QAbstractItemView::DragOnly);
    list_->setFlow(QListView::LeftToRight);
    list_->setWrapping(true);
    list_->setResizeMode(QListView::Adjust);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setIconSize({10, 10});
    list_->setGridSize({kColumnWidth, rowHeight});
    list_->setFixedHeight(rowHeight * static_cast<int>((patterns().size() + 1) / 2) + 4);
    list_->viewport()->setCursor(Qt::OpenHandCursor);
    for (const Pattern& pattern : patterns()) {
        auto* item = new QListWidgetItem(Ui::tr(pattern.title) + qs(" · " + pattern.buffer.pool), list_);
        item->setData(Qt::UserRole, QByteArray(pattern.title));
        item->setSizeHint({kColumnWidth, rowHeight});
        item->setToolTip(qs(join(pattern.buffer.shape, " × ") + " " + pattern.buffer.dtype));
    }
    setFocusProxy(list_);

    QBoxLayout* heading = makeRow(nullptr, 0, 10);
    heading->addWidget(makeLabel(Ui::tr("Palette"), Emphasis::Heading));
    heading->addWidget(makeLabel(Ui::tr("drag to a pool, or double-click"), Emphasis::Muted), 1);
    QBoxLayout* column = makeColumn(this, 0, 4);
    column->setContentsMargins(0, 8, 0, 0);
    heading->setContentsMargins(12, 0, 4, 0);
    column->addLayout(heading);
    column->addWidget(list_);
    column->addWidget(makeDivider());
    connect(list_, &QListWidget::itemActivated, this,
            [this](const QListWidgetItem* item) { add(item->data(Qt::UserRole).toByteArray()); });
}

void PalettePanel::add(const QByteArray& payload, PoolId pool, std::optional<Bytes> offset) {
    const auto pattern = std::ranges::find_if(patterns(), [&](const Pattern& one) { return payload == one.title; });
    if (pattern == patterns().end() || !document().isDesign()) {
        return;
    }
    DesignBuffer buffer = pattern->buffer;
    if (pool != kNoPool && session().pool(pool).name != buffer.pool) {
        // Its name and its layout go with its usual pool.
        buffer.pool = session().pool(pool).name;
        buffer.name = "tile_" + qs(buffer.pool).toLower().toStdString();
        buffer.layout = Layout::None;
    }
    buffer.name = unusedName(*document().reading()->design, buffer.name);
    const QString refusal = addBuffer(session(), buffer, offset, parametersOf(buffer));
    emit statusMessage(refusal.isEmpty() ? Ui::tr("Added %1. F2 edits it.").arg(qs(buffer.name)) : refusal);
}

void PalettePanel::refresh() {
    const Theme& theme = themeOf(palette());
    for (int row = 0; row < list_->count(); ++row) {
        list_->item(row)->setData(Qt::DecorationRole, theme.outline);
    }
}

}  // namespace tileplan::ui
