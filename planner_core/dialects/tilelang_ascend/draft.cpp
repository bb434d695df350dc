#include "planner_core/dialects/tilelang_ascend/draft.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang_ascend {

namespace {

/// Whether the file compiles for the PTO back end, in the kernel's own decorator or in a call outside any.
bool asksForPto(const py::Node& node, const py::Node& launch) {
    if (node.kind == py::NodeKind::Keyword && node.name.text == "target") {
        return node.value->kind == py::NodeKind::Constant && node.value->constant.asString() == "pto";
    }
    const bool otherKernel = node.kind == py::NodeKind::FunctionDef && !node.extra.empty() &&
                             (launch.begin < node.begin || launch.begin >= node.end);
    return !otherKernel &&
           std::ranges::any_of(node.children(), [&](const py::Node* child) { return asksForPto(*child, launch); });
}

}  // namespace

Core Draft::coreOf(const pykernel::Operation& operation) const {
    bool cube = false;
    bool vector = false;
    for (const pykernel::Operand& operand : operation.operands) {
        vector = vector || poolOf(operand) == "UB";
        cube = cube || poolOf(operand).starts_with("L");
    }
    return cube == vector ? Core::Any : cube ? Core::Cube : Core::Vector;
}

Core Draft::coreOf(const Statement& statement) const {
    for (const Touch& touch : statement.touches) {
        const std::string_view pool = poolOf(*touch.buffer);
        if ((touch.isPointer || touch.writes) && (!pool.empty() || touch.buffer->isVariable())) {
            return pool.starts_with("L") ? Core::Cube : Core::Vector;
        }
    }
    return Core::Any;
}

std::optional<bool> Draft::passConfig(std::string_view name) const {
    auto found = launch.passConfigs.find(name);
    found = found == launch.passConfigs.end() ? launch.passConfigs.find("*") : found;
    return found == launch.passConfigs.end() ? false : found->second;
}

Touch Draft::touchOf(const pykernel::Part& part, bool reads, bool isPointer) const {
    const pykernel::Buffer* buffer = part.buffer;
    return {buffer->isGlobal() ? buffer : launch.allocations[buffer->allocation].buffer,
            &part,
            reads,
            !reads,
            isPointer,
            !reads};
}

const pykernel::Part& Draft::keep(pykernel::Part part) const {
    return in.make<pykernel::PartValue>(std::move(part))->part;
}

pykernel::Buffer& Draft::addHidden(const pykernel::Operation& user, std::string name, std::vector<py::Value> shape,
                                   py::Value dtype) {
    if (std::ssize(facts) >= kMaxStorages) {
        throw InputError(Message("with the compiler's own, the kernel has more than {} buffers", kMaxStorages),
                         user.node->position());
    }
    auto* buffer = in.make<pykernel::Buffer>(*user.operands.front().part.buffer->walk);
    buffer->allocation = static_cast<int>(facts.size());
    buffer->scope = "shared";
    buffer->shape = std::move(shape);
    buffer->dtype = dtype;
    buffer->call = user.node;
    buffer->name = std::move(name);
    launch.allocations.push_back({buffer});
    facts.push_back({"UB"});
    return *buffer;
}

void Draft::report(Diagnostic problem) {
    constexpr std::size_t kMostProblems = 20;
    if (problems.size() < kMostProblems && std::ranges::count(problems, problem) == 0) {
        problems.push_back(std::move(problem));
    }
}

void Draft::stop(const py::Node& where, Message message, Message cause) {
    report({.code = Code::CompilerStops,
            .where = where.position(),
            .message = std::move(message),
            .cause = std::move(cause)});
}

bool usesPto(const pykernel::Launch& launch) {
    const py::Node& call = *launch.scopes.front().node;
    const py::Node* file = call.enclosing(py::NodeKind::Module);
    return file != nullptr && call.tree->text.find("pto") != std::string::npos && asksForPto(*file, call);
}

}  // namespace tileplan::tilelang_ascend
