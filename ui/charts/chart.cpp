#include "ui/charts/chart.h"

#include <QLabel>
#include <QToolTip>

#include "planner_core/source/platform.h"
#include "ui/base/strings.h"
#include "ui/theme/fonts.h"

namespace tileplan::ui {
namespace {

class MissingChart : public QLabel, public Chart {
public:
    explicit MissingChart(const std::string& reason) {
        setTextFormat(Qt::PlainText);
        setWordWrap(true);
        setAlignment(Qt::AlignCenter);
        setText(Ui::tr("The chart cannot be drawn: %1").arg(qs(reason)));
    }

    QWidget* widget() override { return this; }
    void draw(const BarChart&, const Theme&) override {}
    void draw(const LineChart&, const Theme&) override {}
};

Chart* loadChart() {
    const std::filesystem::path module = platform::findModule(TILEPLAN_CHARTS_MODULE);
    std::string reason =
        Ui::tr("%1 is not in lib/tileplan, beside this program's folder").arg(TILEPLAN_CHARTS_MODULE).toStdString();
    const auto make =
        module.empty() ? nullptr : reinterpret_cast<MakeChart>(platform::loadSymbol(module, kMakeChartSymbol, reason));
    return make != nullptr ? make() : new MissingChart(reason);
}

}  // namespace

Chart* makeChart(const char* name, const QString& accessibleName, const std::function<QString(QPointF)>& describe) {
    Chart* chart = loadChart();
    QWidget* widget = chart->widget();
    widget->setObjectName(name);
    widget->setAccessibleName(accessibleName);
    widget->setFont(scaledFont(widget->font(), 0.88));
    chart->rested = [widget, describe](QPointF value, QPoint globalPosition) {
        QToolTip::showText(globalPosition, plainToolTip(describe(value)), widget);
    };
    return chart;
}

}  // namespace tileplan::ui
