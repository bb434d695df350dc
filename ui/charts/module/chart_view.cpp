#include <QAbstractAxis>
#include <QChartView>
#include <QGraphicsLayout>

#include "ui/charts/module/series.h"

namespace tileplan::ui {
namespace {

/// A chart in the editor's colours, which reports the pointer in the chart's own units.
class ChartView : public QChartView, public Chart {
public:
    ChartView() {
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

    QWidget* widget() override { return this; }

    void draw(const BarChart& bars, const Theme& theme) override {
        drawBars(*chart(), bars);
        applyTheme(theme);
    }

    void draw(const LineChart& lines, const Theme& theme) override {
        drawLines(*chart(), lines, theme);
        applyTheme(theme);
    }

protected:
    bool viewportEvent(QEvent* event) override {
        if (event->type() == QEvent::ToolTip && !chart()->series().isEmpty()) {
            const auto* help = static_cast<QHelpEvent*>(event);
            rested(valueAt(help->pos()), help->globalPos());
            return true;
        }
        if (event->type() == QEvent::MouseButtonRelease && !chart()->series().isEmpty()) {
            if (const auto* mouse = static_cast<QMouseEvent*>(event); mouse->button() == Qt::LeftButton) {
                clicked(valueAt(mouse->pos()));
            }
        }
        return QChartView::viewportEvent(event);
    }

private:
    QPointF valueAt(QPoint point) const { return chart()->mapToValue(chart()->mapFromScene(mapToScene(point))); }

    void applyTheme(const Theme& theme) {
        setBackgroundBrush(theme.panel);
        chart()->legend()->setLabelColor(theme.text);
        chart()->legend()->setFont(font());
        for (QAbstractAxis* axis : chart()->axes()) {
            axis->setTitleFont(font());
            axis->setTitleBrush(theme.muted);
            axis->setLabelsFont(font());
            axis->setLabelsColor(theme.muted);
            axis->setLinePenColor(theme.outline);
            axis->setGridLineColor(theme.divider);
            axis->setTruncateLabels(false);
        }
    }
};

}  // namespace

extern "C" Q_DECL_EXPORT Chart* tileplanMakeChart() {
    return new ChartView;
}

}  // namespace tileplan::ui
