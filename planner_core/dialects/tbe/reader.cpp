#include "planner_core/dialects/tbe/reader.h"

#include <fmt/format.h>

#include "planner_core/dialects/tbe/dialect.h"
#include "planner_core/dialects/tbe/library.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::tbe {
namespace {

Storage storageOf(const pykernel::Allocation& allocation, PoolId pool) {
    Storage storage = pykernel::describeStorage(allocation);
    storage.pool = pool;
    storage.address.immovable = "TBE has no way to pin a buffer";
    try {
        storage.footprint = measure({storage.shape, storage.elementBits}).footprint;
    } catch (const InputError& error) {
        throw InputError(Message("{}: {}", storage.name, error.message()), storage.where);
    }
    if (!allocation.doubts.empty()) {
        storage.footprint.certainty = Certainty::Unknown;
    }
    return storage;
}

class Reader final : public pykernel::PythonDialect {
public:
    int signs(const pykernel::Mentions& mentions) const override {
        if (mentions.hasImport("tilelang") || mentions.count("ir_builder") == 0) {
            return 0;
        }
        return (mentions.hasImport("te") || mentions.hasImport("tbe") ? 1 : 0) +
               mentions.count("allocate scope_ubuf scope_cbuf");
    }

    const pykernel::Vocabulary& vocabulary() const override { return vocabulary_; }

    /// The function that builds the IR is a kernel, and so is the operator that hands it to `tvm.extern`.
    bool isLaunch(const py::Node& call) const override {
        const std::string callee = py::dottedName(*call.value);
        return callee.ends_with("ir_builder.create") || callee.ends_with("tvm.extern") || callee == "te.extern";
    }
    std::string_view launchText() const override { return "tvm.ir_builder.create()"; }
    bool listsEveryLaunch() const override { return true; }

    Defines likelyValues(std::string_view target) const override {
        const int cores = chipOf(target).vectorCores;
        return cores == 0 ? Defines() : Defines{{std::string(kCores), std::to_string(cores)}};
    }

    std::optional<py::Value> importModule(pykernel::Walk& walk, std::string_view name) const override {
        return tbe::importModule(walk, name);
    }
    std::optional<py::Value> callUnknown(pykernel::Walk& walk, const py::Opaque& callee,
                                         const py::Arguments& args) const override {
        return tbe::callUnknown(walk, callee, args);
    }

    void build(const pykernel::Launch& launch, py::Interpreter& /*in*/, Kernel& kernel) const override {
        kernel.pools = tbeDialect().pools(kernel.target, false);
        pykernel::StorageIds ids;
        for (const pykernel::Allocation& allocation : launch.allocations) {
            const PoolId pool = kernel.findPool(poolOfScope(allocation.buffer->scope));
            ids.push_back(pool == kNoPool ? kNoStorage : static_cast<StorageId>(kernel.storages.size()));
            if (pool != kNoPool) {
                kernel.storages.push_back(storageOf(allocation, pool));
            }
        }
        pykernel::makeNamesUnique(kernel.storages);
        kernel.sourcePlan.choices.resize(kernel.storages.size());
        pykernel::reportGaps(launch, ids, kernel);
    }

    Rewrite rewrite(const SourceFile& /*file*/, const Kernel& kernel, const Plan& plan,
                    const WriteOptions& /*options*/) const override {
        Rewrite result;
        if (plan != kernel.sourcePlan) {
            result.obstacles.push_back(
                translated("TBE has no way to pin a buffer; export the layout in another dialect"));
        }
        return result;
    }

private:
    /// Empty: a TBE operator has no `T`.
    pykernel::Vocabulary vocabulary_;
};

}  // namespace

const pykernel::PythonDialect& reader() {
    static const Reader kReader;
    return kReader;
}

}  // namespace tileplan::tbe
