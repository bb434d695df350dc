#include "planner_core/rewrite/cpp/rewrite.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/rewrite/cpp/comment_edits.h"
#include "planner_core/rewrite/cpp/conditions.h"
#include "planner_core/rewrite/cpp/shifting.h"
#include "planner_core/rewrite/cpp/wait_edits.h"

namespace tileplan::ascend_c {
namespace {

/// The vendor's addresses have 32 bits.
constexpr Bytes kHighestAddress = 0xFFFFFFFF;

/// How many bytes are added to each handle.
class Turns {
public:
    /// `first` is the handle at which each address is moved if it can be.
    Turns(const AddressMap& map, const Kernel& kernel, const Plan& plan, int AddressUse::* first)
        : kernel_(kernel), plan_(plan), distances_(map.handles.size()) {
        std::vector<const AddressUse*> uses;
        std::map<int, int> sharers;
        for (const AddressUse& use : map.uses) {
            uses.push_back(&use);
            ++sharers[use.argument];
            sharers[use.local] += use.local == use.argument ? 0 : 1;
        }
        std::ranges::stable_sort(uses, {}, first);
        std::set<int> settled = {-1};
        for (const AddressUse* use : uses) {
            if (settled.insert(use->*first).second) {
                distances_[use->*first] += shortfall(*use);
            }
        }
        // One that is to part from the others on its constant does so at its own argument.
        for (const AddressUse* use : uses) {
            const int own = sharers[use->argument] == 1 && use->argument >= 0 ? use->argument : use->local;
            if (own >= 0 && sharers[own] == 1) {
                distances_[own] += shortfall(*use);
            }
        }
    }

    Bytes shortfall(const AddressUse& use) const {
        const Bytes source = *kernel_.sourcePlan.choices[use.storage].offset;
        Bytes missing = plan_.choices[use.storage].offset.value_or(source) - source;
        for (const auto& [handle, slope] : use.slopes) {
            missing -=
                std::clamp(checkedMultiply(slope, distances_[handle]).value_or(kMaxBytes), -kMaxBytes, kMaxBytes);
        }
        return std::clamp(missing, -kMaxBytes, kMaxBytes);
    }

    Bytes of(std::size_t handle) const { return distances_[handle]; }

private:
    const Kernel& kernel_;
    const Plan& plan_;
    std::vector<Bytes> distances_;
};

/// "b in L0B", for each storage whose address depends on the handle.
std::vector<std::string> movedBy(const AddressMap& map, const Kernel& kernel, int handle) {
    std::vector<std::string> names;
    StorageId last = kNoStorage;
    for (const AddressUse& use : map.uses) {
        if (use.storage != last && use.slopes.contains(handle) && use.slopes.at(handle) != 0) {
            last = use.storage;
            names.push_back(
                translated("{} in {}", kernel.storages[last].name, kernel.pools[kernel.storages[last].pool].name));
        }
    }
    return names;
}

/// "B_SHIFT" for the tensor `b`, unless the text or an edit has that name.
std::string freshMacro(std::string_view text, const std::string& tensor, const Rewrite& rewrite) {
    std::string stem;
    for (const unsigned char c : tensor + "_SHIFT") {
        if (c < 0x80 && std::isalnum(c) != 0) {
            stem += static_cast<char>(std::toupper(c));
        } else if (!stem.empty() && !stem.ends_with('_')) {
            stem += '_';
        }
    }
    stem.insert(0, std::isdigit(static_cast<unsigned char>(stem[0])) != 0 ? "TENSOR_" : "");
    for (int number = 1;; ++number) {
        std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
        const auto hasIt = [&](const TextEdit& edit) { return edit.replacement.find(name) != std::string::npos; };
        if (text.find(name) == std::string_view::npos && std::ranges::none_of(rewrite.edits, hasIt)) {
            return name;
        }
    }
}

/// Puts whole lines before the statement that holds the token at `offset`.
void insertLines(std::string_view text, std::size_t offset, const std::string& lines, Rewrite& rewrite) {
    Text tokens("", std::string(text));
    // With nothing replaced, it renders as it is.
    tokens.render();
    const TokenId first = statementAround(tokens, tokens.tokenAt(offset)).tokens.first;
    const std::size_t start = text.substr(0, tokens.token(first).begin).find_last_not_of(" \t") + 1;
    const bool startsLine = start == 0 || text[start - 1] == '\n';
    const auto earlier = std::ranges::find_if(
        rewrite.edits, [&](const TextEdit& edit) { return edit.begin == start && edit.end == start; });
    if (earlier != rewrite.edits.end()) {
        earlier->replacement += lines;
    } else {
        rewrite.edits.push_back({start, start, (startsLine ? "" : "\n") + lines});
    }
}

/// Adds `distance` to the handle where the condition holds. `tensor` is one that it moves.
void shiftHandle(std::string_view text, const Handle& handle, Bytes distance, const Condition& condition,
                 const std::string& tensor, Rewrite& rewrite) {
    const std::string_view expression = text.substr(handle.begin, handle.end - handle.begin);
    std::string shifted;
    if (!condition.inDirective.empty()) {
        const std::string macro = freshMacro(text, tensor, rewrite);
        insertLines(text, handle.begin,
                    fmt::format("#if {0}\n#define {1} {2}\n#else\n#define {1} 0\n#endif\n", condition.inDirective,
                                macro, spelledLike(expression, std::abs(distance))),
                    rewrite);
        shifted = withTerm(expression, distance > 0,
                           condition.inCode.empty() ? macro : fmt::format("({} ? {} : 0)", condition.inCode, macro));
    } else if (!condition.inCode.empty()) {
        shifted = shiftedWhere(condition.inCode, expression, distance);
    } else {
        shifted = shiftedExpression(expression, distance);
    }
    rewrite.edits.push_back({handle.begin, handle.end, std::move(shifted)});
    if (!condition.inDirective.empty() || !condition.inCode.empty()) {
        const bool hasBoth = !condition.inDirective.empty() && !condition.inCode.empty();
        rewrite.notes.push_back(translated("{} moves only where {}, since other uses of the file need its old address",
                                           tensor, condition.inDirective + (hasBoth ? " && " : "") + condition.inCode));
    }
}

}  // namespace

Rewrite rewriteSource(std::string_view text, const Kernel& kernel, const Plan& plan, const WriteOptions& options) {
    const auto& map = dynamic_cast<const AddressMap&>(*kernel.sourceMap);
    const Turns turns(map, kernel, plan,
                      options.form == WriteForm::Direct ? &AddressUse::preferred : &AddressUse::local);
    Rewrite rewrite;
    const auto refuse = [&](StorageId id, Phrase why) {
        rewrite.obstacles.push_back(translated("{} on line {} cannot be moved to {}: {}", kernel.storages[id].name,
                                               kernel.storages[id].where.line,
                                               formatHex(plan.choices[id].offset.value_or(0)), why));
    };
    for (const AddressUse& use : map.uses) {
        if (plan.choices[use.storage].offset > kHighestAddress) {
            refuse(use.storage, "an address has 32 bits");
        } else if (turns.shortfall(use) != 0) {
            refuse(use.storage, "its address shares an expression with another tensor's, and the two cannot be parted");
        }
    }
    for (std::size_t i = 0; i < map.handles.size(); ++i) {
        const Handle& handle = map.handles[i];
        if (turns.of(i) == 0) {
            continue;
        }
        const auto overlaps = [&](const TextEdit& edit) { return edit.begin < handle.end && handle.begin < edit.end; };
        const std::string_view expression = text.substr(handle.begin, handle.end - handle.begin);
        if (std::ranges::any_of(rewrite.edits, overlaps)) {
            rewrite.obstacles.push_back(translated("`{}` would have to change in two ways at once", expression));
            continue;
        }
        const auto use = std::ranges::find_if(
            map.uses, [&](const AddressUse& one) { return one.slopes.contains(static_cast<int>(i)); });
        const bool isConditional = options.form == WriteForm::Conditional;
        shiftHandle(text, handle, turns.of(i), isConditional ? conditionAt(map, handle, options.spared) : Condition{},
                    kernel.storages[use->storage].name, rewrite);
        if (const auto moved = movedBy(map, kernel, static_cast<int>(i)); moved.size() > 1) {
            rewrite.notes.push_back(translated("changing `{}` moves {} together", expression, listOf(moved)));
        }
        if (!handle.note.empty()) {
            rewrite.notes.push_back(handle.note);
        }
    }
    editComments(map, kernel, plan, rewrite);
    insertWaits(map, kernel, plan, rewrite);
    return rewrite;
}

}  // namespace tileplan::ascend_c
