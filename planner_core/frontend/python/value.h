#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tileplan::py {

/// Python's integers are exact within this type. A result beyond it is unknown.
__extension__ using Integer = __int128;

enum class Type : std::uint8_t {
    None,
    Bool,
    Int,
    Float,
    Ellipsis,
    // The rest are Objects; see objects.h.
    Str,
    Tuple,
    List,
    Dict,
    Set,
    Range,
    Slice,
    Function,
    Builtin,
    Method,
    Class,
    Instance,
    Module,
    Iterator,
    Native,
    /// Known only on the device.
    RunTime,
    /// Not known to us: it comes from code that is not evaluated.
    Unknown,
};

/// An int may stand for a constant object of the host's, such as TVM's IntImm. It acts as the int. Arithmetic gives the
/// later mark of its two operands, and `int()` gives none.
enum class Immediate : std::uint8_t { No, Int32, Other };

/// Anything on an Interpreter's heap. It lives, at one address, as long as that Interpreter.
struct Object {
    explicit Object(Type kind) : type(kind) {}
    virtual ~Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;

    Type type;
    /// Code that is not evaluated may have kept it.
    bool escaped = false;
    /// Rises in the order of creation.
    std::uint32_t serial = 0;
    /// Of an opaque, an iterator, a built-in function or a Native: a tuple of the objects that it may give out, call or
    /// change. Null if there are none.
    Object* captured = nullptr;
};

/// A Python value: a number, or a pointer to an Object. Cheap to copy.
class Value {
public:
    /// None.
    Value() = default;
    Value(Object* object) : type_(object->type), object_(object) {}  // NOLINT(misc-explicit-constructor)

    static Value boolean(bool truth) { return {Type::Bool, truth ? 1 : 0}; }
    static Value integer(Integer number) { return {Type::Int, number}; }
    static Value ellipsis() { return {Type::Ellipsis, 0}; }
    static Value real(double number) {
        Value value(Type::Float, 0);
        value.real_ = number;
        return value;
    }

    Type type() const { return type_; }
    bool is(Type type) const { return type_ == type; }
    bool isNone() const { return type_ == Type::None; }
    bool isUnknown() const { return type_ == Type::Unknown; }
    bool isRunTime() const { return type_ == Type::RunTime; }
    /// Run-time or unknown.
    bool isOpaque() const { return type_ >= Type::RunTime; }
    /// An int or a bool.
    bool isIntegral() const { return type_ == Type::Int || type_ == Type::Bool; }
    bool isNumber() const { return isIntegral() || type_ == Type::Float; }

    /// The object if it is a T, which may be a host's own subclass of Native; else null.
    template <class T>
    T* as() const {
        if constexpr (requires { T::holds(type_); }) {
            return T::holds(type_) ? static_cast<T*>(object_) : nullptr;
        } else {
            return dynamic_cast<T*>(object());
        }
    }
    Object* object() const { return type_ >= Type::Str ? object_ : nullptr; }

    /// The built-in value behind an IntEnum member, a named tuple or a Native with a payload; else itself.
    Value plain() const;
    // These three look through plain().
    /// An int or a bool that fits.
    std::optional<std::int64_t> asInt() const;
    std::optional<std::string_view> asString() const;
    /// The elements of a tuple or a list; not valid once the list changes.
    std::optional<std::span<const Value>> asItems() const;

    /// Only for isIntegral().
    Integer wide() const { return (static_cast<Integer>(high_) << 64) | static_cast<Integer>(low_); }
    /// Only for isNumber().
    double toDouble() const { return type_ == Type::Float ? real_ : static_cast<double>(wide()); }

    Immediate immediate() const { return immediate_; }
    /// An int with that mark; any other value as it is.
    Value marked(Immediate mark) const {
        Value value = *this;
        value.immediate_ = type_ == Type::Int ? mark : Immediate::No;
        return value;
    }

    /// The same object, or the same number of the same type.
    bool identical(Value other) const;

private:
    Value(Type type, Integer number)
        : type_(type), low_(static_cast<std::uint64_t>(number)), high_(static_cast<std::int64_t>(number >> 64)) {}

    Type type_ = Type::None;
    Immediate immediate_ = Immediate::No;
    union {
        std::uint64_t low_ = 0;
        double real_;
        Object* object_;
    };
    std::int64_t high_ = 0;
};

struct Str final : Object {
    explicit Str(std::string utf8);
    static bool holds(Type kind) { return kind == Type::Str; }

    std::string text;
    /// In characters.
    std::size_t length = 0;
};

/// The name of a variable or an attribute, with its hash. It does not own its text.
struct Name {
    constexpr Name() = default;
    constexpr Name(std::string_view name) : text(name) {  // NOLINT(misc-explicit-constructor)
        for (const char letter : name) {
            hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
        }
    }
    constexpr Name(const char* name) : Name(std::string_view(name)) {}  // NOLINT(misc-explicit-constructor)

    bool operator==(const Name& other) const { return hash == other.hash && text == other.text; }

    std::string_view text;
    std::uint32_t hash = 2166136261U;
};

}  // namespace tileplan::py
