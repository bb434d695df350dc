#include "planner_core/dialects/tilelang_ascend/passes/formula.h"

#include <algorithm>
#include <array>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"

namespace tileplan::tilelang_ascend {

namespace {

using py::Op;
using py::Value;
using FormulaKind = Formula::Kind;

std::string dtypeNameOf(Value dtype) {
    return pykernel::dataTypeOf(dtype).value_or(DataType{}).name;
}

bool isIndexType(const std::string& dtype) {
    return dtype == "int32" || dtype == "int64";
}

std::optional<Formula> converted(std::optional<Formula> formula, const std::string& dtype) {
    if (!formula || formula->dtype == dtype) {
        return formula;
    }
    if (formula->kind != FormulaKind::Constant && formula->kind != FormulaKind::Load) {
        return std::nullopt;
    }
    formula->kind = formula->kind == FormulaKind::Load ? FormulaKind::Cast : formula->kind;
    formula->dtype = dtype;
    return formula;
}

/// The dtype that both sides have without a conversion on the device, if there is one.
std::optional<std::string> commonDtypeOf(const Formula& a, const Formula& b) {
    if (a.dtype == b.dtype || b.dtype.empty() || a.dtype.empty()) {
        return a.dtype.empty() ? b.dtype : a.dtype;
    }
    const auto rankOf = [](const Formula& side) {
        return std::pair(side.dtype.find("float") != std::string::npos,
                         findDataType(side.dtype).value_or(DataType{}).bits);
    };
    const bool isFirstLower = rankOf(a) < rankOf(b);
    return (isFirstLower ? a : b).kind == FormulaKind::Constant ? std::optional((isFirstLower ? b : a).dtype)
                                                                : std::nullopt;
}

bool isSame(const Formula& a, const Formula& b) {
    return a.kind == b.kind && a.op == b.op && a.word == b.word && a.number == b.number &&
           a.kind != FormulaKind::Variable &&
           (a.element == nullptr ||
            (a.element->buffer == b.element->buffer && isSameElement(*a.element, *b.element))) &&
           std::ranges::equal(a.operands, b.operands, isSame);
}

/// `x - x`, `x + y - y` and `x + y - x`.
std::optional<Formula> cancelled(const Formula& a, const Formula& b) {
    if (isSame(a, b)) {
        return Formula{FormulaKind::Constant, a.dtype, 0};
    }
    for (std::size_t side = 0; a.op == Op::Add && side < a.operands.size(); ++side) {
        if (isSame(a.operands[1 - side], b)) {
            return a.operands[side];
        }
    }
    return std::nullopt;
}

/// `op` is Op::None for `T.min` and `T.max`.
std::optional<Formula> combined(Op op, std::optional<Formula> a, std::optional<Formula> b) {
    const auto dtype =
        a && b && a->kind != FormulaKind::Cast && b->kind != FormulaKind::Cast ? commonDtypeOf(*a, *b) : std::nullopt;
    if (!dtype) {
        return std::nullopt;
    }
    if (a->kind == FormulaKind::Constant && b->kind == FormulaKind::Constant) {
        return Formula{FormulaKind::Constant, *dtype};
    }
    const bool commutes = op == Op::Add || op == Op::Mult;
    const double neutral = op == Op::Mult || op == Op::Div ? 1 : 0;
    if (commutes && a->kind == FormulaKind::Constant &&
        (isIndexType(*dtype) || a->number == neutral || a->number == 0)) {
        std::swap(a, b);
    }
    if ((commutes || op == Op::Sub || op == Op::Div) && b->number == neutral) {
        return a;
    }
    if (op == Op::Mult && b->number == 0) {
        return Formula{FormulaKind::Constant, *dtype, 0};
    }
    // `x - (x + y)` becomes `0 - y`, which starts with a number.
    const auto isFirst = [&](const Formula& term) { return isSame(term, *a); };
    if (op == Op::Sub && b->op == Op::Add && !isSame(*a, *b) && std::ranges::any_of(b->operands, isFirst)) {
        return std::nullopt;
    }
    if (auto rest = op == Op::Sub ? cancelled(*a, *b) : std::nullopt) {
        return rest;
    }
    Formula result{.kind = FormulaKind::Binary, .dtype = *dtype, .op = op};
    result.operands.push_back(std::move(*a));
    result.operands.push_back(std::move(*b));
    return result;
}

std::optional<Formula> appliedTo(std::string_view word, std::optional<Formula> load) {
    if (!load || load->kind != FormulaKind::Load) {
        return std::nullopt;
    }
    load->kind = FormulaKind::Unary;
    load->word = word;
    return load;
}

class FormulaReader {
public:
    explicit FormulaReader(const Draft& draft) : draft_(draft) {}

    std::optional<Formula> read(Value value) {
        if (value.isNumber() || value.isUnknown()) {
            return Formula{.dtype = value.is(py::Type::Float) ? "float32" : "",
                           .number = value.isNumber() ? std::optional(value.toDouble()) : std::nullopt};
        }
        if (const pykernel::Part* element = loadOf(draft_, value)) {
            return Formula{.kind = FormulaKind::Load, .dtype = dtypeNameOf(element->buffer->dtype), .element = element};
        }
        const auto* opaque = value.as<py::Opaque>();
        if (opaque == nullptr || ++terms_ > kMostTerms) {
            return std::nullopt;
        }
        if (draft_.lets.contains(opaque)) {
            return Formula{FormulaKind::Variable, dtypeOfName(*opaque)};
        }
        return opaque->op != Op::None ? readOperator(*opaque) : readCall(*opaque);
    }

private:
    static constexpr int kMostTerms = 1000;

    /// That of the first cast or load in its value.
    std::string dtypeOfName(const py::Opaque& name) {
        const std::span<const Value> arguments = pykernel::argumentsOf(name);
        if (name.word == "cast") {
            return dtypeNameOf(arguments[1]);
        }
        const std::array sides{name.left, name.right};
        for (const Value part :
             name.op == Op::None ? arguments.last(std::min<std::size_t>(arguments.size(), 2)) : sides) {
            const auto* opaque = part.as<py::Opaque>();
            const pykernel::Part* element = loadOf(draft_, part);
            std::string dtype = element != nullptr                            ? dtypeNameOf(element->buffer->dtype)
                                : opaque != nullptr && ++terms_ <= kMostTerms ? dtypeOfName(*opaque)
                                                                              : "";
            if (!dtype.empty()) {
                return dtype;
            }
        }
        return {};
    }

    std::optional<Formula> readOperator(const py::Opaque& term) {
        constexpr std::array kVectorOps{Op::Add,    Op::Sub,   Op::Mult,   Op::Div,
                                        Op::BitAnd, Op::BitOr, Op::LShift, Op::RShift};
        if (term.op == Op::USub) {
            return combined(Op::Mult, read(term.left), Formula{.number = -1});
        }
        if (term.op == Op::Invert) {
            return appliedTo("bitwise_not", read(term.left));
        }
        return std::ranges::count(kVectorOps, term.op) > 0 ? combined(term.op, read(term.left), read(term.right))
                                                           : std::nullopt;
    }

    std::optional<Formula> readCall(const py::Opaque& term) {
        constexpr std::array<std::string_view, 7> kUnary{"exp", "log", "sqrt", "rsqrt", "abs", "fabs", "bitwise_not"};
        const std::span<const Value> arguments = pykernel::argumentsOf(term);
        const std::string_view word = term.word;
        if (word == "cast") {
            return converted(read(arguments[0]), dtypeNameOf(arguments[1]));
        }
        if (arguments.size() == 1 && (word == "infinity" || word.ends_with("_value"))) {
            return Formula{FormulaKind::Constant, dtypeNameOf(arguments[0])};
        }
        if (arguments.size() == 1 && std::ranges::count(kUnary, word) > 0) {
            const auto result = appliedTo(word, read(arguments[0]));
            return result && word == "abs" && result->dtype.find("float") == std::string::npos ? std::nullopt : result;
        }
        if (arguments.size() == 2 && (word == "max" || word == "Max" || word == "min" || word == "Min")) {
            return readExtreme(word.ends_with('x'), arguments);
        }
        // What else has no arguments is the index of a loop or a core, or a symbol.
        const bool isVariable = word.empty() || word == "symbolic";
        return isVariable ? std::optional(Formula{FormulaKind::Variable, "int32"}) : std::nullopt;
    }

    std::optional<Formula> readExtreme(bool isMax, std::span<const Value> arguments) {
        auto result = combined(Op::None, read(arguments[0]), read(arguments[1]));
        for (std::size_t side = 0; isMax && result && side < result->operands.size(); ++side) {
            if (result->operands[side].number == 0 && result->operands[1 - side].kind == FormulaKind::Load) {
                return appliedTo("relu", result->operands[1 - side]);
            }
        }
        return result;
    }

    const Draft& draft_;
    int terms_ = 0;
};

}  // namespace

std::optional<Formula> formulaOf(const Draft& draft, Value value, const pykernel::Buffer& target) {
    return converted(FormulaReader(draft).read(value), dtypeNameOf(target.dtype));
}

bool mayBeRearranged(const Formula& formula) {
    return isIndexType(formula.dtype) && std::ranges::count(formula.operands, FormulaKind::Binary, &Formula::kind) > 0;
}

}  // namespace tileplan::tilelang_ascend
