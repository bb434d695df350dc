#include "planner_core/frontend/python/parser/convert.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

namespace tileplan::py {
namespace {

enum class Slot : std::uint8_t {
    Target,
    Val,
    Test,
    Other,
    Items,
    Keys,
    Body,
    OrElse,
    Extra,
    Text,
    Const,
    Operator,
    Params
};

struct Field {
    const char* name = nullptr;
    Slot slot = Slot::Val;
};

/// How one class of the `ast` module becomes a Node.
struct Shape {
    std::string_view name;
    NodeKind kind;
    std::array<Field, 5> fields{};
};

using enum Slot;
using K = NodeKind;
constexpr Field kValue{"value", Val};
constexpr Field kBody{"body", Body};
constexpr Field kElse{"orelse", OrElse};
constexpr Field kTarget{"target", Target};
constexpr Field kTest{"test", Test};
constexpr Field kName{"name", Text};
constexpr Field kOp{"op", Operator};
constexpr Field kDecorators{"decorator_list", Extra};
constexpr Field kElements{"elts", Items};
constexpr Field kNames{"names", Items};
constexpr Field kPatterns{"patterns", Items};
constexpr Field kGenerators{"generators", Items};

// clang-format off
constexpr Shape kShapes[] = {
    {"Module", K::Module, {{kBody}}},
    {"FunctionDef", K::FunctionDef, {{kName, {"args", Params}, kBody, kDecorators}}},
    {"ClassDef", K::ClassDef, {{kName, {"bases", Items}, {"keywords", Keys}, kBody, kDecorators}}},
    {"Return", K::Return, {{kValue}}},
    {"Delete", K::Delete, {{{"targets", Items}}}},
    {"Assign", K::Assign, {{{"targets", Items}, kValue}}},
    {"AugAssign", K::AugAssign, {{kTarget, kOp, kValue}}},
    {"AnnAssign", K::AnnAssign, {{kTarget, {"annotation", Other}, kValue}}},
    {"For", K::For, {{kTarget, {"iter", Val}, kBody, kElse}}},
    {"While", K::While, {{kTest, kBody, kElse}}},
    {"If", K::If, {{kTest, kBody, kElse}}},
    {"With", K::With, {{{"items", Items}, kBody}}},
    {"Match", K::Match, {{{"subject", Val}, {"cases", Items}}}},
    {"Raise", K::Raise, {{{"exc", Val}}}},
    {"Try", K::Try, {{kBody, {"handlers", Items}, kElse, {"finalbody", Extra}}}},
    {"TryStar", K::Try, {{kBody, {"handlers", Items}, kElse, {"finalbody", Extra}}}},
    {"Assert", K::Assert, {{kTest, {"msg", Val}}}},
    {"Import", K::Import, {{kNames}}},
    {"ImportFrom", K::ImportFrom, {{{"module", Text}, kNames, {"level", Const}}}},
    {"Global", K::Global, {{kNames}}},
    {"Nonlocal", K::Nonlocal, {{kNames}}},
    {"Expr", K::Expr, {{kValue}}},
    {"Pass", K::Pass},
    {"Break", K::Break},
    {"Continue", K::Continue},
    {"BoolOp", K::BoolOp, {{kOp, {"values", Items}}}},
    {"NamedExpr", K::NamedExpr, {{kTarget, kValue}}},
    {"BinOp", K::BinOp, {{{"left", Val}, kOp, {"right", Other}}}},
    {"UnaryOp", K::UnaryOp, {{kOp, {"operand", Val}}}},
    {"Lambda", K::Lambda, {{{"args", Params}, {"body", Val}}}},
    {"IfExp", K::IfExp, {{kTest, {"body", Val}, {"orelse", Other}}}},
    {"Dict", K::Dict, {{{"keys", Keys}, {"values", Items}}}},
    {"Set", K::Set, {{kElements}}},
    {"ListComp", K::ListComp, {{{"elt", Val}, kGenerators}}},
    {"SetComp", K::SetComp, {{{"elt", Val}, kGenerators}}},
    {"GeneratorExp", K::GeneratorExp, {{{"elt", Val}, kGenerators}}},
    {"DictComp", K::DictComp, {{{"key", Target}, kValue, kGenerators}}},
    {"Yield", K::Yield, {{kValue}}},
    {"YieldFrom", K::YieldFrom, {{kValue}}},
    {"Compare", K::Compare, {{{"left", Val}, {"ops", Extra}, {"comparators", Items}}}},
    {"Call", K::Call, {{{"func", Val}, {"args", Items}, {"keywords", Keys}}}},
    {"FormattedValue", K::FormattedValue, {{kValue, {"conversion", Const}, {"format_spec", Other}}}},
    {"JoinedStr", K::JoinedStr, {{{"values", Items}}}},
    {"Constant", K::Constant, {{{"value", Const}}}},
    {"Attribute", K::Attribute, {{kValue, {"attr", Text}}}},
    {"Subscript", K::Subscript, {{kValue, {"slice", Other}}}},
    {"Starred", K::Starred, {{kValue}}},
    {"Name", K::Name, {{{"id", Text}}}},
    {"List", K::List, {{kElements}}},
    {"Tuple", K::Tuple, {{kElements}}},
    {"Slice", K::Slice, {{{"lower", Target}, {"upper", Val}, {"step", Other}}}},
    {"arg", K::Parameter, {{{"arg", Text}, {"annotation", Other}}}},
    {"keyword", K::Keyword, {{{"arg", Text}, kValue}}},
    {"alias", K::Alias, {{kName, {"asname", Target}}}},
    {"withitem", K::WithItem, {{{"context_expr", Val}, {"optional_vars", Target}}}},
    {"comprehension", K::Comprehension, {{kTarget, {"iter", Val}, {"ifs", Items}}}},
    {"ExceptHandler", K::ExceptHandler, {{{"type", Val}, {"name", Target}, kBody}}},
    {"match_case", K::MatchCase, {{{"pattern", Target}, {"guard", Test}, kBody}}},
    {"MatchValue", K::MatchValue, {{kValue}}},
    {"MatchSingleton", K::MatchSingleton, {{{"value", Const}}}},
    {"MatchSequence", K::MatchSequence, {{kPatterns}}},
    {"MatchMapping", K::MatchMapping, {{{"keys", Keys}, kPatterns, {"rest", Target}}}},
    {"MatchClass", K::MatchClass, {{{"cls", Val}, kPatterns, {"kwd_attrs", Keys}, {"kwd_patterns", Extra}}}},
    {"MatchStar", K::MatchStar, {{{"name", Target}}}},
    {"MatchAs", K::MatchAs, {{{"pattern", Val}, {"name", Target}}}},
    {"MatchOr", K::MatchOr, {{kPatterns}}},
    // These only bind a name, to an unknown.
    {"AsyncFunctionDef", K::Unsupported, {{{"name", Target}}}},
    {"TypeAlias", K::Unsupported, {{{"name", Target}}}},
};

/// In the order of Op.
constexpr std::string_view kOperators[] = {
    "", "Add", "Sub", "Mult", "MatMult", "Div", "Mod", "Pow", "LShift", "RShift", "BitOr", "BitXor", "BitAnd",
    "FloorDiv", "And", "Or", "Invert", "Not", "UAdd", "USub", "Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot",
    "In", "NotIn"};
// clang-format on

std::optional<Integer> toInteger(PyObject* number) {
    int overflow = 0;
    const auto small = PyLong_AsLongLongAndOverflow(number, &overflow);
    if (overflow == 0) {
        return small;
    }
    const Reference shift(PyLong_FromLong(64));
    const Reference upper(PyNumber_Rshift(number, shift.get()));
    const Integer high = PyLong_AsLongLongAndOverflow(upper.get(), &overflow);
    if (overflow != 0) {
        return std::nullopt;
    }
    return (high << 64) | PyLong_AsUnsignedLongLongMask(number);
}

class Converter {
public:
    explicit Converter(Tree& tree) : tree_(tree) {}

    Node* convert(PyObject* object, Node* parent) {
        if (object == Py_None) {
            return nullptr;
        }
        Node& node = add(parent);
        if (PyUnicode_Check(object)) {
            node.kind = K::Name;
            node.name = std::string_view(intern(object)->text);
            return &node;
        }
        const Known& known = classOf(object);
        if (known.op != Op::None) {
            node.kind = K::Operator;
            node.op = known.op;
            return &node;
        }
        if (known.placed) {
            place(object, node);
        }
        if (++depth_ > kMaxNesting) {
            throw InputError(Message("the code is nested too deeply: the limit is {} levels", kMaxNesting),
                             node.position());
        }
        if (known.shape != nullptr) {
            node.kind = known.shape->kind;
            for (const Field& field : known.shape->fields) {
                if (field.name != nullptr) {
                    fill(node, field.slot, get(object, field.name).get());
                }
            }
        }
        if (node.kind == K::Yield || node.kind == K::YieldFrom) {
            if (const Node* function = node.enclosing(K::FunctionDef)) {
                generators_.push_back(function);
            }
        }
        node.isGenerator = std::erase(generators_, &node) > 0;
        --depth_;
        return &node;
    }

private:
    struct Known {
        const Shape* shape = nullptr;
        Op op = Op::None;
        bool placed = false;
    };

    Node& add(Node* parent) {
        Node& node = tree_.nodes.emplace_back();
        node.tree = &tree_;
        node.parent = parent;
        node.line = parent != nullptr ? parent->line : 1;
        node.endLine = parent != nullptr ? parent->endLine : static_cast<int>(tree_.lineStarts.size());
        node.begin = parent != nullptr ? parent->begin : 0;
        node.end = parent != nullptr ? parent->end : tree_.text.size();
        return node;
    }

    const Known& classOf(PyObject* object) {
        const auto [entry, added] = classes_.try_emplace(Py_TYPE(object));
        if (added) {
            const std::string_view name = Py_TYPE(object)->tp_name;
            const auto* shape = std::ranges::find(kShapes, name, &Shape::name);
            const auto* op = std::ranges::find(kOperators, name);
            entry->second = {shape != std::end(kShapes) ? shape : nullptr,
                             op != std::end(kOperators) ? static_cast<Op>(op - kOperators) : Op::None,
                             fieldOf(object, "lineno") != nullptr};
        }
        return entry->second;
    }

    /// `name` is a literal, whose address stands for it.
    Reference get(PyObject* object, const char* name) {
        Reference& key = fieldNames_[name];
        if (!key) {
            key.reset(PyUnicode_InternFromString(name));
        }
        return Reference(PyObject_GetAttr(object, key.get()));
    }

    void place(PyObject* object, Node& node) {
        const auto number = [&](const char* name) { return static_cast<int>(PyLong_AsLong(get(object, name).get())); };
        const auto offset = [&](int line, int column) {
            return static_cast<std::uint32_t>(
                std::min<std::size_t>(tree_.lineStarts[line - 1] + std::max(column, 0), tree_.text.size()));
        };
        const int lines = static_cast<int>(tree_.lineStarts.size());
        node.line = std::clamp(number("lineno"), 1, lines);
        node.endLine = std::clamp(number("end_lineno"), node.line, lines);
        node.begin = offset(node.line, number("col_offset"));
        node.end = std::max(node.begin, offset(node.endLine, number("end_col_offset")));
    }

    /// The parser shares one object among equal names, so each is stored once.
    Str* intern(PyObject* text) {
        Str*& stored = strings_[text];
        if (stored == nullptr) {
            const Reference bytes(PyUnicode_AsEncodedString(text, "utf-8", "replace"));
            stored = &tree_.strings.emplace_back(std::string(PyBytes_AsString(bytes.get()), PyBytes_Size(bytes.get())));
        }
        return stored;
    }

    Nodes list(PyObject* objects, Node& parent) {
        if (PyList_Size(objects) == 0) {
            return {};
        }
        std::vector<const Node*> nodes(PyList_Size(objects));
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            nodes[index] = convert(PyList_GetItem(objects, index), &parent);
        }
        return tree_.lists.emplace_back(std::move(nodes));
    }

    Nodes parameters(PyObject* arguments, Node& function) {
        std::vector<Node*> found;
        const auto addOne = [&](PyObject* object, Passing passing) {
            if (Node* node = convert(object, &function)) {
                node->passing = passing;
                found.push_back(node);
            }
        };
        const auto addAll = [&](const char* field, Passing passing) {
            const Reference objects = get(arguments, field);
            for (Py_ssize_t index = 0; index < PyList_Size(objects.get()); ++index) {
                addOne(PyList_GetItem(objects.get(), index), passing);
            }
        };
        const auto giveDefaultsToLast = [&](const char* field) {
            const Reference objects = get(arguments, field);
            const Py_ssize_t count = PyList_Size(objects.get());
            for (Py_ssize_t index = 0; index < count; ++index) {
                Node* parameter = found[found.size() - count + index];
                parameter->value = convert(PyList_GetItem(objects.get(), index), parameter);
            }
        };
        addAll("posonlyargs", Passing::PositionalOnly);
        addAll("args", Passing::Either);
        giveDefaultsToLast("defaults");
        addOne(get(arguments, "vararg").get(), Passing::Star);
        addAll("kwonlyargs", Passing::KeywordOnly);
        giveDefaultsToLast("kw_defaults");
        addOne(get(arguments, "kwarg").get(), Passing::DoubleStar);
        return tree_.lists.emplace_back(found.begin(), found.end());
    }

    void fill(Node& node, Slot slot, PyObject* object) {
        static constexpr std::array kChildren{&Node::target, &Node::value, &Node::test, &Node::other};
        static constexpr std::array kLists{&Node::items, &Node::keys, &Node::body, &Node::orElse, &Node::extra};
        const auto index = static_cast<std::size_t>(slot);
        if (slot <= Other) {
            node.*kChildren[index] = convert(object, &node);
        } else if (slot <= Extra) {
            node.*kLists[index - kChildren.size()] = list(object, node);
        } else if (slot == Params) {
            node.items = parameters(object, node);
        } else if (slot == Operator) {
            node.op = classOf(object).op;
        } else if (slot == Text) {
            node.name = object != Py_None ? std::string_view(intern(object)->text) : std::string_view();
        } else if (const auto value = PyUnicode_Check(object) ? Value(intern(object)) : scalarOf(object)) {
            node.constant = *value;
        } else {
            node.kind = K::Unsupported;
        }
    }

    Tree& tree_;
    int depth_ = 0;
    /// Functions under conversion in which a `yield` was met.
    std::vector<const Node*> generators_;
    std::unordered_map<PyTypeObject*, Known> classes_;
    std::unordered_map<const char*, Reference> fieldNames_;
    std::unordered_map<PyObject*, Str*> strings_;
};

}  // namespace

std::optional<Value> scalarOf(PyObject* object) {
    if (object == Py_None) {
        return Value();
    }
    if (object == Py_Ellipsis) {
        return Value::ellipsis();
    }
    if (PyBool_Check(object)) {
        return Value::boolean(object == Py_True);
    }
    if (PyFloat_Check(object)) {
        return Value::real(PyFloat_AsDouble(object));
    }
    const auto number = PyLong_Check(object) ? toInteger(object) : std::nullopt;
    return number ? std::optional(Value::integer(*number)) : std::nullopt;
}

void convertTree(PyObject* module, Tree& tree) {
    tree.root = Converter(tree).convert(module, nullptr);
}

}  // namespace tileplan::py
