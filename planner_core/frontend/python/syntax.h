#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/error.h"
#include "planner_core/frontend/python/value.h"

namespace tileplan::py {

/// The kinds of Python's `ast` module, each with the fields of Node that it uses. "?" may be null.
enum class NodeKind : std::uint8_t {
    Module,  ///< body
    // Statements.
    FunctionDef,  ///< name, items: Parameter, body, extra: decorators. Its place starts at `def`.
    ClassDef,     ///< name, items: bases, keys: Keyword, body, extra: decorators
    Return,       ///< value?
    Delete,       ///< items
    Assign,       ///< items: targets, value
    AugAssign,    ///< target, op, value
    AnnAssign,    ///< target, other: annotation, value?
    For,          ///< target, value: iterable, body, orElse
    While,        ///< test, body, orElse
    If,           ///< test, body, orElse
    With,         ///< items: WithItem, body
    Match,        ///< value, items: MatchCase
    Raise,        ///< value?
    Try,          ///< body, items: ExceptHandler, orElse, extra: the `finally` block
    Assert,       ///< test, value?: message
    Import,       ///< items: Alias
    ImportFrom,   ///< name: module, constant: leading dots, items: Alias
    Global,       ///< items: Name
    Nonlocal,     ///< items: Name
    Expr,         ///< value
    Pass,
    Break,
    Continue,
    // Expressions.
    BoolOp,          ///< op, items
    NamedExpr,       ///< target, value
    BinOp,           ///< value op other
    UnaryOp,         ///< op value
    Lambda,          ///< items: Parameter, value
    IfExp,           ///< value if test else other
    Dict,            ///< keys (null for `**`), items: values
    Set,             ///< items
    ListComp,        ///< value, items: Comprehension
    SetComp,         ///< the same
    GeneratorExp,    ///< the same
    DictComp,        ///< target: key, value, items: Comprehension
    Yield,           ///< value?
    YieldFrom,       ///< value
    Compare,         ///< value, extra: Operator, items: right operands
    Call,            ///< value: callee, items: positional arguments, keys: Keyword
    FormattedValue,  ///< value, constant: conversion letter or -1, other?: format
    JoinedStr,       ///< items
    Constant,        ///< constant
    Attribute,       ///< value.name
    Subscript,       ///< value[other]
    Starred,         ///< value
    Name,            ///< name
    List,            ///< items
    Tuple,           ///< items
    Slice,           ///< target?:value?:other?
    // Parts.
    Parameter,      ///< name, passing, value?: default, other?: annotation
    Keyword,        ///< name (empty for `**`), value
    Alias,          ///< name as target?
    WithItem,       ///< value as target?
    Comprehension,  ///< for target in value, items: conditions
    ExceptHandler,  ///< value?: class, target?, body
    Operator,       ///< op
    MatchCase,      ///< target: pattern, test?, body
    // Patterns.
    MatchValue,      ///< value
    MatchSingleton,  ///< constant
    MatchSequence,   ///< items
    MatchMapping,    ///< keys, items, target?: the rest
    MatchClass,      ///< value, items, keys: Name, extra: their patterns
    MatchStar,       ///< target?
    MatchAs,         ///< value?: pattern, target?
    MatchOr,         ///< items
    /// What is not evaluated: `await`, `type`, bytes, complex numbers, integers beyond Integer.
    Unsupported,
};

// clang-format off
enum class Op : std::uint8_t {
    None,
    Add, Sub, Mult, MatMult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv,
    And, Or,
    Invert, Not, UAdd, USub,
    Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn,
};
// clang-format on

enum class Passing : std::uint8_t { PositionalOnly, Either, Star, KeywordOnly, DoubleStar };

struct Node;
struct Tree;
using Nodes = std::span<const Node* const>;

struct Node {
    NodeKind kind = NodeKind::Unsupported;
    Op op = Op::None;
    Passing passing = Passing::Either;
    /// A FunctionDef that yields.
    bool isGenerator = false;
    /// From 1.
    int line = 0;
    int endLine = 0;
    /// Bytes [begin, end) of Tree::text. As in Python, an expression's own parentheses lie outside, but for a tuple's.
    /// A part with no place in Python's tree has its parent's, and places inside an f-string are approximate.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    const Tree* tree = nullptr;
    const Node* parent = nullptr;

    Name name;
    Value constant;
    const Node* target = nullptr;
    const Node* value = nullptr;
    const Node* test = nullptr;
    const Node* other = nullptr;
    Nodes items;
    Nodes keys;
    Nodes body;
    Nodes orElse;
    Nodes extra;

    bool isStatement() const { return kind >= NodeKind::FunctionDef && kind <= NodeKind::Continue; }
    bool isComprehension() const { return kind >= NodeKind::ListComp && kind <= NodeKind::DictComp; }
    /// A parameter with `*` or `**`.
    bool collects() const { return passing == Passing::Star || passing == Passing::DoubleStar; }
    /// Whether a statement or a comprehension assigns to it, alone or within a tuple.
    bool isTarget() const;
    /// As it is written.
    std::string_view source() const;
    /// With the path of its file.
    SourcePos position() const;
    /// In no particular order.
    std::vector<const Node*> children() const;
    /// The innermost statement that is, or holds, this node; null for the Module.
    const Node* statement() const;
    /// The innermost node of this kind above it, or null.
    const Node* enclosing(NodeKind wanted) const;
    /// Whether the text of `inner` lies within this node's.
    bool contains(const Node& inner) const { return tree == inner.tree && begin <= inner.begin && inner.end <= end; }
    /// Whether `holds` is true of this node or of any below it.
    bool any(const std::function<bool(const Node&)>& holds) const;
    /// The name of a Name or an Attribute; else empty.
    std::string_view lastName() const { return kind == NodeKind::Name || kind == NodeKind::Attribute ? name.text : ""; }
    /// The last part of what a Call calls: "copy" for `T.copy(…)`. Empty for any other node.
    std::string_view calleeName() const { return kind == NodeKind::Call ? value->lastName() : ""; }
};

/// One parsed file. Immutable, so any number of threads may share it.
struct Tree {
    std::filesystem::path path;
    std::string text;
    /// The offset of each line; line 1 is at index 0.
    std::vector<std::uint32_t> lineStarts;
    /// The offset of each byte that continues a character.
    std::vector<std::uint32_t> laterBytes;
    const Node* root = nullptr;
    /// Every node, parents before their children.
    std::deque<Node> nodes;

    // What the nodes point into.
    std::deque<Str> strings;
    std::deque<std::vector<const Node*>> lists;
};

inline constexpr int kMaxNesting = 1000;
inline constexpr std::size_t kMaxTokens = 800'000;

/// Parses UTF-8 text with "\n" line ends, on any thread. Throws InputError.
std::shared_ptr<const Tree> parse(std::string text, std::filesystem::path path = {});

/// Whether `text` can name a variable. A keyword cannot.
bool isIdentifier(std::string_view text);

/// "+", "not in".
std::string_view spelling(Op op);
/// "T.copy" for a chain of attributes that starts at a name; else empty.
std::string dottedName(const Node& expression);

}  // namespace tileplan::py
