#include "planner_core/dialects/tbe/dialect.h"

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tbe/reader.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/placement/policy.h"
#include "planner_core/placement/problems.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan {
namespace {

/// Lays a pool's buffers end to end, in the order of their allocation.
void estimatePool(const Kernel& kernel, PoolId id, Outcome& outcome) {
    const Pool& pool = kernel.pools[id];
    Bytes top = 0;
    std::vector<StorageId> beyond;
    for (const int index : outcome.pools[id].blocks) {
        Block& block = outcome.blocks[index];
        block.exact = false;
        block.bytes = bytesFor(kernel.storages[block.storage], 1);
        if (!block.bytes) {
            outcome.diagnostics.push_back(unknownValueProblem(kernel, block.storage, "size"));
            continue;
        }
        block.offset = top;
        top += roundUp(*block.bytes, pool.alignment);
        if (*block.bytes > pool.capacity) {
            outcome.diagnostics.push_back(overCapacityProblem(kernel, block));
        } else if (top > pool.capacity) {
            beyond.push_back(block.storage);
        }
    }
    if (!beyond.empty()) {
        Diagnostic problem =
            problemOf(kernel, beyond.front(), Code::MayNotFit,
                      Message("{} fits only if the compiler reuses {}: side by side, {} passes the top at {}",
                              pool.name, formatSize(top - pool.capacity),
                              describeBlock(kernel, *outcome.blockOf(beyond.front())), formatHex(pool.capacity)),
                      "TBE may put buffers that are not live together on the same bytes.");
        problem.storages = std::move(beyond);
        problem.range = ByteRange{pool.capacity, top};
        outcome.diagnostics.push_back(std::move(problem));
    }
}

class EstimatePolicy final : public Policy {
public:
    void place(const Kernel& kernel, const Plan& /*plan*/, Outcome& outcome) const override {
        for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
            estimatePool(kernel, pool, outcome);
        }
    }
    Abilities abilities() const override { return {.pin = false, .versions = false}; }
    const search::UnpinnedRule& unpinnedRule(const Kernel& /*kernel*/, PoolId /*pool*/) const override {
        return search::plannerRule();
    }
    bool mayShare(const Kernel& /*kernel*/, StorageId /*a*/, StorageId /*b*/) const override { return false; }
    std::string describePool(const Kernel& /*kernel*/, const Outcome& /*outcome*/, PoolId /*pool*/) const override {
        return translated("estimated: the compiler places it");
    }
};

class TbeDialect final : public Dialect {
public:
    std::string_view name() const override { return "tbe"; }
    std::vector<std::string> targets() const override {
        std::vector<std::string> chips = allChips();
        std::erase_if(chips, hasMutexes);
        return chips;
    }
    std::vector<Pool> pools(std::string_view target, bool /*simt*/) const override { return poolsOf(target, false); }
    const Policy& policy() const override { return policy_; }
    const pykernel::PythonDialect* python() const override { return &tbe::reader(); }
    bool showsSigns(const std::filesystem::path& /*file*/, std::string_view text) const override {
        return containsAny(text, {"ir_builder", "tvm"});
    }
    Measured measureIn(const Pool& /*pool*/, LaidOut buffer) const override { return measure(buffer); }

    std::string code(const Kernel& /*kernel*/, const Plan& /*plan*/, const Outcome& /*outcome*/,
                     const CodeOptions& /*options*/) const override {
        throw InputError("TBE has no way to state a layout; choose another format, such as ascend-c");
    }

private:
    EstimatePolicy policy_;
};

}  // namespace

const Dialect& tbeDialect() {
    static const TbeDialect kDialect;
    return kDialect;
}

}  // namespace tileplan
