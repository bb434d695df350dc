#include "planner_core/project/missing_values.h"

#include <algorithm>
#include <set>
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
    all.message = askingFor({"the layout depends on {}, which the source does not give", listOf(needed)}, needed);
    if (!names.empty()) {
        all.cause = Message("This leaves {} open: {}.", countOf(std::ssize(names), "{} buffer", "{} buffers"),
                            listedSome(names, kMostNamed));
    }
    return all;
}

}  // namespace

bool asksForValues(const Diagnostic& problem, const std::vector<std::string>& needed) {
    if (problem.code != Code::UnknownValue || needed.empty()) {
        return false;
    }
    const std::string text = problem.message.text();
    const auto isNamed = [&](const std::string& name) { return text.find(name) != std::string::npos; };
    return text.find("-D") != std::string::npos && std::ranges::any_of(needed, isNamed);
}

void gatherMissingValues(const Kernel& kernel, Outcome& outcome, std::vector<std::vector<Fix>>& fixes) {
    const std::vector<std::string> needed = kernel.neededValues();
    const auto asks = [&](const Diagnostic& problem) { return asksForValues(problem, needed); };
    if (std::ranges::count_if(outcome.diagnostics, asks) < 2) {
        return;
    }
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
