#include "planner_core/frontend/python_kernel/launch.h"

#include <algorithm>

namespace tileplan::pykernel {

const Operand* Operation::operand(std::string_view role) const {
    const auto found = std::ranges::find(operands, role, &Operand::role);
    return found == operands.end() ? nullptr : &*found;
}

SourcePos Launch::positionOf(const py::Node& node) const {
    SourcePos where = node.position();
    return node.tree == tree ? SourcePos{where.line, where.column, {}} : where;
}

const Scope* Launch::enclosing(int scope, std::string_view label) const {
    for (; scope >= 0; scope = scopes[scope].parent) {
        if (scopes[scope].label == label) {
            return &scopes[scope];
        }
    }
    return nullptr;
}

std::vector<py::Value> Launch::doubtsAround(int scope) const {
    std::vector<py::Value> doubts;
    for (; scope >= 0; scope = scopes[scope].parent) {
        if (scopes[scope].isUnknownBranch()) {
            doubts.push_back(scopes[scope].condition);
        }
    }
    return doubts;
}

}  // namespace tileplan::pykernel
