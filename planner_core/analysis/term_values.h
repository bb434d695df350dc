#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "planner_core/kernel/terms.h"

namespace tileplan {

/// Stands for no limit, in either direction.
inline constexpr std::int64_t kEndless = std::int64_t{1} << 60;

/// What is known of a term's value. Both ends are included.
struct TermValue {
    std::int64_t low = -kEndless;
    std::int64_t high = kEndless;
    /// The same for values that are computed in the same way from the same things.
    std::uint64_t print = 0;
    /// It rests on a value that was chosen for an unknown.
    bool isGuess = false;

    static TermValue between(std::int64_t low, std::int64_t high);
    bool isExact() const { return low == high; }
    /// Nothing if it may be 0 or not.
    std::optional<bool> truth() const;
};

/// Works out terms in one pass of one run. It keeps the values that were chosen for unknowns, so a run is consistent.
class TermValues {
public:
    explicit TermValues(const Terms& terms);

    /// For the loop that lies within `depth` others. A loop that is not set may be in any pass.
    void setPass(int depth, TermValue pass);
    /// Gives an Index, which is otherwise any of its values, one of them.
    void setIndex(TermId index, std::int64_t value);
    void assign(TermId variable, TermId value);
    TermValue of(TermId id) {
        return id == kNoTerm ? TermValue() : kept_[id].age >= changed_[kept_[id].level] ? kept_[id].value : renewed(id);
    }
    /// As of(), with other values for some terms: `given(id)` has one, or nothing.
    TermValue of(TermId id, const auto& given) {
        std::unordered_map<TermId, TermValue> done;
        return replaced(id, given, done);
    }
    /// Chooses values for the unknowns in a term, so that it comes as near to `wanted` as it can, and returns what it
    /// then is. Where one side of a comparison is chosen, it lies `margin` past the other. With a margin of 0, the term
    /// alone is chosen, and the unknowns in it stay open.
    std::int64_t choose(TermId id, std::int64_t wanted, std::int64_t margin);

private:
    using Operands = std::array<TermValue, 3>;

    /// A term's level is how often it changes: 0 if only with a choice, then one more than the depth of the innermost
    /// loop that it depends on, and this if it depends on a variable.
    static constexpr int kVariableLevel = 15;

    struct Kept {
        int level = 0;
        std::int64_t age = -1;
        TermValue value;
    };

    static int levelOfPass(std::int64_t depth);
    TermValue renewed(TermId id);
    /// Forgets the values of this level and above.
    void forget(int level);

    TermValue replaced(TermId id, const auto& given, std::unordered_map<TermId, TermValue>& done) {
        if (const std::optional<TermValue> value = given(id)) {
            return *value;
        }
        if (const auto found = done.find(id); found != done.end()) {
            return found->second;
        }
        Operands operands;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const TermId operand = terms_[id].operands[i];
            operands[i] = operand == kNoTerm ? TermValue() : replaced(operand, given, done);
        }
        return done[id] = combine(terms_[id], operands);
    }
    TermValue combine(const Term& term, const Operands& operands) const;
    /// With the value that was chosen for it, if there is one.
    TermValue settled(const TermValue& value) const;
    void chooseOperands(const Term& term, std::int64_t wanted, std::int64_t margin);

    const Terms& terms_;
    std::vector<TermValue> passes_;
    /// By Term::value.
    std::unordered_map<std::int64_t, std::int64_t> indices_;
    std::unordered_map<std::int64_t, TermValue> variables_;
    /// By TermValue::print.
    std::unordered_map<std::uint64_t, std::int64_t> chosen_;
    std::vector<Kept> kept_;
    /// By level: the age from which a kept value holds. The last is the present age.
    std::array<std::int64_t, kVariableLevel + 1> changed_{};
};

}  // namespace tileplan
