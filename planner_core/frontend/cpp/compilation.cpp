#include "planner_core/frontend/cpp/compilation.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/settler.h"
#include "planner_core/frontend/cpp/text/overrides.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

/// Of the legal arguments of a kernel's template, in a file that is no operator's.
constexpr std::size_t kMostInstances = 16;
constexpr std::size_t kMostKeys = 1000;

/// The one target that the text mentions; empty if there is none. Beside dav-2201 or dav-3510, others do not count.
std::string targetNamedIn(const std::string& text) {
    std::vector<std::string> named = allChips();
    std::erase_if(named, [&](const std::string& chip) { return text.find(chip) == std::string::npos; });
    if (named.size() > 1) {
        std::erase_if(named, [](const std::string& chip) { return chip != kDav2201 && chip != kDav3510; });
    }
    return named.size() == 1 ? named.front() : "";
}

bool mayHoldKernel(const Text& text) {
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.at(id) == "__global__" || isAllocation(text, id)) {
            return true;
        }
    }
    return false;
}

class Compiler {
public:
    Compiler(const SourceFile& file, const ReadRequest& request, const Variant* variant, const std::stop_token& stop)
        : stop_(stop), variant_(variant) {
        Defines given;
        for (const auto& [name, value] : request.defines) {
            given[name] = valueInCpp(name, value);
        }
        const std::string target = given.contains(kTargetMacro) ? targetNumbered(given[kTargetMacro]) : request.target;
        result_.build = variant ? variant->build : readBuildSettings(file.path, given, target);
        settleTarget(file, target);
        std::erase_if(result_.build.gaps,
                      [&](const BuildGap& gap) { return gap.macro == kTargetMacro && !target.empty(); });
        sources_ = loadSources(file, request.includeFolders, result_.build);
        sources_.given = given;
        sources_.usedDefines = result_.build.usedDefines;
    }

    /// Whether the code differs by core.
    bool asksForCore() const { return !macrosOfCore(Core::Vector).empty(); }

    /// `earlier` is of the same files, and lends its repairs.
    Compilation run(Core core, const Compilation* earlier) {
        if (std::none_of(sources_.files.begin() + kMainFile, sources_.files.end(), mayHoldKernel)) {
            return std::move(result_);
        }
        Defines macros = result_.build.macros;
        macros.merge(macrosOfCore(core));
        macros.merge(prepareForDevice(sources_, result_.target, variant_, result_.asked));
        rewriteLaunches(sources_);
        dropProcessorLists(sources_);
        result_.macros = applyDefines(sources_, macros);
        Settler settler(sources_, result_.macros, Side::Device, stop_);
        if (earlier &&
            std::ranges::equal(earlier->sources.files | std::views::drop(kMainFile),
                               sources_.files | std::views::drop(kMainFile), {}, &Text::content, &Text::content)) {
            settler.repeat(earlier->sources);
            if (earlier->isOutOfTime) {
                settler.useUpTime();
            }
            for (const Definition& entry :
                 variant_ && variant_->key ? earlier->keyedEntries : std::vector<Definition>()) {
                force(entry, earlier->unit);
            }
        }
        unit_ = settler.settle();
        result_.names = definedNames(sources_.files);
        if (instantiate()) {
            unit_ = settler.settle();
        }
        result_.isOutOfTime = settler.isOutOfTime() && !unit_.errors.empty();
        sources_.findCompiledFiles();
        return std::move(result_);
    }

private:
    Defines macrosOfCore(Core core) const { return coreMacros(sources_, result_.build.macros, result_.target, core); }

    void settleTarget(const SourceFile& file, const std::string& requested) {
        const std::vector<std::string> targets = allChips();
        std::string named = requested.empty() ? result_.build.target : requested;
        if (named.empty()) {
            named = targetNamedIn(file.text);
        } else if (requested.empty() && std::ranges::count(targets, named) == 0) {
            result_.foreignTarget = std::exchange(named, "");
        }
        result_.target = chooseTarget("ascend-c", targets, named);
    }

    /// Has Clang instantiate what is offered as a kernel, with the given arguments. False if nothing changes.
    bool instantiate() {
        const auto isEntry = [](const auto& function) { return isKernel(function.annotations); };
        result_.hasEntry =
            std::ranges::any_of(unit_.functions, isEntry) || std::ranges::any_of(unit_.definitions, isEntry);
        const bool hasInstance = std::ranges::any_of(unit_.functions, isEntry);
        bool changed = false;
        for (const Definition& definition : unit_.definitions) {
            const auto isInstance = [&](const Function& function) {
                return function.name == definition.name && isKernel(function.annotations);
            };
            if (isEntry(definition) && std::ranges::any_of(unit_.functions, isInstance)) {
                changed = overrideLaunches(sources_, definition) || changed;
            } else if (isEntry(definition)) {
                changed = (!(hasInstance && isMentionedAgain(definition)) && force(definition, unit_)) || changed;
            } else if (!result_.hasEntry && definition.span.file == kMainFile &&
                       result_.names.allocating.contains(definition.name)) {
                changed = force(definition, unit_) || changed;
            }
        }
        return changed;
    }

    /// A kernel that is mentioned and yet not instantiated belongs to another configuration of the file.
    bool isMentionedAgain(const Definition& definition) const {
        int mentions = 0;
        for (const Text& text : sources_.files) {
            for (TokenId id = 0; id < text.size(); ++id) {
                mentions += text.at(id) == definition.name ? 1 : 0;
            }
        }
        return mentions > 1;
    }

    /// `unit` declares the legal arguments.
    bool force(const Definition& definition, const Unit& unit) {
        const TemplateKeys declared(unit, definition.parameters.size());
        std::vector<TilingKey> keys = declared.legal(kMostKeys);
        if (variant_ && declared.isDeclared()) {
            result_.asked.key = true;
            result_.legalKeys = keys;
            keys.resize(std::min<std::size_t>(keys.size(), 1));
            keys = variant_->key ? std::vector{*variant_->key} : keys;
        }
        Words instances;
        OpenTemplate open{definition.name, &unit == &unit_ ? sources_.placeOf(definition.span) : Place()};
        for (const TilingKey key : keys.size() <= kMostInstances ? keys : std::vector<TilingKey>()) {
            if (const auto numbers = declared.argumentsOf(key)) {
                instances.insert(givenArguments(sources_, definition, open.missing,
                                                spelledArguments(definition, *numbers, variant_)));
            }
        }
        if (instances.empty()) {
            instances.insert(givenArguments(sources_, definition, open.missing));
        }
        if (!open.missing.empty()) {
            if (&unit == &unit_) {
                result_.openTemplates.push_back(std::move(open));
            }
            return false;
        }
        if (variant_ && declared.isDeclared()) {
            result_.keyedEntries.push_back(definition);
        }
        Text& text = sources_.files[kMainFile];
        for (const std::string& arguments : instances) {
            const std::string name = "::" + definition.qualifiedName + arguments;
            if (definition.isClass && !definition.parameters.empty()) {
                text.append(fmt::format("template class {};\n", name));
            }
            text.append(
                fmt::format("auto* tileplan_use{} = {}{};\n", ++forced_, definition.isClass ? "new " : "&", name));
        }
        return true;
    }

    const std::stop_token& stop_;
    const Variant* variant_;
    Compilation result_;
    Sources& sources_ = result_.sources;
    Unit& unit_ = result_.unit;
    int forced_ = 0;
};

}  // namespace

bool isKernel(const std::vector<std::string>& annotations) {
    return std::ranges::count(annotations, "kernel") > 0;
}

Compilation compile(const SourceFile& file, const ReadRequest& request, const std::stop_token& stop,
                    const Variant* variant) {
    Compiler compiler(file, request, variant, stop);
    const bool asksForCore = compiler.asksForCore();
    const Compilation* earlier = variant ? variant->earlier : nullptr;
    Compilation compilation = compiler.run(Core::Vector, earlier);
    if (asksForCore) {
        earlier = compilation.isOutOfTime ? &compilation : earlier ? earlier->ofCube.get() : nullptr;
        compilation.ofCube =
            std::make_shared<const Compilation>(Compiler(file, request, variant, stop).run(Core::Cube, earlier));
    }
    return compilation;
}

}  // namespace tileplan::ascend_c
