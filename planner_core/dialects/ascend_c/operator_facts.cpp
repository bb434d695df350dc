#include "planner_core/dialects/ascend_c/operator_facts.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostListed = 12;

void addFinding(Kernel& kernel, Diagnostic problem) {
    kernel.findings.push_back({std::move(problem)});
}

std::string listKeys(const std::vector<TilingKey>& keys) {
    std::vector<std::string> numbers;
    for (const TilingKey key : std::span(keys).first(std::min(keys.size(), kMostListed))) {
        numbers.push_back(std::to_string(key));
    }
    return join(numbers, ", ") + (keys.size() > kMostListed ? ", …" : "");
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
                                                    : run.isByHand                              ? "the test"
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
void explainNeeds(const OperatorRun& run, Kernel& kernel) {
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
}

/// A file that was not read may have had more chips, more tests, or the tiling function.
void noteUnreadFiles(const Operator& op, const OperatorRun& run, Kernel& kernel, const std::stop_token& stop) {
    std::vector<InputError> errors = op.host().failures();
    std::ranges::move(op.host().syntaxErrors(), std::back_inserter(errors));
    for (const InputError& error : errors) {
        addFinding(kernel, {.code = Code::UnreadCode,
                            .where = error.where(),
                            .message = {"this file could not be read: {}", error.message()}});
    }
    const auto warn = [&](const SourcePos& where, const Message& message) {
        addFinding(kernel,
                   {.code = Code::UndecidedCall, .severity = Severity::Warning, .where = where, .message = message});
    };
    const OperatorDefinition& definition = op.definition(stop);
    if (definition.type.empty()) {
        warn(kernel.where, {"the operator's definition was not found, so only {} is judged", kernel.target});
    } else if (!definition.unknownChips.empty()) {
        warn({.line = 1, .file = op.folder().definition.string()},
             {"tileplan has no pools for {}, so that is not judged", listOf(definition.unknownChips)});
    }
    if (run.isByHand && !op.cases(stop).empty()) {
        warn({.line = run.call.line, .file = run.call.file},
             "the tiling function gives no values for its tests, so these are a kernel test's");
    }
}

/// The kernel would then seem to need no memory.
void doubtStrayKey(const OperatorRun& run, const CompiledKernel& compiled, Kernel& kernel) {
    if (kernel.storages.empty() && compiled.lacksKey(run.variant.key)) {
        addFinding(kernel, {.code = Code::UnknownValue,
                            .where = run.tiling.keyLine.line > 0 ? run.tiling.keyLine : kernel.where,
                            .message = {"the kernel has no code for tiling key {}", *run.variant.key},
                            .cause = {"Its keys are {}.", listKeys(compiled.keys)}});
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
    noteUnreadFiles(op, run, kernel, stop);
    doubtStrayKey(run, compiled, kernel);
    std::vector<TilingKey> unreached = compiled.keys;
    std::erase_if(unreached, [&](TilingKey key) {
        return std::ranges::any_of(runs.all, [&](const OperatorRun& one) { return one.variant.key == key; });
    });
    kernel.call.unreachedKeys = listKeys(unreached);
    if (run.isKeyOpen) {
        addFinding(kernel,
                   {.code = Code::UnknownValue,
                    .where = kernel.where,
                    .message = askingFor({"the host's tiling key is not known, so this shows key {}", *run.variant.key},
                                         {kTilingKey})});
    }
    if (run.isKeyOpen || !kernel.neededValues().empty()) {
        explainNeeds(run, kernel);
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
