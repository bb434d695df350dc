#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/error.h"
#include "planner_core/frontend/python/host.h"
#include "planner_core/frontend/python/objects.h"

namespace tileplan::py {

/// A Python exception that nothing caught. cause() is like "AssertionError: N must be even".
class PythonError : public InputError {
public:
    PythonError(Message cause, const Node* raisedAt, Value raised);

    /// Valid while the Interpreter lives.
    Value exception;
    const Node* node;
};

/// One of the Limits was passed. Python code cannot catch it.
class LimitError : public InputError {
public:
    using InputError::InputError;
};

struct Limits {
    /// A step is one node evaluated, or one element handled by a built-in.
    std::int64_t steps = 10'000'000;
    int callDepth = 1000;
    /// Elements of one container, or bytes of one string.
    std::size_t valueSize = 1'000'000;
    std::size_t heapBytes = std::size_t{200} << 20;
};

/// The user's other files, each parsed once. Interpreters on any threads may share one.
class ModuleCache {
public:
    ModuleCache();
    ~ModuleCache();

    /// Throws InputError.
    std::shared_ptr<const Tree> load(const std::filesystem::path& path);
    /// Every file asked for so far.
    std::vector<std::filesystem::path> files() const;

private:
    struct Contents;
    std::unique_ptr<Contents> contents_;
};

struct Options {
    /// -D: by name, the text of a literal. It replaces a constant of the first module that is run (and of its
    /// imports, if it is taken from them by `from`), and any variable at the moment it is bound to an unknown.
    std::map<std::string, std::string, std::less<>> overrides;
    Limits limits;
    /// Throws Cancelled once triggered.
    std::stop_token stop;
    /// If null, the Interpreter has its own.
    std::shared_ptr<ModuleCache> modules;
};

/// A name that -D replaced, or could have.
struct Overridable {
    std::string name;
    /// What it is bound to: the user's value if `overridden`.
    Value value;

    const Node* where = nullptr;
    bool overridden = false;
};

/// A module, a class body or a call under way.
struct Frame {
    /// Null for a module or a class body.
    Function* function = nullptr;
    /// Inside a comprehension, the comprehension's.
    Scope* scope = nullptr;
    /// The innermost one under way. Null in a lambda.
    const Node* statement = nullptr;
    /// The innermost Call under way in this frame, or the decorator being applied; else null.
    const Node* call = nullptr;
};

/// What becomes of a statement that raises, at a module's top level or in the blocks there.
enum class Errors : std::uint8_t {
    Throw,
    /// The names that it assigns become unknown, and evaluation goes on. See Interpreter::tolerated().
    Tolerate,
};

/// How closely code is followed.
enum class Pace : std::uint8_t {
    Exact,
    /// Errors are tolerated in every function, a loop that takes more than a few thousand steps is left with what it
    /// changes unknown, and sys.exit() does nothing. What stays known is still right.
    Quick,
};

struct State;

/// Evaluates Python without running it: nothing is imported but the user's own source, and nothing outside is touched.
/// One thread at a time may use it. It owns every Object, and frees them only when it is destroyed.
/// Anything here may throw PythonError, LimitError or Cancelled; it stays usable after the first.
class Interpreter {
public:
    explicit Interpreter(Host& host, Options options = {});
    ~Interpreter();
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    // Running code.

    /// Runs a file as an import would; with `only`, just these statements of its top level.
    Module& run(std::shared_ptr<const Tree> tree, Errors errors = Errors::Tolerate, Nodes only = {});
    /// Then runs just the `if __name__ == "__main__":` blocks of that module.
    void runMainBlocks(Module& module);
    void setPace(Pace pace);

    Value call(Value callee, const Arguments& args = {});
    /// As call(), but the host's intercept() is not asked.
    Value invoke(Function& function, const Arguments& args);
    /// One value for each of function.node->items, empty where `args` gives none; defaults are not filled in.
    std::vector<std::optional<Value>> match(const Function& function, const Arguments& args);
    /// Runs the body with one value for each of function.node->items.
    Value invoke(Function& function, std::span<const Value> parameters);
    /// In the current frame.
    Value evaluate(const Node& expression);
    Value evaluate(const Node& expression, Scope& scope);
    /// Evaluates the text of an expression. Throws InputError if it is not one.
    Value evaluate(std::string_view expression, Scope& scope);
    /// Evaluates the annotation of function.node->items[index], quoted or not, where the function was defined.
    std::optional<Value> annotation(const Function& function, std::size_t index);
    /// The value of a -D: a Python literal, or arithmetic on literals. Anything else is a string.
    Value literal(std::string_view text);

    // Where evaluation stands.

    /// The outermost first.
    std::span<Frame* const> frames() const;
    /// The innermost one. With no code under way, an empty one.
    const Frame& frame() const;
    /// The innermost frame's `call`.
    const Node* currentCall() const;
    /// The call, subscript, operator or statement that is being carried out.
    const Node* currentNode() const;
    /// The outermost first.
    std::vector<Guard> guards() const;
    /// As the current code would see it, built-ins aside.
    std::optional<Value> variable(const Name& name) const;
    /// Binds a name in the current scope, without asking the host.
    void setVariable(const Name& name, Value value);
    /// Keeps a scope and its parents valid, with their last values, after their calls return.
    Scope& retain(Scope& scope);
    /// An empty scope inside `parent`, or inside an empty module.
    Scope& newScope(Scope* parent = nullptr);
    /// The first module's constants (numbers, strings, and tuples and lists of them, assigned at its top level), and
    /// the names at which -D replaced an unknown. One for each name, in order of first assignment.
    const std::vector<Overridable>& overridables() const;
    /// The errors that were tolerated at Pace::Exact.
    const std::vector<PythonError>& tolerated() const;

    // Making values.

    template <class T, class... Args>
    T* make(Args&&... args) {
        T* object = new T(std::forward<Args>(args)...);
        adopt(object, sizeof(T));
        return object;
    }
    Value string(std::string text);
    Value tuple(std::vector<Value> items);
    Value list(std::vector<Value> items);
    Dict* dict();
    Value function(std::string_view name, NativeFunction body);
    Module* module(std::string name);
    /// `dtype` is a name such as "float16".
    Tensor* tensor(std::vector<Value> shape, std::string_view dtype);
    /// A copy of `text` that lives as long as the Interpreter.
    std::string_view keep(std::string_view text);
    /// A new run-time value, like no other.
    Value runTime(Taint taint = 0);
    /// A new unknown from the current node. Given a `name` that -D sets, it is the user's value instead.
    Value unknown(Message what, std::string name = {});
    /// The result of some function of `inputs`, looking into containers: unknown with their origins if any is
    /// unknown, else run-time with their taints if any is run-time, else nothing.
    std::optional<Value> derive(std::span<const Value> inputs);

    /// For a function of the host's that changes none of `args`, but may call those that are functions, now or later.
    void mayCall(const Arguments& args);
    /// Whether -D gives this name a value.
    bool isOverridden(std::string_view name) const;

    // Python's operations.

    /// Any operator with two operands, comparisons included, but `and` and `or`.
    Value binary(Op op, Value left, Value right);
    Value unary(Op op, Value operand);
    /// A bool or an opaque.
    Value truth(Value value);
    Value attribute(Value object, const Name& name);
    /// Nothing where attribute() would raise AttributeError.
    std::optional<Value> findAttribute(Value object, const Name& name);
    Value item(Value container, Value index);
    void setItem(Value container, Value index, Value value);
    /// Everything that an iterable gives; nothing if that is not known, and derive() then says why.
    std::optional<std::vector<Value>> elements(Value iterable);
    /// The text of repr(). An opaque within it shows as <unknown> or <run-time>.
    std::string repr(Value value);
    std::string str(Value value);
    /// JSON text. What JSON lacks is given as the string of its repr(), and an opaque as null.
    std::string json(Value value);
    /// Raises a built-in exception, such as "ValueError", at the current node.
    [[noreturn]] void raise(std::string_view type, const Message& message);
    /// Counts work that the host does against Limits::steps.
    void spend(std::int64_t steps);

    /// For the evaluator's own files.
    State& state() const { return *state_; }

private:
    void adopt(Object* object, std::size_t bytes);

    std::unique_ptr<State> state_;
};

/// Evaluates the text of an expression, such as "2 * TILE", with variables that are given as for -D.
/// Throws InputError unless the result is an integer that fits.
std::int64_t evaluateInteger(std::string_view expression, const std::map<std::string, std::string>& variables = {});
/// The JSON text of a -D value.
std::string literalToJson(std::string_view text);

}  // namespace tileplan::py
