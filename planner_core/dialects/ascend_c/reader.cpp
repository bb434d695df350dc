#include "planner_core/dialects/ascend_c/reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/dialects/ascend_c/build_gaps.h"
#include "planner_core/dialects/ascend_c/comments.h"
#include "planner_core/dialects/ascend_c/dialect.h"
#include "planner_core/dialects/ascend_c/library_buffers.h"
#include "planner_core/dialects/ascend_c/size_sources.h"
#include "planner_core/dialects/ascend_c/storages.h"
#include "planner_core/dialects/ascend_c/trace_findings.h"
#include "planner_core/dialects/ascend_c/unread_code.h"
#include "planner_core/frontend/cpp/make_trace.h"
#include "planner_core/frontend/cpp/presets.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/rewrite/cpp/handles.h"

namespace tileplan::ascend_c {
namespace {

bool hasWord(const Sources& sources, std::string_view word, bool onlyInCode) {
    return std::any_of(sources.files.begin() + kMainFile, sources.files.end(), [&](const Text& text) {
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.at(id) == word && (!onlyInCode || text.isCode(id))) {
                return true;
            }
        }
        return false;
    });
}

/// C++ as -D takes it.
std::string asDefine(const std::string& text) {
    if (text == "true" || text == "false") {
        return text == "true" ? "True" : "False";
    }
    const ElementType* element = findElement(text);
    const bool isNumber = text.find_first_of("-0123456789") == 0;
    return isNumber ? text.substr(0, text.find_last_not_of("uUlL") + 1)
                    : fmt::format("'{}'", element ? element->spelling : text);
}

class Reader {
public:
    Reader(const Compilation& compilation, const Entry& entry, const ReadRequest& request, const std::stop_token& stop)
        : compilation_(compilation),
          sources_(compilation.sources),
          entry_(entry),
          request_(request),
          recording_(runEntry(compilation, entry, stop)) {}

    Kernel run() {
        const Dialect& dialect = ascendCDialect();
        kernel_ = {.name = entry_.name,
                   .where = sources_.position(entry_.place),
                   .dialect = std::string(dialect.name()),
                   .target = compilation_.target,
                   .policy = &dialect.policy(),
                   .pools = dialect.pools(compilation_.target,
                                          hasWord(sources_, "__simt_vf__", true) &&
                                              (recording_.usesSimt || !entry_.launch.given.contains(kTilingKey)))};
        std::transform(sources_.files.begin() + kMainFile + 1, sources_.files.end(),
                       std::back_inserter(kernel_.dependencies), [](const Text& text) { return text.path(); });
        for (const std::filesystem::path& file : compilation_.build.files) {
            kernel_.dependencies.push_back(file.string());
        }
        if (!compilation_.build.database.empty()) {
            kernel_.dependencies.push_back(compilation_.build.database.string());
        }
        addStorages(sources_, recording_, kernel_);
        const auto map = std::make_shared<AddressMap>();
        addHandles(compilation_, recording_, kernel_, *map);
        // They serve the proof of a write, and take time to find.
        if (!map->handles.empty()) {
            kernel_.presets = listPresets(compilation_, entry_);
        }
        kernel_.sourceMap = map;
        kernel_.trace = std::make_shared<Trace>(makeTrace(compilation_, recording_, kernel_.storages));

        const ReachedCode reached = reachedFrom(compilation_.unit, entry_.functions);
        const bool isBuildKnown = !reportBuildGaps(compilation_, recording_);
        reportUnreadCode(compilation_, entry_, reached, *kernel_.trace, isBuildKnown, recording_);
        if (const Compilation* ofCube = compilation_.ofCube.get()) {
            const ReachedCode ofCubeReached = reachedFrom(ofCube->unit, entry_.cubeFunctions);
            reportUnreadCode(*ofCube, entry_, ofCubeReached, *kernel_.trace, !reportBuildGaps(*ofCube, recording_),
                             recording_);
            reportLibraryBuffers(ofCube->sources, ofCubeReached, kernel_, recording_);
        }
        map->text = std::make_shared<const Text>(sources_.files[kMainFile]);
        readTieComments(compilation_, reached, kernel_, *map);
        addTraceFindings(kernel_);
        reportSetup();
        reportLibraryBuffers(sources_, reached, kernel_, recording_);
        checkDefines();
        for (Diagnostic& problem : recording_.problems) {
            kernel_.findings.push_back({std::move(problem)});
        }
        addParameters();
        addKnobs(sources_, recording_, kernel_);
        addStorageTexts(sources_, recording_, *map);
        return std::move(kernel_);
    }

private:
    void report(Code code, const Place& place, Message message, Message cause = {}) {
        recording_.report({.code = code,
                           .where = sources_.position(place),
                           .message = std::move(message),
                           .cause = std::move(cause)});
    }

    void reportSetup() {
        if (!entry_.missing.empty()) {
            const Words missing(entry_.missing.begin(), entry_.missing.end());
            recording_.needs.insert(missing.begin(), missing.end());
            report(Code::UnknownValue, entry_.place,
                   askFor({"nothing gives the template arguments of {}", entry_.name}, missing));
        }
        for (const std::string& macro : compilation_.build.openMacros) {
            if (!request_.defines.contains(macro) && hasWord(sources_, macro, false)) {
                recording_.needs.insert(macro);
                report(Code::UnknownValue, entry_.place, askFor({"CMakeLists.txt gives {} no value", macro}, {macro}));
            }
        }
        if (!compilation_.foreignTarget.empty()) {
            report(Code::UnknownValue, entry_.place,
                   Message("the build is for {}, which is not known here, so this is drawn for {}: give --target",
                           compilation_.foreignTarget, compilation_.target));
        }
    }

    bool isUsed(const std::string& name) const {
        return sources_.usedDefines.contains(name) || recording_.usedDefines.contains(name) ||
               entry_.launch.usedDefines.contains(name);
    }

    void checkDefines() {
        for (const auto& [name, value] : request_.defines) {
            if (isUsed(name)) {
                continue;
            }
            const std::string word = name.substr(name.find_last_of('.') + 1);
            if (!hasWord(sources_, word.substr(0, word.find('[')), false)) {
                if (request_.ignoreUnusedDefines) {
                    kernel_.unusedDefines.push_back(name);
                    continue;
                }
                throw InputError(Message("-D {}: nothing in this file has that name", name),
                                 {.file = sources_.files[kMainFile].path()});
            }
            report(Code::UnusedDefine, entry_.place, Message("-D {}={} has no effect on this kernel", name, value),
                   "It sets a macro, a constant, a template argument of the kernel, or a variable to a whole number.");
        }
    }

    void addParameter(const std::string& name, const std::optional<std::string>& value, Message origin) {
        if (name.empty() || std::ranges::count(kernel_.parameters, name, &Parameter::name) > 0) {
            return;
        }
        const auto given = request_.defines.find(name);
        if (given != request_.defines.end()) {
            kernel_.parameters.push_back({name, given->second, "given"});
        } else {
            kernel_.parameters.push_back({name, value, std::move(origin), !value});
        }
    }

    void addParameters() {
        const int line = sources_.position(entry_.launch.place).line;
        if (!entry_.functions.empty()) {
            const Function& function = compilation_.unit.functions[entry_.functions[0]];
            for (const TemplateArgument& argument :
                 function.owner.empty() ? function.templateArguments : function.ownerArguments) {
                if (argument.text.find("tileplan_") == std::string::npos) {
                    addParameter(argument.name, asDefine(argument.text),
                                 line > 0 ? Message("the launch on line {}", line) : "default");
                }
            }
        }
        for (const auto& [name, value] : compilation_.build.macros) {
            addParameter(name, asDefine(value),
                         Message::verbatim(compilation_.build.recordedMacros.contains(name) ? "compile_commands.json"
                                                                                            : "CMakeLists.txt"));
        }
        for (const Allocation& allocation : recording_.allocations) {
            Words names = allocation.count.names;
            names.insert(allocation.slots.names.begin(), allocation.slots.names.end());
            for (const std::string& name : names) {
                if (const auto leaf = recording_.leaves.find(name);
                    leaf != recording_.leaves.end() && !recording_.needs.contains(name)) {
                    const SourcePos where = leaf->second.hostFormula.empty() ? sources_.position(leaf->second.place)
                                                                             : leaf->second.hostLine;
                    addParameter(name, std::to_string(leaf->second.number), describeLine(where));
                }
            }
        }
        for (const auto& entry : request_.defines) {
            addParameter(isUsed(entry.first) ? entry.first : "", {}, {});
        }
        for (const std::string& name : recording_.needs) {
            addParameter(name, {}, {});
        }
    }

    const Compilation& compilation_;
    const Sources& sources_;
    const Entry& entry_;
    const ReadRequest& request_;
    Recording recording_;
    Kernel kernel_;
};

}  // namespace

Kernel readEntry(const Compilation& compilation, const Entry& entry, const ReadRequest& request,
                 const std::stop_token& stop) {
    return Reader(compilation, entry, request, stop).run();
}

}  // namespace tileplan::ascend_c
