// A pool without pins: its layout with no reuse, and what is certain of whether it fits.

#include <array>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

/// The storages on which an unknown has a say that a pool with a pin would report: in their use, count or space.
std::vector<bool> storagesInDoubt(const PoolWork& work) {
    std::vector<bool> doubted(work.kernel.storages.size());
    for (const Finding& finding : work.kernel.findings) {
        if (finding.holds == Finding::Holds::WhilePoolPinned && finding.diagnostic.pool == work.id) {
            std::ranges::for_each(finding.diagnostic.storages, [&](StorageId id) { doubted[id] = true; });
        }
    }
    return doubted;
}

/// The first and the last name that the compiler may sort a block by. A view may lend the storage its name, and one
/// that was never assigned to a plain variable may have any.
std::pair<std::string, std::string> nameRange(const Storage& storage, Space space) {
    const auto isPlain = [](const std::string& name) { return name.find_first_of("[.@") == std::string::npos; };
    if (storage.hidden || !isPlain(storage.name) || !std::ranges::all_of(storage.views, isPlain)) {
        return {"", "\xFF"};
    }
    std::vector<std::string> names = storage.views;
    names.push_back(storage.name.substr(0, storage.name.find('#')));
    for (std::string& name : names) {
        name += space == Space::V0 ? "_aiv0" : space == Space::V1 ? "_aiv1" : "";
    }
    const auto [first, last] = std::ranges::minmax(names);
    return {first, last};
}

/// Sorts the blocks of one space. One is exact if the same bytes lie below it however the compiler sorts them.
void sortByName(const PoolWork& work, std::vector<Block*>& blocks, const std::vector<bool>& doubted, bool& isSteady) {
    std::vector<std::pair<std::pair<std::string, std::string>, Block*>> named;
    named.reserve(blocks.size());
    for (Block* block : blocks) {
        named.emplace_back(nameRange(work.kernel.storages[block->storage], block->space), block);
    }
    std::ranges::stable_sort(named, {}, [](const auto& one) -> const std::string& { return one.first.first; });
    std::string_view highest;
    for (std::size_t index = 0; index < named.size(); ++index) {
        const auto& [first, last] = named[index].first;
        Block& block = *named[index].second;
        block.exact = isSteady && (index == 0 || highest < first) &&
                      (index + 1 == named.size() || last < named[index + 1].first.first);
        isSteady = isSteady && block.bytes && !block.openCount && !doubted[block.storage];
        highest = std::max<std::string_view>(highest, last);
        blocks[index] = &block;
    }
}

/// Common storages come first, and each vector core's own after them.
void layOut(const PoolWork& work, bool reuses, const std::vector<bool>& doubted) {
    Bytes prefix = 0;
    bool prefixIsSteady = std::ranges::none_of(work.kernel.findings, [&](const Finding& finding) {
        return finding.holds == Finding::Holds::WhilePoolPinned && finding.diagnostic.pool == work.id &&
               finding.diagnostic.storages.empty();
    });
    for (const Space space : {Space::Common, Space::V0, Space::V1}) {
        std::vector<Block*> blocks;
        for (const Tenant& tenant : work.tenants) {
            for (Block& block : tenant.blocks) {
                if (block.space == space) {
                    block.exact = false;
                    blocks.push_back(&block);
                }
            }
        }
        bool isSteady = prefixIsSteady;
        if (reuses) {
            std::ranges::stable_sort(blocks, std::greater(), &Block::bytes);
        } else {
            sortByName(work, blocks, doubted, isSteady);
        }
        Bytes cursor = prefix;
        for (Block* block : blocks) {
            block->exact = block->exact && block->bytes;
            block->offset = block->bytes ? std::optional(cursor) : std::nullopt;
            cursor += roundUp(drawnBytes(*block), work.pool.alignment);
        }
        if (space == Space::Common) {
            prefix = cursor;
            prefixIsSteady = isSteady;
        }
    }
}

/// The storages that are drawn past `top`, the lowest first; if there is none, those with an open count; or else all.
std::vector<StorageId> storagesPast(const PoolWork& work, Bytes top) {
    std::vector<const Block*> blocks;
    for (int turn = 0; turn < 3 && blocks.empty(); ++turn) {
        for (const Tenant& tenant : work.tenants) {
            const auto found = std::ranges::find_if(tenant.blocks, [&](const Block& block) {
                return turn == 0 ? block.range().value_or(ByteRange{}).end > top : turn == 2 || block.openCount;
            });
            if (found != tenant.blocks.end()) {
                blocks.push_back(&*found);
            }
        }
    }
    std::ranges::stable_sort(blocks, {}, &Block::offset);
    std::vector<StorageId> ids(blocks.size());
    std::ranges::transform(blocks, ids.begin(), &Block::storage);
    return ids;
}

/// Judges a pool that may not fit side by side.
class Overflow {
public:
    Overflow(const PoolWork& work, const std::vector<bool>& doubted)
        : work_(work), pool_(work.pool), doubted_(doubted) {}

    /// Returns whether it reported any.
    bool reportLoneStorages() const {
        const std::size_t before = work_.diagnostics.size();
        for (const Tenant& tenant : work_.tenants) {
            const Block& block = tenant.blocks.front();
            if (const Bytes least = leastBytes(block); least > pool_.capacity) {
                const Storage& storage = work_.kernel.storages[tenant.id];
                add(Code::OverCapacity, {tenant.id}, least,
                    Message("{} alone is {} larger than {}", storage.name, formatSize(least - pool_.capacity),
                            pool_.name),
                    explainSize(storage, block.openCount ? 1 : block.versions) + "Reuse cannot help: make it smaller.");
            }
        }
        return work_.diagnostics.size() > before;
    }

    bool reportJointUse() const {
        for (const JointUse& use : work_.kernel.jointUses) {
            std::array<Bytes, 2> least{};
            for (const StorageId id : use.storages) {
                const Tenant* tenant = work_.find(id);
                for (const Block& block : tenant != nullptr ? tenant->blocks : std::span<Block>()) {
                    least[0] += block.space != Space::V1 ? roundUp(leastBytes(block), pool_.alignment) : 0;
                    least[1] += block.space != Space::V0 ? roundUp(leastBytes(block), pool_.alignment) : 0;
                }
            }
            if (const Bytes need = std::ranges::max(least); need > pool_.capacity) {
                add(Code::OverCapacity, use.storages, need,
                    Message("line {} uses {} at once, which need {}: {} more than {} has", use.where.line,
                            listNames(work_.kernel, use.storages), formatSize(need), formatSize(need - pool_.capacity),
                            pool_.name),
                    "The buffers of one operation, or of one VF block or task, never share bytes.")
                    .where = use.where;
                return true;
            }
        }
        return false;
    }

    bool reportSum() const {
        const Bytes need = work_.sum(Space::Common, [&](const Block& block) { return leastBytes(block); });
        if (need > pool_.capacity) {
            const std::vector<StorageId> ids = storagesPast(work_, pool_.capacity);
            add(Code::OverCapacity, ids, need,
                Message("the buffers need {}, {} more than {} has, so the top is passed by {}", formatSize(need),
                        formatSize(need - pool_.capacity), pool_.name, listNames(work_.kernel, ids)),
                pool_.name == "SS" ? "The compiler never reuses bytes of SS."
                                   : "With tl.disable_shared_memory_reuse, no two buffers share bytes.");
        }
        return need > pool_.capacity;
    }

    void reportDoubt(Bytes worst, Bytes capacity, bool reuses) const {
        const std::vector<StorageId> ids = storagesPast(work_, capacity);
        const Message what = describe(worst, capacity, ids.front());
        Message cause("Its buffers may take {} of {}.", formatSize(worst), formatSize(capacity));
        if (worst <= pool_.capacity) {
            cause += "It is not known whether the kernel has a SIMT block, which takes the top 32 KiB.";
        } else if (hasOpenCount()) {
            cause += work_.plan.isUnlimited(work_.id)
                         ? "With the budget lifted, the scheduler may pick the highest counts."
                         : "The scheduler picks the counts for each loop apart, and leaves out what that loop does not "
                           "touch.";
        }
        if (reuses) {
            cause +=
                "In a pool with no pins, the compiler may put buffers on the same bytes if they are not live together. "
                "The source does not show whether it will.";
        }
        add(Code::MayNotFit, ids, worst, what, cause);
    }

private:
    /// What it takes whatever the scheduler and the unknowns do.
    Bytes leastBytes(const Block& block) const {
        const bool isCertain = block.bytes && !doubted_[block.storage];
        return isCertain ? *bytesFor(work_.kernel.storages[block.storage], block.openCount ? 1 : block.versions) : 0;
    }

    bool hasOpenCount() const {
        return std::ranges::max(work_.undrawn) > 0 ||
               std::ranges::any_of(work_.tenants, [](const Tenant& tenant) { return tenant.blocks.front().openCount; });
    }

    Message describe(Bytes worst, Bytes capacity, StorageId first) const {
        if (hasOpenCount()) {
            std::vector<std::string> needs;
            for (const Tenant& tenant : work_.tenants) {
                const Storage& storage = work_.kernel.storages[tenant.id];
                needs = needs.empty() && doubted_[tenant.id] ? storage.needs : needs;
            }
            return askingFor(Message("{} may be {} too small for the version counts that the scheduler picks",
                                     pool_.name, formatSize(worst - capacity)),
                             needs);
        }
        return Message("{} fits only if the compiler reuses {}: side by side, {} passes the top at {}", pool_.name,
                       formatSize(worst - capacity), describeBlock(work_.kernel, work_.find(first)->blocks.front()),
                       formatHex(capacity));
    }

    Diagnostic& add(Code code, std::vector<StorageId> ids, Bytes need, Message message, Message cause) const {
        if (const Message lost = describeLostCapacity(pool_); !lost.empty() && need <= pool_.extent()) {
            cause += Message("This fitted until {}.", lost);
        }
        Diagnostic& problem = work_.diagnostics.emplace_back(
            problemOf(work_.kernel, ids.front(), code, std::move(message), std::move(cause)));
        problem.storages = std::move(ids);
        problem.range = need > pool_.capacity ? std::optional(ByteRange{pool_.capacity, need}) : std::nullopt;
        return problem;
    }

    const PoolWork& work_;
    const Pool& pool_;
    const std::vector<bool>& doubted_;
};

}  // namespace

void placeSideBySide(PoolWork& work, bool reuses) {
    if (work.tenants.empty()) {
        return;
    }
    const std::vector<bool> doubted = storagesInDoubt(work);
    layOut(work, reuses, doubted);
    const bool mayBeSmaller = work.pool.name == "UB" && work.kernel.hasSetting(kMayUseSimtSetting);
    const Bytes capacity = work.pool.capacity - (mayBeSmaller ? kSimtContext : 0);
    const Bytes worst = work.worstSum(drawnBytes);
    const Overflow overflow(work, doubted);
    if (worst > capacity && !overflow.reportLoneStorages() &&
        !(reuses ? overflow.reportJointUse() : overflow.reportSum())) {
        overflow.reportDoubt(worst, capacity, reuses);
    }
}

}  // namespace tileplan::tilelang
