#include "planner_core/project/grow.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <thread>
#include <utility>

#include "planner_core/base/parallel.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/repair/problem_kinds.h"

namespace tileplan {
namespace {

using GrowClock = std::chrono::steady_clock;

/// Where no larger value can be read, values up to so many times the last that fits are tried.
constexpr std::int64_t kUnreadReach = 4;

std::set<Code> doubtsOf(const Outcome& outcome) {
    std::set<Code> codes;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (isGrave(problem)) {
            codes.insert(problem.code);
        }
    }
    return codes;
}

/// The bytes of all buffers; nothing if some size is not known.
std::optional<Bytes> demandOf(const Outcome& outcome) {
    Bytes total = 0;
    for (const Block& block : outcome.blocks) {
        if (!block.bytes) {
            return std::nullopt;
        }
        total += *block.bytes;
    }
    return total;
}

/// The decimal numbers in its source that a knob may be.
std::set<std::int64_t> numbersIn(const Program* program) {
    std::set<std::int64_t> numbers;
    const SourceFile* source = program != nullptr ? program->source() : nullptr;
    std::int64_t number = 0;
    for (const char letter : source != nullptr ? std::string_view(source->text) : std::string_view()) {
        if (letter >= '0' && letter <= '9') {
            number = std::min(number * 10 + (letter - '0'), kLargestGrown);
        } else if (number > 0) {
            numbers.insert(std::exchange(number, 0));
        }
    }
    numbers.erase(kLargestGrown);
    return numbers;
}

class KnobSearch {
public:
    KnobSearch(CheckRequest request, const Refit& start, const Parameter& knob, const RefitOptions& options,
               GrowClock::time_point deadline, const std::stop_token& stop)
        : request_(std::move(request)),
          start_(start),
          doubts_(start.checked.outcome.verdict == Verdict::Undecided ? doubtsOf(start.checked.outcome)
                                                                      : std::set<Code>()),
          stated_(numbersIn(request_.program)),
          options_(options),
          deadline_(deadline),
          stop_(stop),
          limit_{knob.name, *numberOf(knob)} {}

    /// Nothing if the knob changes no size.
    std::optional<KnobLimit> run() {
        take(limit_.value, start_);
        for (int shift = 1; ceiling_ == 0 && highestTried() < kLargestGrown && refusals_ < 3; shift *= 2) {
            tryValue(std::min(limit_.value << std::min<int>(shift, std::bit_width(std::uint64_t{kLargestGrown})),
                              kLargestGrown));
        }
        if (ceiling_ == 0 && fitting_ >= kLargestGrown) {
            limit_.largest.reset();
            return changesSizes_ ? std::optional(limit_) : std::nullopt;
        }
        for (std::int64_t reached = -1; reached != fitting_ && !isCutShort_;) {
            reached = fitting_;
            narrow(ceiling_ != 0 ? ceiling_
                                 : std::min(kUnreadReach * std::max(fitting_, limit_.value), kLargestGrown) + 1);
            tryStatedNumbers();
        }
        narrow(ceiling_);
        limit_.isProven = limit_.isProven && !isCutShort_;
        if (ceiling_ == 0) {
            const auto next = unread_.upper_bound(fitting_);
            limit_.stoppedBy = "assert";
            limit_.tooLarge = next == unread_.end() ? 0 : next->first;
            limit_.reason = next == unread_.end() ? "" : next->second;
        }
        return changesSizes_ || ceiling_ != 0 || fitting_ == limit_.value ? std::optional(limit_) : std::nullopt;
    }

private:
    std::int64_t highestTried() const { return *tried_.rbegin(); }

    /// An `assert` may list values that are far apart.
    void tryStatedNumbers() {
        for (auto number = stated_.upper_bound(fitting_); number != stated_.end() && ceiling_ == 0 && hasTime();
             ++number) {
            if (!tried_.contains(*number)) {
                tryValue(*number);
            }
        }
    }

    bool hasTime() {
        const bool has = std::ssize(tried_) < kMostGrowTries && GrowClock::now() <= deadline_;
        isCutShort_ = isCutShort_ || !has;
        return has;
    }

    /// Tries the values between the last that fits and `end`, the roundest first. While each can be judged, that is a
    /// binary search. An `assert` mostly lets round values pass, so they also soonest close the range.
    void narrow(std::int64_t end) {
        for (auto step = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(end))); step > 0;
             step /= 2) {
            for (std::int64_t value = roundDown(end - 1, step); value > fitting_; value -= step) {
                end = ceiling_ != 0 ? ceiling_ : end;
                if (value >= end || tried_.contains(value)) {
                    continue;
                }
                if (!hasTime()) {
                    return;
                }
                tryValue(value);
            }
            end = ceiling_ != 0 ? ceiling_ : end;
        }
    }

    void tryValue(std::int64_t value) {
        request_.read = withValue(*start_.checked.kernel, request_.read, limit_.name, std::to_string(value));
        try {
            take(value, refit(request_, options_, stop_));
        } catch (const InputError& error) {
            refuse(value, error.message().shown());
        }
    }

    void refuse(std::int64_t value, std::string why) {
        tried_.insert(value);
        unread_[value] = std::move(why);
        ++refusals_;
    }

    void take(std::int64_t value, const Refit& judged) {
        const Outcome& outcome = judged.checked.outcome;
        changesSizes_ = changesSizes_ || demandOf(outcome) != demandOf(start_.checked.outcome);
        tried_.insert(value);
        const std::set<Code> doubts = doubtsOf(outcome);
        if (outcome.verdict != Verdict::Rejected && demandOf(outcome) && std::ranges::includes(doubts_, doubts)) {
            limit_.largest = fitting_ = value;
            limit_.verdict = outcome.verdict;
            refusals_ = 0;
            return;
        }
        const auto first = std::ranges::find_if(outcome.diagnostics, [&](const Diagnostic& problem) {
            return judged.full != kNoPool ? problem.pool == judged.full : !doubts_.contains(problem.code);
        });
        const std::string reason =
            judged.reason.empty() && first != outcome.diagnostics.end() ? first->message.shown() : judged.reason;
        // What only may pass the end of its pool is too large all the same.
        const bool mayOverflow =
            first != outcome.diagnostics.end() && outcome.verdict == Verdict::Undecided && isMisplacement(*first);
        const PoolId full = mayOverflow ? first->pool : judged.full;
        if (full == kNoPool) {
            refuse(value, reason);
            return;
        }
        ceiling_ = limit_.tooLarge = value;
        limit_.stoppedBy = judged.checked.kernel->pools[full].name;
        // An overlap of the old pins is not why no other pins were found.
        const bool isOfOldPins = judged.reason.empty() && first != outcome.diagnostics.end() && isBadSharing(*first);
        limit_.reason =
            isOfOldPins ? translated("No placement was found that is sure to fit in {}.", limit_.stoppedBy) : reason;
        limit_.isProven = outcome.verdict == Verdict::Undecided || judged.state == FitState::CannotFit;
    }

    CheckRequest request_;
    const Refit& start_;
    /// Those that the kernel has at its own value.
    std::set<Code> doubts_;
    std::set<std::int64_t> stated_;
    const RefitOptions& options_;
    GrowClock::time_point deadline_;
    const std::stop_token& stop_;
    KnobLimit limit_;
    /// The largest value that fits, and the smallest that has no room; 0 for none.
    std::int64_t fitting_ = 0;
    std::int64_t ceiling_ = 0;
    std::set<std::int64_t> tried_;
    /// The values that fail for another reason than room, and how many have since the last that fitted.
    std::map<std::int64_t, std::string> unread_;
    int refusals_ = 0;
    bool changesSizes_ = false;
    bool isCutShort_ = false;
};

}  // namespace

std::vector<KnobLimit> grow(const CheckRequest& request, const GrowOptions& options, const std::stop_token& stop) {
    const GrowClock::time_point end = GrowClock::now() + options.timeLimit;
    const Refit start = refit(request, options.refit, stop);
    CheckRequest varied = request;
    varied.read.kernel = start.checked.kernel->name;
    varied.isListed = true;
    std::vector<Parameter> knobs = start.checked.kernel->parameters;
    std::erase_if(
        knobs, [](const Parameter& one) { return !one.isKnob || numberOf(one) < 1 || numberOf(one) >= kLargestGrown; });
    std::vector<std::optional<KnobLimit>> found(knobs.size());
    const auto growOne = [&](std::size_t index) {
        // Each takes its share of the time that is left.
        const auto turns = static_cast<std::int64_t>(
            (knobs.size() - index - 1) / std::max(1U, std::thread::hardware_concurrency()) + 1);
        const GrowClock::time_point now = GrowClock::now();
        found[index] = KnobSearch(varied, start, knobs[index], options.refit, now + (end - now) / turns, stop).run();
    };
    forEachIndex(knobs.size(), growOne, stop);
    std::vector<KnobLimit> limits;
    for (const std::optional<KnobLimit>& limit : found) {
        if (limit) {
            limits.push_back(*limit);
        }
    }
    return limits;
}

}  // namespace tileplan
