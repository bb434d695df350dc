#include "planner_core/project/missing_values.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "planner_core/base/strings.h"

namespace tileplan {
namespace {

Diagnostic gathered(const Kernel& kernel, const std::vector<Diagnostic>& problems,
                    const std::vector<std::string>& needed) {
    constexpr std::size_t kMostNamed = 6;
    constexpr std::size_t kMostRelated = 3;
    Diagnostic all{.code = Code::UnknownValue, .pool = problems.front().pool, .where = problems.front().where};
    std::set<StorageId> storages;
    for (const Diagnostic& problem : problems) {
        storages.insert(problem.storages.begin(), problem.storages.end());
        all.pool = problem.pool == all.pool ? all.pool : kNoPool;
        // What is not about a buffer is not named otherwise.
        if (problem.storages.empty() && all.related.size() < kMostRelated) {
            all.related.push_back({problem.message, problem.where});
        }
    }
    all.storages.assign(storages.begin(), storages.end());
    std::vector<std::string> names;
    std::ranges::transform(storages, std::back_inserter(names), [&](StorageId id) { return kernel.storages[id].name; });
    all.message = askingFor({"the layout needs a value for {}", listOf(needed)}, needed);
    if (!names.empty()) {
        all.cause = Message("This leaves {} open: {}.", countOf(std::ssize(names), "{} buffer", "{} buffers"),
                            listOfSome(names, kMostNamed));
    }
    return all;
}

}  // namespace

std::vector<std::string> valuesAskedBy(const Diagnostic& problem) {
    return problem.code == Code::UnknownValue ? problem.message.asked() : std::vector<std::string>();
}

std::vector<std::string> missingValues(const Kernel& kernel, const Outcome& outcome) {
    std::vector<std::string> names = kernel.neededValues();
    for (const Diagnostic& problem : outcome.diagnostics) {
        std::ranges::copy_if(valuesAskedBy(problem), std::back_inserter(names),
                             [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
    }
    return names;
}

void gatherMissingValues(const Kernel& kernel, Outcome& outcome, std::vector<std::vector<Fix>>& fixes) {
    const auto asks = [](const Diagnostic& problem) { return !valuesAskedBy(problem).empty(); };
    if (std::ranges::count_if(outcome.diagnostics, asks) < 2) {
        return;
    }
    const std::vector<std::string> needed = missingValues(kernel, outcome);
    std::vector<Diagnostic> asking;
    std::vector<Diagnostic> kept;
    std::vector<std::vector<Fix>> keptFixes;
    std::size_t place = 0;
    for (std::size_t index = 0; index < outcome.diagnostics.size(); ++index) {
        Diagnostic& problem = outcome.diagnostics[index];
        if (asks(problem)) {
            asking.push_back(std::move(problem));
            if (asking.size() > 1) {
                continue;
            }
            place = kept.size();
            kept.emplace_back();
        } else {
            kept.push_back(std::move(problem));
        }
        if (!fixes.empty()) {
            keptFixes.push_back(std::move(fixes[index]));
        }
    }
    kept[place] = gathered(kernel, asking, needed);
    kept[place].severity = asking.front().severity;
    outcome.diagnostics = std::move(kept);
    fixes = std::move(keptFixes);
}

}  // namespace tileplan
