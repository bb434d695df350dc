#include "planner_core/formats/json_report.h"

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/aliases.h"
#include "planner_core/base/language.h"
#include "planner_core/formats/json.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/hardware/scale_memory.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/project/comparison_wording.h"
#include "planner_core/project/missing_values.h"

namespace tileplan {

namespace {

constexpr int kReportFormat = 1;

Json lineOf(const SourcePos& where) {
    return where.line > 0 ? Json(where.line) : Json();
}

Json bufferNames(const Kernel& kernel, const std::vector<StorageId>& storages) {
    Json names = Json::array();
    for (const StorageId id : storages) {
        names.push_back(kernel.storages[id].name);
    }
    return names;
}

Json valueOf(const std::optional<std::string>& literal) {
    if (!literal) {
        return nullptr;
    }
    Json value = Json::parse(py::literalToJson(*literal), nullptr, false);
    return value.is_discarded() ? Json(*literal) : value;
}

Json paramsOf(const Kernel& kernel) {
    Json params = Json::object();
    for (const Parameter& parameter : kernel.parameters) {
        params[parameter.name] = valueOf(parameter.value);
    }
    return params;
}

Json valuesOf(const Defines& defines) {
    Json values = Json::object();
    for (const auto& [name, value] : defines) {
        values[name] = valueOf(value);
    }
    return values;
}

/// Null where the file makes no call.
Json callOf(const OwnCall& call) {
    if (call.line == 0) {
        return nullptr;
    }
    Json entry = {{"number", call.number},
                  {"line", call.line},
                  {"title", call.title().text()},
                  {"params", valuesOf(call.defines)}};
    if (!call.file.empty()) {
        entry["file"] = call.file;
    }
    return entry;
}

Json poolsOf(const Kernel& kernel, const Outcome& outcome) {
    Json pools = Json::array();
    for (PoolId id = 0; id < std::ssize(kernel.pools); ++id) {
        const Pool& pool = kernel.pools[id];
        if (!outcome.pools[id].blocks.empty()) {
            pools.push_back({{"name", pool.name},
                             {"capacity", pool.capacity},
                             {"alignment", pool.alignment},
                             {"placed", outcome.pools[id].placed},
                             {"total", outcome.pools[id].total},
                             {"padding", occupancyOf(kernel, outcome, id).padding}});
        }
    }
    return pools;
}

Json bufferOf(const Report& report, const Block& block) {
    const Kernel& kernel = *report.kernel;
    const Storage& storage = kernel.storages[block.storage];
    Json shape = Json::array();
    for (const Extent& extent : storage.shape) {
        shape.push_back(extent.certainty == Certainty::Known ? Json(extent.value) : Json());
    }
    Json buffer = Json::object();
    buffer["name"] = storage.name;
    buffer["pool"] = kernel.pools[storage.pool].name;
    buffer["space"] = spaceName(block.space);
    buffer["shape"] = std::move(shape);
    buffer["dtype"] = storage.dtype.empty() ? Json() : Json(storage.dtype);
    buffer["declared_versions"] = orNull(report.plan.choices[block.storage].versions);
    buffer["versions"] = block.versions;
    buffer["bytes"] = orNull(block.bytes);
    buffer["offset"] = orNull(block.offset);
    buffer["pinned"] = block.pinned;
    buffer["exact"] = block.exact;
    buffer["hidden"] = storage.hidden;
    buffer["dropped"] = block.dropped;
    buffer["line"] = lineOf(storage.where);
    if (storage.scale.handle != kNoStorage) {
        buffer["scale_handle"] = {{"name", kernel.storages[storage.scale.handle].name},
                                  {"address", block.offset ? Json(*block.offset / kScaleAddressDivisor) : Json()}};
    }
    if (!kernel.phases.empty()) {
        buffer["phase"] = storage.address.phase;
    }
    return buffer;
}

Json fixesOf(const Kernel& kernel, const std::vector<Fix>& fixes) {
    Json list = Json::array();
    for (const Fix& fix : fixes) {
        list.push_back({{"title", fix.title}, {"args", changeArguments(kernel, fix.changes)}});
    }
    return list;
}

Json diagnosticOf(const Report& report, std::size_t index) {
    const Kernel& kernel = *report.kernel;
    const Diagnostic& diagnostic = report.outcome.diagnostics[index];
    const SourcePos where = report.locate(diagnostic.where);
    Json entry = Json::object();
    entry["code"] = entryOf(diagnostic.code).name;
    entry["severity"] = severityName(diagnostic.severity);
    entry["pool"] = diagnostic.pool == kNoPool ? Json() : Json(kernel.pools[diagnostic.pool].name);
    entry["buffers"] = bufferNames(kernel, diagnostic.storages);
    entry["line"] = lineOf(where);
    if (where.file != report.file) {
        entry["file"] = where.file;
    }
    entry["message"] = diagnostic.message.text();
    entry["cause"] = diagnostic.cause.text();
    for (const RelatedLine& related : diagnostic.related) {
        entry["related"].push_back({{"label", related.label.text()}, {"line", lineOf(related.where)}});
    }
    entry["fixes"] = index < report.fixes.size() ? fixesOf(kernel, report.fixes[index]) : Json::array();
    return entry;
}

Json diagnosticsOf(const Report& report) {
    Json diagnostics = Json::array();
    for (std::size_t index = 0; index < report.outcome.diagnostics.size(); ++index) {
        diagnostics.push_back(diagnosticOf(report, index));
    }
    return diagnostics;
}

void addTies(const Report& report, Json& root) {
    const Kernel& kernel = *report.kernel;
    root["ties"] = Json::array();
    for (const auto& [kind, first, second] : report.plan.ties) {
        root["ties"].push_back({{"kind", tieName(kind)},
                                {"buffers", bufferNames(kernel, {first, second})},
                                {"in_source", kernel.sourcePlan.hasTie(kind, first, second)}});
    }
    root["aliases"] = Json::array();
    for (const std::vector<StorageId>& group : aliasGroups(kernel, report.plan, report.outcome)) {
        root["aliases"].push_back(bufferNames(kernel, group));
    }
    root["added_waits"] = Json::array();
    for (const AddedWait& wait : waitsToAdd(kernel, report.plan, report.outcome)) {
        root["added_waits"].push_back({{"line", lineOf(wait.before)},
                                       {"from", pipeName(wait.from)},
                                       {"to", pipeName(wait.to)},
                                       {"event", wait.hasId() ? Json(wait.event) : Json()}});
    }
}

Json sharingsOf(const Kernel& kernel, const FitResult& fit) {
    Json list = Json::array();
    for (const NewSharing& sharing : fit.sharings) {
        list.push_back({{"buffers", bufferNames(kernel, {sharing.first, sharing.second})},
                        {"offset", sharing.bytes.begin},
                        {"bytes", sharing.bytes.size()},
                        {"needs_wait", sharing.needsWait}});
    }
    return list;
}

Json fitOf(const Kernel& kernel, const FitResult& fit) {
    constexpr const char* kStatuses[] = {"least", "unproven", "impossible", "undecided"};
    return {{"status", kStatuses[static_cast<int>(fit.status)]},
            {"summary", fit.summary},
            {"moved_pins", fit.movedPins},
            {"new_pins", fit.newPins},
            {"args", changeArguments(kernel, fit.changes)},
            {"sharings", sharingsOf(kernel, fit)},
            {"reasons", fit.reasons},
            {"reductions", fixesOf(kernel, fit.reductions)}};
}

Json differencesOf(const Kernel& kernel, const std::vector<Difference>& differences) {
    const auto plain = [](const Difference::Value& value) {
        return std::visit(
            []<typename Held>(const Held& held) {
                if constexpr (std::is_same_v<Held, std::monostate>) {
                    return Json();
                } else {
                    return Json(held);
                }
            },
            value);
    };
    Json list = Json::array();
    for (const Difference& one : differences) {
        list.push_back({{"name", one.name},
                        {"field", fieldName(one.field).id},
                        {"ours", plain(one.ours)},
                        {"theirs", plain(one.theirs)},
                        {"pool", one.pool == kNoPool ? Json() : Json(kernel.pools[one.pool].name)}});
    }
    return list;
}

Json againstOf(const Kernel& kernel, const Comparison& comparison) {
    Json against = {{"agrees", comparison.agrees()},
                    {"differences", differencesOf(kernel, comparison.differences)},
                    {"estimates", differencesOf(kernel, comparison.estimates)},
                    {"kind", outputKindName(comparison.kind)},
                    {"line", comparison.line},
                    {"compared", comparison.compared},
                    {"summary", summariseComparison(comparison).text()}};
    if (comparison.kind == OutputKind::Error) {
        against["code"] = comparison.fault ? Json(entryOf(comparison.fault->code).name) : Json();
        against["buffers"] = bufferNames(kernel, comparison.named);
    }
    return against;
}

Json reportOf(const Report& report) {
    const Kernel& kernel = *report.kernel;
    Json root = {{"format", kReportFormat},
                 {"file", report.file},
                 {"kernel", kernel.name},
                 {"dialect", kernel.dialect},
                 {"target", kernel.target},
                 {"params", paramsOf(kernel)},
                 {"verdict", verdictName(report.verdict())}};
    root["call"] = callOf(kernel.call);
    root["calls"] = Json::array();
    for (const auto& [call, verdict, isClean] : report.calls) {
        if (call.line > 0) {
            root["calls"].emplace_back(callOf(call))["verdict"] = verdictName(verdict);
        }
    }
    root["needed"] = missingValues(kernel, report.outcome);
    if (const std::string command = report.commandWithValues(); !command.empty()) {
        root["command"] = command;
    }
    root["pools"] = poolsOf(kernel, report.outcome);
    Json buffers = Json::array();
    for (const Block& block : report.outcome.blocks) {
        buffers.push_back(bufferOf(report, block));
    }
    root["buffers"] = std::move(buffers);
    addTies(report, root);
    root["diagnostics"] = diagnosticsOf(report);
    if (report.comparison) {
        root["against"] = againstOf(kernel, *report.comparison);
    }
    if (report.fit) {
        root["fit"] = fitOf(kernel, *report.fit);
    }
    return root;
}

Json runOf(const SweepRun& run, const std::string& file) {
    Json params = run.kernel ? paramsOf(*run.kernel) : Json::object();
    for (const auto& [name, value] : run.point) {
        params[name] = valueOf(value);
    }
    Json entry = Json::object();
    entry["params"] = std::move(params);
    entry["verdict"] = verdictName(run.verdict());
    if (run.fit) {
        entry["fit"] = fitStateName(*run.fit);
        entry["args"] = changeArguments(*run.kernel, run.changes);
        entry["reason"] = run.reason;
    }
    entry["call"] = run.kernel ? callOf(run.kernel->call) : Json();
    entry["pools"] = run.kernel ? poolsOf(*run.kernel, run.outcome) : Json::array();
    entry["diagnostics"] = Json::array();
    if (run.kernel) {
        entry["diagnostics"] = diagnosticsOf({.file = file, .kernel = run.kernel, .outcome = run.outcome});
    } else {
        entry["diagnostics"].push_back({{"code", "unreadable"},
                                        {"severity", "warning"},
                                        {"pool", nullptr},
                                        {"buffers", Json::array()},
                                        {"line", nullptr},
                                        {"message", run.error},
                                        {"cause", ""},
                                        {"fixes", Json::array()}});
    }
    return entry;
}

}  // namespace

std::string jsonReport(const Report& report) {
    const InEnglish english;
    return formatJson(reportOf(report), 2);
}

std::string jsonReports(const std::vector<Report>& reports, const std::vector<NotChecked>& others) {
    const InEnglish english;
    Json root = {{"reports", Json::array()}, {"not_checked", Json::array()}};
    for (const NotChecked& other : others) {
        root["not_checked"].push_back({{"file", other.file}, {"reason", other.reason}});
    }
    for (const Report& report : reports) {
        root["reports"].push_back(reportOf(report));
    }
    return formatJson(root, 4);
}

std::string jsonKernels(const std::vector<ListedKernel>& kernels) {
    const InEnglish english;
    Json root = {{"kernels", Json::array()}};
    for (const ListedKernel& listed : kernels) {
        Json entry = {{"name", listed.entry.name}, {"line", listed.entry.line}, {"params", Json::array()}};
        if (listed.kernel) {
            for (const Parameter& parameter : listed.kernel->parameters) {
                entry["params"].push_back({{"name", parameter.name},
                                           {"value", valueOf(parameter.value)},
                                           {"origin", parameter.origin.text()},
                                           {"needed", parameter.needed},
                                           {"knob", parameter.isKnob},
                                           {"formula", parameter.formula.empty() ? Json() : Json(parameter.formula)}});
                if (!parameter.choices.empty()) {
                    std::ranges::transform(parameter.choices, std::back_inserter(entry["params"].back()["choices"]),
                                           [](const std::string& choice) { return valueOf(choice); });
                }
            }
            entry["derived"] = Json::array();
            for (const Parameter& derived : listed.kernel->derived) {
                entry["derived"].push_back(
                    {{"name", derived.name}, {"value", valueOf(derived.value)}, {"formula", derived.formula}});
            }
            entry["dialect"] = listed.kernel->dialect;
            entry["presets"] = Json::array();
            entry["calls"] = Json::array();
            for (const OwnCall& call : listed.calls) {
                entry["calls"].push_back(callOf(call));
                if (!call.defines.empty()) {
                    entry["presets"].push_back({{"title", call.title().text()}, {"params", valuesOf(call.defines)}});
                }
            }
            for (const Preset& preset : listed.kernel->presets) {
                entry["presets"].push_back({{"title", preset.title.text()}, {"params", valuesOf(preset.defines)}});
            }
        } else {
            entry["error"] = listed.error;
        }
        root["kernels"].push_back(std::move(entry));
    }
    return formatJson(root, 4);
}

std::string jsonSweep(const std::vector<SweepRun>& runs, const std::string& file) {
    const InEnglish english;
    Json root = {{"runs", Json::array()}};
    for (const SweepRun& run : runs) {
        root["runs"].push_back(runOf(run, file));
    }
    return formatJson(root, 4);
}

std::string jsonLimits(const std::vector<KnobLimit>& limits) {
    const InEnglish english;
    Json root = {{"limits", Json::array()}};
    for (const KnobLimit& limit : limits) {
        root["limits"].push_back(
            {{"name", limit.name},
             {"value", limit.value},
             {"largest", orNull(limit.largest)},
             {"stopped_by", limit.stoppedBy.empty() ? Json() : Json(limit.stoppedBy)},
             {"reason", limit.reason},
             {"verdict", verdictName(limit.largest || limit.stoppedBy.empty() ? limit.verdict : Verdict::Rejected)},
             {"proven", limit.isProven}});
    }
    return formatJson(root, 2);
}

}  // namespace tileplan
