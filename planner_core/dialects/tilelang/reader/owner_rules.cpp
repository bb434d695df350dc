#include "planner_core/dialects/tilelang/reader/owner_rules.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "planner_core/dialects/tilelang/reader/conditions.h"

namespace tileplan::tilelang {
namespace {

class OwnerRules {
public:
    OwnerRules(const pykernel::Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches,
               std::span<const int> owners, std::string_view mode)
        : launch_(launch), roles_(roles), touches_(touches), owners_(owners.begin(), owners.end()), mode_(mode) {}

    /// Empty if they break none. `which` names them.
    Message fault(const Message& which) const {
        if (Message why = whyNotCovered(which); !why.empty()) {
            return why;
        }
        const auto breaks = std::ranges::find_if(owners_, [&](int loop) { return launch_.scopes[loop].breaks; });
        if (mode_ == "write_counter" && breaks != owners_.end()) {
            return {"the mode write_counter allows no break in its owner, the loop on line {}", lineOf(*breaks)};
        }
        if (mode_ == "write_counter" && std::ranges::all_of(touches_, &Touch::reads)) {
            return "the mode write_counter needs a write, and it has none";
        }
        if (mode_ == "iteration") {
            return hasSeveral() ? Message("the mode iteration takes one owner loop, and it has several: {}", which)
                                : Message();
        }
        const std::optional<int> staged = loopWithStages();
        if (!staged || (!mode_.ends_with("counter") && !hasSeveral())) {
            return {};
        }
        return mode_.ends_with("counter")
                   ? Message("the loop on line {} uses it in several stages, which the mode {} does not allow",
                             lineOf(*staged), mode_)
                   : Message("the loop on line {} uses it in several stages, which only a single owner may do",
                             lineOf(*staged));
    }

    /// Null if there is none.
    const Touch* fillOutside() const {
        const auto found =
            std::ranges::find_if(touches_, [&](const Touch& touch) { return isFill(touch) && around(touch).empty(); });
        return found == touches_.end() ? nullptr : &*found;
    }

private:
    int lineOf(int scope) const { return launch_.scopes[scope].node->line; }

    std::vector<int> around(const Touch& touch) const {
        std::vector<int> loops;
        std::ranges::copy_if(touch.path, std::back_inserter(loops), [&](int scope) { return owners_.contains(scope); });
        return loops;
    }

    Message whyNotCovered(const Message& which) const {
        for (const Touch& touch : touches_) {
            const std::vector<int> loops = around(touch);
            if (loops.size() > 1) {
                return Message("its owner on line {} is inside its owner on line {}", lineOf(loops[1]),
                               lineOf(loops[0]));
            }
            if (loops.empty() && (!isFill(touch) || mode_ == "write_counter")) {
                return Message("line {} uses {} outside its owner, {}", touch.operation->node->line,
                               touch.toHandle ? "its scale-factor handle" : "it", which);
            }
        }
        return {};
    }

    /// Each pass of an unrolled loop has owners of its own.
    bool hasSeveral() const { return owners_.size() > 1 || copiesOf(launch_, *owners_.begin()) > 1; }

    /// An owner whose body has touches in two stages; for write_counter, any loop that has.
    std::optional<int> loopWithStages() const {
        std::map<int, std::int64_t> stages;
        for (const Touch& touch : touches_) {
            std::int64_t stage = 0;
            for (const int scope : std::views::reverse(touch.path)) {
                const ScopeRole& role = roles_[scope];
                if (role.kind == ScopeRole::Kind::Stage) {
                    stage = role.stages.asInt().value_or(0);
                } else if (role.kind == ScopeRole::Kind::Loop) {
                    const bool counts = owners_.contains(scope) || mode_ == "write_counter";
                    if (counts && stages.try_emplace(scope, stage).first->second != stage) {
                        return scope;
                    }
                    stage = 0;
                }
            }
        }
        return std::nullopt;
    }

    const pykernel::Launch& launch_;
    std::span<const ScopeRole> roles_;
    std::span<const Touch> touches_;
    std::set<int> owners_;
    std::string_view mode_;
};

}  // namespace

void checkOwnerRules(const pykernel::Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches,
                     std::span<const int> owners, const OwnerQuery& query, Ownership& ownership) {
    const OwnerRules rules(launch, roles, touches, owners, query.mode);
    ownership.fault = rules.fault(ownership.reason);
    if (const Touch* fill = query.inL1 ? rules.fillOutside() : nullptr) {
        ownership.versionsFault =
            Message("line {} fills it outside its owner, and in L1 a fill reaches only one version",
                    fill->operation->node->line);
    }
}

}  // namespace tileplan::tilelang
