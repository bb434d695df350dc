#include "tests/support/kernel_builder.h"

#include <set>

#include "planner_core/base/text.h"
#include "planner_core/hardware/dtype.h"
#include "planner_core/placement/policy.h"

namespace tileplan::test {

KernelBuilder::KernelBuilder(const Dialect& dialect, bool simt) : dialect_(dialect) {
    kernel_.name = "built";
    kernel_.dialect = dialect.name();
    kernel_.target = dialect.targets().front();
    kernel_.policy = &dialect.policy();
    kernel_.pools = dialect.pools(kernel_.target, simt);
}

KernelBuilder& KernelBuilder::capacity(std::string_view pool, Bytes bytes) {
    Pool& it = kernel_.pools.at(kernel_.findPool(pool));
    it.capacity = bytes;
    it.reserved.clear();
    return *this;
}

KernelBuilder& KernelBuilder::add(std::string name, std::string_view pool, Bytes bytes) {
    return add(std::move(name), pool, {bytes}, "uint8");
}

KernelBuilder& KernelBuilder::add(std::string name, std::string_view pool, const std::vector<std::int64_t>& shape,
                                  std::string_view dtype, Layout layout) {
    const DataType type = findDataType(dtype).value();
    Storage added{.name = std::move(name),
                  .where = {.line = 10 + static_cast<int>(kernel_.storages.size()), .column = 1},
                  .pool = kernel_.findPool(pool),
                  .dtype = type.name,
                  .elementBits = type.bits,
                  .ownership = {.owned = true, .reason = "the loop on line 5"}};
    for (const std::int64_t extent : shape) {
        added.shape.push_back({.value = extent});
    }
    added.footprint = dialect_.measureIn(kernel_.pools.at(added.pool), {added.shape, type.bits, layout}).footprint;
    kernel_.storages.push_back(std::move(added));
    kernel_.sourcePlan.choices.emplace_back();
    return *this;
}

KernelBuilder& KernelBuilder::pin(Bytes offset) {
    choice().offset = offset;
    return kernel_.policy->abilities().versions ? versions(choice().versions.value_or(1)) : *this;
}

KernelBuilder& KernelBuilder::versions(int count) {
    choice().versions = count;
    return *this;
}

KernelBuilder& KernelBuilder::stages(int count) {
    storage().ownership.stages = count;
    return *this;
}

KernelBuilder& KernelBuilder::on(Residence residence) {
    storage().residence = residence;
    return *this;
}

KernelBuilder& KernelBuilder::hidden() {
    storage().hidden = true;
    storage().hiddenReason = {"the copy on line {}", storage().where.line};
    return *this;
}

KernelBuilder& KernelBuilder::inOneLoop() {
    OwnerLoop loop{.where = {.line = 5}, .stages = 1};
    for (const Storage& one : kernel_.storages) {
        loop.stages = std::max(*loop.stages, one.ownership.stages);
        loop.owned.push_back(static_cast<StorageId>(loop.owned.size()));
    }
    kernel_.ownerLoops = {loop};
    return *this;
}

std::string codesOf(const Outcome& outcome, Severity severity) {
    std::set<std::string> codes;
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        if (diagnostic.severity == severity) {
            codes.emplace(entryOf(diagnostic.code).name);
        }
    }
    return join({codes.begin(), codes.end()}, " ");
}

}  // namespace tileplan::test
