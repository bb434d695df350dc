#include "planner_core/dialects/tilelang/reader/conditions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "planner_core/frontend/python_kernel/ranges.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Op;
using py::Value;
using Number = std::optional<std::int64_t>;

constexpr std::size_t kMostSamples = 2048;
constexpr std::size_t kMostTerms = 256;
/// A variable with no more values than this is tried at each.
constexpr std::int64_t kSmallDomain = 64;

Number divide(std::int64_t a, std::int64_t b, bool remainder) {
    if (b <= 0) {
        return std::nullopt;
    }
    const std::int64_t rest = a % b + (a % b < 0 ? b : 0);
    return remainder ? rest : a / b - (a % b < 0 ? 1 : 0);
}

/// Nothing where the result is not known, or does not fit.
Number apply(Op op, Number left, Number right) {
    if ((op == Op::And || op == Op::BitAnd) && (left == 0 || right == 0)) {
        return 0;
    }
    if (op == Op::Or && (left.value_or(0) != 0 || right.value_or(0) != 0)) {
        return 1;
    }
    if (!left || !right) {
        return std::nullopt;
    }
    const std::int64_t a = *left;
    const std::int64_t b = *right;
    // clang-format off
    switch (op) {
        case Op::Add: return checkedAdd(a, b);
        case Op::Sub: return Value::integer(py::Integer{a} - b).asInt();
        case Op::Mult: return checkedMultiply(a, b);
        case Op::FloorDiv: return divide(a, b, false);
        case Op::Mod: return divide(a, b, true);
        case Op::LShift: return b >= 0 && b < 62 ? checkedMultiply(a, std::int64_t{1} << b) : std::nullopt;
        case Op::RShift: return b >= 0 && b < 62 ? divide(a, std::int64_t{1} << b, false) : std::nullopt;
        case Op::BitAnd: return a & b;
        case Op::BitOr: return a | b;
        case Op::BitXor: return a ^ b;
        case Op::And: return 1;
        case Op::Or: return 0;
        case Op::Not: return a == 0;
        case Op::USub: return checkedMultiply(a, -1);
        case Op::Eq: return a == b;
        case Op::NotEq: return a != b;
        case Op::Lt: return a < b;
        case Op::LtE: return a <= b;
        case Op::Gt: return a > b;
        case Op::GtE: return a >= b;
        default: return std::nullopt;
    }
    // clang-format on
}

/// Conditions as one list of terms, each after its operands.
class Formula {
public:
    explicit Formula(const Launch& launch) : launch_(launch) {}

    /// Before any add().
    void bind(Value variable, std::int64_t value) { known_[variable.object()] = push({.constant = value}); }

    /// The term of a branch's condition.
    int add(const Scope& branch, bool byForm) {
        if (!byForm || !branch.condition.isOpaque()) {
            return add(branch.condition);
        }
        const auto [atom, isNew] = atoms_.try_emplace(branch.branch, std::ssize(terms_));
        if (isNew) {
            addVariable(Domain{0, 2});
        }
        return atom->second;
    }

    /// The values to try for each variable but the vector core's index.
    std::vector<std::vector<std::int64_t>> candidates() const {
        std::vector<std::vector<std::int64_t>> all;
        for (const Variable& variable : variables_) {
            std::set<std::int64_t> values{0, 1, 2, 3};
            for (const std::int64_t constant : constants_) {
                values.insert({constant - 1, constant, constant + 1});
            }
            if (const std::optional<Domain> domain = variable.domain; domain && domain->end > domain->begin) {
                for (std::int64_t value = domain->begin; value < std::min(domain->end, kSmallDomain); ++value) {
                    values.insert(value);
                }
                values.insert(domain->end - 1);
                std::erase_if(values,
                              [&](std::int64_t value) { return value < domain->begin || value >= domain->end; });
            }
            all.emplace_back(values.begin(), values.end());
        }
        return all;
    }

    /// The value of each term. With no `values`, no variable is known.
    std::vector<Number> evaluate(std::span<const std::int64_t> values, Number core) const {
        std::vector<Number> results(terms_.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            results[variables_[i].term] = values[i];
        }
        for (std::size_t i = 0; i < terms_.size(); ++i) {
            const Term& term = terms_[i];
            if (term.op != Op::None) {
                results[i] = apply(term.op, results[term.left], results[term.right]);
            } else if (term.isCore || term.constant) {
                results[i] = term.isCore ? core : term.constant;
            }
        }
        return results;
    }

private:
    struct Term {
        Op op = Op::None;
        int left = 0;
        int right = 0;
        Number constant;
        bool isCore = false;
    };
    struct Variable {
        int term = 0;
        std::optional<Domain> domain;
    };

    int addVariable(std::optional<Domain> domain) {
        variables_.push_back({static_cast<int>(terms_.size()), domain});
        return push({});
    }

    int push(Term term) {
        terms_.push_back(term);
        return static_cast<int>(terms_.size()) - 1;
    }

    int add(Value value) {
        if (const Number constant = value.asInt()) {
            if (constants_.size() < 16 && *constant > -kMaxBytes && *constant < kMaxBytes) {
                constants_.insert(*constant);
            }
            return push({.constant = constant});
        }
        const py::Object* object = value.object();
        if (const auto known = known_.find(object); known != known_.end()) {
            return known->second;
        }
        const auto* opaque = value.as<py::Opaque>();
        const auto isInteger = [](Value operand) { return operand.isOpaque() || operand.asInt(); };
        const bool unary = opaque != nullptr && (opaque->op == Op::Not || opaque->op == Op::USub);
        if (opaque != nullptr && ++opened_ < kMostTerms && apply(opaque->op, 1, 1) && isInteger(opaque->left) &&
            (unary || isInteger(opaque->right))) {
            const int left = add(opaque->left);
            const int right = unary ? left : add(opaque->right);
            return known_[object] = push({opaque->op, left, right});
        }
        if (object != nullptr && object == launch_.vectorCore.object()) {
            return known_[object] = push({.isCore = true});
        }
        const auto domain = launch_.domains.find(object);
        return known_[object] =
                   addVariable(domain == launch_.domains.end() ? std::nullopt : std::optional(domain->second));
    }

    const Launch& launch_;
    std::vector<Term> terms_;
    std::vector<Variable> variables_;
    std::set<std::int64_t> constants_;
    std::map<const py::Object*, int> known_;
    std::map<std::uint32_t, int> atoms_;
    std::size_t opened_ = 0;
};

/// A guard as terms of a Formula, each with the truth that it must have.
using Tests = std::vector<std::pair<int, bool>>;

bool holds(const Tests& tests, const std::vector<Number>& values) {
    return std::ranges::all_of(
        tests, [&](const auto& test) { return !values[test.first] || (*values[test.first] != 0) == test.second; });
}

/// Whether each condition of `write` is one of `read`'s own.
bool isPartOf(const Guard& write, const Guard& read, bool byForm) {
    return std::ranges::all_of(write, [&](const Scope* needed) {
        return std::ranges::any_of(read, [&](const Scope* given) {
            return given == needed ||
                   (!byForm && given->holds == needed->holds && given->condition.identical(needed->condition));
        });
    });
}

}  // namespace

bool isCovered(const Launch& launch, const Guard& read, std::span<const Guard> writes, bool byForm) {
    if (writes.empty() ||
        std::ranges::any_of(writes, [&](const Guard& write) { return isPartOf(write, read, byForm); })) {
        return !writes.empty();
    }
    Formula formula(launch);
    const auto compile = [&](const Guard& guard) {
        Tests tests;
        for (const Scope* branch : guard) {
            tests.emplace_back(formula.add(*branch, byForm), branch->holds);
        }
        return tests;
    };
    const Tests reading = compile(read);
    std::vector<Tests> writing;
    std::ranges::transform(writes, std::back_inserter(writing), compile);

    const std::vector<std::vector<std::int64_t>> candidates = formula.candidates();
    std::size_t combinations = 1;
    for (const auto& values : candidates) {
        combinations = std::min(combinations * values.size(), kMostSamples + 1);
    }
    std::minstd_rand random(1);
    std::vector<std::int64_t> sample(candidates.size());
    bool isEverRead = false;
    for (std::size_t turn = 0; turn < std::min(combinations, kMostSamples); ++turn) {
        std::size_t rest = turn;
        for (std::size_t i = 0; i < sample.size(); ++i) {
            sample[i] = candidates[i][(combinations > kMostSamples ? random() : rest) % candidates[i].size()];
            rest /= candidates[i].size();
        }
        const std::vector<Number> first = formula.evaluate(sample, 0);
        const std::vector<Number> second = formula.evaluate(sample, 1);
        const auto holdsOnEither = [&](const Tests& tests) { return holds(tests, first) || holds(tests, second); };
        if (holdsOnEither(reading)) {
            isEverRead = true;
            if (std::ranges::none_of(writing, holdsOnEither)) {
                return false;
            }
        }
    }
    // If no sample met the read's condition, nothing has shown that it is covered.
    return isEverRead;
}

std::optional<bool> isEntered(const Launch& launch, const Scope& branch, const Bindings& bindings) {
    Formula formula(launch);
    for (const auto& [variable, value] : bindings) {
        formula.bind(variable, value);
    }
    const int term = formula.add(branch, false);
    const Number value = formula.evaluate({}, std::nullopt)[term];
    return value ? std::optional((*value != 0) == branch.holds) : std::nullopt;
}

bool survives(const Launch& launch, int scope, const Bindings& bindings) {
    for (; scope >= 0; scope = launch.scopes[scope].parent) {
        const Scope& branch = launch.scopes[scope];
        if (branch.kind == TraceScope::Kind::Branch && isEntered(launch, branch, bindings) == false) {
            return false;
        }
    }
    return true;
}

std::vector<bool> findDeadScopes(const Launch& launch) {
    std::vector<bool> dead(launch.scopes.size());
    // What is known in each scope that is still open, the outermost first.
    std::vector<std::pair<int, Ranges>> open{{0, Ranges(launch)}};
    for (int index = 1; index < std::ssize(launch.scopes); ++index) {
        const Scope& scope = launch.scopes[index];
        while (open.back().first != scope.parent) {
            open.pop_back();
        }
        Ranges ranges = open.back().second;
        dead[index] = dead[scope.parent] || scope.passes == 0;
        if (scope.kind == TraceScope::Kind::Branch && scope.condition.isRunTime()) {
            dead[index] = dead[index] || ranges.truthOf(scope.condition) == !scope.holds;
            ranges.assume(scope.condition, scope.holds);
        }
        open.emplace_back(index, std::move(ranges));
    }
    return dead;
}

bool isUnrolled(const Launch& launch, int scope) {
    const Scope& loop = launch.scopes[scope];
    return loop.indices.size() == 1 && loop.arguments.keyword("explicit").value_or(Value()).asInt() == 1 &&
           launch.enclosing(scope, "T.SimdVF") == nullptr && launch.enclosing(scope, "T.SimtVF") == nullptr;
}

std::int64_t copiesOf(const Launch& launch, int scope) {
    std::vector<const Scope*> loops;
    std::int64_t combinations = 1;
    for (int outer = scope; outer >= 0; outer = launch.scopes[outer].parent) {
        if (isUnrolled(launch, outer) && launch.scopes[outer].passes) {
            loops.push_back(&launch.scopes[outer]);
            combinations = std::min<std::int64_t>(
                checkedMultiply(combinations, *loops.back()->passes).value_or(kMaxStorages), kMaxStorages);
        }
    }
    std::int64_t copies = 0;
    for (std::int64_t turn = 0; turn < combinations; ++turn) {
        Bindings bindings;
        std::int64_t rest = turn;
        for (const Scope* loop : loops) {
            bindings.emplace_back(loop->indices.front(), rest % *loop->passes);
            rest /= *loop->passes;
        }
        copies += survives(launch, scope, bindings) ? 1 : 0;
    }
    return copies;
}

}  // namespace tileplan::tilelang
