#include "planner_core/frontend/cpp/operator/operator.h"

#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/operator/kernel_build.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {

Operator::Operator(const SourceFile& kernelFile, OperatorFolder folder)
    : file_(kernelFile), folder_(std::move(folder)) {}

const OperatorDefinition& Operator::definition(const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!definition_) {
        host_.prepare(generationOf(file_.path, folder_.root), stop);
        const auto compiled =
            folder_.definition.empty() ? nullptr : host_.compiled(folder_.definition, HostFile::Code, stop);
        definition_ = compiled ? readDefinition(*compiled, stop) : OperatorDefinition();
    }
    return *definition_;
}

const Operator::FilesByTarget& Operator::filesByTarget(const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!files_) {
        const OperatorDefinition& defined = definition(stop);
        std::vector<std::filesystem::path> files = kernelFilesOf(folder_.root);
        files.insert(files.begin(), file_.path);
        files_.emplace();
        for (const ChipConfig& config : defined.chips) {
            // Of the files that its name allows, a chip takes the one for its generation.
            const auto rank = [&](const std::filesystem::path& file) {
                const Generation generation = generationOf(file, folder_.root);
                const bool isOther = generation != Generation::Any && generation != generationOfChip(config.target);
                return std::tuple(file.stem() == config.file, !isOther, generation != Generation::Any);
            };
            const std::filesystem::path& best = *std::ranges::max_element(files, {}, rank);
            if (std::get<0>(rank(best)) || std::get<1>(rank(best))) {
                files_->emplace_back(config.target, best);
            }
        }
    }
    return *files_;
}

std::vector<std::string> Operator::targets(const std::stop_token& stop) const {
    std::vector<std::string> targets;
    for (const auto& [target, file] : filesByTarget(stop)) {
        if (file == file_.path) {
            targets.push_back(target);
        }
    }
    if (targets.empty()) {
        targets.emplace_back(generationOf(file_.path, folder_.root) == Generation::Newer ? kDav3510 : kDav2201);
    }
    return targets;
}

const std::vector<TilingCase>& Operator::cases(const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!cases_) {
        std::vector<TilingCase> all;
        for (const std::filesystem::path& file : folder_.tilingTests) {
            if (const auto test = host_.compiled(file, HostFile::Test, stop)) {
                std::ranges::move(readTilingTest(*test, folder_, stop), std::back_inserter(all));
            }
        }
        const OperatorDefinition& defined = definition(stop);
        for (TilingCase& call : all) {
            call.type = call.type.empty() ? defined.type : call.type;
            // The framework fills in those that a call leaves out.
            for (std::size_t i = call.attributes.size(); i < defined.attributes.size(); ++i) {
                call.attributes.push_back(defined.attributes[i].second);
            }
        }
        // A folder's tests may also try the operators that share its code.
        const auto isOwn = [&](const TilingCase& call) { return call.type == defined.type; };
        if (std::ranges::any_of(all, isOwn)) {
            std::erase_if(all, std::not_fn(isOwn));
        }
        cases_ = std::move(all);
    }
    return *cases_;
}

const std::vector<KernelTest>& Operator::kernelTests(const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!kernelTests_) {
        std::vector<KernelTest> all;
        for (const std::filesystem::path& file : folder_.kernelTests) {
            if (const auto test = host_.compiled(file, HostFile::Test, stop)) {
                std::ranges::move(readKernelTest(*test, folder_, stop), std::back_inserter(all));
            }
        }
        kernelTests_ = std::move(all);
    }
    return *kernelTests_;
}

Variant Operator::plainVariant(const std::string& target, const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!builds_.contains(target)) {
        builds_[target] = kernelBuildOf(folder_, definition(stop).type, target);
    }
    return {.build = builds_[target]};
}

ReadRequest Operator::forKernel(ReadRequest request) {
    std::erase_if(request.defines,
                  [](const auto& define) { return isCaseValue(define.first) || define.first == kTilingKey; });
    return request;
}

std::shared_ptr<const CompiledKernel> Operator::compiled(const OperatorRun& run, const ReadRequest& request,
                                                         const std::stop_token& stop) const {
    return binaries_.get(run.variant, forKernel(request), stop);
}

Entry launched(Entry entry, const OperatorRun& run) {
    Launch& launch = entry.launch;
    launch.blocks = run.tiling.blocks ? run.tiling.blocks : launch.blocks;
    launch.optionalInputs = run.optionalInputs;
    launch.usedDefines.insert(run.tiling.usedDefines.begin(), run.tiling.usedDefines.end());
    if (run.variant.key) {
        launch.given[kTilingKey] = std::to_string(*run.variant.key);
    }
    launch.supply = [&run](std::string_view, const Unit& unit, int type) { return run.tiling.data.as(unit, type); };
    return entry;
}

}  // namespace tileplan::ascend_c
