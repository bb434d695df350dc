#pragma once

#include <cstdint>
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
    enum class Kind { Other, Integer, Boolean, Pointer, Record, Array, Unknown };

    Kind kind = Kind::Other;
    /// "unsigned int", "TQue"; for an array, that of its elements.
    std::string name;
    /// 0 if it has no size. For an array, that of one element.
    std::int64_t bits = 0;
    bool isSigned = false;
    std::vector<std::int64_t> extents;
    /// For Unknown: the N of the prelude's tileplan_Named<N>, or -1.
    int unknownName = -1;
};

struct Node {
    enum class Kind {
        Nothing,
        /// Something that is not modelled. Its children are still run. `text` is "error" or "goto" for those.
        Opaque,
        Number,
        String,
        /// The size of the unknown type `target`.
        UnknownSize,
        /// A template parameter, named `text`, with the value `number`.
        TemplateValue,
        Variable,
        This,
        /// object
        Member,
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
        /// A pointer taken as one to another type.
        Reinterpret,
        /// The object, for a method; then the arguments; then TemplateArguments.
        Call,
        /// A constructor's arguments.
        Construct,
        /// A call of an unknown thing: the callee, then the arguments.
        UnknownCall,
        /// The expression written for the callee's template parameter `text`.
        TemplateArgument,
        /// Initialisers: each child is a Field.
        List,
        /// Initialises the member `text`, or the object itself if that is empty. In a constructor, of `this`.
        /// `number` is set if the member is a reference.
        Field,
        Lambda,
        Block,
        /// Declares `target`.
        Declare,
        /// condition, body, step; `number` is 1 if the body runs before the first test
        Loop,
        /// The loop variable's Declare, the range, the body.
        ForEach,
        /// The subject, then the statements with Labels among them.
        Switch,
        /// `number` is absent for `default`.
        Label,
        Return,
        Break,
        Continue,
    };

    Kind kind = Kind::Nothing;
    std::string text;
    /// On a Call or a Variable: the constant that Clang makes of it, if any.
    std::optional<std::int64_t> number;
    /// An index into Unit::variables or Unit::functions.
    int target = -1;
    /// An index into Unit::types.
    int type = 0;
    bool isConst = false;
    Span span;
    std::vector<Node> children;
};

struct Variable {
    std::string name;
    /// Of what it refers to, for a reference.
    int type = 0;
    bool isReference = false;
    /// Its name.
    Span span;
    Node initializer;
};

struct TemplateArgument {
    std::string name;
    /// As C++ spells it; for a template's parameter, its default, if any.
    std::string text;
    /// For a type: an index into Unit::types.
    int type = -1;
};

struct Function {
    std::string name;
    /// A method's class, with its namespaces and template arguments.
    std::string owner;
    std::string ownerName;
    Span ownerSpan;
    std::vector<TemplateArgument> ownerArguments;
    std::vector<TemplateArgument> templateArguments;
    /// The texts of its `annotate` attributes.
    std::vector<std::string> annotations;
    /// Indices into Unit::variables.
    std::vector<int> parameters;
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
    std::vector<CompileError> errors;
    /// Where a number does not fit its type. Some are errors in C++, but none keeps the code from being read.
    std::vector<CompileError> narrowings;
    /// What `#if` left out.
    std::vector<Span> skipped;
    bool crashed = false;
};

/// The module's one function. Safe on several threads at once.
using CompileFunction = void (*)(const CompileRequest& compileRequest, Unit& unit);
inline constexpr const char* kCompileSymbol = "tileplanCompile";

}  // namespace tileplan::ascend_c
