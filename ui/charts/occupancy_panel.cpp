#include "ui/charts/occupancy_panel.h"

#include <QBoxLayout>
#include <algorithm>
#include <array>
#include <cmath>

#include "ui/charts/chart.h"
#include "ui/document/strings.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

struct Part {
    const char* name;
    Bytes Occupancy::* bytes;
    QBrush (*brush)(const Theme&);
};

const std::array<Part, 7> kParts{{
    {"data", &Occupancy::data, [](const Theme& t) { return QBrush(t.accent.ink); }},
    {"extra versions", &Occupancy::extraVersions,
     [](const Theme& t) { return QBrush(mix(t.accent.ink, t.panel, 0.55)); }},
    {"padding", &Occupancy::padding, [](const Theme& t) { return QBrush(mix(t.warning.ink, t.panel, 0.25)); }},
    {"holes", &Occupancy::holes, [](const Theme& t) { return QBrush(t.outline); }},
    {"free", &Occupancy::free, [](const Theme& t) { return QBrush(mix(t.panel, t.outline, 0.25)); }},
    {"reserved", &Occupancy::reserved, [](const Theme& t) { return QBrush(t.muted, Qt::BDiagPattern); }},
    {"no room", &Occupancy::unplaced, [](const Theme& t) { return QBrush(t.error.ink); }},
}};

}  // namespace

OccupancyPanel::OccupancyPanel(const Session& session)
    : Panel(session, "occupancy"), chart_(makeChart("occupancyChart", "Occupancy of each pool", [this](QPointF value) {
          return barAt(value) != nullptr ? describe(*barAt(value)) : QString();
      })) {
    makeColumn(this, 0, 0)->addWidget(chart_->widget());
    chart_->clicked = [this](QPointF value) {
        refreshIfStale();
        if (const Bar* bar = barAt(value)) {
            selectPool(bar->pool);
        }
    };
    connect(&selection(), &Selection::changed, this, &OccupancyPanel::invalidate);
    connect(&document(), &Document::kernelChanged, this, [this] { bars_.clear(); });
}

void OccupancyPanel::refresh() {
    const Kernel& kernel = document().kernel();
    bars_.clear();
    BarChart chart;
    for (auto pool = static_cast<PoolId>(kernel.pools.size()); pool-- > 0;) {
        if (document().isDesign() || !document().outcome().pools[static_cast<std::size_t>(pool)].blocks.empty()) {
            const Bar& bar = bars_.emplace_back(Bar{pool, occupancyOf(kernel, document().outcome(), pool)});
            if (selection().current() != kNoStorage && selection().pool() == pool) {
                chart.current = chart.labels.size();
            }
            chart.labels.append(qs(session().pool(pool).name) + " · " + sizeText(bar.bytes.used(), session().format()));
        }
    }
    const Theme& theme = themeOf(palette());
    for (const Part& part : kParts) {
        chart.parts.push_back({part.name, part.brush(theme)});
        for (const Bar& bar : bars_) {
            chart.parts.back().shares.append(
                100.0 * static_cast<double>(bar.bytes.*part.bytes) /
                static_cast<double>(std::max<Bytes>(1, session().pool(bar.pool).extent())));
        }
    }
    chart_->draw(chart, theme);
}

const OccupancyPanel::Bar* OccupancyPanel::barAt(QPointF value) const {
    const long index = std::lround(value.y());
    return index >= 0 && index < std::ssize(bars_) ? &bars_[static_cast<std::size_t>(index)] : nullptr;
}

QString OccupancyPanel::describe(const Bar& bar) const {
    const Pool& pool = session().pool(bar.pool);
    QStringList lines{qs(pool.name) + ": " + sizeText(pool.capacity, session().format())};
    for (const Part& part : kParts) {
        if (const Bytes bytes = bar.bytes.*part.bytes; bytes > 0) {
            lines.append(part.name + (": " + sizeText(bytes, session().format())));
        }
    }
    return lines.join('\n');
}

void OccupancyPanel::selectPool(PoolId pool) {
    selection().select(session().storagesIn(pool));
    selection().selectPool(pool);
}

}  // namespace tileplan::ui
