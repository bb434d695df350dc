#include "ui/charts/occupancy_panel.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <algorithm>
#include <array>
#include <cmath>

#include "planner_core/placement/pool_use.h"
#include "ui/base/strings.h"
#include "ui/charts/chart.h"
#include "ui/charts/peak_view.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

struct Part {
    const char* name;
    Bytes Occupancy::* bytes;
    QBrush (*brush)(const Theme&);
};

const std::array<Part, 7> kParts{{
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "data"), &Occupancy::data,
     [](const Theme& t) { return QBrush(t.accent.ink); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "extra versions"), &Occupancy::extraVersions,
     [](const Theme& t) { return QBrush(mix(t.accent.ink, t.panel, 0.55)); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "padding"), &Occupancy::padding,
     [](const Theme& t) { return QBrush(mix(t.warning.ink, t.panel, 0.25)); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "holes"), &Occupancy::holes,
     [](const Theme& t) { return QBrush(t.outline); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "free"), &Occupancy::free,
     [](const Theme& t) { return QBrush(mix(t.panel, t.outline, 0.25)); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "reserved"), &Occupancy::reserved,
     [](const Theme& t) { return QBrush(t.muted, Qt::BDiagPattern); }},
    {QT_TRANSLATE_NOOP("tileplan::ui::Ui", "no room"), &Occupancy::unplaced,
     [](const Theme& t) { return QBrush(t.error.ink); }},
}};

/// Takes what lies past the pool's end out of the parts that hold it, the last first, and returns its size.
Bytes cutAt(Bytes end, Occupancy& bytes) {
    const Bytes excess = std::max<Bytes>(0, bytes.used() + bytes.holes + bytes.free + bytes.reserved - end);
    Bytes left = excess;
    for (Bytes* part : {&bytes.holes, &bytes.padding, &bytes.extraVersions, &bytes.data}) {
        const Bytes taken = std::min(left, *part);
        *part -= taken;
        left -= taken;
    }
    return excess - left;
}

}  // namespace

OccupancyPanel::OccupancyPanel(const Session& session)
    : Panel(session, "occupancy"),
      peak_(new PeakView(session)),
      chart_(makeChart("occupancyChart", Ui::tr("Occupancy of each pool"), [this](QPointF value) {
          return barAt(value) != nullptr ? describe(*barAt(value)) : QString();
      })) {
    waitForRest();
    QBoxLayout* row = makeRow(this, 0, 0);
    row->addWidget(makeScroller(peak_), 5);
    row->addWidget(chart_->widget(), 4);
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
    peak_->refresh();
    bars_.clear();
    BarChart chart;
    for (auto pool = static_cast<PoolId>(kernel.pools.size()); pool-- > 0;) {
        if (document().isDesign() || !document().outcome().pools[static_cast<std::size_t>(pool)].blocks.empty()) {
            bars_.push_back({pool, occupancyOf(kernel, document().outcome(), pool)});
            if (selection().current() != kNoStorage && selection().pool() == pool) {
                chart.current = chart.labels.size();
            }
            chart.labels.append(qs(session().pool(pool).name) + " · " +
                                usedText(useOf(kernel, document().outcome(), pool), session().format()));
        }
    }
    const Theme& theme = themeOf(palette());
    for (const Part& part : kParts) {
        chart.parts.push_back({Ui::tr(part.name), part.brush(theme)});
    }
    chart.parts.push_back({Ui::tr("past the end"), QBrush(theme.error.ink, Qt::BDiagPattern)});
    for (const Bar& bar : bars_) {
        const Bytes extent = std::max<Bytes>(1, session().pool(bar.pool).extent());
        Occupancy inside = bar.bytes;
        const Bytes excess = cutAt(extent, inside);
        for (std::size_t part = 0; part < chart.parts.size(); ++part) {
            const Bytes bytes = part < kParts.size() ? inside.*kParts[part].bytes : excess;
            chart.parts[part].shares.append(100.0 * static_cast<double>(bytes) / static_cast<double>(extent));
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
    QStringList lines{labelled(qs(pool.name), sizeText(pool.capacity, session().format()))};
    for (const Part& part : kParts) {
        if (const Bytes bytes = bar.bytes.*part.bytes; bytes > 0) {
            lines.append(labelled(Ui::tr(part.name), sizeText(bytes, session().format())));
        }
    }
    return lines.join('\n');
}

void OccupancyPanel::selectPool(PoolId pool) {
    selection().select(session().storagesIn(pool));
    selection().selectPool(pool);
}

}  // namespace tileplan::ui
