#include "planner_core/frontend/cpp/compilation.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/text/overrides.h"
#include "planner_core/frontend/cpp/text/recovery.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

/// Each pass uncovers errors that others hid; a handful is usual.
constexpr int kMaxPasses = 40;

/// The one target that the text mentions; empty if it mentions none or both.
std::string targetNamedIn(const std::string& text) {
    const bool older = text.find(kDav2201) != std::string::npos;
    const bool newer = text.find(kDav3510) != std::string::npos;
    return older == newer ? "" : std::string(older ? kDav2201 : kDav3510);
}

bool mayHoldKernel(const Text& text) {
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.at(id) == "__global__" || isAllocation(text, id)) {
            return true;
        }
    }
    return false;
}

TokenId strayBracket(const Text& text) {
    std::vector<TokenId> open;
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.isCode(id) && text.isAny(id, {"(", "[", "{"})) {
            open.push_back(id);
        } else if (text.isCode(id) && text.isAny(id, {")", "]", "}"})) {
            const std::string_view opener = text.at(id) == ")" ? "(" : text.at(id) == "]" ? "[" : "{";
            if (open.empty() || text.at(open.back()) != opener) {
                return open.empty() ? id : open.back();
            }
            open.pop_back();
        }
    }
    return open.empty() ? kNoToken : open.back();
}

class Compiler {
public:
    Compiler(const SourceFile& file, const ReadRequest& request, const std::stop_token& stop) : stop_(stop) {
        Defines given;
        for (const auto& [name, value] : request.defines) {
            given[name] = valueInCpp(name, value);
        }
        const std::string target = given.contains(kTargetMacro) ? targetNumbered(given[kTargetMacro]) : request.target;
        result_.build = readBuildSettings(file.path, given, target);
        settleTarget(file, target);
        std::erase_if(result_.build.gaps,
                      [&](const BuildGap& gap) { return gap.macro == kTargetMacro && !target.empty(); });
        sources_ = loadSources(file, request.includeFolders, result_.build);
        sources_.given = given;
        sources_.usedDefines = result_.build.usedDefines;
    }

    Compilation run() {
        if (std::none_of(sources_.files.begin() + kMainFile, sources_.files.end(), mayHoldKernel)) {
            return std::move(result_);
        }
        rewriteLaunches(sources_);
        Defines macros = result_.build.macros;
        macros[kTargetMacro] = numberOfTarget(result_.target);
        result_.macros = applyDefines(sources_, macros);
        for (const auto& [name, value] : result_.macros) {
            compileRequest_.macros.push_back(name + "=" + value);
        }
        Recovery recovery(sources_);
        settle(recovery);
        result_.names = definedNames(sources_.files);
        if (instantiate()) {
            settle(recovery);
        }
        sources_.findCompiledFiles();
        return std::move(result_);
    }

private:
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

    void settle(Recovery& recovery) {
        for (int pass = 1;; ++pass) {
            if (stop_.stop_requested()) {
                throw Cancelled();
            }
            compileRequest_.files.clear();
            for (Text& text : sources_.files) {
                compileRequest_.files.push_back(text.render());
            }
            unit_ = runClang(compileRequest_, sources_.files[kMainFile].path());
            if (unit_.crashed) {
                const Place place = sources_.placeOf(unit_.errors[0].used);
                SourcePos where = sources_.position(place);
                where.file = sources_.files[std::max(place.file, kMainFile)].path();
                throw InputError(unit_.errors[0].message, where);
            }
            std::map<int, std::vector<Tokens>> skipped;
            for (const Span& span : unit_.skipped) {
                if (span.file > kPreludeFile) {
                    skipped[span.file].push_back(sources_.placeOf(span).tokens);
                }
            }
            for (const auto& [file, ranges] : skipped) {
                sources_.files[file].markSkipped(ranges);
            }
            checkBrackets();
            if (pass == kMaxPasses || !recovery.repair(unit_.errors)) {
                return;
            }
        }
    }

    /// Statements cannot be told apart in a file whose brackets do not pair up.
    void checkBrackets() const {
        std::set<int> files;
        for (const CompileError& error : unit_.errors) {
            if (error.isSyntax && error.used.file > kPreludeFile) {
                files.insert(error.used.file);
            }
        }
        for (const int file : files) {
            const Text& text = sources_.files[file];
            if (const TokenId stray = strayBracket(text); stray >= 0) {
                SourcePos where = text.position(stray);
                where.file = text.path();
                throw InputError(fmt::format("this '{}' has no partner", text.at(stray)), where);
            }
        }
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
                changed = (!(hasInstance && isMentionedAgain(definition)) && force(definition)) || changed;
            } else if (!result_.hasEntry && definition.span.file == kMainFile &&
                       result_.names.allocating.contains(definition.name)) {
                changed = force(definition) || changed;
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

    bool force(const Definition& definition) {
        OpenTemplate open{definition.name, sources_.placeOf(definition.span)};
        const std::string name = "::" + definition.qualifiedName + givenArguments(sources_, definition, open.missing);
        if (!open.missing.empty()) {
            result_.openTemplates.push_back(std::move(open));
            return false;
        }
        Text& text = sources_.files[kMainFile];
        if (definition.isClass && !definition.parameters.empty()) {
            text.append(fmt::format("template class {};\n", name));
        }
        text.append(fmt::format("auto* tileplan_use{} = {}{};\n", ++forced_, definition.isClass ? "new " : "&", name));
        return true;
    }

    const std::stop_token& stop_;
    Compilation result_;
    Sources& sources_ = result_.sources;
    Unit& unit_ = result_.unit;
    CompileRequest compileRequest_;
    int forced_ = 0;
};

}  // namespace

bool isKernel(const std::vector<std::string>& annotations) {
    return std::ranges::count(annotations, "kernel") > 0;
}

Compilation compile(const SourceFile& file, const ReadRequest& request, const std::stop_token& stop) {
    return Compiler(file, request, stop).run();
}

}  // namespace tileplan::ascend_c
