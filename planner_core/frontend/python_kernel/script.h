#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python_kernel/outline.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {

class EffectLog;

/// What a function's decorators say of it.
struct Decorations {
    /// Of `@tilelang.jit(...)`.
    py::Arguments jit;
    /// The `configs` of `@tilelang.autotune`: a list of dicts, or a function that gives one.
    py::Value configs;
    /// Of each `@pytest.mark.parametrize(...)`, the innermost first.
    std::vector<py::Arguments> parametrize;
};

/// What `@T.prim_func` gives. Calling it, compiled or not, gives tensors of the shapes that it declares.
struct PrimFunc final : py::Native {
    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "a prim_func"; }
    /// `with_attr` and its like give the same kernel.
    std::optional<py::Value> attribute(py::Interpreter& in, std::string_view name) override;
    std::optional<py::Value> call(py::Interpreter& in, const py::Arguments& args) override;

    const py::Function* function = nullptr;
    /// `out_idx`
    py::Value outputs;
    /// Its launches are [firstLaunch, endLaunch) of Walk::launches().
    std::size_t firstLaunch = 0;
    std::size_t endLaunch = 0;
};

/// One evaluation of a file, with TileLang stood in for. Subclasses decide what becomes of its kernels.
class Script : public py::Host {
public:
    Script(const Outline& outline, py::Options options);

    const Outline& outline() const { return outline_; }
    py::Interpreter& in() { return in_; }
    Walk& walk() { return walk_; }
    /// Null unless keepEffects() was called, which must be before any code runs.
    EffectLog* effectLog() const { return effectLog_; }
    void keepEffects(EffectLog& log);

    Decorations& decorations(const py::Function& function) { return decorations_[&function]; }
    /// In it, and in the functions within it, `range` loops on the device and an assignment loads an element.
    void markDeviceCode(const py::Function& function) { deviceCode_.insert(function.node); }
    /// `@T.prim_func`
    virtual PrimFunc* primFunc(py::Function& function);
    /// `T.const(name)`
    virtual py::Value constant(std::string_view name);
    /// The one that the user asks for; else empty.
    virtual std::string_view target() const { return {}; }
    /// Whether -D gives this parameter.
    virtual bool isGiven(std::string_view /*name*/) const { return false; }
    /// `tilelang.compile(kernel, ...)`, or a `jit` around it.
    virtual void compile(PrimFunc& kernel, const py::Arguments& args);
    /// Before a call of code that is not read, which may call the functions among `args`.
    virtual void handOver(const py::Arguments& /*args*/) {}

    std::optional<py::Value> importModule(py::Interpreter& in, std::string_view name) override;
    std::optional<py::Value> enterLoop(py::Interpreter& in, const py::Node& loop, py::Value iterable) override;
    void leaveLoop(py::Interpreter& in, const py::Node& loop) override;
    std::size_t recorded() const override { return walk_.recorded(); }
    void enterBranch(py::Interpreter& in, const py::Guard& guard) override;
    void leaveBranch(py::Interpreter& in, const py::Guard& guard) override;
    void skipped(py::Interpreter& /*in*/, const py::Node& where, py::Value cause) override {
        walk_.skipped(where, cause);
    }
    py::Value assign(py::Interpreter& in, const py::Node& target, std::optional<py::Value> previous,
                     py::Value value) override;
    std::optional<py::Value> intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) override;
    void executed(py::Interpreter& in, const py::Node& statement) override;
    void defined(py::Interpreter& in, py::Function& function, py::Value decorated) override;
    std::optional<py::Value> numberAttribute(py::Interpreter& in, py::Value number, std::string_view name) override;
    std::optional<py::Value> callUnknown(py::Interpreter& in, const py::Opaque& callee,
                                         const py::Arguments& args) override;

protected:
    /// Tells of the `pass_configs` that apply to a kernel within this outermost function.
    virtual void configured(const py::Node& function, const PassConfigs& configs) = 0;

    /// Whether this function is still followed if a decorator of it cannot be read. Builders and tests always are.
    virtual bool ignoresUnknownDecorators(const py::Node& /*function*/) const { return false; }

    /// Tells configured() of the `jit` on a function, and on the calls that lead to it.
    void configureFromCallers(const py::Function& function);
    /// What a parameter holds that a call leaves out and that has no default.
    py::Value missingArgument(const py::Node& parameter);
    /// The latest function that this FunctionDef made, or null.
    py::Function* functionOf(const py::Node* definition) const;
    /// Runs a builder's body with one value for each parameter, and applies its `jit` to the result.
    py::Value build(py::Function& function, std::span<const py::Value> parameters);
    bool isDeviceCode(const py::Node& function) const { return deviceCode_.contains(&function); }

private:
    bool inDeviceCode() const;

    const Outline& outline_;
    py::Interpreter in_;
    Walk walk_;
    EffectLog* effectLog_ = nullptr;
    std::unordered_map<const py::Function*, Decorations> decorations_;
    std::unordered_map<const py::Node*, py::Function*> functions_;
    std::unordered_set<const py::Node*> deviceCode_;
    std::map<std::string, py::Value, std::less<>> library_;
};

/// What `path`, such as "tilelang.language.copy", stands for in a script. `made` keeps one object for each path.
py::Value libraryObject(Script& script, std::map<std::string, py::Value, std::less<>>& made, const std::string& path);
/// The `pass_configs` among the arguments of `jit` or `compile`.
PassConfigs passConfigsOf(py::Interpreter& in, const py::Arguments& args);

}  // namespace tileplan::pykernel
