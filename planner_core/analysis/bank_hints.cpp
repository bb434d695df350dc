#include "planner_core/analysis/bank_hints.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/base/text.h"
#include "planner_core/hardware/banks.h"
#include "planner_core/placement/arrange.h"
#include "planner_core/placement/problems.h"

namespace tileplan {

namespace {

/// Operands shorter than this cost too little to mention.
constexpr Bytes kLeastOperand = 4 * kVectorWindow;
/// What a loop of unknown length counts as, in ranking hints.
constexpr double kAssumedPasses = 16;
/// The most moves that are tried through solve() for one buffer.
constexpr std::size_t kTriedMoves = 48;

/// Two storages that get in each other's way.
struct Contest {
    int step = 0;
    /// Nothing for a pair that takes turns in L1.
    std::optional<BankConflict> conflict;
    /// Roughly the bytes that are moved under it.
    double weight = 0;
};

/// By the two storages, the lower first.
using Contests = std::map<std::pair<StorageId, StorageId>, Contest>;

double passesAround(const Trace& trace, int scope) {
    double passes = 1;
    for (; scope >= 0; scope = trace.scopes[scope].parent) {
        if (const TraceScope& loop = trace.scopes[scope]; loop.kind == TraceScope::Kind::Loop) {
            passes *= loop.passes ? static_cast<double>(*loop.passes) : kAssumedPasses;
        }
    }
    return passes;
}

/// The block of a storage in `pool` whose place is exact; otherwise null.
const Block* exactBlock(const Kernel& kernel, const Outcome& outcome, StorageId id, PoolId pool) {
    const Storage& storage = kernel.storages[id];
    const Block* block = storage.pool == pool && !storage.hidden ? outcome.blockOf(id) : nullptr;
    return block != nullptr && block->exact && block->range() ? block : nullptr;
}

/// A step counts as one vector instruction if it streams equally long operands through UB and touches nothing else.
void contestInstruction(const Kernel& kernel, const Outcome& outcome, PoolId ub, int index, Contests& contests) {
    const Step& step = kernel.trace->steps[index];
    std::vector<VectorOperand> operands;
    Bytes length = 0;
    for (const Access& access : step.accesses) {
        const Block* block = exactBlock(kernel, outcome, access.storage, ub);
        const Storage& storage = kernel.storages[access.storage];
        if (block == nullptr || block->versions > 1 || access.kind == Access::Kind::Unknown ||
            (!access.whole && (!access.bytes || !storage.footprint.padding.empty()))) {
            return;
        }
        const ByteRange bytes = access.whole ? ByteRange{0, storage.footprint.dataBits / 8} : *access.bytes;
        if (bytes.size() < kLeastOperand || (length != 0 && bytes.size() != length)) {
            return;
        }
        length = bytes.size();
        operands.push_back({*block->offset + bytes.begin, access.kind == Access::Kind::Write});
    }
    // With more sources it is several instructions; and on dav-3510 two sources conflict wherever they lie.
    const auto sources = std::ranges::count(operands, false, &VectorOperand::written);
    if (operands.size() < 2 || sources > (kernel.target == kDav2201 ? 2 : 1)) {
        return;
    }
    const double weight = static_cast<double>(length) * passesAround(*kernel.trace, step.scope);
    for (const BankClash& clash : findBankClashes(kernel.target, operands)) {
        const StorageId a = step.accesses[clash.first].storage;
        const StorageId b = step.accesses[clash.second].storage;
        if (a != b && weight > 0) {
            contests.try_emplace(std::minmax(a, b), Contest{index, clash.conflict}).first->second.weight += weight;
        }
    }
}

/// The innermost loop that fills a storage and then drains it in every pass, and the step that fills it.
std::optional<std::pair<int, int>> refillOf(const Trace& trace, const Life& life) {
    for (std::size_t i = 1; i < life.touches.size(); ++i) {
        const Touch& fill = life.touches[i - 1];
        const Touch& drain = life.touches[i];
        if (fill.kind == Access::Kind::Write && drain.kind == Access::Kind::Read) {
            for (int scope = trace.steps[fill.step].scope; scope >= 0; scope = trace.scopes[scope].parent) {
                if (repeats(trace.scopes[scope]) && drain.step < trace.scopes[scope].endStep) {
                    return std::pair(scope, fill.step);
                }
            }
        }
    }
    return std::nullopt;
}

bool meetInOneStep(const Life& a, const Life& b) {
    return std::ranges::any_of(a.touches, [&](const Touch& touch) {
        return std::ranges::binary_search(b.touches, touch.step, {}, &Touch::step);
    });
}

/// Two buffers of one size that one loop refills in turn are a double buffer: one fills while the other drains.
void contestHalves(const Kernel& kernel, const Outcome& outcome, PoolId l1, Contests& contests) {
    const Lifetimes& lifetimes = *lifetimesOf(kernel);
    const BankMap banks = *banksOf(kernel.target, "L1");
    std::map<std::pair<int, Bytes>, std::vector<std::pair<const Block*, int>>> turns;
    for (const int index : outcome.pools[l1].blocks) {
        const Block* block = exactBlock(kernel, outcome, outcome.blocks[index].storage, l1);
        if (block != nullptr && block->versions == 1) {
            if (const auto refill = refillOf(*kernel.trace, lifetimes.of(block->storage))) {
                turns[{refill->first, *block->bytes}].emplace_back(block, refill->second);
            }
        }
    }
    for (const auto& [key, pair] : turns) {
        const Block& a = *pair.front().first;
        const Block& b = *pair.back().first;
        const std::set<int> halves{banks.bankOf(*a.offset), banks.bankOf(a.range()->end - 1), banks.bankOf(*b.offset),
                                   banks.bankOf(b.range()->end - 1)};
        // Operands of one gemm are filled together and drained together, and so are two that a gemm takes by way of L0.
        const bool together = meetInOneStep(lifetimes.of(a.storage), lifetimes.of(b.storage)) ||
                              std::abs(pair.front().second - pair.back().second) == 1;
        if (pair.size() == 2 && halves.size() == 1 && !together && !a.range()->overlaps(*b.range())) {
            const double weight = static_cast<double>(key.second) * passesAround(*kernel.trace, key.first);
            contests[{a.storage, b.storage}] = {.step = pair.back().second, .weight = weight};
        }
    }
}

Contests contestsIn(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    Contests contests;
    const std::string& name = kernel.pools[pool].name;
    if (!hasLifetimes(kernel) || !banksOf(kernel.target, name)) {
        return contests;
    }
    if (name == "L1") {
        contestHalves(kernel, outcome, pool, contests);
    }
    for (int step = 0; name == "UB" && step < std::ssize(kernel.trace->steps); ++step) {
        contestInstruction(kernel, outcome, pool, step, contests);
    }
    return contests;
}

Message causeOf(const Kernel& kernel, const Contest& contest) {
    if (!contest.conflict) {
        return "Each 256 KiB half of L1 has banks of its own. With one buffer in each half, filling one may overlap "
               "draining the other.";
    }
    const Message remedy = kernel.target != kDav2201
                               ? "To avoid it, put a source and a destination an odd multiple of 256 B apart."
                           : contest.conflict == BankConflict::ReadWrite
                               ? "To avoid it, put a source and a destination a multiple of 256 B apart, or in "
                                 "different 64 KiB thirds of UB."
                               : "To avoid it, put the two operands an odd multiple of 256 B apart.";
    return Message(
               "An instruction moves 256 B of each operand at a time. A conflict costs time, but never gives a wrong "
               "result.") +
           remedy;
}

Diagnostic hintOf(const Kernel& kernel, const Outcome& outcome, StorageId a, StorageId b, const Contest& contest) {
    const Step& step = kernel.trace->steps[contest.step];
    const Message pair("{} at {} and {} at {}", kernel.storages[a].name, formatHex(*outcome.blockOf(a)->offset),
                       kernel.storages[b].name, formatHex(*outcome.blockOf(b)->offset));
    Diagnostic hint = problemOf(kernel, a, Code::BankConflict,
                                contest.conflict ? Message("{} have a {} bank conflict in {}", pair,
                                                           conflictName(*contest.conflict), step.operation)
                                                 : Message("{} are refilled in turn in one half of L1", pair),
                                causeOf(kernel, contest));
    hint.storages.push_back(b);
    hint.where = step.where;
    return hint;
}

/// Starts that put a block in other banks, at the ends of its landing zones and near where it is; the nearest first.
std::vector<Bytes> startsToTry(const Situation& now, const Block& block) {
    const Pool& pool = now.kernel.pools[now.kernel.storages[block.storage].pool];
    const BankMap banks = *banksOf(now.kernel.target, pool.name);
    const Bytes reach = pool.name == "UB" ? 2 * kVectorWindow : 0;
    std::set<Bytes> starts;
    for (const ByteRange zone : landingZones(now, block.storage)) {
        std::vector<Bytes> anchors = banks.divisions();
        anchors.insert(anchors.end(), {zone.begin, zone.end - *block.bytes, *block.offset});
        for (const Bytes anchor : anchors) {
            for (Bytes start = anchor - reach; start <= anchor + reach; start += pool.alignment) {
                if (start >= zone.begin && start + *block.bytes <= zone.end) {
                    starts.insert(roundDown(start, pool.alignment));
                }
            }
        }
    }
    std::vector<Bytes> sorted(starts.begin(), starts.end());
    std::ranges::stable_sort(sorted, {}, [&](Bytes start) { return std::abs(start - *block.offset); });
    return sorted;
}

int problemsOf(const Outcome& outcome) {
    return static_cast<int>(outcome.diagnostics.size()) - outcome.count(Severity::Hint);
}

}  // namespace

void addBankHints(const Kernel& kernel, Outcome& outcome) {
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        const Contests contests = contestsIn(kernel, outcome, pool);
        std::vector<std::pair<Contests::key_type, Contest>> ranked(contests.begin(), contests.end());
        std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second.weight; });
        ranked.resize(std::min<std::size_t>(ranked.size(), kListedBankHints));
        for (const auto& [pair, contest] : ranked) {
            outcome.diagnostics.push_back(hintOf(kernel, outcome, pair.first, pair.second, contest));
        }
    }
}

std::vector<Change> clearBankHint(const Kernel& kernel, const Plan& plan, const Diagnostic& hint) {
    const Outcome before = solve(kernel, plan);
    const Contests contests = hint.pool == kNoPool ? Contests() : contestsIn(kernel, before, hint.pool);
    if (hint.storages.size() != 2 || !contests.contains({hint.storages.front(), hint.storages.back()})) {
        return {};
    }
    const auto clears = [&](const Outcome& after) {
        const Contests left = contestsIn(kernel, after, hint.pool);
        return left.size() < contests.size() && !left.contains({hint.storages.front(), hint.storages.back()});
    };

    // A move may shift the unpinned buffers, so it is tried alone and then with those pinned where they are.
    std::vector<StorageId> unpinned;
    for (const int index : before.pools[hint.pool].blocks) {
        if (!before.blocks[index].pinned) {
            unpinned.push_back(before.blocks[index].storage);
        }
    }
    const std::vector<Change> pinRest = pinInPlace({kernel, plan, before}, unpinned);
    const Plan pinned = applyChanges(kernel, plan, pinRest);
    const Outcome settled = solve(kernel, pinned);

    for (const StorageId id : {hint.storages.back(), hint.storages.front()}) {
        if (plan.choices[id].locked || !refusalOf(kernel, {Change::Kind::Pin, id, 0}).empty()) {
            continue;
        }
        Outcome guess = before;
        Block& moved = guess.blocks[before.blockOf(id) - before.blocks.data()];
        std::size_t tried = 0;
        for (const Bytes start : startsToTry({kernel, pinned, settled}, *before.blockOf(id))) {
            moved.offset = start;
            if (!clears(guess)) {
                continue;
            }
            for (std::vector<Change> changes : {std::vector<Change>{}, pinRest}) {
                std::erase_if(changes, [&](const Change& change) { return change.storage == id; });
                changes.push_back({Change::Kind::Pin, id, start});
                const Outcome after = solve(kernel, applyChanges(kernel, plan, changes));
                if (after.count(Severity::Error) <= before.count(Severity::Error) &&
                    problemsOf(after) <= problemsOf(before) && clears(after)) {
                    return changes;
                }
            }
            if (++tried == kTriedMoves) {
                break;
            }
        }
    }
    return {};
}

}  // namespace tileplan
