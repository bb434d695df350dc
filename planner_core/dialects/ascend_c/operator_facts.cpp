#include "planner_core/dialects/ascend_c/operator_facts.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostListed = 12;

void addFinding(Kernel& kernel, Diagnostic problem) {
    kernel.findings.push_back({std::move(problem)});
}

void addParameters(const OperatorRun& run, const CompiledKernel& compiled, const ReadRequest& request, Kernel& kernel) {
    for (Parameter& field : kernel.parameters) {
        // What a test assigns follows from nothing.
        if (run.isByHand && field.where.line > 0) {
            field.formula.clear();
            field.isKnob = true;
        }
    }
    std::vector<Parameter> all = run.parameters;
    const bool isTested = !run.call.file.empty();
    for (Parameter& input : all) {
        input.role = isTested ? Parameter::Role::InputOfCall : Parameter::Role::Any;
    }
    std::erase_if(kernel.parameters, [](const Parameter& one) { return one.name == kTilingKey && one.value; });
    if (const std::vector<TilingKey>& keys = compiled.keys;
        run.variant.key && (!keys.empty() || compiled.compilation.asked.key)) {
        const bool isGiven = request.defines.contains(kTilingKey);
        Parameter& key = all.emplace_back(Parameter{kTilingKey, std::to_string(*run.variant.key),
                                                    isGiven                                     ? "given"
                                                    : run.tiling.status == Tiling::Status::Done ? "the host"
                                                                                                : "the kernel"});
        key.where = run.tiling.keyLine;
        key.role = isTested || !run.usedDefines.empty() ? Parameter::Role::PicksCall : Parameter::Role::Any;
        std::ranges::transform(keys, std::back_inserter(key.choices),
                               [](TilingKey one) { return std::to_string(one); });
    }
    kernel.parameters.insert(kernel.parameters.begin(), all.begin(), all.end());
    // The shapes, then what follows from them. A constant of the kernel alone is seldom free.
    std::ranges::stable_sort(kernel.parameters, {}, [](const Parameter& one) {
        const bool isInput = isCaseValue(one.name);
        return isInput && (one.isKnob || one.name.ends_with(".shape")) ? 0
               : one.name.ends_with(".dtype")                          ? 1
               : one.name == kTilingKey                                ? 2
               : one.needed || one.where.line > 0                      ? 3
               : isInput                                               ? 4
                                                                       : 5;
    });
}

void checkDefines(const OperatorRun& run, const ReadRequest& request, Kernel& kernel) {
    for (const auto& [name, value] : request.defines) {
        if (isCaseValue(name) && !run.usedDefines.contains(name)) {
            kernel.unusedDefines.push_back(name);
        }
    }
    if (!kernel.unusedDefines.empty() && !request.ignoreUnusedDefines) {
        std::vector<std::string> names;
        std::ranges::transform(run.parameters, std::back_inserter(names), &Parameter::name);
        const Message lack("-D {}: the operator has no such value", kernel.unusedDefines[0]);
        throw InputError(names.empty() ? lack : Message("{}; there are {}", lack, listOfSome(names, kMostListed)));
    }
}

/// Says why the host has not given the values that the kernel asks for.
void explainNeeds(const Operator& op, const OperatorRun& run, Kernel& kernel) {
    const auto isOpenShape = [](const Parameter& one) { return one.name.ends_with(".shape") && !one.value; };
    const auto shape = std::ranges::find_if(run.parameters, isOpenShape);
    if (run.tiling.gap.line > 0) {
        addFinding(kernel, {.code = Code::UnknownValue,
                            .where = run.tiling.gap,
                            .message = "this is not followed, so the host gives only a part of the tiling data"});
    } else if (shape != run.parameters.end()) {
        addFinding(
            kernel,
            {.code = Code::UnknownValue,
             .where = kernel.where,
             .message = {"no test gives the tiling data: to compute it on the host, give -D {}=8,64", shape->name},
             .cause = "Give a shape for each input that differs from the first. Or give the fields themselves."});
    }
    for (const InputError& error : op.host().failures()) {
        addFinding(kernel, {.code = Code::UnreadCode,
                            .where = error.where(),
                            .message = {"this file could not be read: {}", error.message()}});
    }
}

/// Only a CPU debug build refuses an empty buffer, or a tensor that ends within a block. Shipped operators have both.
void allowOddSizes(Kernel& kernel) {
    for (Finding& finding : kernel.findings) {
        if (finding.diagnostic.code == Code::InvalidSize && !finding.diagnostic.cause.empty()) {
            finding.diagnostic.severity = Severity::Warning;
        }
    }
}

/// Such values may be for a larger chip, and there is no function to compute them again.
void doubtOverflow(const OperatorRun& run, Kernel& kernel) {
    const auto overflows = [&](const Storage& storage) {
        const int slots = kernel.sourcePlan.choices[&storage - kernel.storages.data()].versions.value_or(1);
        return storage.address.fixedOffset && *storage.address.fixedOffset + bytesFor(storage, slots).value_or(0) >
                                                  kernel.pools[storage.pool].capacity;
    };
    bool isOver = std::ranges::any_of(kernel.storages, overflows);
    for (Finding& finding : kernel.findings) {
        if (finding.diagnostic.code == Code::OverCapacity) {
            finding.diagnostic.severity = Severity::Doubt;
            isOver = true;
        }
    }
    if (isOver) {
        for (Storage& storage : kernel.storages) {
            storage.address.facts->isConditional = true;
        }
        addFinding(kernel, {.code = Code::UnknownValue,
                            .where = {.line = run.call.line, .file = run.call.file},
                            .message = {"this test fills the tiling data by hand, perhaps for a larger chip than {}",
                                        kernel.target}});
    }
}

}  // namespace

void addOperatorFacts(const Operator& op, const OperatorRuns& runs, const OperatorRun& run,
                      const CompiledKernel& compiled, const ReadRequest& request, Kernel& kernel,
                      const std::stop_token& stop) {
    std::ranges::move(op.host().dependencies(), std::back_inserter(kernel.dependencies));
    std::ranges::sort(kernel.dependencies);
    kernel.dependencies.erase(std::ranges::unique(kernel.dependencies).begin(), kernel.dependencies.end());
    std::erase(kernel.dependencies, op.file().path.string());
    for (const auto& [target, file] : op.filesByTarget(stop)) {
        if (file != op.file().path) {
            kernel.otherFiles[target] = file.string();
        }
    }
    kernel.presets.clear();
    checkDefines(run, request, kernel);
    allowOddSizes(kernel);
    if (run.isKeyOpen) {
        addFinding(kernel,
                   {.code = Code::UnknownValue,
                    .where = kernel.where,
                    .message = askingFor({"the host's tiling key is not known, so this shows key {}", *run.variant.key},
                                         {kTilingKey})});
    }
    if (run.isKeyOpen || !kernel.neededValues().empty()) {
        explainNeeds(op, run, kernel);
    }
    addParameters(run, compiled, request, kernel);
    if (run.isByHand) {
        doubtOverflow(run, kernel);
    } else if (run.tiling.status == Tiling::Status::Done) {
        Words named;
        for (const MissingHeader& header :
             op.host().linked(generationOfChip(kernel.target), stop)->sources.missingHeaders) {
            if (named.insert(header.name).second) {
                addFinding(kernel, {.code = Code::MissingHeader,
                                    .severity = Severity::Doubt,
                                    .where = header.where,
                                    .message = {"{} was not found: give its folder with -I", header.name},
                                    .cause = "It may change what the tiling function computes."});
            }
        }
    }
    // The other doubts mostly follow from these.
    std::ranges::stable_partition(kernel.findings,
                                  [](const Finding& one) { return one.diagnostic.code == Code::MissingHeader; });
    if (!runs.untriedTargets.empty()) {
        addFinding(kernel,
                   {.code = Code::UndecidedCall,
                    .severity = Severity::Warning,
                    .where = kernel.where,
                    .message = {"no test gives values for {}, so that is not judged", listOf(runs.untriedTargets)},
                    .cause = "Give --target and a shape to judge it."});
    }
}

}  // namespace tileplan::ascend_c
