#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "planner_core/base/bytes.h"
#include "planner_core/base/message.h"

// How addresses map to banks, and which accesses get in one another's way. See docs/banks.md.
namespace tileplan {

/// One vector instruction moves this much of each operand at a time.
inline constexpr Bytes kVectorWindow = 256;

/// The banks of one pool. Consecutive rows go to consecutive groups, and each group has the same banks.
struct BankMap {
    Bytes rowBytes = 32;
    int groups = 1;
    int banksPerGroup = 1;
    /// The bank within a group changes at every multiple of this.
    Bytes bankSpan = kMaxBytes;

    int groupOf(Bytes address) const { return static_cast<int>(address / rowBytes % groups); }
    /// Within its group.
    int bankOf(Bytes address) const { return static_cast<int>(address / bankSpan % banksPerGroup); }
    /// The groups repeat after this many bytes.
    Bytes period() const { return rowBytes * groups; }
    /// The addresses at which the pool divides into large parts with banks of their own: the middle of L1, and the
    /// thirds of UB on dav-2201. Empty where the banks alternate row by row.
    std::vector<Bytes> divisions() const;
};

/// Nothing for a pool whose banks are not published.
std::optional<BankMap> banksOf(std::string_view target, std::string_view pool);

enum class BankConflict { ReadRead, WriteWrite, ReadWrite };

/// "read-read"
Phrase conflictName(BankConflict conflict);

/// A contiguous operand of a vector instruction.
struct VectorOperand {
    Bytes address = 0;
    bool written = false;
};

struct BankClash {
    BankConflict conflict = BankConflict::ReadRead;
    /// Indices of two operands that take part, the lower first.
    int first = 0;
    int second = 0;
};

/// The conflicts in UB within the first window of one instruction; one for each pair of operands at the most.
std::vector<BankClash> findBankClashes(std::string_view target, const std::vector<VectorOperand>& operands);

}  // namespace tileplan
