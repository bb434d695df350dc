#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "planner_core/frontend/cpp/operator/case_values.h"
#include "planner_core/frontend/cpp/operator/kernel_binaries.h"
#include "planner_core/frontend/cpp/operator/tests.h"

namespace tileplan::ascend_c {

/// An operator's kernel on one chip, with one set of types and one tiling key.
struct OperatorRun {
    OwnCall call;
    Variant variant;
    /// Its status is NoFunction where nothing gives values.
    Tiling tiling;
    /// As Launch::optionalInputs.
    std::map<std::size_t, bool> optionalInputs;
    /// A kernel's test has filled the tiling data, for a chip that it does not name.
    bool isByHand = false;
    /// The host's key is not known, so the variant has the kernel's first.
    bool isKeyOpen = false;
    /// The shapes, types and attributes that it is made from, and those of the given values that were used for it.
    std::vector<Parameter> parameters;
    Words usedDefines;
};

/// All that is read of an operator, whatever the request. Each part is read when it is first needed. Safe on several
/// threads at once.
class Operator {
public:
    /// The file must outlive it.
    Operator(const SourceFile& kernelFile, OperatorFolder folder);

    const SourceFile& file() const { return file_; }
    const OperatorFolder& folder() const { return folder_; }
    const HostCode& host() const { return host_; }

    const OperatorDefinition& definition(const std::stop_token& stop) const;
    using FilesByTarget = std::vector<std::pair<std::string, std::filesystem::path>>;
    /// The kernel's file for each chip of the definition.
    const FilesByTarget& filesByTarget(const std::stop_token& stop) const;
    /// The chips that this file is the kernel for; at least one.
    std::vector<std::string> targets(const std::stop_token& stop) const;
    const std::vector<TilingCase>& cases(const std::stop_token& stop) const;
    const std::vector<KernelTest>& kernelTests(const std::stop_token& stop) const;
    /// With no types and no key.
    Variant plainVariant(const std::string& target, const std::stop_token& stop) const;

    /// The request's values that are for the kernel's own code.
    static ReadRequest forKernel(ReadRequest request);
    bool isCompiled(const OperatorRun& run, const ReadRequest& request) const {
        return binaries_.find(run.variant, forKernel(request)) != nullptr;
    }
    std::shared_ptr<const CompiledKernel> compiled(const OperatorRun& run, const ReadRequest& request,
                                                   const std::stop_token& stop) const;

private:
    const SourceFile& file_;
    OperatorFolder folder_;
    HostCode host_{folder_};
    KernelBinaries binaries_{file_};

    mutable std::recursive_mutex mutex_;
    mutable std::optional<OperatorDefinition> definition_;
    mutable std::optional<FilesByTarget> files_;
    mutable std::optional<std::vector<TilingCase>> cases_;
    mutable std::optional<std::vector<KernelTest>> kernelTests_;
    mutable std::map<std::string, BuildSettings> builds_;
};

/// The entry, as the run launches it. The run must outlive it.
Entry launched(Entry entry, const OperatorRun& run);

}  // namespace tileplan::ascend_c
