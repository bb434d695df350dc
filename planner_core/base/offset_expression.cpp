#include "planner_core/base/offset_expression.h"

#include <cctype>
#include <numeric>
#include <string>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"

namespace tileplan {

namespace {

/// Exact, so that `1.5K` and `64K / 3 * 3` need no rounding. The denominator is positive.
struct Fraction {
    std::int64_t numerator = 0;
    std::int64_t denominator = 1;
};

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text), rest_(text) {}

    Bytes parse() {
        const Fraction value = shift();
        skipSpace();
        if (!rest_.empty()) {
            fail(Message("'{}' is not expected", rest_));
        }
        if (value.denominator != 1) {
            fail("it is not a whole number of bytes");
        }
        if (value.numerator < 0) {
            fail("it is negative");
        }
        return checked(value.numerator <= kMaxBytes ? std::optional(value.numerator) : std::nullopt);
    }

private:
    static constexpr int kMaxDepth = 64;

    [[noreturn]] void fail(const Message& why) const {
        throw InputError(
            Message("cannot read the offset '{}': {}; write it like 4096, 0x1000, 4K or 0x8000 + 2*4K", text_, why));
    }

    std::int64_t checked(std::optional<std::int64_t> value) const {
        if (!value || *value == INT64_MIN) {
            fail("it is too large");
        }
        return *value;
    }

    std::int64_t times(std::int64_t a, std::int64_t b) const { return checked(checkedMultiply(a, b)); }

    Fraction reduced(std::int64_t numerator, std::int64_t denominator) const {
        if (denominator == 0) {
            fail("it divides by zero");
        }
        const std::int64_t divisor = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
        return {numerator / divisor, denominator / divisor};
    }

    void skipSpace() {
        while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
            rest_.remove_prefix(1);
        }
    }

    /// `token` is in lower case, and matches either case.
    bool take(std::string_view token) {
        skipSpace();
        const auto same = [](char want, char got) { return want == std::tolower(static_cast<unsigned char>(got)); };
        if (!std::ranges::equal(token, rest_.substr(0, token.size()), same)) {
            return false;
        }
        rest_.remove_prefix(token.size());
        return true;
    }

    Fraction shift() {
        Fraction value = sum();
        while (take("<<")) {
            const Fraction places = sum();
            if (places.denominator != 1 || places.numerator < 0 || places.numerator > 62) {
                fail("a shift takes a whole number from 0 to 62");
            }
            value = reduced(times(value.numerator, std::int64_t{1} << places.numerator), value.denominator);
        }
        return value;
    }

    Fraction sum() {
        Fraction value = product();
        while (true) {
            const int sign = take("+") ? 1 : take("-") ? -1 : 0;
            if (sign == 0) {
                return value;
            }
            const Fraction term = product();
            value = reduced(checked(checkedAdd(times(value.numerator, term.denominator),
                                               times(sign * term.numerator, value.denominator))),
                            times(value.denominator, term.denominator));
        }
    }

    Fraction product() {
        Fraction value = factor();
        while (true) {
            if (take("*") || take("×")) {
                const Fraction by = factor();
                value = reduced(times(value.numerator, by.numerator), times(value.denominator, by.denominator));
            } else if (take("/")) {
                const Fraction by = factor();
                value = reduced(times(value.numerator, by.denominator), times(value.denominator, by.numerator));
            } else {
                return value;
            }
        }
    }

    Fraction factor() {
        if (++depth_ > kMaxDepth) {
            fail("it is nested too deeply");
        }
        Fraction value;
        if (take("-")) {
            value = factor();
            value.numerator = -value.numerator;
        } else if (take("(")) {
            value = shift();
            if (!take(")")) {
                fail("a bracket is not closed");
            }
        } else {
            value = number();
        }
        --depth_;
        return reduced(times(value.numerator, unit()), value.denominator);
    }

    std::int64_t unit() {
        if (take("kib") || take("kb") || take("k")) {
            return kKiB;
        }
        if (take("mib") || take("mb") || take("m")) {
            return kKiB * kKiB;
        }
        take("b");
        return 1;
    }

    int digitAt(std::size_t index, int base) const {
        const int c = index < rest_.size() ? std::tolower(static_cast<unsigned char>(rest_[index])) : 0;
        const int digit = c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : base;
        return digit < base ? digit : -1;
    }

    /// A comma counts only between thousands, since "1,5" may mean 1.5.
    bool atSeparator(int base) const {
        const bool thousands = base == 10 && rest_.starts_with(',') && digitAt(1, 10) >= 0 && digitAt(2, 10) >= 0 &&
                               digitAt(3, 10) >= 0 && digitAt(4, 10) < 0;
        return thousands || (rest_.starts_with('_') && digitAt(1, base) >= 0);
    }

    Fraction number() {
        const int base = take("0x") ? 16 : 10;
        if (digitAt(0, base) < 0) {
            fail(rest_.empty() ? "a number is missing" : Message("'{}' is not a number", rest_));
        }
        Fraction value;
        bool afterPoint = false;
        for (;; rest_.remove_prefix(1)) {
            if (const int digit = digitAt(0, base); digit >= 0) {
                value.numerator = checked(checkedAdd(times(value.numerator, base), digit));
                value.denominator = times(value.denominator, afterPoint ? 10 : 1);
            } else if (base == 10 && !afterPoint && rest_.starts_with('.')) {
                afterPoint = true;
            } else if (!atSeparator(base)) {
                return value;
            }
        }
    }

    std::string_view text_;
    std::string_view rest_;
    int depth_ = 0;
};

}  // namespace

Bytes parseOffset(std::string_view text) {
    return Parser(narrowed(text)).parse();
}

}  // namespace tileplan
