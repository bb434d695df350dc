#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python_kernel/walk.h"
#include "planner_core/kernel/program.h"

namespace tileplan::pykernel {

/// Gathers Program::effects() from one evaluation. A Script tells it what happens, but only if it is given one.
class EffectLog {
public:
    /// Before any code runs. It sees to `print` itself, and must outlive the evaluation.
    void start(py::Interpreter& in);
    /// A call of code that is not evaluated.
    void called(py::Interpreter& in, std::string_view callee, const py::Arguments& args);
    /// Once a launch has ended: what the functions around it leave in their variables will count.
    void launched(py::Interpreter& in);
    void returned(const py::Node& function, py::Value result);

    /// The host's calls, all that each launch holds but its layout, and the last values of the variables.
    std::vector<Effect> finish(Walk& walk);

private:
    void add(const py::Node* node, std::string text);
    void addLaunch(const Launch& launch);
    void addVariables(const py::Scope& scope);

    /// With `hidesMaps`, a map of buffers is shown without its entries.
    std::string show(py::Value value, bool hidesMaps = false);
    std::string show(const py::Arguments& args);
    std::string text(py::Value value, int depth);
    std::string joined(std::span<const py::Value> values, int depth);
    std::string opaqueText(const py::Opaque& opaque, int depth);
    std::string partText(const Part& part, int depth);

    py::Interpreter* in_ = nullptr;
    std::vector<Effect> effects_;
    std::vector<const py::Scope*> scopes_;
    /// Values that have no text are numbered as they are met.
    std::unordered_map<const py::Object*, std::size_t> numbers_;
    /// Of the value being shown.
    int budget_ = 0;
    bool hidesMaps_ = false;
};

}  // namespace tileplan::pykernel
