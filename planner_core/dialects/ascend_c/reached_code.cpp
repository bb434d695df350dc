#include "planner_core/dialects/ascend_c/reached_code.h"

#include <set>

namespace tileplan::ascend_c {

ReachedCode reachedFrom(const Unit& unit, const std::vector<int>& functions) {
    using Kind = Node::Kind;
    ReachedCode reached;
    std::set<const Node*> seen;
    std::vector<const Node*> pending;
    const auto add = [&](const std::string& name, const Node& code) {
        if (seen.insert(&code).second) {
            reached.names.insert(name);
            pending.push_back(&code);
        }
    };
    const auto addFunction = [&](int index) {
        add(unit.functions[index].name, unit.functions[index].body);
        reached.names.insert(unit.functions[index].ownerName);
        reached.functions.insert(index);
    };
    for (const int index : functions) {
        addFunction(index);
    }
    while (!pending.empty()) {
        const Node& node = *pending.back();
        pending.pop_back();
        reached.names.insert(unit.types[node.type].name);
        if (node.kind == Kind::String) {
            reached.strings.push_back(&node);
        } else if (node.target >= 0 && (node.kind == Kind::Call || node.kind == Kind::Construct)) {
            addFunction(node.target);
        } else if (node.target >= 0 && (node.kind == Kind::Declare || node.kind == Kind::Variable)) {
            add(unit.variables[node.target].name, unit.variables[node.target].initializer);
        }
        for (const Node& child : node.children) {
            pending.push_back(&child);
        }
    }
    return reached;
}

}  // namespace tileplan::ascend_c
