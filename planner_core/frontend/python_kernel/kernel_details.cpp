#include "planner_core/frontend/python_kernel/kernel_details.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/size_variables.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan::pykernel {
namespace {

/// The names that the kernel's layout depends on, some of them more than once.
std::vector<std::string> needsOfKernel(const Launch& launch, const Kernel& kernel) {
    std::vector<py::Value> unknowns;
    for (const Annotation& annotation : launch.annotations) {
        unknowns.insert(unknowns.end(), annotation.doubts.begin(), annotation.doubts.end());
        unknowns.push_back(annotation.rest.value_or(py::Value()));
        for (const Entry& entry : annotation.entries) {
            unknowns.push_back(annotation.word == "annotate_layout" ? py::Value() : entry.value);
        }
    }
    for (const Gap& gap : launch.gaps) {
        unknowns.push_back(gap.cause);
    }
    std::vector<std::string> needs = needsOf(unknowns);
    for (const Storage& storage : kernel.storages) {
        if (storage.pool != kNoPool && storage.used) {
            needs.insert(needs.end(), storage.needs.begin(), storage.needs.end());
        }
    }
    return needs;
}

/// The source of a constant that is computed from others; else empty.
std::string formulaOfConstant(const py::Overridable& constant, const std::vector<py::Overridable>& all) {
    const py::Node* where = constant.where;
    const py::Node* value = where != nullptr && where->kind == py::NodeKind::Name ? assignedTo(*where) : nullptr;
    const auto isConstant = [&](const py::Node& node) {
        return node.kind == py::NodeKind::Name && std::ranges::count(all, node.name.text, &py::Overridable::name) > 0;
    };
    return value != nullptr && value->any(isConstant) ? formulaOf(*value) : "";
}

}  // namespace

std::vector<std::string> checkDefines(const ReadRequest& request, const EntryPoint& entry, EntryEvaluation& evaluation,
                                      const CallSites& callSites) {
    const auto& overridables = evaluation.in().overridables();
    std::vector<std::string> unused;
    for (const auto& define : request.defines) {
        const std::string& name = define.first;
        if (std::ranges::count(entry.parameters, name) > 0 || callSites.overridden.contains(name) ||
            std::ranges::count(overridables, name, &py::Overridable::name) > 0 ||
            std::ranges::count(evaluation.parameters(), name, &Parameter::name) > 0) {
            continue;
        }
        if (request.ignoreUnusedDefines) {
            unused.push_back(name);
            continue;
        }
        std::vector<std::string> names;
        std::ranges::transform(evaluation.parameters(), std::back_inserter(names), &Parameter::name);
        const auto derived = std::ranges::find(evaluation.derived(), name, &Parameter::name);
        const Message what =
            derived != evaluation.derived().end()
                ? Message("{} computes {} itself, as `{}`, so -D cannot set it", entry.name, name, derived->formula)
            : entry.variables.contains(name)
                ? Message("{} computes {} itself, so -D cannot set it", entry.name, name)
                : Message("{} has no parameter, constant or unknown value named {}", entry.name, name);
        throw InputError(names.empty() ? what : Message("{}; its parameters are {}", what, listOf(names)),
                         entry.definitions.back()->position());
    }
    return unused;
}

std::vector<Parameter> listParameters(const EntryPoint& entry, EntryEvaluation& evaluation, const Launch& launch,
                                      const Kernel& kernel) {
    std::vector<Parameter> parameters = evaluation.parameters();
    const auto find = [&](const std::string& name) { return std::ranges::find(parameters, name, &Parameter::name); };
    for (const py::Overridable& constant : evaluation.in().overridables()) {
        // Where a macro of another file allocates, nothing here shows which constants it is given for that.
        const bool isRead = entry.layoutVariables.empty() ? entry.globals.contains(constant.name)
                                                          : entry.layoutVariables.contains(constant.name) &&
                                                                (entry.globals.contains(constant.name) ||
                                                                 !entry.variables.contains(constant.name));
        const auto argument = isRead || entry.sizeGlobals.contains(constant.name) || constant.overridden
                                  ? Argument::of(evaluation.in(), constant.value)
                                  : std::nullopt;
        if (argument && argument->asDefine() && find(constant.name) == parameters.end()) {
            const int line = constant.where != nullptr ? constant.where->line : 0;
            parameters.push_back({constant.name, argument->asDefine(),
                                  constant.overridden ? "given" : Message("the constant on line {}", line)});
            parameters.back().formula = formulaOfConstant(constant, evaluation.in().overridables());
        }
    }
    for (const std::string& name : needsOfKernel(launch, kernel)) {
        const auto known = find(name);
        (known != parameters.end() ? *known : parameters.emplace_back(Parameter{.name = name})).needed = true;
    }
    for (Parameter& parameter : parameters) {
        // Where code of another file allocates, any number may be a size.
        parameter.isKnob = parameter.formula.empty() && numberOf(parameter) &&
                           (entry.sizeVariables.empty() || entry.sizeVariables.contains(parameter.name));
    }
    sortParameters(parameters);
    return parameters;
}

void clearOwnFile(Kernel& kernel, const std::string& file) {
    const auto clear = [&](SourcePos& where) {
        if (where.file == file) {
            where.file = std::string();
        }
    };
    clear(kernel.where);
    for (Storage& storage : kernel.storages) {
        clear(storage.where);
        clear(storage.entries.offsetWhere);
        clear(storage.entries.versionsWhere);
        if (storage.life) {
            clear(storage.life->firstWhere);
            clear(storage.life->lastWhere);
        }
    }
    for (Finding& finding : kernel.findings) {
        clear(finding.diagnostic.where);
        for (RelatedLine& related : finding.diagnostic.related) {
            clear(related.where);
        }
    }
}

}  // namespace tileplan::pykernel
