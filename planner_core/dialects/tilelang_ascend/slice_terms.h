#pragma once

#include <optional>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/frontend/python_kernel/term_maker.h"

namespace tileplan::tilelang_ascend {

/// A term, with operators.
struct Amount {
    Terms* terms = nullptr;
    TermId id = kNoTerm;

    std::optional<std::int64_t> value() const { return terms->valueOf(id); }
    Amount with(Term::Op op, Amount other) const { return {terms, terms->binary(op, id, other.id)}; }
    Amount with(Term::Op op, std::int64_t other) const { return with(op, {terms, terms->constant(other)}); }
    Amount operator+(auto other) const { return with(Term::Op::Add, other); }
    Amount operator-(auto other) const { return with(Term::Op::Subtract, other); }
    Amount operator*(auto other) const { return with(Term::Op::Multiply, other); }
    Amount operator/(std::int64_t other) const { return with(Term::Op::Divide, other); }
    Amount operator%(std::int64_t other) const { return with(Term::Op::Modulo, other); }
};

/// A part of a buffer in a pool, in terms of the trace. It has at least two axes; the last two are rows and columns.
struct SliceTerms {
    struct Axis {
        std::int64_t size = 1;
        Amount start;
        Amount extent;
    };

    /// Nothing unless the buffer's shape and dtype are known. An index or an extent that rests on an unknown is taken
    /// to stay within its axis.
    static std::optional<SliceTerms> of(const pykernel::Part& part, int scope, pykernel::TermMaker& maker);

    const Axis& rows() const { return axes.rbegin()[1]; }
    const Axis& columns() const { return axes.back(); }
    Amount constant(std::int64_t value) const;
    Amount bytesOf(Amount elements) const;
    Amount elements() const;
    /// Counted row by row, with no padding.
    Amount firstElement() const;
    /// Which of the buffer's matrices it starts in.
    Amount matrix() const;
    bool startsAtMatrix() const { return rows().start.value() == 0 && columns().start.value() == 0; }
    bool spansMatrix() const {
        return rows().extent.value() == rows().size && columns().extent.value() == columns().size;
    }
    /// Whether other elements lie between its own; nothing if an extent that is not constant decides that.
    std::optional<bool> hasGaps() const;

    /// `count` elements from the first one on.
    Bursts flat(Amount count) const;
    /// The elements that the indices name.
    Bursts asIndexed() const;
    /// So many rows and columns of a matrix that is cut into fractals, from the element `first` of the buffer on.
    Bursts inFractals(Amount first, Amount rowCount, Amount columnCount) const;
    /// The elements from one matrix to the next.
    std::int64_t matrixStride(Fractals fractals) const;
    /// Counted through Fractals::Zn.
    Amount firstInFractals() const;

    std::vector<Axis> axes;
    int bits = 8;
};

}  // namespace tileplan::tilelang_ascend
