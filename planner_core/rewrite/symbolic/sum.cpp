#include "planner_core/rewrite/symbolic/sum.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan::symbolic {
namespace {

/// Above every offset, and low enough that sums of them do not overflow.
constexpr std::int64_t kTooLarge = 2 * kMaxBytes;

std::int64_t limitedProduct(std::int64_t a, std::int64_t b) {
    return std::min(checkedMultiply(a, b).value_or(kTooLarge), kTooLarge);
}

/// The text with blanks in place of all that stands in brackets.
std::string outsideBrackets(std::string_view text) {
    std::string outside(text);
    int depth = 0;
    for (char& letter : outside) {
        depth -= letter == ')' || letter == ']' ? 1 : 0;
        const bool opens = letter == '(' || letter == '[';
        letter = depth > 0 ? ' ' : letter;
        depth += opens ? 1 : 0;
    }
    return outside;
}

bool isSumOrWeaker(std::string_view text) {
    const std::string outside = outsideBrackets(text);
    return outside.find_first_of("+-<>&|^?=") != std::string::npos || outside.find(" if ") != std::string::npos;
}

/// Such a factor needs no brackets only at the start of a product.
bool divides(std::string_view text) {
    return !isSumOrWeaker(text) && outsideBrackets(text).find_first_of("/%") != std::string::npos;
}

std::string productText(std::vector<std::string> factors) {
    std::ranges::stable_partition(factors, divides);
    for (std::string& factor : factors) {
        if (isSumOrWeaker(factor) || (&factor != factors.data() && divides(factor))) {
            factor = fmt::format("({})", factor);
        }
    }
    return join(factors, " * ");
}

bool takeOut(std::vector<std::string>& factors, const std::string& factor) {
    const auto found = std::ranges::find(factors, factor);
    const bool isThere = found != factors.end();
    factors.erase(found, isThere ? found + 1 : found);
    return isThere;
}

}  // namespace

Sum Sum::constant(std::int64_t number, std::size_t sizes) {
    Sum sum;
    sum.values_.assign(sizes, number);
    sum.add({{}, number});
    return sum;
}

Sum Sum::of(std::string_view text, Values values) {
    const std::string outside = outsideBrackets(text);
    const bool isProduct = !isSumOrWeaker(text) && !divides(text) && outside.find("**") == std::string::npos;
    Product product;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(isProduct ? outside.find('*', begin) : std::string::npos, text.size());
        const std::string factor(trimmed(text.substr(begin, end - begin)));
        std::int64_t number = 0;
        if (std::from_chars(factor.data(), factor.data() + factor.size(), number).ptr ==
            factor.data() + factor.size()) {
            product.coefficient = limitedProduct(product.coefficient, number);
        } else {
            product.factors.push_back(factor);
        }
        begin = end + 1;
    }
    Sum sum;
    sum.values_ = std::move(values);
    sum.add(product);
    return sum;
}

void Sum::add(const Product& product) {
    const auto like = std::ranges::find_if(
        products_, [&](const Product& one) { return std::ranges::is_permutation(one.factors, product.factors); });
    if (like == products_.end()) {
        products_.push_back(product);
    } else {
        like->coefficient += product.coefficient;
    }
    std::erase_if(products_, [](const Product& one) { return one.coefficient == 0; });
}

std::int64_t Sum::coefficientOf(const Product& like) const {
    const auto found = std::ranges::find_if(
        products_, [&](const Product& one) { return std::ranges::is_permutation(one.factors, like.factors); });
    return found == products_.end() ? 0 : found->coefficient;
}

bool Sum::isConstant() const {
    return std::ranges::all_of(products_, [](const Product& one) { return one.factors.empty(); });
}

Sum Sum::operator+(const Sum& other) const {
    Sum sum = *this;
    std::ranges::transform(values_, other.values_, sum.values_.begin(), std::plus());
    for (const Product& product : other.products_) {
        sum.add(product);
    }
    return sum;
}

Sum Sum::operator*(const Sum& other) const {
    Sum sum = constant(0, values_.size());
    std::ranges::transform(values_, other.values_, sum.values_.begin(), limitedProduct);
    for (const Product& own : products_) {
        for (const Product& theirs : other.products_) {
            Product product{own.factors, limitedProduct(own.coefficient, theirs.coefficient)};
            std::ranges::copy(theirs.factors, std::back_inserter(product.factors));
            sum.add(product);
        }
    }
    return sum;
}

Sum Sum::times(std::int64_t factor) const {
    return *this * constant(factor, values_.size());
}

std::optional<Sum> Sum::share(std::int64_t part, std::int64_t whole) const {
    const std::int64_t common = std::gcd(part, whole);
    const std::int64_t divisor = whole / common;
    if (std::ranges::any_of(products_, [&](const Product& one) { return one.coefficient % divisor != 0; })) {
        return std::nullopt;
    }
    Sum sum = *this;
    std::ranges::for_each(sum.products_, [&](Product& one) { one.coefficient /= divisor; });
    std::ranges::for_each(sum.values_, [&](std::int64_t& value) { value /= divisor; });
    return sum.times(part / common);
}

Sum Sum::over(std::int64_t divisor, const Arithmetic& arithmetic) const {
    if (const std::optional<Sum> exact = share(1, divisor)) {
        return *exact;
    }
    std::int64_t common = divisor;
    for (const Product& product : products_) {
        common = std::gcd(common, product.coefficient);
    }
    Values values = values_;
    std::ranges::for_each(values, [&](std::int64_t& value) { value /= divisor; });
    return isConstant() ? constant(values.front(), values.size())
                        : of(fmt::format("{} {} {}", productText({share(1, common)->text()}), arithmetic.division,
                                         divisor / common),
                             values);
}

Sum Sum::roundedUp(std::int64_t step, const Arithmetic& arithmetic) const {
    const bool isRound = std::ranges::all_of(values_, [&](std::int64_t value) { return value % step == 0; });
    return isRound ? *this : (*this + constant(step - 1, values_.size())).over(step, arithmetic).times(step);
}

std::string Sum::spell(std::vector<Product> products) {
    std::ranges::stable_partition(products, [](const Product& one) { return !one.factors.empty(); });
    std::vector<std::string> terms;
    while (!products.empty()) {
        const auto sharersOf = [&](const std::string& factor) {
            return std::ranges::count_if(
                products, [&](const Product& one) { return std::ranges::count(one.factors, factor) > 0; });
        };
        Product first = products.front();
        const auto shared = std::ranges::max_element(first.factors, {}, sharersOf);
        if (shared == first.factors.end() || sharersOf(*shared) < 2) {
            if (first.coefficient != 1 || first.factors.empty()) {
                first.factors.push_back(std::to_string(first.coefficient));
            }
            terms.push_back(productText(first.factors));
            products.erase(products.begin());
            continue;
        }
        const auto hasIt = [&](const Product& one) { return std::ranges::count(one.factors, *shared) > 0; };
        std::vector<Product> inner;
        std::ranges::copy_if(products, std::back_inserter(inner), hasIt);
        std::erase_if(products, hasIt);
        std::vector<std::string> outer;
        for (const std::string& factor : first.factors) {
            std::vector<Product> rest = inner;
            if (std::ranges::all_of(rest, [&](Product& one) { return takeOut(one.factors, factor); })) {
                inner = std::move(rest);
                outer.push_back(factor);
            }
        }
        outer.push_back(spell(inner));
        terms.push_back(productText(outer));
    }
    return terms.empty() ? "0" : join(terms, " + ");
}

std::string Sum::text() const {
    const bool isOneFactor =
        products_.size() == 1 && products_.front().coefficient == 1 && products_.front().factors.size() == 1;
    return isOneFactor ? products_.front().factors.front() : spell(products_);
}

std::string Sum::textOfLargest(std::vector<Sum> sums, const Arithmetic& arithmetic) {
    if (sums.size() == 1) {
        return sums.front().text();
    }
    Sum common;
    for (Product product : std::vector(sums.front().products_)) {
        for (const Sum& sum : sums) {
            product.coefficient = std::min(product.coefficient, sum.coefficientOf(product));
        }
        common.add(product);
        product.coefficient = -product.coefficient;
        std::ranges::for_each(sums, [&](Sum& sum) { sum.add(product); });
    }
    const std::string last = sums.back().text();
    sums.pop_back();
    const std::string largest = fmt::format(fmt::runtime(arithmetic.larger), textOfLargest(sums, arithmetic), last);
    return common.products_.empty() ? largest : spell(common.products_) + " + " + largest;
}

}  // namespace tileplan::symbolic
