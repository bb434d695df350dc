#include "ui/charts/chart_view.h"

#include <QAbstractAxis>
#include <QGraphicsLayout>
#include <QToolTip>

#include "ui/document/strings.h"
#include "ui/theme/fonts.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {

ChartView::ChartView(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setAcceptDrops(false);
    setMinimumSize(120, 60);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    chart()->setBackgroundVisible(false);
    chart()->setMargins({6, 4, 6, 0});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->legend()->setAlignment(Qt::AlignRight);
    chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
}

void ChartView::applyTheme() {
    const Theme& theme = themeOf(palette());
    const QFont small = scaledFont(font(), 0.88);
    setBackgroundBrush(theme.panel);
    chart()->legend()->setLabelColor(theme.text);
    chart()->legend()->setFont(small);
    for (QAbstractAxis* axis : chart()->axes()) {
        axis->setTitleFont(small);
        axis->setTitleBrush(theme.muted);
        axis->setLabelsFont(small);
        axis->setLabelsColor(theme.muted);
        axis->setLinePenColor(theme.outline);
        axis->setGridLineColor(theme.divider);
        axis->setTruncateLabels(false);
    }
}

void ChartView::clear() {
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
        chart()->removeAxis(axis);
        delete axis;
    }
}

bool ChartView::viewportEvent(QEvent* event) {
    const auto valueAt = [this](QPoint point) { return chart()->mapToValue(chart()->mapFromScene(mapToScene(point))); };
    if (event->type() == QEvent::ToolTip && !chart()->series().isEmpty()) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(describe(valueAt(help->pos()))), this);
        return true;
    }
    if (event->type() == QEvent::MouseButtonRelease && !chart()->series().isEmpty()) {
        if (const auto* mouse = static_cast<QMouseEvent*>(event); mouse->button() == Qt::LeftButton) {
            clicked(valueAt(mouse->pos()));
        }
    }
    return QChartView::viewportEvent(event);
}

}  // namespace tileplan::ui
