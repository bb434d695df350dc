#include "planner_core/frontend/cpp/operator/host_compilation.h"

#include <fmt/format.h>

#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/data_types.h"
#include "planner_core/frontend/cpp/settler.h"
#include "planner_core/frontend/cpp/text/overrides.h"

namespace tileplan::ascend_c {
namespace {

/// These only write to the log, whoever defines them. Their arguments are not compiled.
const NamePatterns kLogMacros(
    "OP_LOGD OP_LOGI OP_LOGW OP_LOGE OP_EVENT OP_LOGD_FULL OP_LOGE_WITH* OP_LOGE_FOR_* D_OP_LOG* OPS_LOG_D OPS_LOG_I "
    "OPS_LOG_W "
    "OPS_LOG_E OPS_LOG_D_FULL OPS_LOG_FULL OPS_LOG_E_WITHOUT_REPORT OPS_REPORT_*_ERR *_INNER_ERR_REPORT* "
    "REPORT_INNER_ERR* REPORT_CALL_ERROR");
const NamePatterns kCheckMacros("OP_CHECK_IF OP_CHECK_NULL_WITH_CONTEXT likely unlikely");

Defines macrosFor(const std::set<std::string_view>& words) {
    Defines macros;
    for (const DataType& type : allDataTypes()) {
        macros["TILEPLAN_DATA_TYPES"] += fmt::format("{} = {}, ", type.name, type.number);
        macros["TILEPLAN_BITS_OF_TYPE"] +=
            type.bits == 0 ? "" : fmt::format("type == {} ? {} : ", type.number, type.bits);
        if (const std::string name = fmt::format("C_{}", type.name); words.contains(name)) {
            macros[name] = std::to_string(type.number);
        }
    }
    macros["TILEPLAN_BITS_OF_TYPE"] += "0";
    for (std::size_t number = 0; number < allFormats().size(); ++number) {
        macros["TILEPLAN_FORMATS"] += fmt::format("FORMAT_{}, ", allFormats()[number]);
        if (const std::string name = "C_FORMAT_" + allFormats()[number]; words.contains(name)) {
            macros[name] = std::to_string(number);
        }
    }
    for (const std::string_view word : words) {
        if (kLogMacros.has(word)) {
            macros[fmt::format("{}(...)", word)] = "(void)0";
        }
    }
    return macros;
}

}  // namespace

std::shared_ptr<const Compilation> compileForHost(const std::filesystem::path& file, HostFile kind,
                                                  const std::vector<IncludeFolder>& folders,
                                                  const std::filesystem::path& tilingHeader,
                                                  const std::stop_token& stop) {
    const auto made = std::make_shared<Compilation>(
        Compilation{.build = {.includeFolders = folders}, .target = std::string(kDav2201)});
    if (!tilingHeader.empty()) {
        made->build.firstHeaders.push_back({tilingHeader});
    }
    Sources& sources = made->sources = loadSources(loadSource(file), {}, made->build, Side::Host);
    const std::set<std::string_view> words = sources.words();
    made->macros = macrosFor(words);
    keepPreludeMacros(sources, kLogMacros);
    keepPreludeMacros(sources, kCheckMacros);
    sources.setPrelude(preludeOf("standard unknown traits containers library strings template_key graph tiling") +
                       preludeOf(kind == HostFile::Test    ? "definition tests"
                                 : words.contains("OpDef") ? "definition"
                                                           : "") +
                       (tilingHeader.empty() ? "" : "\nnamespace optiling {}\nusing namespace optiling;\n"));
    if (kind == HostFile::Code) {
        sources.files[kMainFile].append(
            fmt::format("\ninline void {}() {{ gert::tileplan_runTiling(); }}\n", kTilingStart));
    }
    made->unit = Settler(sources, made->macros, Side::Host, stop).settle();
    made->names = definedNames(sources.files);
    made->names.allocating.clear();
    sources.findCompiledFiles();
    return made;
}

std::vector<Told> runOnHost(const Compilation& compilation, int function, Launch launch, const std::stop_token& stop) {
    if (!launch.supply) {
        launch.supply = [](std::string_view, const Unit&, int) { return Datum(); };
    }
    Recording recording;
    Machine machine(compilation, recording, Processor::Host, 1, stop);
    machine.run({function}, launch);
    return machine.takeTold();
}

}  // namespace tileplan::ascend_c
