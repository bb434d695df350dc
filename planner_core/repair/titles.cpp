#include "planner_core/repair/titles.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/strings.h"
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
    Message spelled;
};

Deed countDeed(const Situation& now, const Change& change, const std::string& name) {
    const Choice& choice = now.plan.choices[change.storage];
    const Message versions = countOf(change.value, "{} version", "{} versions");
    if (change.value == 0) {
        return {Verb::Declare, name, Message("leave the count of {} to the scheduler", name)};
    }
    if (choice.versionsState == EntryState::Sound && choice.versions > change.value) {
        return {Verb::Lower, name, Message("lower {} to {}", name, versions)};
    }
    return {Verb::Declare, name, Message("declare {} for {}", versions, name)};
}

Deed pinDeed(const Situation& now, const Change& change, const std::string& name) {
    const Choice& choice = now.plan.choices[change.storage];
    if (!choice.offset || choice.offset == change.value) {
        return {Verb::Pin, name,
                choice.offset ? Message("pin {} at {} only", name, formatHex(change.value))
                              : Message("pin {} at {}", name, formatHex(change.value))};
    }
    return {Verb::Move, name, Message("move {} to {}", name, formatHex(change.value))};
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
        return {Verb::Wait, name, Message("add {} before line {}", wait, line)};
    }
    return {Verb::Wait, name,
            other == change.storage
                ? Message("add the waits that {} needs", name)
                : Message("add the waits between {} and {}", name, now.kernel.storages[other].name)};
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
            deeds.push_back({Verb::Free, name, {"free {}", name}});
        } else if (change->kind == Change::Kind::Versions && !choice.versions && next != changes.end() &&
                   next->kind == Change::Kind::Pin && next->storage == change->storage) {
            deeds.push_back(pinDeed(now, *next, name));
            deeds.back().spelled =
                Message("{} with {}", deeds.back().spelled, countOf(change->value, "{} version", "{} versions"));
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
Message sumUp(const std::vector<Deed>& deeds) {
    static constexpr std::array<Pattern<std::string>, 5> kVerbs{"lower the counts of {}", "declare counts for {}",
                                                                "move {}", "pin {}", "free {}"};
    if (deeds.size() == 1) {
        return deeds.front().spelled;
    }
    if (deeds.front().verb == Verb::Wait) {
        return Message("add waits for {} pairs of buffers", formatGrouped(std::ssize(deeds)));
    }
    std::vector<std::string> names(deeds.size());
    std::ranges::transform(deeds, names.begin(), &Deed::name);
    return Message(kVerbs.at(static_cast<std::size_t>(deeds.front().verb)),
                   names.size() <= kNamed ? listOf(names) : countOf(std::ssize(names), "{} buffer", "{} buffers"));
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
    std::vector<Message> phrases;
    for (auto first = deeds.begin(); first != deeds.end();) {
        const auto isOther = [&](const Deed& deed) { return deeds.size() <= kSpelled || deed.verb != first->verb; };
        const auto last = std::find_if(first + 1, deeds.end(), isOther);
        phrases.push_back(sumUp({first, last}));
        first = last;
    }
    // Numbered, since "and" between deeds is another word in Chinese than in a list.
    Message title = deeds.size() <= kSpelled ? joinedBy("{0} and {1}", phrases) : joinedBy("{}; {}", phrases);
    if (const int followers = countFollowers(now, changes); followers > 0) {
        title = Message("{}, with {}", title,
                        countOf(followers, "{} buffer that takes its address from it",
                                "{} buffers that take their addresses from it"));
    }
    if (ignoresPins(now.kernel, now.plan)) {
        return title.empty() ? translated(kKeepMapTitle) : translated("{}; {}", kKeepMapTitle, title);
    }
    std::string text = title.shown();
    return text.replace(0, 1, uppered(text.substr(0, 1)));
}

}  // namespace tileplan
