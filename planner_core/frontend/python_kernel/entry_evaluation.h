#pragma once

#include <functional>
#include <string>
#include <vector>

#include "planner_core/frontend/python_kernel/call_follower.h"

namespace tileplan::pykernel {

/// One evaluation of one entry point, as one of the file's calls makes it.
class EntryEvaluation final : public CallFollower {
public:
    /// `options.overrides` are the defines that are not among entry.parameters, as `callSites` were found with.
    EntryEvaluation(const Outline& outline, const EntryIndex& index, const EntryPoint& entry,
                    const CallSites& callSites, const FoundCall& call, const ReadRequest& request, py::Options options);

    /// Runs the file up to the call, evaluates the entry point, then calls `use` while its results can be read. Throws
    /// InputError, NotBuilt or Cancelled.
    void run(std::function<void()> use);
    /// The same for a plain call, in a time that does not grow with the file: it runs only what the entry point needs.
    /// Returns false, before `use` is called, if that does not give the state which the call has.
    bool runSlice(std::function<void()> use);

    /// At least one.
    const std::vector<Launch*>& launches() const { return launches_; }
    /// In the order in which they were met.
    const std::vector<Parameter>& parameters() const { return parameters_; }
    /// As Kernel::derived, in the same order.
    const std::vector<Parameter>& derived() const { return derived_; }
    /// The autotune configs that have been met.
    const std::vector<Preset>& configs() const { return configs_; }

    PrimFunc* primFunc(py::Function& function) override;
    py::Value constant(std::string_view name) override;
    bool isGiven(std::string_view name) const override { return request_.defines.contains(std::string(name)); }
    std::optional<py::Value> intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) override;
    void annotate(py::Interpreter& in, const py::Node& statement) override;
    std::string_view target() const override { return request_.target; }
    py::Value assign(py::Interpreter& in, const py::Node& target, std::optional<py::Value> previous,
                     py::Value value) override;

private:
    /// Where the arguments of one builder come from.
    struct Inputs {
        const Step& step;
        /// The kernel's own code makes this call.
        bool nested = false;
        /// A dict; an unknown if the configs are not known; None if the builder is not tuned.
        py::Value config;
    };

    void configured(const py::Node& function, const PassConfigs& configs) override;
    void reached(const EntryPoint& entry, std::size_t occurrence, const Chain& chain) override;

    // entry_evaluation.cpp
    /// Whether an `assert` or a `raise` in the user's code raised it.
    static bool isDeliberate(const py::PythonError& error);
    bool isEntry(const py::Node* function) const;
    bool needsItsCall(const py::Function& function) const;
    /// The call, with its arguments made anew.
    Chain restoredCall(py::Function& function);
    /// Throws Finished.
    void evaluate(Chain chain);
    py::Value descend(py::Function& function);
    PrimFunc* walkPrimFunc(py::Function& function);
    void chooseLaunches(py::Value result);

    // entry_parameters.cpp
    /// The part of the file's call that is for this builder; one with no arguments if there is none.
    Step stepOf(py::Function& function) const;
    std::vector<py::Value> resolve(const Step& step, bool nested);
    py::Value resolveOne(const Inputs& inputs, std::size_t index);
    std::optional<py::Value> deviceArgument(const Step& step, std::size_t index);
    py::Value makeSelf(py::Function& method, std::optional<py::Value> passed);
    py::Value convertGiven(const Step& step, std::size_t index, const std::string& text);
    py::Value declare(std::string_view name, py::Value value, Message origin);
    bool isDeclared(std::string_view name) const;
    /// A tensor in global memory of which nothing is known.
    Buffer* anyTensor(const py::Node& parameter);

    // entry_autotune.cpp
    /// As Inputs::config.
    py::Value configFor(const Step& step);
    py::Arguments argumentsForMaker(const py::Node& maker, const Step& step);

    const EntryIndex& entries_;
    const EntryPoint& entry_;
    const CallSites& callSites_;
    const FoundCall& call_;
    const ReadRequest& request_;
    std::function<void()> use_;
    /// The entry point is under way; until then the file is only being run.
    bool active_ = false;
    bool sliced_ = false;
    Chain chain_;
    /// How many launches belong to prim_funcs that were walked to their end.
    std::size_t completed_ = 0;
    std::vector<Launch*> launches_;
    std::vector<Parameter> parameters_;
    std::vector<Parameter> derived_;
    std::vector<Preset> configs_;
    PassConfigs passConfigs_;
    /// What the tensors of the eager kernel under way give its `T.const`s, and the line of that call.
    std::map<std::string, std::int64_t> extents_;
    int extentsLine_ = 0;
};

}  // namespace tileplan::pykernel
