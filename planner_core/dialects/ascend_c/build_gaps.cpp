#include "planner_core/dialects/ascend_c/build_gaps.h"

#include <algorithm>
#include <map>

#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kListedGaps = 20;

/// The compiler sets these, or the vendor's scripts do for the simulator. A project's build does not.
const NamePatterns kToolchainMacros("__* ASCENDC_CPU_DEBUG defined true false");
/// The vendor's build compiles a file once for each of their values: for each data type and tiling key.
const NamePatterns kVariantMacros("ORIG_DTYPE_* TILING_KEY_VAR");
/// So it does for these. But one of which the code asks only whether it is defined is a switch of the project's.
const NamePatterns kVariantValues("DTYPE_* FORMAT_* DT_*");

/// `#ifndef NAME` with a `#define NAME` of no value right after it.
bool isIncludeGuard(const Text& text, TokenId id) {
    return id + 3 < text.size() && text.at(id - 1) == "ifndef" && isDefinedHere(text, id + 3) &&
           text.at(id + 3) == text.at(id) && text.next(id + 3) < 0;
}

class BuildGaps {
public:
    BuildGaps(const Compilation& compilation, Recording& recording)
        : compilation_(compilation), sources_(compilation.sources), recording_(recording) {}

    bool run() {
        Words named;
        for (const MissingHeader& header : sources_.missingHeaders) {
            if (sources_.isCompiled(header.place) && named.insert(header.name).second) {
                report({.code = Code::MissingHeader,
                        .severity = Severity::Doubt,
                        .where = header.where,
                        .message = {"{} was not found: give its folder with -I", header.name},
                        .cause = "It may define a macro, a template or a function that changes the layout."});
            }
        }
        findOpenMacros();
        for (const BuildGap& gap : compilation_.build.gaps) {
            reportGap(gap);
        }
        reportVariants();
        return reported_ > 0;
    }

private:
    void report(Diagnostic problem) {
        if (++reported_ <= kListedGaps) {
            recording_.report(std::move(problem));
        }
    }

    void findOpenMacros() {
        const Macros macros(sources_, compilation_.macros);
        for (const int file : sources_.compiledFiles) {
            const Text& text = sources_.files[file];
            for (TokenId id = 0; file != kPreludeFile && id < text.size(); ++id) {
                const TokenId line = text.token(id).directive;
                const Place place{file, {id, id}};
                // An `#elif` in skipped code may be the next to be tried.
                const bool isTest = line != kNoToken && id > line + 1 && !text.replacement(id) &&
                                    (text.at(line + 1).starts_with("if") || text.at(line + 1).starts_with("elif"));
                if (!text.isWord(id) || (text.isSkipped(id) && !(isTest && text.at(line + 1).starts_with("elif")))) {
                    continue;
                }
                if (isDefinedHere(text, id)) {
                    defined_.emplace(text.at(id));
                } else if (isTest && !isIncludeGuard(text, id) && !tested_.contains(text.at(id))) {
                    for (const std::string_view piece : macros.piecesOf(place)) {
                        tested_.emplace(piece, place);
                    }
                } else if (compilation_.build.macros.contains(std::string(text.at(id)))) {
                    open_.emplace(text.at(id), place);
                }
                if (isAskedIfDefined(text, id)) {
                    asked_.emplace(text.at(id));
                }
                mentioned_.emplace(text.at(id), place);
            }
        }
        for (const auto& [name, place] : tested_) {
            const bool isName = std::isalpha(static_cast<unsigned char>(name[0])) != 0 || name[0] == '_';
            if (isName && !kToolchainMacros.has(name) && (asked_.contains(name) || !defined_.contains(name))) {
                open_.emplace(name, place);
            }
        }
        std::erase_if(open_, [&](const auto& entry) { return isGiven(entry.first); });
    }

    bool isGiven(std::string_view name) const { return sources_.given.contains(std::string(name)); }

    void reportGap(const BuildGap& gap) {
        Diagnostic problem{.code = Code::UnknownValue, .where = gap.where, .message = gap.cause};
        Words names;
        for (const auto& [name, place] : gap.macro.empty() ? open_ : mentioned_) {
            if ((gap.macro.empty() || name == gap.macro) && !isGiven(name) && names.size() < kListedGaps) {
                names.emplace(name);
                problem.related.push_back({{"{} is used", name}, sources_.position(place)});
            }
        }
        const auto header =
            std::ranges::find_if(sources_.foundByBuild, [&](const Place& place) { return sources_.isCompiled(place); });
        if (gap.macro == kTargetMacro) {
            problem.message = {"{}: give --target", gap.cause};
        } else if (!names.empty() && !gap.alwaysMatters) {
            recording_.needs.insert(names.begin(), names.end());
            problem.message = askFor(gap.cause, names);
            problem.cause = "The build may define macros there. A compile_commands.json would show them.";
        } else if (gap.macro.empty() && header != sources_.foundByBuild.end()) {
            problem.cause = "The build may add folders of headers there. Give the right folder with -I.";
            problem.related.push_back({"a header is looked for", sources_.position(*header)});
        } else if (!gap.alwaysMatters) {
            return;
        }
        report(std::move(problem));
    }

    void reportVariants() {
        for (const auto& [name, place] : tested_) {
            // In an operator's build, an input that is left out has no macro.
            const bool isVariant = (kVariantMacros.has(name) || (kVariantValues.has(name) && !asked_.contains(name))) &&
                                   !(compilation_.asked.hasTypes && name != "TILING_KEY_VAR");
            if (isVariant && !defined_.contains(name) && !compilation_.macros.contains(std::string(name))) {
                recording_.needs.emplace(name);
                report({.code = Code::UnknownValue,
                        .where = sources_.position(place),
                        .message = askFor({"the vendor's build decides {}", name}, {std::string(name)})});
            }
        }
    }

    /// Each with its first place.
    using Names = std::map<std::string_view, Place>;

    const Compilation& compilation_;
    const Sources& sources_;
    Recording& recording_;
    Words defined_;
    Words asked_;
    Names mentioned_;
    /// What an `#if` depends on.
    Names tested_;
    /// The macros whose definition by the build would change the code.
    Names open_;
    std::size_t reported_ = 0;
};

}  // namespace

bool reportBuildGaps(const Compilation& compilation, Recording& recording) {
    return BuildGaps(compilation, recording).run();
}

}  // namespace tileplan::ascend_c
