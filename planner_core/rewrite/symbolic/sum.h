#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/kernel/source_map.h"

namespace tileplan::symbolic {

/// A number at each of several sizes. The first is the one that is being written.
using Values = std::vector<std::int64_t>;

/// A sum of products of source text, with its value at each size. Like products are gathered.
class Sum {
public:
    static Sum constant(std::int64_t number, std::size_t sizes);
    /// `text` is arithmetic that has these values.
    static Sum of(std::string_view text, Values values);

    const Values& values() const { return values_; }
    bool isConstant() const;

    Sum operator+(const Sum& other) const;
    Sum operator*(const Sum& other) const;
    Sum times(std::int64_t factor) const;
    /// Rounded down.
    Sum over(std::int64_t divisor, const Arithmetic& arithmetic) const;
    /// Itself if it is a multiple at each size.
    Sum roundedUp(std::int64_t step, const Arithmetic& arithmetic) const;
    /// Times `part` over `whole`; nothing unless each product has that share.
    std::optional<Sum> share(std::int64_t part, std::int64_t whole) const;

    /// With common factors taken out: `rows * (dim * 4 + 8)`.
    std::string text() const;
    /// The largest of several, with what they have in common in front.
    static std::string textOfLargest(std::vector<Sum> sums, const Arithmetic& arithmetic);

private:
    struct Product {
        std::vector<std::string> factors;
        std::int64_t coefficient = 1;
    };

    void add(const Product& product);
    std::int64_t coefficientOf(const Product& like) const;
    static std::string spell(std::vector<Product> products);

    std::vector<Product> products_;
    Values values_;
};

}  // namespace tileplan::symbolic
