#pragma once

#include "planner_core/frontend/python/eval/state.h"

// What the evaluator's files offer one another, by file. Any of these may throw Stuck, unless it says otherwise.
namespace tileplan::py {

// interpreter.cpp

/// The one expression that `text` is, kept alive with the Interpreter. Throws InputError.
const Node& parseExpression(In in, std::string_view text);

// limits.cpp

/// Throws if the steps are spent or the work is cancelled.
void checkLimits(In in);
inline void spend(In in, std::int64_t steps) {
    State& state = in.state();
    state.steps += steps;
    if (state.steps > state.nextCheck) {
        checkLimits(in);
    }
}
/// Counts heap bytes.
void reserve(In in, std::size_t bytes);
/// Before a container or a string grows to `size`.
void checkSize(In in, Integer size);
[[noreturn]] void exceed(In in, const Message& what);
void runOnNewStack(In in, const std::function<void()>& work);

/// Every recursion of the evaluator passes through here, so that none overflows the stack of the caller's thread.
template <class F>
auto descend(In in, const F& work) -> decltype(work()) {
    constexpr std::uintptr_t kStackBytes = 256 << 10;
    constexpr int kMaxLevels = 20'000;
    State& state = in.state();
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    if (state.nesting == 0) {
        state.stackBase = here;
    } else if (state.nesting > kMaxLevels) {
        exceed(in, "code or data is nested too deeply");
    }
    const Setting deeper(state.nesting, state.nesting + 1);
    if (here + kStackBytes > state.stackBase) {
        return work();
    }
    decltype(work()) result{};
    runOnNewStack(in, [&] { result = work(); });
    return result;
}

// opaque.cpp

[[noreturn]] void stuck(In in, Value cause);
/// Gives up on something that Python could compute and we do not.
[[noreturn]] void unsupported(In in, Message what);
/// A new opaque with the origins and taints of `inputs`, of which one at least holds an opaque.
Opaque* blend(In in, std::initializer_list<Value> inputs);
/// `left op right`, or `op left`, where one is opaque.
Value opaqueOperation(In in, Op op, Value left, Value right = {});
/// An attribute, an item or a call of an opaque. `suffix` continues its path: ".name", "[]", "()".
Value reach(In in, Opaque& from, std::string_view suffix, std::span<const Value> inputs = {});
Value importedUnknown(In in, std::string path, Message what);
inline Value importedUnknown(In in, const std::string& path) {
    return importedUnknown(in, path, Message::verbatim(path));
}
/// The same unknown, with Origin::isGap set.
Value asGap(In in, Value cause);
/// A new unknown that is a tensor, or comes from one.
Value inertUnknown(In in, Message what);
/// A container in doubt is seen as its unknown.
Value settle(Value value);
void doubt(In in, Value container, Value cause);
/// Applies -D to a value that is being bound to `name`, or else gives an unknown that name.
Value nameValue(In in, std::string_view name, Value value, bool provisional);
/// The same for a variable at the top level of the first module.
Value nameConstant(In in, const Node& target, Value value);

/// What `work` gives, or an opaque if it gets stuck.
template <class F>
Value orOpaque(In in, const F& work) {
    try {
        return work();
    } catch (const Stuck& stop) {
        return blend(in, {stop.cause});
    }
}

// escapes.cpp. None of these throws Stuck.

/// What code that is not evaluated may do with an object.
enum class Reach : std::uint8_t {
    /// Call it, if it is or holds a function, or advance it.
    Calls,
    /// That, and change it or anything that it holds.
    Changes,
};
/// Whether that code is over, or may have kept the object and may use it whenever it runs again.
enum class Until : std::uint8_t { Now, Forever };

/// Whether it neither can change nor leads to anything that can. A tensor's shape counts as fixed.
bool isFixed(Value value);
/// Whether it is a container or an instance that holds only such values.
bool isFlat(In in, Value value);
/// Adds to Object::captured those of `values` that are not fixed.
void capture(In in, Object& holder, std::span<const Value> values);
/// A new opaque like `cause`, which may be any of `values` or a part of one.
Opaque* standingFor(In in, Value cause, std::initializer_list<Value> values);
/// Makes unknown all that can be changed through `values`. Without a `cause`, the current node is blamed.
void expose(In in, std::span<const Value> values, Reach reach, Until until, std::optional<Value> cause = std::nullopt);
/// Makes unknown all that `code` may change if it runs in `scope`, any number of times.
void skipCode(In in, const Node& code, Scope& scope, Value cause);
/// Any variable of the module may have been bound anew, but for those that name a package or a part of one.
void forgetGlobals(In in, Module& module, Value cause);
/// Assigns or deletes a variable or an attribute.
void store(In in, Namespace& space, std::uint32_t ownerSerial, const Name& name, std::optional<Value> value);

// effects.cpp

/// A function, with what one of its parameters holds.
struct Loan {
    Function* function = nullptr;
    const Node* parameter = nullptr;
    Value value;
};

/// What some code may do outside itself, to judge by its text and by what its names hold now.
struct Effects {
    std::vector<Value> changed;
    std::vector<Value> called;
    std::vector<Loan> lent;
    /// Their `value` is not used.
    std::vector<Change> assigned;
    std::vector<Change> read;
    /// It names something of the host's, or an unknown that may be.
    bool usesHost = false;
};

/// `scope` is either the one that `code` runs in or, for a function that has not begun, its closure.
Effects effectsOf(In in, const Node& code, Scope& scope);
/// What the function may do with that value alone.
Effects effectsOn(In in, const Loan& loan);

// forks.cpp

using Block = std::function<Flow()>;
using Lazy = std::function<Value()>;

/// As store(), once what is stored is settled: logs it, so that a fork or an exception can undo it.
void overwrite(In in, Namespace& space, std::uint32_t ownerSerial, const Name& name, std::optional<Value> value);
/// The unknown condition under which an object would now be changed, if it was made outside it.
std::optional<Value> unknownGuardOver(In in, const Object& object);
/// Something known in the object or the scope with this serial has become unknown.
inline void noteLoss(In in, std::uint32_t serial) {
    in.state().oldestLoss = std::min(in.state().oldestLoss, serial);
}
/// Whether a loop of unknown length that assigns to a variable makes this value of it unknown in its first round.
inline bool isForgettable(Value value) {
    return value.is(Type::Native) ? value.as<Tensor>() != nullptr : !value.is(Type::Function);
}
/// Before a container changes.
void touch(In in, Value container);
/// Runs `round`, and says whether that made unknown anything which was there before.
bool losesValues(In in, const std::function<void()>& round);
Value mergeValues(In in, Value condition, Value whenTrue, Value whenFalse);
/// Walks both sides of an opaque condition and merges what they assign. A side may be empty.
Flow branch(In in, const Node& node, Value condition, const Block& whenTrue, const Block& whenFalse);
/// The same for expressions. A side that raises, or is empty, gives nothing.
std::pair<std::optional<Value>, std::optional<Value>> branchValues(In in, const Node& node, Value condition,
                                                                   const Lazy& whenTrue, const Lazy& whenFalse);
/// A jump of kind `landing` lands here: ends the forks above `depth` that waited for it. `flow` is how the code ended.
void landForks(In in, std::size_t depth, Flow landing, Flow flow);
/// After `error`: if a fork above `depth` has another side that jumped away, takes that side and gives its jump.
std::optional<Flow> takeOtherSide(In in, std::size_t depth, const PythonError& error);
void notePossibleError(In in, Value condition, Class* cls);
/// Logs a change that one of those errors would have prevented. `serial` is that of what is changed.
void noteAfterError(In in, std::uint32_t serial, const Change& old);
/// Under `condition`, the code that overwrote these values may have been cut short by an exception.
void undoPerhaps(In in, Value condition, std::span<const Change> overwritten);

template <class F>
Flow shielded(In in, std::size_t depth, const F& work) {
    try {
        return work();
    } catch (const PythonError& error) {
        if (const auto flow = takeOtherSide(in, depth, error)) {
            return *flow;
        }
        throw;
    }
}

// expressions.cpp, displays.cpp. None of these throws Stuck.

Value eval(In in, const Node& node);
Value evalDisplay(In in, const Node& node);
Value evalComprehension(In in, const Node& node);

// variables.cpp

Scope& openScope(In in, const Node* node, Scope* parent);
void closeScope(In in, Scope& scope);
Value loadName(In in, const Node& node);
/// Without asking the host.
void bindName(In in, const Name& name, std::optional<Value> value);
void assign(In in, const Node& target, Value value);
/// For a target whose object and index were evaluated already.
void assignPart(In in, const Node& target, Value object, Value index, Value value);
/// The Name, Alias, FunctionDef and ClassDef nodes by which a statement binds names in its own scope.
std::vector<const Node*> boundNames(const Node& statement);
Name boundName(const Node& binder);
/// The scope around the current one for a function, a class or a comprehension: a class's variables are hidden there.
Scope& enclosingScope(In in);
/// `name` as Python stores it when `place` is inside a class: `__size` in `Tile` is `_Tile__size`.
Name privateName(In in, const Node& place, const Name& name);

// statements.cpp, loops.cpp, exceptions.cpp, patterns.cpp, imports.cpp

Flow execBlock(In in, Nodes block);
/// In a generator that is finding its way back, where the current statement stood.
std::optional<Resume> takeResume(In in);
/// Passes `flow` on; if that is Yield, records where the current statement stands.
Flow suspendAt(In in, Flow flow, Resume point);
Flow execFor(In in, const Node& node);
Flow execWhile(In in, const Node& node);
Flow execTry(In in, const Node& node);
Flow execWith(In in, const Node& node);
Flow execMatch(In in, const Node& node);
void execRaise(In in, const Node& node);
/// `ours` is its text, if the evaluator has made that.
[[noreturn]] void throwException(In in, Value exception, const Message& ours = {});
bool isError(In in, const PythonError& error, std::string_view className);
void execImport(In in, const Node& node);

// modules.cpp

Value importModule(In in, std::string_view name);
/// The module of a `from . import`.
Value importRelative(In in, const Node& node);
/// The modules that were read from the user's files, less those whose code is under way.
std::vector<Value> finishedModules(In in);
/// What the module's `import *` statements give for a name that they could not list.
std::optional<Value> starImported(In in, const Module& module, const Name& name);
std::optional<Value> moduleAttribute(In in, Module& module, const Name& name);

// calls.cpp

/// Makes a frame current until the scope ends.
class FrameEntry {
public:
    FrameEntry(In in, Activation& frame);
    ~FrameEntry();
    FrameEntry(const FrameEntry&) = delete;
    FrameEntry& operator=(const FrameEntry&) = delete;

private:
    State& state_;
    const Node* node_;
};

Value makeFunction(In in, const Node& node);
/// `create` makes the function or the class, once the decorators are evaluated.
Value decorate(In in, const Node& definition, const Lazy& create);
/// A Function that stands for the rest of the generator or the comprehension whose scope this is.
Value codeUnderWay(In in, Scope& scope);
/// The result of a built-in that got stuck on `cause`.
Value unfinishedCall(In in, Args args, Value cause);
Value evalCall(In in, const Node& node);
Value callWith(In in, Value callee, std::initializer_list<Value> positional);
Arguments withSelf(Value self, Args args);

// unknown_calls.cpp

Value callOpaque(In in, Opaque& callee, Args args);
/// Calls a function with a decorator that is not evaluated, to see what it calls in turn.
Value callDecorated(In in, Function& function, Args args);

// classes.cpp, attributes.cpp

Class* makeClass(In in, std::string_view name, const std::vector<Class*>& bases);
Value evalClass(In in, const Node& node);
Value instantiate(In in, Class& cls, Args args);
Class* classOf(In in, Value value);
bool isInstance(In in, Value value, Value cls);
Value makeSuper(In in, Args args);
/// Calls a special method of an Instance, if its class has one.
std::optional<Value> callSpecial(In in, Value object, const Name& name, std::initializer_list<Value> args = {});
/// What an attribute that was found on `cls` gives when it is read from `self`, or from the class.
Value bindAttribute(In in, Value found, std::optional<Value> self, Class& cls);
void setAttribute(In in, Value object, const Name& name, std::optional<Value> value);
/// The own attributes of an instance, a class, a module or a function; else null.
Namespace* namespaceOf(Value object);

/// What property(), staticmethod() and classmethod() make.
struct Descriptor final : Native {
    enum class Kind : std::uint8_t { Property, CachedProperty, Static, ClassMethod };
    Descriptor(Kind which, Value function) : kind(which), getter(function) {}
    std::string describe() const override { return "<descriptor>"; }
    std::optional<Value> attribute(In in, std::string_view name) override;
    std::optional<Value> call(In in, Args args) override { return in.call(getter, args); }

    Kind kind;
    Value getter;
    std::optional<Value> setter;
};

// constants.cpp

/// Has CPython call a pure built-in, such as "round" or "str.split", on numbers and strings. The caller bounds the
/// work.
Value compute(In in, std::string_view function, Args args);

// numbers.cpp, operators.cpp, compare.cpp

Value numberOperation(In in, Op op, Value left, Value right);
Value integerFromFloat(In in, double number);
/// `left op= right`.
Value inPlace(In in, Op op, Value left, Value right);
/// What a value stands for as an operand.
Value operandOf(In in, Value value);
bool isTrue(In in, Value value);
/// A comparison of operands that have no special methods.
bool compareValues(In in, Op op, Value left, Value right);
bool equals(In in, Value left, Value right);
bool less(In in, Value left, Value right);
std::size_t hashOf(In in, Value value);
bool contains(In in, Value container, Value element);

// dicts.cpp

Dict* makeSet(In in, std::span<const Value> elements = {});
Dict::Entry* findEntry(In in, Dict& dict, Value key);
/// An opaque key puts the dict in doubt. The source is by default the current call.
void insert(In in, Dict& dict, Value key, Value value, std::optional<EntrySource> source = std::nullopt);
bool erase(In in, Dict& dict, Value key);
/// From a mapping or from pairs.
void update(In in, Dict& dict, Value from);
Dict* copyOf(In in, const Dict& dict);
/// In the order in which Python goes through them, where that is known: see Dict::onlyAdded.
std::vector<Value> keysOf(const Dict& dict);
Dict* setOperation(In in, Op op, Dict& left, Dict& right);
/// vars(owner): a dict that changes with the attributes of an instance or a module, and they with it.
Value mirrorOf(In in, Value owner);
/// Brings the mirror of `space` up to date with one name.
void reflect(In in, Namespace& space, const Name& name);

/// What a dict's keys(), values() and items() give.
struct DictView final : Native {
    enum class Kind : std::uint8_t { Keys, Values, Items };
    DictView(Dict& of, Kind which) : dict(&of), kind(which) {}
    std::string describe() const override { return "<view of a dict>"; }
    std::optional<std::vector<Value>> elements(In in) override;
    std::optional<Value> operand(In in) override { return in.list(*elements(in)); }
    /// Nothing past the end.
    std::optional<Value> at(In in, std::size_t index) const;

    Dict* dict;
    Kind kind;
};

// subscripts.cpp

Value getItem(In in, Value container, Value index);
/// Deletes it if `value` is empty.
void putItem(In in, Value container, Value index, std::optional<Value> value,
             std::optional<EntrySource> source = std::nullopt);
struct Stride {
    Integer start = 0;
    Integer step = 1;
    Integer count = 0;
};
Stride rangeStride(In in, const Bounds& range);
Stride sliceStride(In in, const Bounds& slice, Integer length);
/// An index or a slice with each `__index__` called already, since that code may change the list that is indexed.
Value resolveIndex(In in, Value index);
/// A position from 0 for an index that may count from the end.
std::size_t checkIndex(In in, Value index, std::size_t size);
Integer lengthOf(In in, Value value);

// iteration.cpp

Iterator* makeIterator(In in, Iterator::Step step);
Iterator* iterate(In in, Value iterable);
std::optional<Value> advance(In in, Iterator& iterator);
std::vector<Value> collect(In in, Value iterable);
void append(In in, std::vector<Value>& items, Value value);

// printing.cpp, formatting.cpp

std::string reprOf(In in, Value value);
std::string strOf(In in, Value value);
std::string typeName(In in, Value value);
/// `conversion` is 'r', 's', 'a' or anything else for none.
std::string formatValue(In in, Value value, std::string_view spec, int conversion = 0);
std::string formatPercent(In in, std::string_view pattern, Value values);
/// str.format; the pattern is the first argument.
Value formatBraces(In in, Args args);

// arguments.cpp: each raises TypeError for a value of another type.

Value needArgument(In in, Args args, std::size_t index, std::string_view name = {});
/// Nothing if it is missing or None.
std::optional<Value> givenArgument(Args args, std::size_t index, std::string_view name = {});
bool flagArgument(In in, Args args, std::string_view name, bool fallback = false);
/// The plain value, which is not opaque.
Value needKnown(In in, Value value);
Integer needInteger(In in, Value value);
double needFloat(In in, Value value);
const std::string& needString(In in, Value value);
Sequence& needSequence(In in, Value value);
Dict& needDict(In in, Value value);
[[noreturn]] void wrongType(In in, Phrase wanted, Value value);

}  // namespace tileplan::py
