#include "planner_core/frontend/python_kernel/entry_tensors.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

const Node* findAnnotation(py::Nodes statements, const py::Name& name) {
    for (const Node* statement : statements) {
        if (statement->kind == NodeKind::AnnAssign && statement->target->name == name) {
            return statement->other;
        }
        for (const py::Nodes block : {statement->body, statement->orElse}) {
            if (const Node* found = statement->kind == NodeKind::If ? findAnnotation(block, name) : nullptr) {
                return found;
            }
        }
    }
    return nullptr;
}

/// The extents in `T.Tensor[(m, n), dtype]` or `T.Tensor((m, n), dtype)`.
py::Nodes annotatedShape(const Node& annotation) {
    const Node* first = annotation.kind == NodeKind::Subscript ? annotation.other : nullptr;
    first = first != nullptr && first->kind == NodeKind::Tuple && !first->items.empty() ? first->items.front() : first;
    first = annotation.kind == NodeKind::Call && !annotation.items.empty() ? annotation.items.front() : first;
    return first != nullptr && (first->kind == NodeKind::Tuple || first->kind == NodeKind::List) ? first->items
                                                                                                 : py::Nodes();
}

}  // namespace

const Node* tensorAnnotation(const Node& function, const Node& parameter) {
    for (const Node* annotation : {findAnnotation(function.body, parameter.name), parameter.other}) {
        const std::string_view text = annotation != nullptr ? annotation->source() : "";
        if (text.find("Tensor") != std::string_view::npos || text.find("Buffer") != std::string_view::npos) {
            return annotation;
        }
    }
    return nullptr;
}

std::map<std::string, std::int64_t> extentsFromTensors(const Node& function,
                                                       std::span<const std::optional<Value>> arguments) {
    std::map<std::string, std::int64_t> extents;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto* tensor = arguments[i].value_or(Value()).as<py::Tensor>();
        const Node* annotation = tensor != nullptr ? tensorAnnotation(function, *function.items[i]) : nullptr;
        const py::Nodes shape = annotation != nullptr ? annotatedShape(*annotation) : py::Nodes();
        for (std::size_t axis = 0; axis < shape.size() && shape.size() == tensor->shape.size(); ++axis) {
            if (const auto extent = tensor->shape[axis].asInt(); extent && shape[axis]->kind == NodeKind::Name) {
                extents.emplace(shape[axis]->name.text, *extent);
            }
        }
    }
    return extents;
}

}  // namespace tileplan::pykernel
