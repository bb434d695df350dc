#include "planner_core/formats/change_report.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "planner_core/base/language.h"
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
    Cells rows{headingsOf({"pool", "before", "after", "change", "room"})};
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
    return place.dropped ? translated("unused") : place.bytes ? formatSize(*place.bytes) : "? (" + place.shape + ")";
}

std::string offsetTextOf(const BufferPlace& place) {
    if (!place.offset) {
        return place.dropped ? "-" : translated("none");
    }
    const bool differs = place.secondOffset && place.secondOffset != place.offset;
    const std::string first = (place.exact ? "" : "≈ ") + formatHex(*place.offset);
    return differs ? translated("{} and {}", first, formatHex(*place.secondOffset)) : first;
}

Cells bufferCellsOf(const LayoutChange& change) {
    Cells rows{headingsOf({"buffer", "pool", "change", "size", "offset"})};
    for (const BufferChange& one : change.buffers) {
        const BufferPlace& after = one.latest();
        const BufferPlace& before = one.before ? *one.before : after;
        rows.push_back({asMarkdown(after.name), asMarkdown(fromTo(before.pool, after.pool)),
                        translated(changeName(one.kind)), asMarkdown(fromTo(sizeTextOf(before), sizeTextOf(after))),
                        fromTo(offsetTextOf(before), offsetTextOf(after))});
    }
    return rows;
}

std::string paragraphOf(const Message& message) {
    return "\n" + message.shown() + "\n";
}

std::string problemsTextOf(const LayoutChange& change) {
    constexpr std::size_t kListedProblems = 5;
    const std::vector<Message>& problems = change.newProblems;
    std::string text = problems.empty()
                           ? ""
                           : paragraphOf(countOf(std::ssize(problems), "{} new problem:", "{} new problems:")) + "\n";
    for (std::size_t index = 0; index < std::min(problems.size(), kListedProblems); ++index) {
        text += fmt::format("- {}\n", asMarkdown(problems[index].shown()));
    }
    text += problems.size() > kListedProblems
                ? "- " + translated("and {} more", problems.size() - kListedProblems) + "\n"
                : "";
    return text + (change.goneProblems == 0
                       ? ""
                       : paragraphOf(countOf(change.goneProblems, "{} problem is gone.", "{} problems are gone.")));
}

std::string sectionOf(const LayoutChange& change) {
    constexpr std::size_t kListedCalls = 3;
    const auto nameOf = [](const std::optional<Standing>& standing) {
        return translated(standing ? standingName(*standing) : Phrase("not there"));
    };
    std::string text =
        "\n### " +
        translated("{}: {}", asMarkdown(change.kernel), fromTo(nameOf(change.before), nameOf(change.after))) + "\n";
    if (!change.calls.empty()) {
        text += paragraphOf({"For {}.", asMarkdown(listOfSome(change.calls, kListedCalls).shown())});
    }
    if (change.targets) {
        text += paragraphOf({"The target is now {}, and was {}.", change.targets->second, change.targets->first});
    }
    if (!change.gap.empty()) {
        text += paragraphOf({"Not all could be compared: {}.", asMarkdown(change.gap.shown())});
    }
    if (change.differs() && !change.pools.empty()) {
        text += "\n" + formatMarkdownTable(poolCellsOf(change), "lrrrr");
    }
    if (!change.buffers.empty()) {
        text += "\n" + formatMarkdownTable(bufferCellsOf(change), "lllrr");
    }
    return text + problemsTextOf(change);
}

std::vector<std::string> englishOf(const std::vector<Message>& messages) {
    std::vector<std::string> texts(messages.size());
    std::ranges::transform(messages, texts.begin(), &Message::text);
    return texts;
}

Json placeJsonOf(const std::optional<BufferPlace>& place) {
    if (!place) {
        return nullptr;
    }
    return {{"pool", place->pool},         {"offset", orNull(place->offset)}, {"bytes", orNull(place->bytes)},
            {"versions", place->versions}, {"exact", place->exact},           {"dropped", place->dropped}};
}

}  // namespace

std::string textChanges(const std::vector<LayoutChange>& changes, const std::string& from, const std::string& to) {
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
        return translated("{}: the layout is the same.", sides) + "\n";
    }
    const std::string rest =
        paragraphOf(countOf(same, "{} other layout is the same.", "{} other layouts are the same."));
    return translated("On-chip memory: {}", sides) + "\n" + sections + (same == 0 ? "" : rest);
}

std::string markdownChanges(const std::vector<LayoutChange>& changes, const std::string& from, const std::string& to) {
    const InEnglish english;
    return textChanges(changes, from, to);
}

std::string jsonChanges(const std::vector<LayoutChange>& changes) {
    const InEnglish english;
    Json root = {{"kernels", Json::array()}, {"pools", Json::array()}, {"buffers", Json::array()}};
    const auto verdictOf = [](const std::optional<Standing>& standing) {
        return standing ? Json(standingName(*standing == Standing::Warned ? Standing::Clean : *standing).id) : Json();
    };
    const auto usedOf = [](const std::optional<PoolUse>& use) {
        return !use ? Json(0) : use->lacksSizes ? Json() : Json(use->used);
    };
    for (const LayoutChange& change : changes) {
        const std::size_t kernel = root["kernels"].size();
        root["kernels"].push_back({{"name", change.kernel},
                                   {"calls", englishOf(change.calls)},
                                   {"old", verdictOf(change.before)},
                                   {"new", verdictOf(change.after)},
                                   {"differs", change.differs()},
                                   {"targets", orNull(change.targets)},
                                   {"new_problems", englishOf(change.newProblems)},
                                   {"gone_problems", change.goneProblems},
                                   {"unknown", change.gap.empty() ? Json() : Json(change.gap.text())}});
        for (const auto& [name, before, after] : change.pools) {
            root["pools"].push_back({{"name", name},
                                     {"old", usedOf(before)},
                                     {"new", usedOf(after)},
                                     {"capacity", (after ? after : before)->capacity},
                                     {"kernel", kernel}});
        }
        for (const BufferChange& one : change.buffers) {
            root["buffers"].push_back({{"name", one.latest().name},
                                       {"change", changeName(one.kind).id},
                                       {"old", placeJsonOf(one.before)},
                                       {"new", placeJsonOf(one.after)},
                                       {"kernel", kernel}});
        }
    }
    return formatJson(root, 2);
}

}  // namespace tileplan
