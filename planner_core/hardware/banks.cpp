#include "planner_core/hardware/banks.h"

#include <algorithm>

#include "planner_core/hardware/pool.h"

namespace tileplan {

namespace {

/// How the windows of two operands meet.
struct Meeting {
    bool inGroup = false;
    bool inBank = false;
    /// Row for row in the same banks.
    bool linedUp = true;
};

Meeting meet(const BankMap& banks, Bytes a, Bytes b) {
    Meeting meeting;
    for (Bytes i = 0; i < kVectorWindow; i += banks.rowBytes) {
        for (Bytes j = 0; j < kVectorWindow; j += banks.rowBytes) {
            const bool group = banks.groupOf(a + i) == banks.groupOf(b + j);
            const bool bank = group && banks.bankOf(a + i) == banks.bankOf(b + j);
            meeting.inGroup = meeting.inGroup || group;
            meeting.inBank = meeting.inBank || bank;
            meeting.linedUp = meeting.linedUp && (i != j || bank);
        }
    }
    return meeting;
}

bool clashesOn2201(BankConflict conflict, const Meeting& meeting) {
    return conflict == BankConflict::ReadWrite ? meeting.inBank && !meeting.linedUp : meeting.inGroup;
}

/// A window covers every group here, so all `reads` are in each.
bool clashesOn3510(BankConflict conflict, const Meeting& meeting, int reads) {
    if (conflict == BankConflict::WriteWrite) {
        return meeting.inGroup;
    }
    return meeting.inBank || reads >= (conflict == BankConflict::ReadRead ? 3 : 2);
}

}  // namespace

std::vector<Bytes> BankMap::divisions() const {
    std::vector<Bytes> places;
    for (int bank = 1; bank < banksPerGroup && bankSpan > period(); ++bank) {
        places.push_back(bank * bankSpan);
    }
    return places;
}

std::optional<BankMap> banksOf(std::string_view target, std::string_view pool) {
    if (target != kDav2201 && target != kDav3510) {
        return std::nullopt;
    }
    if (pool == "UB") {
        return target == kDav2201 ? BankMap{32, 16, 3, 64 * kKiB} : BankMap{32, 8, 2, 256};
    }
    if (pool == "L1") {
        return BankMap{32, 8, 2, 256 * kKiB};
    }
    if (pool == "L0C") {
        return BankMap{.rowBytes = 64, .groups = 16};
    }
    return std::nullopt;
}

Phrase conflictName(BankConflict conflict) {
    constexpr Phrase kNames[] = {"read-read", "write-write", "read-write"};
    return kNames[static_cast<int>(conflict)];
}

std::vector<BankClash> findBankClashes(std::string_view target, const std::vector<VectorOperand>& operands) {
    const std::optional<BankMap> banks = banksOf(target, "UB");
    // Reads of one address count as one.
    std::vector<int> distinct;
    int reads = 0;
    for (int i = 0; i < std::ssize(operands); ++i) {
        const bool repeated = !operands[i].written && std::ranges::any_of(distinct, [&](int earlier) {
            return !operands[earlier].written && operands[earlier].address == operands[i].address;
        });
        if (!repeated) {
            distinct.push_back(i);
            reads += operands[i].written ? 0 : 1;
        }
    }

    std::vector<BankClash> clashes;
    for (std::size_t i = 0; banks && i < distinct.size(); ++i) {
        for (std::size_t j = i + 1; j < distinct.size(); ++j) {
            const VectorOperand& a = operands[distinct[i]];
            const VectorOperand& b = operands[distinct[j]];
            const BankConflict conflict = a.written != b.written ? BankConflict::ReadWrite
                                          : a.written            ? BankConflict::WriteWrite
                                                                 : BankConflict::ReadRead;
            const Meeting meeting = meet(*banks, a.address, b.address);
            if (target == kDav2201 ? clashesOn2201(conflict, meeting) : clashesOn3510(conflict, meeting, reads)) {
                clashes.push_back({conflict, distinct[i], distinct[j]});
            }
        }
    }
    return clashes;
}

}  // namespace tileplan
