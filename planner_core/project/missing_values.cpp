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
                            listedSome(names, kMostNamed));
    }
    return all;
}

}  // namespace

std::vector<std::string> valuesAskedBy(const Diagnostic& problem) {
    std::vector<std::string> names;
    const std::string text = problem.code == Code::UnknownValue ? problem.message.text() : "";
    const std::size_t start = text.rfind(" give ");
    std::string_view rest = start == std::string::npos ? "" : std::string_view(text).substr(start + 6);
    // As askingFor() ends, each flag perhaps quoted.
    for (std::size_t end = 0; rest.starts_with("-D ") && (end = rest.find("=VALUE")) != std::string_view::npos;) {
        const bool isQuoted = rest[3] == '\'';
        std::string name(rest.substr(isQuoted ? 4 : 3, end - (isQuoted ? 4 : 3)));
        for (std::size_t quote = 0; (quote = name.find("'\\''", quote)) != std::string::npos; ++quote) {
            name.erase(quote + 1, 3);
        }
        names.push_back(std::move(name));
        rest.remove_prefix(std::min(rest.size(), end + (isQuoted ? 8 : 7)));
    }
    // "a, b and c with -D"
    rest = rest.ends_with(" with -D") ? rest.substr(0, rest.size() - 8) : "";
    while (!rest.empty()) {
        const std::size_t end = std::min(rest.find(", "), rest.find(" and "));
        names.emplace_back(rest.substr(0, end));
        rest = end == std::string_view::npos ? "" : rest.substr(end + (rest[end] == ',' ? 2 : 5));
    }
    return names;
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
