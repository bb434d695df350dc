#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python/text.h"

// The evaluator's own data. Nothing outside planner_core/python includes this.
namespace tileplan::py {

using In = Interpreter&;
using Args = const Arguments&;
using PlainFunction = Value (*)(In, Args);

/// Thrown where a known value is needed and `cause`, an opaque, stands in its place. The enclosing expression becomes
/// opaque in turn, so it never leaves the Interpreter.
struct Stuck {
    Value cause;
    /// The host knows that it cut a statement short.
    bool reported = false;
};

/// How a statement ends; a later one goes further.
enum class Flow : std::uint8_t { Normal, Continue, Break, Return, Yield };

struct Method final : Object {
    Method(Value instance, Value body) : Object(Type::Method), self(instance), function(body) {}
    static bool holds(Type kind) { return kind == Type::Method; }

    Value self;
    Value function;
};

/// Of a dataclass or a named tuple.
struct RecordField {
    Name name;
    std::optional<Value> fallback;
    std::optional<Value> factory;
    bool inInit = true;
    bool keywordOnly = false;
    bool compared = true;
    bool shown = true;
    /// An InitVar: passed to __post_init__ and not stored.
    bool transient = false;
};

struct Class final : Object {
    Class() : Object(Type::Class) {}
    static bool holds(Type kind) { return kind == Type::Class; }

    std::string_view name;
    /// Itself first.
    std::vector<Class*> mro;
    Namespace attributes;
    /// Null for a built-in one.
    const Node* node = nullptr;
    /// Of a built-in type: makes its values, which are not Instances.
    PlainFunction construct = nullptr;
    /// It has a base that we do not know, so what it lacks is unknown.
    bool open = false;
    /// That base is of a package that changes no attribute of the user's, such as torch.nn.Module.
    bool inert = false;
    /// Set if code that is not evaluated makes it and its instances: any other such base, or a metaclass.
    Opaque* unread = nullptr;
    bool frozen = false;
    /// Completes a class that derives from this one, as a metaclass would.
    void (*finishSubclass)(In, Class&) = nullptr;
    std::vector<RecordField> fields;
    /// Of an enum: by name, aliases included.
    Dict* members = nullptr;

    bool derivesFrom(const Class* base) const;
    std::optional<Value> lookUp(const Name& wanted) const;
};

struct Instance final : Object {
    explicit Instance(Class* of) : Object(Type::Instance), cls(of) {}
    static bool holds(Type kind) { return kind == Type::Instance; }

    Class* cls;
    Namespace attributes;
    /// If its class derives from a built-in type.
    std::optional<Value> payload;
};

struct Iterator final : Object {
    using Step = std::function<std::optional<Value>()>;
    explicit Iterator(Step next) : Object(Type::Iterator), step(std::move(next)) {}
    static bool holds(Type kind) { return kind == Type::Iterator; }

    Step step;
    /// Set once what comes next is not known.
    Opaque* doubt = nullptr;
    bool finished = false;
    bool running = false;
};

/// A value of one variable or attribute.
struct Change {
    Namespace* space = nullptr;
    /// Of the scope or the object that owns `space`.
    std::uint32_t serial = 0;
    Name name;
    std::optional<Value> value;
};

/// One side of an opaque condition, under way.
struct Fork {
    Guard guard;
    /// The length of State::trail when it began.
    std::size_t mark = 0;
    /// Whatever has a higher serial was made inside it.
    std::uint32_t serial = 0;
    /// If not Normal, the other side left by this jump, and this side goes on until the jump lands.
    Flow until = Flow::Normal;
    /// What the other side assigned and returned.
    std::vector<Change> otherChanges;
    std::optional<Value> otherResult;
};

/// Where one statement of a suspended generator stood.
struct Resume {
    std::size_t index = 0;
    Value value;
};

struct Activation : Frame {
    /// What `return` or `yield` gave.
    Value result;
    /// The number of forks when it began.
    std::size_t forkDepth = 0;
    int tryDepth = 0;
    Errors errors = Errors::Throw;
    /// Set by a `yield` at which the generator cannot be suspended.
    Opaque* missedYield = nullptr;
    /// The outermost statement last. Not empty only while a generator is suspended or finds its way back.
    std::vector<Resume> resume;
};

/// An exception that may or may not have been raised.
struct PossibleError {
    Value condition;
    /// Null if it may be of any class.
    Class* cls = nullptr;
    /// The length of State::sinceError, and State::serial, at that point.
    std::size_t mark = 0;
    std::uint32_t serial = 0;
};

/// What code that is not evaluated may do with one variable at any later time.
struct Watch {
    Value cause;
    bool assigns = false;
    /// The functions that it may call and that read the variable.
    std::vector<Function*> readers;
};

struct Operation {
    Op op;
    Value left;
    Value right;

    bool operator==(const Operation& other) const;
    struct Hash {
        std::size_t operator()(const Operation& operation) const;
    };
};

struct State {
    State(Host& dialect, Options chosen) : host(dialect), options(std::move(chosen)) {}

    Activation& frame() { return *static_cast<Activation*>(frames.back()); }
    Scope& scope() { return *frames.back()->scope; }

    Host& host;
    Options options;

    // The heap.
    std::vector<std::shared_ptr<const Tree>> trees;
    std::vector<std::unique_ptr<Object>> objects;
    std::deque<Origin> origins;
    std::deque<Scope> scopes;
    std::vector<Scope*> freeScopes;
    std::unordered_map<Operation, Opaque*, Operation::Hash> operations;
    std::uint32_t serial = 0;

    // What the limits count.
    std::size_t heapBytes = 0;
    std::int64_t steps = 0;
    std::int64_t nextCheck = 0;
    int nesting = 0;
    std::uintptr_t stackBase = 0;
    /// Unknowns and tensors made so far.
    std::int64_t foreignWork = 0;

    // Where evaluation stands.
    /// The first belongs to no code; it serves the host's own requests.
    std::vector<Frame*> frames;
    Activation base;
    const Node* node = nullptr;
    std::vector<Fork> forks;
    /// The values that were overwritten inside the forks.
    std::vector<Change> trail;
    std::vector<PossibleError> possibleErrors;
    /// The values that were overwritten after one of those, which an exception would have left in place. One with no
    /// `space` is a container or an iterator that changed.
    std::vector<Change> sinceError;
    /// What the next generator that is resumed raises at its `yield`.
    std::optional<Value> thrown;
    std::map<std::pair<const Namespace*, std::string_view>, Watch> watches;
    std::set<const Function*> watchedFunctions;
    /// The name of the innermost built-in function or type that is being called.
    std::string_view builtin;
    /// The exceptions whose handlers are running.
    std::vector<PythonError> handling;
    int tryDepth = 0;
    int modulesRunning = 0;
    bool isImporting = false;
    Pace pace = Pace::Exact;
    /// The least serial of an object or a scope of which something known has become unknown. See noteLoss().
    std::uint32_t oldestLoss = 0;

    // Modules.
    Module* mainModule = nullptr;
    std::map<std::string, Value, std::less<>> modules;
    std::map<std::filesystem::path, Module*> moduleFiles;
    std::map<const Module*, std::filesystem::path> packageFolders;
    /// What each module took `*` from, where that cannot be listed.
    std::multimap<const Module*, Value> starImports;
    std::set<std::string, std::less<>> unreadModules;
    /// An import that was not found and whose names are never used: it is there for what it changes.
    const Node* importForEffect = nullptr;
    /// The modules whose `starImports` are being searched; they may form a cycle.
    std::vector<const Module*> searching;
    /// Built-in names, methods and the library's own variables, each made on first use.
    Namespace builtins;
    std::unordered_map<const void*, Value> tableFunctions;
    /// What the program assigns in the module `builtins`.
    Namespace addedBuiltins;

    std::vector<Overridable> overridables;
    std::map<std::string, std::size_t, std::less<>> overridableIndex;
    std::vector<PythonError> tolerated;
};

/// Runs a function when its scope ends, however that happens. The function must not throw.
template <class F>
class AtExit {
public:
    explicit AtExit(F action) : action_(std::move(action)) {}
    ~AtExit() { action_(); }
    AtExit(const AtExit&) = delete;
    AtExit& operator=(const AtExit&) = delete;

private:
    F action_;
};

/// Gives a variable a value until the scope ends.
template <class T>
class Setting {
public:
    Setting(T& variable, std::type_identity_t<T> value)
        : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
    ~Setting() { variable_ = std::move(old_); }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;

private:
    T& variable_;
    T old_;
};

/// Adds the last of `count` entries to an open-addressed table of their positions plus one, which grows as needed.
template <class HashAt>
void indexLast(std::vector<std::uint32_t>& slots, std::size_t count, HashAt hashAt) {
    std::size_t first = count - 1;
    if (slots.size() < 2 * count) {
        std::size_t size = 8;
        while (size < 3 * count) {
            size *= 2;
        }
        slots.assign(size, 0);
        first = 0;
    }
    for (std::size_t index = first; index < count; ++index) {
        std::size_t slot = hashAt(index) & (slots.size() - 1);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.size() - 1);
        }
        slots[slot] = index + 1;
    }
}

}  // namespace tileplan::py
