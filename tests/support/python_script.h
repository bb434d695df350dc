#pragma once

#include <string>
#include <string_view>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::test {

/// A Python file that has been evaluated, with a host that adds a module `device`: `device.value(taint)` is a run-time
/// value, `device.loop()` a device loop, and `device.mark(x)` adds a line to `log`.
class PythonScript final : public py::Host {
public:
    explicit PythonScript(std::string source, py::Options options = {}, py::Errors errors = py::Errors::Throw,
                          const std::filesystem::path& path = {});

    py::Value value(std::string_view expression) { return in.evaluate(expression, module->scope); }
    /// The repr() of an expression; for an unknown, "?" and the names to give for it.
    std::string show(std::string_view expression);

    std::optional<py::Value> importModule(py::Interpreter& interpreter, std::string_view name) override;
    std::optional<py::Value> enterLoop(py::Interpreter& interpreter, const py::Node& loop, py::Value iterable) override;
    void leaveLoop(py::Interpreter& interpreter, const py::Node& loop) override;

    /// Each mark as its text, then "+" or "-" for each guard that it stands under; each device loop as "(" and ")".
    std::string log;
    py::Interpreter in;
    py::Module* module = nullptr;
};

}  // namespace tileplan::test
