#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What passes between tileplan and its Clang module: texts go in, and a small tree of plain data comes out, with
// templates instantiated and overloads resolved. Nothing outside the module sees a Clang header.
namespace tileplan::ascend_c {

/// The first of a CompileRequest's files. It stands in for the vendor's headers.
inline constexpr int kPreludeFile = 0;
/// The second of a CompileRequest's files.
inline constexpr int kMainFile = 1;

struct CompileRequest {
    /// File N is included as "/N".
    std::vector<std::string> files;
    /// "NAME=VALUE"
    std::vector<std::string> macros;
    /// The unit is to be linked with others, so its functions and variables get a `linkName`.
    bool isLinked = false;
};

/// A run of tokens in one of a CompileRequest's files.
struct Span {
    int file = -1;
    /// Offsets of the first token and of the last.
    unsigned first = 0;
    unsigned last = 0;
    /// Part of a macro's expansion: the offsets are those of the macro's use.
    bool inMacro = false;
};

struct Type {
    enum class Kind { Other, Integer, Boolean, Real, Pointer, Record, Array, Unknown };

    Kind kind = Kind::Other;
    /// "unsigned int", "TQue"; for an array, that of its elements.
    std::string name;
    /// With its namespaces and template arguments. Empty for a type that no other unit can name.
    std::string linkName;
    /// 0 if it has no size. For an array, that of one element.
    std::int64_t bits = 0;
    bool isSigned = false;
    std::vector<std::int64_t> extents;
    /// For Unknown: the N of the prelude's tileplan_Named<N>, or -1.
    int unknownName = -1;
    /// It is unknown or has an unknown part, so its size is not known. `unknownName` is that part's.
    bool hasUnknownPart = false;

    /// An index into Unit::types: what an array holds, or a pointer points to.
    int element = 0;
    bool pointsToConst = false;

    /// Of a class, those of its bases included: names as in a Member, and indices into Unit::types.
    std::vector<std::pair<std::string, int>> members;
    /// Where each of those starts, in bits. Empty if that is not known.
    std::vector<std::int64_t> offsets;
    /// A class of the prelude.
    bool isVendors = false;
    /// Some class derives from it, so an object of this type may be part of a larger one.
    bool isBase = false;
    /// It cannot be copied byte by byte, so it matters where an object is made.
    bool hasIdentity = false;
    /// An index into Unit::functions; -1 if to destroy it does nothing.
    int destructor = -1;
    /// Indices into Unit::functions: for each virtual method, the one that runs for this class.
    std::map<int, int> overriders;
};

struct Node {
    enum class Kind {
        Nothing,
        /// A value that is not followed, such as a `half`, or a pointer that is made from a number. To work it out does
        /// nothing but run its children. What they point to may later be written through it.
        Opaque,
        /// Code that is not modelled, and may do anything. `text` is a Phrase for what it is. Its children are not
        /// run.
        Gap,
        /// Also a null pointer.
        Number,
        /// `number` has the bits of a double.
        Real,
        String,
        /// The size of the unknown type `target`, or a trait of it.
        UnknownSize,
        /// Stands before an `if constexpr` that Clang has decided by a property of the unknown type `target`.
        UnknownChoice,
        /// A template parameter, named `text`, with the value `number`.
        TemplateValue,
        Variable,
        /// The function `target`, as a value.
        Function,
        This,
        /// object
        Member,
        /// Some member of a union: the union.
        Overlay,
        /// A pointer to the first element of an array.
        Decay,
        /// array, index
        Index,
        /// `text` is the operator; "x++" and "x--" for the postfix ones.
        Unary,
        Binary,
        Assign,
        /// condition, then, else; a statement or an expression
        If,
        /// A conversion to `type`.
        Cast,
        /// The same, of a pointer to a pointer of another type.
        Recast,
        /// A new object of `type` with the value of its child.
        Copy,
        /// The object, for a method; then the arguments; then TemplateArguments. `text` is "virtual" if the object's
        /// class picks the method.
        Call,
        /// A constructor's arguments.
        Construct,
        /// A call of an unknown thing: the callee, then the arguments.
        UnknownCall,
        /// The arguments of an unknown type's constructor. `text` is "cast" if there is one, and it is only converted.
        UnknownConstruct,
        /// The expression written for the callee's template parameter `text`.
        TemplateArgument,
        /// Initialisers: each child is a Field or a Fill.
        List,
        /// Initialises the member `text` of `type`, or the object itself if that is empty. In a constructor, of `this`.
        /// `number` is set if `this` in the child is the List's object. A reference member holds a pointer.
        Field,
        /// Initialises the elements of an array of `type` from number `number` on.
        Fill,
        /// Sets all of an object to zero, and then runs the initialiser that may be its child.
        Zero,
        /// From here on, `this` is an object of `type`.
        Become,
        /// A Field for each capture. `target` is its `operator()`, or -1 if that is a template.
        Lambda,
        /// A pointer to a new object: the initialiser, and perhaps a pointer to its place.
        New,
        /// Runs the destructor of `type` on its child. `text` is "virtual" as for a Call.
        Destroy,
        Block,
        /// A Block at whose end its variables are destroyed.
        Scope,
        /// Declares `target`.
        Declare,
        /// condition, body, step; `number` is 1 if the body runs before the first test
        Loop,
        /// The subject, then the statements with Labels among them.
        Switch,
        /// `number` is absent for `default`.
        Label,
        Return,
        Break,
        Continue,
        /// A Block at whose end is the label `text`.
        Landing,
        /// `text` is the label.
        Goto,
        /// The body, then the handlers.
        Try,
        Throw,
    };

    Kind kind = Kind::Nothing;
    std::string text;
    /// On a Call or a Variable: the constant that Clang makes of it, if any.
    std::optional<std::int64_t> number;
    /// An index into Unit::variables or Unit::functions. On an Assign such as `+=`, the type that it computes in.
    int target = -1;
    /// An index into Unit::types.
    int type = 0;
    bool isConst = false;
    /// It names an object, as opposed to making a value.
    bool isLvalue = false;
    Span span;
    std::vector<Node> children;
};

struct Variable {
    std::string name;
    /// The same in all units that have this variable; empty if no other can.
    std::string linkName;
    /// Of what it refers to, for a reference.
    int type = 0;
    bool isReference = false;
    /// Nothing may change it after its initialiser.
    bool isConst = false;
    /// There is one for the whole program: a global, a static member or a static local.
    bool isStatic = false;
    /// It is static, and its initialiser runs when the program does.
    bool isDynamic = false;
    /// Another unit defines it.
    bool isExtern = false;
    /// Its name.
    Span span;
    Node initializer;
};

struct TemplateArgument {
    std::string name;
    /// As C++ spells it; for a template's parameter, its default, if any.
    std::string text;
    /// For a type: an index into Unit::types. 0 for a template's parameter that takes one.
    int type = -1;
};

struct Capture {
    /// An index into Unit::variables; -1 for `this`.
    int variable = -1;
    /// As in a Member.
    std::string member;
    bool isReference = false;
};

struct Function {
    std::string name;
    /// As Variable::linkName.
    std::string linkName;
    /// A method's class, with its namespaces and template arguments.
    std::string owner;
    std::string ownerName;
    Span ownerSpan;
    /// An index into Unit::types, or -1.
    int ownerType = -1;
    std::vector<TemplateArgument> ownerArguments;
    std::vector<TemplateArgument> templateArguments;
    /// The texts of its `annotate` attributes.
    std::vector<std::string> annotations;
    /// Indices into Unit::variables.
    std::vector<int> parameters;
    /// Of a lambda's `operator()`.
    std::vector<Capture> captures;
    /// Its name, where it is defined.
    Span span;
    bool takesObject = false;
    bool isConstructor = false;
    bool isLambda = false;
    bool returnsReference = false;
    /// It has a definition that Clang could not compile.
    bool isBroken = false;
    /// Nothing if it has no definition.
    Node body;
    /// Runs after a destructor's body, to destroy the members and the bases.
    Node epilogue;
};

/// A class, or a function template, at namespace scope.
struct Definition {
    std::string name;
    std::string qualifiedName;
    Span span;
    bool isClass = false;
    std::vector<std::string> annotations;
    std::vector<TemplateArgument> parameters;
};

struct CompileError {
    /// Clang's words, or a Phrase.
    std::string message;
    bool isSyntax = false;
    /// Where its token is spelled, which may be in a macro's definition; and where that macro is used.
    Span spelled;
    Span used;
};

struct Unit {
    /// The first is of Kind::Other.
    std::vector<Type> types;
    std::vector<Variable> variables;
    std::vector<Function> functions;
    std::vector<Definition> definitions;
    /// The globals whose initialisers run before `main`, in that order: indices into `variables`.
    std::vector<int> startup;
    std::vector<CompileError> errors;
    /// Where a number does not fit its type. Some are errors in C++, but none keeps the code from being read.
    std::vector<CompileError> narrowings;
    /// What `#if` left out.
    std::vector<Span> skipped;
    bool crashed = false;
    /// The processor's time for Clang's own part of the work.
    std::chrono::nanoseconds parseTime{};
    /// The same, with the passes before it that have led to repairs.
    std::chrono::nanoseconds timeOfPasses{};
};

/// The module's one function. Safe on several threads at once.
using CompileFunction = void (*)(const CompileRequest& compileRequest, Unit& unit);
inline constexpr const char* kCompileSymbol = "tileplanCompile";

}  // namespace tileplan::ascend_c
