#pragma once

#include <QString>

#include "planner_core/base/bytes.h"

namespace tileplan {
struct PoolUse;
}

// Addresses and sizes as the editor spells them. Nothing is ever rounded, and parseOffset reads every one back.
namespace tileplan::ui {

enum class NumberFormat { Hex, Decimal, KiB };

/// "0xC000", "49,152", or "48 KiB" and "48 KiB + 32"
QString addressText(Bytes address, NumberFormat format);
/// "49,152 B" in decimal; otherwise "48 KiB" or "256 B".
QString sizeText(Bytes size, NumberFormat format);
/// "[0xC000, 0x14000)"
QString rangeText(ByteRange range, NumberFormat format);
/// The range, and then its size.
QString extentText(ByteRange range, NumberFormat format);
/// As formatUsed() and formatLeft().
QString usedText(const PoolUse& use, NumberFormat format);
QString leftText(const PoolUse& use, NumberFormat format);
/// "UB: 48 KiB of 192 KiB, 144 KiB left"
QString describe(const PoolUse& use, NumberFormat format);

}  // namespace tileplan::ui
