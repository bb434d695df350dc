#include "planner_core/dialects/ascend_c/launches.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/run/memory.h"

namespace tileplan::ascend_c {
namespace {

using Launches = std::vector<std::pair<const Entry*, const Launch*>>;

Launches launchesOfEntry(const std::vector<Entry>& entries, const Entry& entry) {
    Launches launches;
    const bool isFirst = !isLaterLaunch(entries, entry);
    for (const Entry& other : entries) {
        if (&other == &entry || (isFirst && other.place == entry.place && isLaterLaunch(entries, other))) {
            launches.emplace_back(&other, &other.launch);
            for (const Launch& repeat : other.repeats) {
                launches.emplace_back(&other, &repeat);
            }
        }
    }
    return launches;
}

OwnCall describeLaunch(const Compilation& compilation, const Launches& launches, std::size_t index) {
    const auto [entry, launch] = launches[index];
    const SourcePos where = compilation.sources.position(launch->place);
    OwnCall call{.number = static_cast<int>(index) + 1, .line = where.file.empty() ? where.line : 0};
    std::vector<std::string> values;
    // Only what tells it from the first launch, and the first from the second: a tiling may have a hundred fields.
    const auto [otherEntry, other] = launches[index == 0 && launches.size() > 1 ? 1 : 0];
    if (!entry->functions.empty() && entry->functions != otherEntry->functions) {
        for (const TemplateArgument& argument : compilation.unit.functions[entry->functions[0]].templateArguments) {
            values.push_back(fmt::format("{}={}", argument.name, argument.text));
        }
    }
    for (const auto& [path, number] : launch->arguments) {
        if (const auto same = other->arguments.find(path); same == other->arguments.end() || same->second != number) {
            const std::string name = std::accumulate(path.begin(), path.end(), std::string(), joinPath);
            call.defines[name] = std::to_string(number);
            values.push_back(fmt::format("{}={}", name, number));
        }
    }
    if (launch->blocks && launch->blocks != other->blocks) {
        values.push_back(fmt::format("GetBlockNum={}", *launch->blocks));
    }
    call.values = join(values, ", ");
    return call;
}

}  // namespace

bool isLaterLaunch(const std::vector<Entry>& entries, const Entry& entry) {
    return entry.launch.function >= 0 && &entry != entries.data() && (&entry - 1)->place == entry.place;
}

OwnCalls listLaunches(const Compilation& compilation, const std::vector<Entry>& entries, const Entry& entry) {
    const Launches launches = launchesOfEntry(entries, entry);
    OwnCalls found{.arePresets = true};
    for (std::size_t index = 0; index < launches.size(); ++index) {
        found.calls.push_back(describeLaunch(compilation, launches, index));
        if (launches[index].first->repeats.size() >= kMostRepeats) {
            found.whyCut = Message("this loop has more than {} different launches", kMostRepeats);
            found.isTooMany = true;
            found.cutAt = compilation.sources.position(launches[index].second->place);
        }
    }
    return found;
}

std::pair<Entry, OwnCall> chooseLaunch(const Compilation& compilation, const std::vector<Entry>& entries,
                                       const Entry& entry, const ReadRequest& request) {
    const Launches launches = launchesOfEntry(entries, entry);
    const bool exists = request.call > 0 && std::cmp_less_equal(request.call, launches.size());
    if (!exists && request.call != 0 && !request.ignoreUnusedDefines) {
        throw InputError(Message("{} has no call {}", entry.name, request.call));
    }
    const std::size_t index = exists ? request.call - 1 : 0;
    const auto [own, launch] = launches[index];
    Entry chosen{entry.name, own->place, own->functions, own->cubeFunctions, *launch, own->missing};
    chosen.doubts = own->doubts;
    if (launch == &own->launch) {
        chosen.repeats = own->repeats;
    }
    return {std::move(chosen), describeLaunch(compilation, launches, index)};
}

}  // namespace tileplan::ascend_c
