#include "planner_core/placement/outcome.h"

#include <algorithm>

#include "planner_core/placement/policy.h"
#include "planner_core/placement/ties.h"

namespace tileplan {

namespace {

/// The most buffers without a pin that get an error each for not fitting in one pool.
constexpr int kListedLeftOut = 20;

Outcome emptyOutcome(const Kernel& kernel) {
    Outcome outcome;
    outcome.pools.resize(kernel.pools.size());
    outcome.blocks.reserve(kernel.storages.size());
    for (StorageId id = 0; const Storage& storage : kernel.storages) {
        const auto add = [&](Space space) {
            PoolOutcome& pool = outcome.pools[storage.pool];
            pool.blocks.push_back(static_cast<int>(outcome.blocks.size()));
            pool.split = pool.split || space != Space::Common;
            outcome.blocks.push_back({.storage = id, .space = space});
        };
        if (storage.pool != kNoPool) {
            if (storage.residence == Residence::Common) {
                add(Space::Common);
            }
            if (storage.residence == Residence::V0 || storage.residence == Residence::EachAiv) {
                add(Space::V0);
            }
            if (storage.residence == Residence::V1 || storage.residence == Residence::EachAiv) {
                add(Space::V1);
            }
        }
        ++id;
    }
    return outcome;
}

bool holds(const Finding& finding, const Plan& plan, const Outcome& outcome) {
    const Diagnostic& diagnostic = finding.diagnostic;
    switch (finding.holds) {
        case Finding::Holds::Always:
            break;
        case Finding::Holds::WhileOffsetUnsound:
            return plan.choices[diagnostic.storages.front()].offsetState != EntryState::Sound;
        case Finding::Holds::WhileVersionsUnsound:
            return plan.choices[diagnostic.storages.front()].versionsState != EntryState::Sound;
        case Finding::Holds::WhileMapUnsound:
            return plan.mapUnsound;
        case Finding::Holds::WhileAnyPin:
            return std::ranges::any_of(plan.choices, [](const Choice& choice) {
                return choice.offset || choice.offsetState == EntryState::Unknown;
            });
        case Finding::Holds::WhilePoolPinned:
            return std::ranges::any_of(outcome.pools[diagnostic.pool].blocks,
                                       [&](int block) { return outcome.blocks[block].pinned; });
    }
    return true;
}

void addTotals(const Kernel& kernel, Outcome& outcome) {
    for (const Block& block : outcome.blocks) {
        if (const auto range = block.range()) {
            const PoolId pool = kernel.storages[block.storage].pool;
            Bytes& total = outcome.pools[pool].total;
            if (range->end > total) {
                total = roundUp(range->end, kernel.pools[pool].alignment);
            }
        }
    }
}

/// Past the first few, one error stands for all the unpinned buffers for which a pool has no room.
void sumUpLeftOut(const Kernel& kernel, Outcome& outcome) {
    std::vector<int> counts(kernel.pools.size());
    std::vector<Diagnostic> sums(kernel.pools.size());
    std::erase_if(outcome.diagnostics, [&](const Diagnostic& problem) {
        const bool isLeftOut = (problem.code == Code::NoRoom || problem.code == Code::OverCapacity) &&
                               problem.severity == Severity::Error &&
                               !outcome.blockOf(problem.storages.front())->pinned;
        if (!isLeftOut || ++counts[problem.pool] <= kListedLeftOut) {
            return false;
        }
        Diagnostic& sum = sums[problem.pool];
        if (sum.storages.empty()) {
            sum = problem;
        } else {
            sum.storages.push_back(problem.storages.front());
        }
        return true;
    });
    for (Diagnostic& sum : sums) {
        if (sum.storages.size() > 1) {
            sum.message = Message("{} has no room for {} more buffers, from {} on", kernel.pools[sum.pool].name,
                                  sum.storages.size(), kernel.storages[sum.storages.front()].name);
            sum.cause = {};
        }
        if (!sum.storages.empty()) {
            outcome.diagnostics.push_back(std::move(sum));
        }
    }
}

void markBroken(const Kernel& kernel, Outcome& outcome) {
    std::vector<bool> broken(kernel.storages.size());
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        if (diagnostic.severity == Severity::Error) {
            for (const StorageId id : diagnostic.storages) {
                broken[id] = true;
            }
        }
    }
    for (Block& block : outcome.blocks) {
        block.broken = broken[block.storage];
    }
}

}  // namespace

const Block* Outcome::blockOf(StorageId storage) const {
    const auto found = std::ranges::lower_bound(blocks, storage, {}, &Block::storage);
    return found != blocks.end() && found->storage == storage ? &*found : nullptr;
}

int Outcome::count(Severity severity) const {
    return static_cast<int>(std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

Outcome solve(const Kernel& kernel, const Plan& plan) {
    Outcome outcome = emptyOutcome(kernel);
    kernel.policy->place(kernel, plan, outcome);
    checkTies(kernel, plan, outcome);
    sumUpLeftOut(kernel, outcome);
    for (const Finding& finding : kernel.findings) {
        if (holds(finding, plan, outcome)) {
            outcome.diagnostics.push_back(finding.diagnostic);
        }
    }
    if (!std::ranges::is_sorted(outcome.diagnostics, {}, &Diagnostic::severity)) {
        std::ranges::stable_sort(outcome.diagnostics, {}, &Diagnostic::severity);
    }
    addTotals(kernel, outcome);
    markBroken(kernel, outcome);
    if (outcome.count(Severity::Error) > 0) {
        outcome.verdict = Verdict::Rejected;
    } else if (outcome.count(Severity::Doubt) > 0) {
        outcome.verdict = Verdict::Undecided;
    }
    return outcome;
}

std::string_view verdictName(Verdict verdict) {
    return verdictPhrase(verdict).id;
}

Phrase verdictPhrase(Verdict verdict) {
    constexpr Phrase kNames[] = {"accepted", "rejected", "undecided"};
    return kNames[static_cast<int>(verdict)];
}

Message describeSpace(const Pool& pool, Space space) {
    return space == Space::Common ? Message::verbatim(pool.name)
                                  : Message("{} on V{}", pool.name, space == Space::V0 ? 0 : 1);
}

std::string_view spaceName(Space space) {
    return space == Space::Common ? "common" : space == Space::V0 ? "v0" : "v1";
}

}  // namespace tileplan
