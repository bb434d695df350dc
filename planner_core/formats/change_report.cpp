#include "planner_core/formats/change_report.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/json.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/text_table.h"

namespace tileplan {
namespace {

using Cells = std::vector<std::vector<std::string>>;

/// Just one, if they are the same.
std::string fromTo(const std::string& before, const std::string& after) {
    return before == after ? after : before + " → " + after;
}

Cells poolCellsOf(const LayoutChange& change) {
    Cells rows{{"pool", "before", "after", "change", "room"}};
    for (const PoolChange& pool : change.pools) {
        const auto& [name, before, after] = pool;
        const std::optional<Bytes> growth = pool.growth();
        const char* sign = growth > 0 ? "+" : growth == 0 ? "" : "-";
        rows.push_back({asMarkdown(name), before ? formatUsed(*before) : "-", after ? formatUsed(*after) : "-",
                        growth ? sign + formatSize(std::abs(*growth)) : "?", after ? formatLeft(*after) : "-"});
    }
    return rows;
}

std::string sizeTextOf(const BufferPlace& place) {
    if (place.bytes && !place.dropped && place.versions > 1 && *place.bytes % place.versions == 0) {
        return fmt::format("{} × {}", place.versions, formatSize(*place.bytes / place.versions));
    }
    return place.dropped ? "unused" : place.bytes ? formatSize(*place.bytes) : "? (" + place.shape + ")";
}

std::string offsetTextOf(const BufferPlace& place) {
    if (!place.offset) {
        return place.dropped ? "-" : "none";
    }
    const bool differs = place.secondOffset && place.secondOffset != place.offset;
    return (place.exact ? "" : "≈ ") + formatHex(*place.offset) +
           (differs ? " and " + formatHex(*place.secondOffset) : "");
}

Cells bufferCellsOf(const LayoutChange& change) {
    Cells rows{{"buffer", "pool", "change", "size", "offset"}};
    for (const BufferChange& one : change.buffers) {
        const BufferPlace& after = one.latest();
        const BufferPlace& before = one.before ? *one.before : after;
        rows.push_back({asMarkdown(after.name), asMarkdown(fromTo(before.pool, after.pool)),
                        std::string(changeName(one.kind)), asMarkdown(fromTo(sizeTextOf(before), sizeTextOf(after))),
                        fromTo(offsetTextOf(before), offsetTextOf(after))});
    }
    return rows;
}

std::string problemsTextOf(const LayoutChange& change) {
    constexpr std::size_t kListedProblems = 5;
    const std::vector<std::string>& problems = change.newProblems;
    std::string text = problems.empty() ? "" : fmt::format("\n{}:\n\n", counted(std::ssize(problems), "new problem"));
    for (std::size_t index = 0; index < std::min(problems.size(), kListedProblems); ++index) {
        text += fmt::format("- {}\n", asMarkdown(problems[index]));
    }
    text += problems.size() > kListedProblems ? fmt::format("- and {} more\n", problems.size() - kListedProblems) : "";
    const char* verb = change.goneProblems == 1 ? "is" : "are";
    return text + (change.goneProblems == 0
                       ? ""
                       : fmt::format("\n{} {} gone.\n", counted(change.goneProblems, "problem"), verb));
}

std::string sectionOf(const LayoutChange& change) {
    constexpr std::size_t kListedCalls = 3;
    const auto nameOf = [](const std::optional<Standing>& standing) {
        return std::string(standing ? standingName(*standing) : "not there");
    };
    std::string text =
        fmt::format("\n### {}: {}\n", asMarkdown(change.kernel), fromTo(nameOf(change.before), nameOf(change.after)));
    if (!change.calls.empty()) {
        text += fmt::format("\nFor {}.\n", asMarkdown(listedSome(change.calls, kListedCalls)));
    }
    if (change.targets) {
        text += fmt::format("\nThe target is now {}, and was {}.\n", change.targets->second, change.targets->first);
    }
    if (!change.gap.empty()) {
        text += fmt::format("\nNot all could be compared: {}.\n", asMarkdown(change.gap));
    }
    if (change.differs() && !change.pools.empty()) {
        text += "\n" + formatMarkdownTable(poolCellsOf(change), "lrrrr");
    }
    if (!change.buffers.empty()) {
        text += "\n" + formatMarkdownTable(bufferCellsOf(change), "lllrr");
    }
    return text + problemsTextOf(change);
}

Json placeJsonOf(const std::optional<BufferPlace>& place) {
    if (!place) {
        return nullptr;
    }
    return {{"pool", place->pool},         {"offset", orNull(place->offset)}, {"bytes", orNull(place->bytes)},
            {"versions", place->versions}, {"exact", place->exact},           {"dropped", place->dropped}};
}

}  // namespace

std::string markdownChanges(const std::vector<LayoutChange>& changes, const std::string& from, const std::string& to) {
    std::string sections;
    std::int64_t same = 0;
    for (const LayoutChange& change : changes) {
        if (change.differs() || !change.gap.empty()) {
            sections += sectionOf(change);
        } else {
            same += std::max<std::int64_t>(1, std::ssize(change.calls));
        }
    }
    const std::string sides = fmt::format("{} → {}", asMarkdown(from), asMarkdown(to));
    if (sections.empty()) {
        return fmt::format("{}: the layout is the same.\n", sides);
    }
    const std::string rest =
        fmt::format("\n{} the same.\n", same == 1 ? "1 other layout is" : formatGrouped(same) + " other layouts are");
    return fmt::format("On-chip memory: {}\n{}{}", sides, sections, same == 0 ? "" : rest);
}

std::string jsonChanges(const std::vector<LayoutChange>& changes) {
    Json root = {{"kernels", Json::array()}, {"pools", Json::array()}, {"buffers", Json::array()}};
    const auto verdictOf = [](const std::optional<Standing>& standing) {
        return standing ? Json(standingName(*standing == Standing::Warned ? Standing::Clean : *standing)) : Json();
    };
    const auto usedOf = [](const std::optional<PoolUse>& use) {
        return !use ? Json(0) : use->lacksSizes ? Json() : Json(use->used);
    };
    for (const LayoutChange& change : changes) {
        const std::size_t kernel = root["kernels"].size();
        root["kernels"].push_back({{"name", change.kernel},
                                   {"calls", change.calls},
                                   {"old", verdictOf(change.before)},
                                   {"new", verdictOf(change.after)},
                                   {"differs", change.differs()},
                                   {"targets", orNull(change.targets)},
                                   {"new_problems", change.newProblems},
                                   {"gone_problems", change.goneProblems},
                                   {"unknown", change.gap.empty() ? Json() : Json(change.gap)}});
        for (const auto& [name, before, after] : change.pools) {
            root["pools"].push_back({{"name", name},
                                     {"old", usedOf(before)},
                                     {"new", usedOf(after)},
                                     {"capacity", (after ? after : before)->capacity},
                                     {"kernel", kernel}});
        }
        for (const BufferChange& one : change.buffers) {
            root["buffers"].push_back({{"name", one.latest().name},
                                       {"change", changeName(one.kind)},
                                       {"old", placeJsonOf(one.before)},
                                       {"new", placeJsonOf(one.after)},
                                       {"kernel", kernel}});
        }
    }
    return formatJson(root, 2);
}

}  // namespace tileplan
