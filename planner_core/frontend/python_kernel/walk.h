#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::pykernel {

class Script;

/// Records launches as their code is evaluated. Outside a launch it records nothing, and its calls do no harm.
class Walk {
public:
    Walk(py::Interpreter& in, Script& script);
    ~Walk();

    py::Interpreter& in() const { return in_; }
    Script& script() const { return script_; }
    /// The launch under way, or null.
    Launch* launch() const { return current_; }
    std::deque<Launch>& launches() { return launches_; }

    /// Rises with each launch, allocation, operation and annotation.
    std::size_t recorded() const { return recorded_; }
    /// The call under way, or else the node that stands for one, such as a subscript or a `for`.
    const py::Node* site() const { return in_.currentCall() != nullptr ? in_.currentCall() : in_.currentNode(); }

    void beginLaunch(std::string_view word, const py::Node* call, const py::Arguments& args);
    void endLaunch();
    /// The index of the vector core, from 0 to `count`: the same value throughout a launch.
    py::Value vectorCore(std::int64_t count = 2);
    /// The caller sets what describes the scope; its parent, its operations and an inherited core are filled in.
    void openScope(Scope scope);
    void closeScope();
    /// Tells of a `break` statement; or, with null, of a call that leaves the innermost device loop.
    void noteBreak(const py::Node* statement);
    /// The innermost scope that is open, or null.
    const Scope* scope() const;

    /// `shape` is a sequence or one extent. Raises if it is neither, or if `dtype` is known and no dtype.
    Buffer* allocate(const Call& call, py::Value shape, py::Value dtype, std::string scope);
    /// A view of `base`; with none, a tensor in global memory.
    Buffer* view(Buffer* base, py::Value shape, py::Value dtype);

    /// The operation that a call makes, not yet recorded.
    Operation describe(const Call& call, const Signature& signature);
    /// Records it in the current scope, and gives the run-time value of its result.
    py::Value record(Operation operation);
    /// Records `map` as an Annotation of the call's word.
    void annotate(const Call& call, py::Value map);
    /// A call of code that is not evaluated, whose full name is `path`. It is a Gap, unless it only gives a value that
    /// is
    /// not used as a buffer, and either is a method of an unknown or is replaced by -D. Nothing for a listed package.
    std::optional<py::Value> callUnknown(std::string_view path, const py::Arguments& args);
    void addGap(Gap gap);
    /// Code of the user's was not evaluated at `where`.
    void skipped(const py::Node& where, py::Value cause);
    /// Records it at the call under way.
    void addWait(Wait wait, py::Value event);

    /// `value` as a number. An element of a buffer, or a device variable, is read.
    py::Value number(py::Value value);
    void store(const Part& target, py::Value value);
    /// Records a Binding, if `value` is a run-time value. Returns `value`.
    py::Value bind(const py::Node& target, py::Value value);
    /// A new run-time value that depends on `inputs`.
    py::Value runTime(std::span<const py::Value> inputs = {}, py::Taint taint = 0);
    /// Whether it is on chip, and was allocated before the launch under way.
    bool isStale(const Buffer& buffer) const;
    /// Tells of an assignment, from which buffers take their names.
    void noteAssignment(const py::Node& target, py::Value value);

private:
    struct Pending;

    /// What one record counts against Limits::steps, so that those also bound the memory of a Launch.
    static constexpr int kRecordCost = 40;

    /// Whether it is on chip, in the launch under way. Raises if it is stale.
    bool owns(const Buffer& buffer) const;
    void addOperand(Operation& operation, const Signature::Parameter& parameter, py::Value value);
    void noteUse(const Buffer& variable, bool stores, py::Value value);
    void addUnknownOperand(Operation& operation, const Signature::Parameter& parameter, py::Value value);
    py::Value load(const Part& source);
    std::vector<py::Value> doubts() const;

    py::Interpreter& in_;
    Script& script_;
    std::deque<Launch> launches_;
    Launch* current_ = nullptr;
    std::size_t recorded_ = 0;
    std::unique_ptr<Pending> pending_;
};

}  // namespace tileplan::pykernel
