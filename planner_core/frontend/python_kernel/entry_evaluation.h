#pragma once

#include <functional>
#include <string>
#include <vector>

#include "planner_core/frontend/python_kernel/call_log.h"
#include "planner_core/frontend/python_kernel/call_sites.h"
#include "planner_core/frontend/python_kernel/script.h"
#include "planner_core/kernel/replay.h"

namespace tileplan::pykernel {

/// One evaluation of one entry point.
class EntryEvaluation final : public Script {
public:
    /// `options.overrides` are the defines that are not among entry.parameters.
    EntryEvaluation(const Outline& outline, const EntryPoint& entry, const CallSites& callSites, const Defines& defines,
                    py::Options options);

    /// Evaluates the entry point, then calls `use` while its results can be read. Throws InputError or Cancelled.
    void run(std::function<void()> use);
    /// In place of run(): goes through all the file's calls, as run() does on its way to a kReplayedCall.
    OwnCalls listCalls();

    /// At least one.
    const std::vector<Launch*>& launches() const { return launches_; }
    /// In the order in which they were met.
    const std::vector<Parameter>& parameters() const { return parameters_; }

    PrimFunc* primFunc(py::Function& function) override;
    py::Value constant(std::string_view name) override;
    bool isGiven(std::string_view name) const override { return defines_.contains(std::string(name)); }
    std::optional<py::Value> intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) override;
    void annotate(py::Interpreter& in, const py::Node& statement) override;
    void defined(py::Interpreter& in, py::Function& function, py::Value decorated) override;
    std::size_t found() const override { return callLog_ ? callLog_->calls().size() : 0; }

private:
    using Passed = std::vector<std::optional<py::Value>>;

    void configured(const py::Node& function, const PassConfigs& configs) override;
    bool ignoresUnknownDecorators() const override { return callLog_ && !active_; }

    // evaluation.cpp
    /// Whether an `assert` or a `raise` in the user's code raised it.
    static bool isDeliberate(const py::PythonError& error);
    bool isEntry(const py::Node* function) const;
    py::Function* entryFunction() const;
    void runAllCalls();
    /// Evaluates a builder or a prim_func that the file has come to, if this is where the kernel is to be read.
    void reached(py::Function& function, const Passed& passed);
    [[noreturn]] void evaluate(py::Function& function, const Passed& passed);
    py::Value descend(py::Function& function, const Passed& passed);
    PrimFunc* walkPrimFunc(py::Function& function);
    void chooseLaunches(py::Value result);

    // entry_parameters.cpp
    bool needsItsCall(const py::Function& function) const;
    /// `nested` says that `passed` comes from the kernel's own code, and so goes before a default.
    std::vector<py::Value> resolve(py::Function& function, const Passed& passed, bool nested);
    py::Value resolveOne(py::Function& function, std::size_t index, std::optional<py::Value> passed, bool nested);
    std::optional<py::Value> deviceArgument(py::Function& function, std::size_t index, std::optional<py::Value> passed);
    py::Value makeSelf(py::Function& method, std::optional<py::Value> passed);
    py::Value convertGiven(py::Function& function, std::size_t index, const std::string& text);
    const Argument* fromCall(const py::Node* function, std::string_view name) const;
    py::Value declare(std::string_view name, py::Value value, std::string origin);
    bool isDeclared(std::string_view name) const;
    /// A tensor in global memory of which nothing is known.
    Buffer* anyTensor(const py::Node& parameter);

    const EntryPoint& entry_;
    const CallSites& callSites_;
    const Defines& defines_;
    std::function<void()> use_;
    /// The entry point is under way; until then the file is only being loaded.
    bool active_ = false;
    /// Only while the file's calls are followed.
    std::optional<CallLog> callLog_;
    /// The top level has run.
    bool loaded_ = false;
    /// The function whose call is replayed: its arguments go before all other values.
    const py::Node* replayed_ = nullptr;
    /// How many launches belong to prim_funcs that were walked to their end.
    std::size_t completed_ = 0;
    std::vector<Launch*> launches_;
    std::vector<Parameter> parameters_;
    PassConfigs passConfigs_;
    /// What the tensors of the eager kernel under way give its `T.const`s.
    std::map<std::string, std::int64_t> extents_;
};

}  // namespace tileplan::pykernel
