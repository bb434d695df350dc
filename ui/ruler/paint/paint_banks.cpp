#include <algorithm>

#include "planner_core/hardware/banks.h"
#include "ui/base/strings.h"
#include "ui/ruler/paint/painting.h"

namespace tileplan::ui {
namespace {

/// In pixels: the narrowest row of a bank, and the narrowest run of one bank's rows, that are drawn.
constexpr double kLeastRow = 12;
constexpr double kLeastRun = 8;

}  // namespace

void paintBanks(const PoolPainting& p) {
    const QRectF strip = p.layout.banks;
    if (strip.isNull()) {
        return;
    }
    const Theme& theme = p.theme();
    const Axis& axis = p.layout.axis;
    const BankMap banks = *banksOf(p.context.shown.kernel.target, p.pool().name);
    const bool rows = axis.pixels(banks.rowBytes) >= kLeastRow;
    const Bytes cell = rows ? banks.rowBytes : banks.bankSpan;
    if (!rows && (banks.banksPerGroup == 1 || axis.pixels(cell) < kLeastRun)) {
        p.canvas.box(strip, theme.hover, {}, 0);
        const QString text =
            Ui::tr("%1 banks, interleaved by %2: zoom in to see them")
                .arg(QString::number(banks.groups * banks.banksPerGroup), sizeText(banks.rowBytes, p.context.format()));
        p.canvas.centredText(strip, Face::Small, text, theme.muted);
        return;
    }
    const Bytes end = std::min(p.pool().extent(), static_cast<Bytes>(axis.window.end()) + 1);
    for (Bytes start = roundDown(static_cast<Bytes>(axis.window.begin), cell); start < end; start += cell) {
        const QRectF rect = p.layout.span({start, std::min(start + cell, end)}, strip);
        const int bank = banks.bankOf(start);
        const QString group = QString::number(banks.groupOf(start));
        p.canvas.fill(rect.adjusted(0, 0, -1, 0), mix(theme.divider, theme.accent.ink, bank % 2 == 0 ? 0 : 0.28));
        QStringList names{Ui::tr("bank %1 of each group").arg(bank), QStringLiteral("bank %1").arg(bank)};
        if (rows) {
            names = banks.banksPerGroup == 1 ? QStringList{QStringLiteral("bank %1").arg(group), group}
                                             : QStringList{Ui::tr("group %1, bank %2").arg(group).arg(bank),
                                                           QStringLiteral("%1·%2").arg(group).arg(bank), group};
        }
        for (const QString& name : names) {
            if (p.canvas.centredText(rect, Face::Small, name, theme.text)) {
                break;
            }
        }
        if (start > axis.window.begin && (!rows || start % banks.period() == 0)) {
            p.canvas.vertical(rect.left(), p.layout.bar.top(), strip.top(),
                              {withAlpha(theme.text, 0.4), 1, Qt::DotLine});
        }
    }
}

}  // namespace tileplan::ui
