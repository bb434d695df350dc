#include "planner_core/rewrite/cpp/handles.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/rewrite/cpp/facts.h"
#include "planner_core/rewrite/cpp/mentions.h"

namespace tileplan::ascend_c {
namespace {

/// "line 4", "lines 4 and 9", "at.h:2"
Message describeLines(const std::set<SourcePos>& places) {
    const bool areOwn = std::ranges::all_of(places, [](const SourcePos& where) { return where.file.empty(); });
    std::vector<Message> lines;
    lines.reserve(places.size());
    for (const SourcePos& where : places) {
        lines.push_back(!where.file.empty() ? Message::verbatim(formatPosition(where))
                        : areOwn            ? Message("{}", where.line)
                                            : describeLine(where));
    }
    return !areOwn             ? listOf(lines)
           : lines.size() == 1 ? Message("line {}", lines.front())
                               : Message("lines {}", listOf(lines));
}

class Chooser {
public:
    Chooser(const Compilation& compilation, const Recording& recording)
        : compilation_(compilation),
          sources_(compilation.sources),
          recording_(recording),
          mentions_(compilation, recording),
          barred_(recording.exposed) {
        for (const Allocation& allocation : recording.allocations) {
            for (const Value& address : allocation.addresses) {
                for (const auto& [knob, slope] : address.slopes) {
                    if (!slope || allocation.origin != AddressOrigin::Stated) {
                        barred_.insert(knob);
                    }
                }
            }
            for (const auto& entry : allocation.count.slopes) {
                barred_.insert(entry.first);
            }
        }
    }

    /// With knobs in place of handles. Goes back from the argument, through parameters, to the first variable.
    AddressUse useOf(StorageId storage, const Value& address) {
        AddressUse use{storage};
        for (const KnobId holder : address.holders | std::views::reverse) {
            const Knob& knob = recording_.knobs[holder];
            if (knob.name.empty()) {
                if (holder == address.holders.back() && isEditable(address, holder)) {
                    use.argument = use.local = use.preferred = holder;
                }
                continue;
            }
            const Reach& reach = mentions_.reachOf(knob);
            // A constant that may serve other code is edited only where nothing else can be.
            const bool isShared = !knob.isParameter && (reach.isOpen || !reach.unreached.empty());
            if (!reach.others.empty() || (isShared && use.preferred >= 0)) {
                break;
            }
            if (isEditable(address, holder)) {
                use.preferred = holder;
                use.local = knob.isParameter || use.local < 0 ? holder : use.local;
                noteUnreached(holder, reach);
            }
            if (!knob.isParameter) {
                break;
            }
        }
        noteParting(address, use.argument);
        noteParting(address, use.local);
        return use;
    }

    Handle handleOf(KnobId id) {
        const Knob& knob = recording_.knobs[id];
        const Tokens tokens = knob.place.tokens;
        const Text& text = sources_.files[kMainFile];
        return {.begin = text.token(tokens.first).begin,
                .end = text.token(tokens.last).end,
                .note = notes_[id],
                .facts = factsAt(compilation_, knob)};
    }

private:
    bool isEditable(const Value& address, KnobId id) const {
        const Knob& knob = recording_.knobs[id];
        if (knob.place.file != kMainFile || knob.inMacro || barred_.contains(id) || address.slopes.at(id) != 1) {
            return false;
        }
        // What -D has replaced is not what the file says.
        const Text& text = sources_.files[kMainFile];
        const bool isOverridden = !knob.name.empty() && sources_.given.contains(knob.name);
        return !isOverridden && text.at(knob.place.tokens).find('#') == std::string_view::npos;
    }

    void noteUnreached(KnobId id, const Reach& reach) {
        if (!reach.unreached.empty()) {
            notes_[id] =
                translated("{} also goes into addresses on {}, which this kernel does not reach; they move with it",
                           recording_.knobs[id].name, describeLines(reach.unreached));
        }
    }

    /// An edit at `id` parts the address from the constants behind it, and so from their other uses.
    void noteParting(const Value& address, KnobId id) {
        if (id < 0 || notes_.contains(id)) {
            return;
        }
        const auto own = std::ranges::find(address.holders, id);
        const Knob& edited = recording_.knobs[id];
        // With no variable behind it, it may still be a macro or an enumerator.
        if (own == address.holders.begin() && !edited.name.empty()) {
            return;
        }
        const Knob& behind = recording_.knobs[address.holders.front()];
        const Reach& reach = mentions_.reachOf(behind);
        const std::string_view name = behind.name.empty() ? sources_.at(behind.place) : behind.name;
        if (!reach.assertions.empty()) {
            notes_[id] = translated("the address now differs from {}, so what is asserted on {} no longer describes it",
                                    name, describeLines(reach.assertions));
        } else if (!reach.others.empty() && !behind.name.empty() && !behind.isParameter) {
            notes_[id] = translated("{} stays as it is, since {} may use it for more than an address", name,
                                    describeLines({*reach.others.begin()}));
        }
    }

    const Compilation& compilation_;
    const Sources& sources_;
    const Recording& recording_;
    Mentions mentions_;
    std::set<KnobId> barred_;
    std::map<KnobId, std::string> notes_;
};

Message whyNoHandle(const Storage& storage) {
    return storage.where.file.empty()
               ? "its address is inside a macro, or goes into more than addresses"
               : Message("its address is in {}, and only the open file is written", storage.where.file);
}

void addFollowers(const AddressMap& map, Kernel& kernel) {
    std::vector<std::set<int>> turned(kernel.storages.size());
    std::vector<std::vector<Follower>> moved(map.handles.size());
    for (const AddressUse& use : map.uses) {
        if (turned[use.storage].empty()) {
            for (const auto& [handle, slope] : use.slopes) {
                moved[handle].push_back({use.storage, slope});
            }
        }
        turned[use.storage].insert(use.preferred);
    }
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        Storage& storage = kernel.storages[id];
        if (turned[id].contains(-1)) {
            storage.address.immovable = whyNoHandle(storage);
            continue;
        }
        std::map<StorageId, std::int64_t> factors;
        for (const int handle : turned[id]) {
            for (const Follower& follower : moved[handle]) {
                factors[follower.storage] += follower.factor;
            }
        }
        for (const auto& [other, factor] : factors) {
            if (other != id && factor != 0) {
                storage.address.followers.push_back({other, factor});
            }
        }
    }
}

}  // namespace

void addHandles(const Compilation& compilation, const Recording& recording, Kernel& kernel, AddressMap& map) {
    if (std::ranges::none_of(kernel.sourcePlan.choices, [](const Choice& one) { return one.offset.has_value(); })) {
        return;
    }
    const Sources& sources = compilation.sources;
    Chooser chooser(compilation, recording);
    std::map<KnobId, int> handles;
    std::map<KnobId, StorageId> owners;
    std::vector<const Value*> addresses;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        for (const Value& address : recording.allocations[id].addresses) {
            if (kernel.sourcePlan.choices[id].offset) {
                AddressUse& use = map.uses.emplace_back(chooser.useOf(id, address));
                // Of the tensors at one constant only the first drags it, so that the others can be moved alone.
                for (int* knob : {&use.preferred, &use.local}) {
                    if (owners.emplace(*knob, id).first->second != id && use.argument >= 0) {
                        *knob = knob == &use.preferred && !owners.contains(use.local) ? use.local : use.argument;
                    }
                }
                handles.insert({{use.preferred, -1}, {use.local, -1}, {use.argument, -1}});
                addresses.push_back(&address);
                if (use.preferred >= 0 && kernel.storages[id].entries.offsetWhere.line == 0) {
                    kernel.storages[id].entries.offsetWhere = sources.position(recording.knobs[use.preferred].place);
                }
            }
        }
    }
    for (auto& [knob, index] : handles) {
        if (knob >= 0) {
            index = static_cast<int>(map.handles.size());
            map.handles.push_back(chooser.handleOf(knob));
        }
    }
    for (std::size_t i = 0; i < map.uses.size(); ++i) {
        AddressUse& use = map.uses[i];
        use.preferred = handles[use.preferred];
        use.local = handles[use.local];
        use.argument = handles[use.argument];
        for (const auto& [knob, slope] : addresses[i]->slopes) {
            if (const auto handle = handles.find(knob); handle != handles.end()) {
                use.slopes[handle->second] = *slope;
            }
        }
    }
    addFollowers(map, kernel);
    addFileFacts(compilation, recording, map);
}

}  // namespace tileplan::ascend_c
