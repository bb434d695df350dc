#pragma once

#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

namespace tileplan::annotations {

/// Notes the values with which the functions of one file run.
class ContextNotes {
public:
    ContextNotes(const py::Tree& tree, std::vector<Context>& contexts) : tree_(tree), contexts_(contexts) {}

    /// For each function that is under way.
    void note(py::Interpreter& in);

private:
    struct Seen {
        std::size_t context = 0;
        /// Scope::serial of the last run.
        std::uint32_t run = 0;
    };

    const py::Tree& tree_;
    std::vector<Context>& contexts_;
    std::unordered_map<const py::Node*, Seen> seen_;
};

/// The call in `tree` that started frames[index], if that is a helper which a launch calls by its name; else null.
const py::Node* helperCall(std::span<py::Frame* const> frames, std::size_t index, const py::Tree& tree);

}  // namespace tileplan::annotations
