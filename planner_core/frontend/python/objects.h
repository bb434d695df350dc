#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "planner_core/base/message.h"
#include "planner_core/frontend/python/syntax.h"
#include "planner_core/frontend/python/value.h"

// Read these freely, but make and change them through the Interpreter, which keeps count of memory and of what was
// changed under an unknown condition.
namespace tileplan::py {

class Interpreter;

/// Where an unknown comes from.
struct Origin {
    /// What to give with -D. Empty if no name has held it.
    std::string name;
    /// "vendor_runtime.vector_width()".
    Message what;
    /// May be null.
    const Node* where = nullptr;
    /// The name is only that of a parameter or an attribute; a variable that is assigned the value later replaces it.
    bool provisional = false;
    /// It is a place where code was not followed, and so a value that was known may have changed.
    bool isGap = false;
};

/// Bits that the host gives to run-time values, such as "depends on the vector core's id". Results have their
/// operands' bits.
using Taint = std::uint32_t;

/// A run-time or an unknown value. The same operation on the same operands gives the same object.
struct Opaque final : Object {
    using Object::Object;
    static bool holds(Type kind) { return kind >= Type::RunTime; }

    Taint taint = 0;
    /// It comes only from packages that leave their arguments as they are. See packages.h.
    bool inert = false;
    /// How it was computed, if by one operator. A unary one has only `left`.
    Op op = Op::None;
    Value left;
    Value right;
    /// Of a run-time value that a host's function gave: its name. `left` is then a tuple of its arguments.
    std::string_view word;
    /// Of an unknown: at least one.
    std::vector<const Origin*> origins;
    /// Of an unknown that was imported, or reached from one by attributes and calls: "numpy.random.rand",
    /// "pytest.mark.parametrize()".
    std::string path;
    /// Of an unknown that stands for a container which may have changed: that container as last seen. Of one that
    /// stands for one of two values: those, as a tuple.
    Value candidates;
};

/// A tuple or a list.
struct Sequence final : Object {
    Sequence(Type kind, std::vector<Value> elements) : Object(kind), items(std::move(elements)) {}
    static bool holds(Type kind) { return kind == Type::Tuple || kind == Type::List; }

    std::vector<Value> items;
    /// Set once it may have changed in a way that we cannot follow. Python code then sees this unknown in its place.
    Opaque* doubt = nullptr;
};

/// The source text that made a dict's entry. It goes with the entry through `**`, `|`, dict(), copy() and update().
struct EntrySource {
    /// The Dict, the DictComp, the Assign of `d[k] = v`, or the Call (such as dict.fromkeys) that set it last.
    const Node* site = nullptr;
    /// Null if `site` is a Call.
    const Node* key = nullptr;
    const Node* value = nullptr;
};

/// A dict or a set, in order of insertion.
struct Dict final : Object {
    using Object::Object;
    static bool holds(Type kind) { return kind == Type::Dict || kind == Type::Set; }

    struct Entry {
        Value key;
        Value value;
        EntrySource source;
        std::size_t hash = 0;
    };
    std::vector<Entry> entries;
    /// As Sequence::doubt. An opaque key also sets it.
    Opaque* doubt = nullptr;
    /// Of a defaultdict.
    Value factory;
    /// Of what vars() or globals() gives: the instance or the module whose attributes change with it.
    Object* owner = nullptr;
    bool frozen = false;
    /// Of a set: its elements were added one by one, and none was removed. Then the order of integers is known.
    bool onlyAdded = false;
    /// An open-addressed table of positions in `entries`, plus one.
    std::vector<std::uint32_t> buckets;
};

/// A range, whose bounds may be opaque, or a slice, whose bounds may be anything.
struct Bounds final : Object {
    Bounds(Type kind, Value from, Value to, Value by) : Object(kind), start(from), stop(to), step(by) {}
    static bool holds(Type kind) { return kind == Type::Range || kind == Type::Slice; }

    Value start;
    Value stop;
    Value step;
};

/// Variables or attributes, in order of first assignment.
class Namespace {
public:
    struct Entry {
        Name name;
        /// Empty once deleted.
        std::optional<Value> value;
    };

    std::optional<Value> find(const Name& name) const;
    /// The text of `name` must outlive this: a literal, a node's, or Interpreter::keep's.
    void set(const Name& name, std::optional<Value> value);
    const std::vector<Entry>& entries() const { return entries_; }
    /// The unknown condition under which alone the name was bound, if there is one.
    std::optional<Value> conditionOf(const Name& name) const;
    void setCondition(const Name& name, std::optional<Value> condition);

    /// Set once it may have names besides these.
    Opaque* doubt = nullptr;
    /// What vars() or globals() gave for it.
    Dict* mirror = nullptr;
    /// Code that is not evaluated may change any of it at any time.
    bool held = false;
    /// Such code may read or assign some of its names at any time.
    bool watched = false;
    /// It holds the variables of a function or a module, so no class supplies what it lacks.
    bool ofVariables = false;

private:
    std::size_t position(const Name& name) const;

    std::vector<Entry> entries_;
    std::vector<std::uint32_t> slots_;
    /// By position in `entries_`.
    std::map<std::size_t, Value> conditions_;
};

/// The own attributes of an instance of a Python class; null for any other value.
const Namespace* attributesOf(Value value);
/// What a container or an instance holds, keys included, or the candidates of an opaque.
std::vector<Value> contentsOf(Value value);

struct Module;

struct Scope {
    /// The Module, FunctionDef, Lambda, ClassDef or comprehension whose variables these are.
    const Node* node = nullptr;
    /// Where a name is looked for next; null for a module.
    Scope* parent = nullptr;
    Module* module = nullptr;
    Namespace variables;
    /// Its Global and Nonlocal statements so far.
    std::vector<const Node*> declarations;
    /// Tells one call of a function from another. On the same count as Object::serial.
    std::uint32_t serial = 0;
    /// A function's scope is reused after it returns, unless this is set: see Interpreter::retain.
    bool retained = false;

    /// Here or in a parent.
    std::optional<Value> lookUp(const Name& name) const;
};

struct Arguments {
    std::vector<Value> positional;
    std::vector<std::pair<std::string_view, Value>> keywords;
    /// Set if a `*` or `**` of an opaque value may have supplied more.
    Opaque* rest = nullptr;

    /// The argument at `index`, or else the one called `name`.
    std::optional<Value> get(std::size_t index, std::string_view name = {}) const;
    std::optional<Value> keyword(std::string_view name) const;
    /// Every one, the positional ones first and `rest` last.
    std::vector<Value> values() const;
};

struct Class;

/// A `def` or a lambda.
struct Function final : Object {
    Function() : Object(Type::Function) {}
    static bool holds(Type kind) { return kind == Type::Function; }

    const Node* node = nullptr;
    Scope* closure = nullptr;
    /// One for each of node->items.
    std::vector<std::optional<Value>> defaults;
    Namespace attributes;
    /// The class in whose body it was defined.
    Class* owner = nullptr;
    /// A decorator of it that is not evaluated, and so may change its arguments and its result.
    const Node* unreadDecorator = nullptr;
};

using NativeFunction = std::function<Value(Interpreter&, const Arguments&)>;

/// A function written in C++.
struct Builtin final : Object {
    Builtin() : Object(Type::Builtin) {}
    static bool holds(Type kind) { return kind == Type::Builtin; }

    std::string_view name;
    NativeFunction call;
    Namespace attributes;
    /// Found on a class, it takes the instance as its first argument, as a `def` does.
    bool isMethod = false;
};

struct Module final : Object {
    Module() : Object(Type::Module) {}
    static bool holds(Type kind) { return kind == Type::Module; }

    std::string name;
    Scope scope;
    /// Null unless it is a user's file.
    const Tree* tree = nullptr;
    /// Supplies, once each, the attributes that `scope` lacks. What it does not supply either is a submodule, or else
    /// an unknown with a `path`.
    std::function<std::optional<Value>(Interpreter&, std::string_view name)> provide;
};

/// The base of a host's own objects. It is compared and hashed by identity, unless it has a payload.
/// Whatever returns std::nullopt gives an unknown.
class Native : public Object {
public:
    Native() : Object(Type::Native) {}

    /// For repr() and str().
    virtual std::string describe() const = 0;
    /// The same for a message, where it may be words of ours.
    virtual Message phrase() const { return Message::verbatim(describe()); }
    virtual std::optional<Value> attribute(Interpreter& /*in*/, std::string_view /*name*/) { return std::nullopt; }
    virtual void setAttribute(Interpreter& /*in*/, std::string_view /*name*/, Value /*value*/) {}
    virtual std::optional<Value> call(Interpreter& /*in*/, const Arguments& /*args*/) { return std::nullopt; }
    virtual std::optional<Value> item(Interpreter& /*in*/, Value /*index*/) { return std::nullopt; }
    virtual void setItem(Interpreter& /*in*/, Value /*index*/, Value /*value*/) {}
    /// `this op other`, or `other op this` if reflected; comparisons too. Tried before operand().
    virtual std::optional<Value> binary(Interpreter& /*in*/, Op /*op*/, Value /*other*/, bool /*reflected*/) {
        return std::nullopt;
    }
    /// What it stands for in arithmetic, comparisons and conditions: a device variable gives a run-time value.
    /// Without one, it is true.
    virtual std::optional<Value> operand(Interpreter& /*in*/) { return payload; }
    /// Its elements, for unpacking, len() and a `for` that the host does not take.
    virtual std::optional<std::vector<Value>> elements(Interpreter& /*in*/) { return std::nullopt; }
    /// `with`. exit() is called however the block ends.
    virtual Value enter(Interpreter& /*in*/) { return this; }
    virtual void exit(Interpreter& /*in*/) {}
    /// isinstance(value, this).
    virtual std::optional<bool> hasInstance(Value /*value*/) const { return std::nullopt; }

    /// A built-in value that it equals and hashes as, and whose methods it has: a dtype may be its name.
    std::optional<Value> payload;
};

/// `torch.float16`.
struct TorchDtype final : Native {
    std::string describe() const override { return "torch." + name; }
    std::optional<Value> attribute(Interpreter& in, std::string_view wanted) override;

    /// "float16", never an alias such as "half".
    std::string name;
    int bytes = 0;
};

/// A torch tensor, of which only the shape and the dtype are followed.
struct Tensor final : Native {
    std::string describe() const override;
    std::optional<Value> attribute(Interpreter& in, std::string_view name) override;
    std::optional<Value> item(Interpreter& in, Value index) override;
    std::optional<Value> binary(Interpreter& in, Op op, Value other, bool reflected) override;
    std::optional<Value> operand(Interpreter& in) override;

    /// Each an int or an opaque.
    std::vector<Value> shape;
    /// A TorchDtype or an unknown.
    Value dtype;
};

}  // namespace tileplan::py
