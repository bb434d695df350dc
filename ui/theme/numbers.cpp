#include "ui/theme/numbers.h"

#include "planner_core/base/text.h"
#include "planner_core/placement/pool_use.h"
#include "ui/base/strings.h"

namespace tileplan::ui {
namespace {

SpellSize spellingOf(NumberFormat format) {
    return format == NumberFormat::Decimal ? +[](Bytes size) { return formatGrouped(size) + " B"; } : formatSize;
}

}  // namespace

QString addressText(Bytes address, NumberFormat format) {
    if (format == NumberFormat::Hex) {
        return QString::fromStdString(formatHex(address));
    }
    if (format == NumberFormat::Decimal || address == 0) {
        return QString::fromStdString(formatGrouped(address));
    }
    // In plain bytes it could not be compared with the addresses beside it.
    if (address > kKiB && address % (kKiB / 4) != 0) {
        return QString::fromStdString(formatSize(roundDown(address, kKiB)) + " + " + formatGrouped(address % kKiB));
    }
    return QString::fromStdString(formatSize(address));
}

QString sizeText(Bytes size, NumberFormat format) {
    return QString::fromStdString(spellingOf(format)(size));
}

QString rangeText(ByteRange range, NumberFormat format) {
    return QStringLiteral("[%1, %2)").arg(addressText(range.begin, format), addressText(range.end, format));
}

QString extentText(ByteRange range, NumberFormat format) {
    return withCommas({rangeText(range, format), sizeText(range.size(), format)});
}

QString usedText(const PoolUse& use, NumberFormat format) {
    return QString::fromStdString(formatUsed(use, spellingOf(format)));
}

QString leftText(const PoolUse& use, NumberFormat format) {
    return QString::fromStdString(formatLeft(use, spellingOf(format)));
}

QString describe(const PoolUse& use, NumberFormat format) {
    return Ui::tr("%1: %2 of %3, %4")
        .arg(QString::fromStdString(use.pool), usedText(use, format), sizeText(use.capacity, format),
             leftText(use, format));
}

}  // namespace tileplan::ui
