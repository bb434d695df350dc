#include "planner_core/repair/titles.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/text.h"

namespace tileplan {
namespace {

/// Up to this many changes are spelled out, and up to this many buffers named after one verb.
constexpr std::size_t kSpelled = 2;
constexpr std::size_t kNamed = 3;

enum class Verb { Lower, Declare, Move, Pin, Free, Wait };

struct Deed {
    Verb verb = Verb::Move;
    std::string name;
    /// The whole phrase.
    std::string spelled;
};

Deed countDeed(const Situation& now, const Change& change, const std::string& name) {
    const Choice& choice = now.plan.choices[change.storage];
    const std::string versions = counted(change.value, "version");
    if (change.value == 0) {
        return {Verb::Declare, name, fmt::format("leave the count of {} to the scheduler", name)};
    }
    if (choice.versionsState == EntryState::Sound && choice.versions > change.value) {
        return {Verb::Lower, name, fmt::format("lower {} to {}", name, versions)};
    }
    return {Verb::Declare, name, fmt::format("declare {} for {}", versions, name)};
}

Deed pinDeed(const Situation& now, const Change& change, const std::string& name) {
    const Choice& choice = now.plan.choices[change.storage];
    if (!choice.offset || choice.offset == change.value) {
        return {Verb::Pin, name,
                fmt::format("pin {} at {}{}", name, formatHex(change.value), choice.offset ? " only" : "")};
    }
    return {Verb::Move, name, fmt::format("move {} to {}", name, formatHex(change.value))};
}

/// It names the wait if the present layout shows that one is enough.
Deed waitDeed(const Situation& now, const Change& change, const std::string& name, bool isAlone) {
    const auto other = static_cast<StorageId>(change.value);
    const Hazards* hazards = isAlone ? hazardsOf(now.kernel) : nullptr;
    std::set<std::tuple<Pipe, Pipe, int>> needed;
    if (hazards != nullptr) {
        for (const Hazard& hazard :
             hazards->between(*now.outcome.blockOf(change.storage), *now.outcome.blockOf(other))) {
            needed.emplace(hazard.earlier.pipe, hazard.later.pipe,
                           now.kernel.trace->steps[hazard.later.step].where.line);
        }
    }
    if (needed.size() == 1) {
        const auto [from, to, line] = *needed.begin();
        const Message wait = describeWait(from == Pipe::Unknown || to == Pipe::Unknown ? Pipe::All : from, to);
        return {Verb::Wait, name, fmt::format("add {} before line {}", wait.text(), line)};
    }
    return {Verb::Wait, name,
            other == change.storage
                ? fmt::format("add the waits that {} needs", name)
                : fmt::format("add the waits between {} and {}", name, now.kernel.storages[other].name)};
}

std::vector<Deed> deedsOf(const Situation& now, const std::vector<Change>& changes) {
    std::vector<Deed> deeds;
    for (auto change = changes.begin(); change != changes.end(); ++change) {
        const std::string& name = now.kernel.storages[change->storage].name;
        const Choice& choice = now.plan.choices[change->storage];
        const auto next = change + 1;
        if (change->kind == Change::Kind::Tie) {
            deeds.push_back(waitDeed(now, *change, name, changes.size() == 1));
        } else if (change->kind == Change::Kind::Free) {
            deeds.push_back({Verb::Free, name, "free " + name});
        } else if (change->kind == Change::Kind::Versions && !choice.versions && next != changes.end() &&
                   next->kind == Change::Kind::Pin && next->storage == change->storage) {
            deeds.push_back(pinDeed(now, *next, name));
            deeds.back().spelled += " with " + counted(change->value, "version");
            change = next;
        } else if (change->kind == Change::Kind::Versions) {
            deeds.push_back(countDeed(now, *change, name));
        } else if (choice.offset != change->value || choice.offsetState != EntryState::Sound) {
            deeds.push_back(pinDeed(now, *change, name));
        }
    }
    std::ranges::stable_sort(deeds, {}, &Deed::verb);
    return deeds;
}

/// One phrase for deeds of one verb.
std::string sumUp(const std::vector<Deed>& deeds) {
    static constexpr std::array kVerbs{"lower the counts of", "declare counts for", "move", "pin", "free"};
    if (deeds.size() == 1) {
        return deeds.front().spelled;
    }
    if (deeds.front().verb == Verb::Wait) {
        return fmt::format("add waits for {} of buffers", counted(std::ssize(deeds), "pair"));
    }
    std::vector<std::string> names(deeds.size());
    std::ranges::transform(deeds, names.begin(), &Deed::name);
    return fmt::format("{} {}", kVerbs.at(static_cast<std::size_t>(deeds.front().verb)),
                       names.size() <= kNamed ? listed(names) : counted(std::ssize(names), "buffer"));
}

/// How many pins the changes drag along without naming them.
int countFollowers(const Situation& now, const std::vector<Change>& changes) {
    std::set<StorageId> followers;
    for (const Change& change : changes) {
        for (const Follower& follower : now.kernel.storages[change.storage].address.followers) {
            if (change.kind != Change::Kind::Tie) {
                followers.insert(follower.storage);
            }
        }
    }
    for (const Change& change : changes) {
        followers.erase(change.storage);
    }
    return static_cast<int>(followers.size());
}

}  // namespace

std::string describeChanges(const Situation& now, const std::vector<Change>& changes) {
    const std::vector<Deed> deeds = deedsOf(now, changes);
    std::vector<std::string> phrases;
    for (auto first = deeds.begin(); first != deeds.end();) {
        const auto isOther = [&](const Deed& deed) { return deeds.size() <= kSpelled || deed.verb != first->verb; };
        const auto last = std::find_if(first + 1, deeds.end(), isOther);
        phrases.push_back(sumUp({first, last}));
        first = last;
    }
    std::string title = join(phrases, deeds.size() <= kSpelled ? " and " : "; ");
    if (const int followers = countFollowers(now, changes); followers > 0) {
        title += fmt::format(", with {} that {} from it", counted(followers, "buffer"),
                             followers == 1 ? "takes its address" : "take their addresses");
    }
    if (ignoresPins(now.kernel, now.plan)) {
        return std::string(kKeepMapTitle) + (title.empty() ? "" : "; " + title);
    }
    if (!title.empty()) {
        title.front() = static_cast<char>(std::toupper(title.front()));
    }
    return title;
}

}  // namespace tileplan
