#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner_core/dialects/tilelang/dialect.h"

namespace tileplan::test {

/// Makes a kernel without source. Each call after add() applies to the storage that was added last.
class KernelBuilder {
public:
    explicit KernelBuilder(const Dialect& dialect = tilelangDialect(), bool simt = false);

    /// Shrinks a pool, so that a test can try every position in it.
    KernelBuilder& capacity(std::string_view pool, Bytes bytes);

    /// A uint8 storage of `bytes` a version, which a loop of one stage owns. It is on line 10, the next on 11.
    KernelBuilder& add(std::string name, std::string_view pool, Bytes bytes);
    KernelBuilder& add(std::string name, std::string_view pool, const std::vector<std::int64_t>& shape,
                       std::string_view dtype, Layout layout = Layout::None);

    /// Pins it in the source, with a count of 1 if it needs one and has none.
    KernelBuilder& pin(Bytes offset);
    KernelBuilder& versions(int count);
    /// The most versions that the scheduler may pick.
    KernelBuilder& stages(int count);
    KernelBuilder& on(Residence residence);
    KernelBuilder& hidden();
    /// Has one loop own every storage so far, so that the scheduler's budget applies.
    KernelBuilder& inOneLoop();

    Storage& storage() { return kernel_.storages.back(); }
    Choice& choice() { return kernel_.sourcePlan.choices.back(); }

    const Kernel& kernel() const { return kernel_; }
    std::shared_ptr<const Kernel> share() const { return std::make_shared<const Kernel>(kernel_); }

private:
    const Dialect& dialect_;
    Kernel kernel_;
};

/// The distinct codes of one severity, sorted and joined by spaces.
std::string codesOf(const Outcome& outcome, Severity severity = Severity::Error);

}  // namespace tileplan::test
