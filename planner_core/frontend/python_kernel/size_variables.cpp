#include "planner_core/frontend/python_kernel/size_variables.h"

#include <algorithm>
#include <set>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;

bool allocates(const Node& node) {
    const std::string_view name = node.calleeName();
    const auto isScope = [](const Node* keyword) { return keyword->name.text == "scope"; };
    return (name.starts_with("alloc_") && name != "alloc_var") ||
           (name == "Tensor" && std::ranges::any_of(node.keys, isScope));
}

class SizeFlow {
public:
    SizeFlow(const Contents& contents, const ContentsByName& all, const ModuleTargets& module, EntryPoint& entry)
        : contents_(contents), all_(all), module_(module), entry_(entry) {}

    void run() {
        std::set<std::string_view> helpers;
        contents_.function->any([&](const Node& node) {
            if (node.kind == NodeKind::FunctionDef && node.any(allocates)) {
                helpers.insert(node.name.text);
            }
            return false;
        });
        for (const auto& [name, node] : contents_.uses) {
            const Node& call = *node->parent;
            if (call.kind == NodeKind::Call && call.value == node) {
                addCall(call, helpers.contains(name) || isAllocatingFunction(name));
            }
        }
        while (!waiting_.empty()) {
            const auto [name, isGlobal] = waiting_.back();
            waiting_.pop_back();
            if (isGlobal || !followLocal(name)) {
                followGlobal(name);
            }
        }
    }

private:
    bool isAllocatingFunction(std::string_view name) {
        const auto [known, isNew] = allocating_.try_emplace(name, false);
        for (auto [other, end] = all_.equal_range(name); isNew && other != end; ++other) {
            known->second = known->second || (other->second != &contents_ && other->second->function->any(allocates));
        }
        return known->second;
    }

    void addCall(const Node& call, bool isHelper) {
        if (isHelper || allocates(call) || call.calleeName() == "annotate_buffer_versions") {
            add(call, false);
        }
        for (const Node* keyword : call.keys) {
            if (keyword->name.text == "num_stages") {
                add(*keyword, false);
            }
        }
    }

    void add(const Node& expression, bool isGlobal) {
        expression.any([&](const Node& node) {
            // `self.block_m` is a parameter of the constructor.
            if (node.kind == NodeKind::Attribute && node.value->lastName() == "self") {
                entry_.sizeVariables.insert(node.name.text);
            }
            if (node.kind == NodeKind::Name && seen_.emplace(node.name.text, isGlobal).second) {
                entry_.sizeVariables.insert(node.name.text);
                waiting_.emplace_back(node.name.text, isGlobal);
            }
            return false;
        });
    }

    void addSourceOf(const Node& target, bool isGlobal) {
        const Node* value = assignedTo(target) != nullptr ? assignedTo(target) : target.statement()->value;
        if (value != nullptr && !allocates(*value) && sources_.insert(value).second) {
            add(*value, isGlobal);
        }
    }

    /// False if the function has no such variable.
    bool followLocal(std::string_view name) {
        std::vector<const Node*> targets;
        const bool isBound = std::ranges::count(entry_.parameters, name) > 0;
        for (auto [use, end] = contents_.uses.equal_range(name); use != end; ++use) {
            if (use->second->kind == NodeKind::Name && use->second->isTarget()) {
                targets.push_back(use->second);
                addSourceOf(*use->second, false);
            }
        }
        const auto isPlain = [](const Node* target) {
            return assignedTo(*target) != nullptr && isPlainLiteral(*assignedTo(*target));
        };
        const bool isSettable = std::ranges::all_of(targets, isPlain);
        for (const Node* target : targets) {
            if (assignedTo(*target) != nullptr && target->enclosing(NodeKind::For) == nullptr) {
                (isSettable && !isBound ? entry_.literalLocals : entry_.computedLocals).insert(target);
            }
        }
        return isBound || !targets.empty();
    }

    void followGlobal(std::string_view name) {
        entry_.sizeGlobals.insert(name);
        for (auto [target, end] = module_.equal_range(name); target != end; ++target) {
            addSourceOf(*target->second, true);
        }
    }

    const Contents& contents_;
    const ContentsByName& all_;
    const ModuleTargets& module_;
    EntryPoint& entry_;
    std::map<std::string_view, bool> allocating_;
    /// Names, and whether each was met outside all functions.
    std::set<std::pair<std::string_view, bool>> seen_;
    std::vector<std::pair<std::string_view, bool>> waiting_;
    std::unordered_set<const Node*> sources_;
};

}  // namespace

ModuleTargets moduleTargetsOf(const py::Tree& tree) {
    ModuleTargets targets;
    for (const Node& node : tree.nodes) {
        if (node.kind == NodeKind::Name && node.isTarget() && outermostFunction(node) == nullptr) {
            targets.emplace(node.name.text, &node);
        }
    }
    return targets;
}

const Node* assignedTo(const Node& target) {
    const Node& holder = *target.parent;
    if (holder.kind == NodeKind::Assign || holder.kind == NodeKind::AnnAssign) {
        return holder.value != &target ? holder.value : nullptr;
    }
    const auto isSequence = [](const Node* node) {
        return node != nullptr && (node->kind == NodeKind::Tuple || node->kind == NodeKind::List) &&
               std::ranges::count(node->items, NodeKind::Starred, &Node::kind) == 0;
    };
    const Node* whole = isSequence(&holder) ? assignedTo(holder) : nullptr;
    return isSequence(whole) && whole->items.size() == holder.items.size()
               ? whole->items[std::ranges::find(holder.items, &target) - holder.items.begin()]
               : nullptr;
}

bool isPlainLiteral(const Node& expression) {
    return !expression.any([](const Node& node) {
        return node.kind == NodeKind::Constant ? node.constant.isNone()
                                               : node.kind != NodeKind::BinOp && node.kind != NodeKind::UnaryOp &&
                                                     node.kind != NodeKind::Tuple && node.kind != NodeKind::List;
    }) && expression.any([](const Node& node) { return node.kind == NodeKind::Constant; });
}

std::string formulaOf(const Node& expression) {
    constexpr std::size_t kLongest = 200;
    std::string text(expression.source());
    std::ranges::replace(text, '\n', ' ');
    text = join(splitAt(text, ' '), " ");
    const std::size_t end = text.find(' ', kLongest);
    return end == std::string::npos ? text : text.substr(0, end) + " ...";
}

void addSizeVariables(const Contents& contents, const ContentsByName& all, const ModuleTargets& module,
                      EntryPoint& entry) {
    SizeFlow(contents, all, module, entry).run();
}

}  // namespace tileplan::pykernel
