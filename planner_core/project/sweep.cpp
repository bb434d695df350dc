#include "planner_core/project/sweep.h"

#include <charconv>
#include <mutex>

#include <fmt/format.h>

#include "planner_core/base/parallel.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

namespace {

/// What a Chinese input method types, which typedValue() leaves between quoted strings.
constexpr std::string_view kWideComma = "，";

/// Splits at the commas that stand outside brackets and quotes.
std::vector<std::string_view> splitList(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote != 0) {
            quote = c == quote ? '\0' : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if ((c == ',' || text.substr(at).starts_with(kWideComma)) && depth == 0) {
            parts.push_back(trimmed(text.substr(start, at - start)));
            start = at + (c == ',' ? 1 : kWideComma.size());
        } else {
            depth +=
                static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(c == ')' || c == ']' || c == '}');
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    return parts;
}

std::optional<int> wholeNumber(std::string_view text) {
    text = trimmed(text);
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

[[noreturn]] void tooManyPoints() {
    throw InputError(Message("a sweep has at most {} points", formatGrouped(kMaxSweepPoints)));
}

/// Returns false if the text does not begin as a range does.
bool appendRange(std::string_view text, std::vector<std::string>& values) {
    const std::size_t dots = text.find("..");
    const auto first = dots == std::string_view::npos ? std::nullopt : wholeNumber(text.substr(0, dots));
    if (!first) {
        return false;
    }
    const std::string_view rest = text.substr(dots + 2);
    const std::size_t colon = rest.find(':');
    const auto last = wholeNumber(rest.substr(0, colon));
    const auto step = colon == std::string_view::npos ? 1 : wholeNumber(rest.substr(colon + 1));
    if (!last || !step || *step < 1 || *last < *first) {
        throw InputError(Message("cannot read the range '{}'; write it like 64..256:32", text));
    }
    for (std::int64_t value = *first; value <= *last; value += *step) {
        if (values.size() == kMaxSweepPoints) {
            tooManyPoints();
        }
        values.push_back(std::to_string(value));
    }
    return true;
}

std::vector<SweepRun> pointsOf(const std::vector<SweepAxis>& axes) {
    std::size_t total = 1;
    for (const SweepAxis& axis : axes) {
        if (std::ranges::count(axes, axis.name, &SweepAxis::name) > 1) {
            throw InputError(Message("{} is swept twice", axis.name));
        }
        total *= axis.values.size();
        if (total > kMaxSweepPoints) {
            tooManyPoints();
        }
    }
    std::vector<SweepRun> runs(total);
    for (std::size_t index = 0; index < total; ++index) {
        std::size_t stride = total;
        for (const SweepAxis& axis : axes) {
            stride /= axis.values.size();
            runs[index].point[axis.name] = axis.values[index / stride % axis.values.size()];
        }
    }
    return runs;
}

/// Nothing is an error here but what every point has in common.
void checkRuns(const std::vector<SweepRun>& runs, const std::vector<SweepAxis>& axes,
               const std::exception_ptr& firstError) {
    if (firstError && std::ranges::none_of(runs, [](const SweepRun& run) { return run.kernel != nullptr; })) {
        std::rethrow_exception(firstError);
    }
    for (const SweepAxis& axis : axes) {
        const auto hasParameter = [&](const SweepRun& run) {
            return run.kernel && std::ranges::count(run.kernel->parameters, axis.name, &Parameter::name) > 0;
        };
        if (!runs.empty() && std::ranges::none_of(runs, hasParameter)) {
            throw InputError(Message("the kernel has no parameter '{}' to sweep", axis.name));
        }
    }
}

std::vector<SweepRun> judgePoints(const CheckRequest& request, const std::vector<SweepAxis>& axes,
                                  const std::function<Checked(const CheckRequest&, SweepRun&)>& judge,
                                  const SweepProgress& progress, const std::stop_token& stop) {
    std::vector<SweepRun> runs = pointsOf(axes);
    std::exception_ptr firstError;
    std::mutex progressLock;
    std::size_t done = 0;
    const auto solvePoint = [&](std::size_t index) {
        SweepRun& run = runs[index];
        CheckRequest own = request;
        own.storedValues = request.read.defines;
        for (const auto& [name, value] : run.point) {
            own.read.defines[name] = value;
        }
        try {
            Checked checked = judge(own, run);
            run.outcome = std::move(checked.outcome);
            run.hasSeveralCalls = checked.verdicts.size() > 1;
            Kernel kernel = *checked.kernel;
            kernel.trace.reset();
            kernel.sourceMap.reset();
            run.kernel = std::make_shared<const Kernel>(std::move(kernel));
        } catch (const InputError& error) {
            run.error = error.shown();
            if (index == 0) {
                firstError = std::current_exception();
            }
        }
        if (progress) {
            const std::scoped_lock lock(progressLock);
            progress(++done, runs.size());
        }
    };
    forEachIndex(runs.size(), solvePoint, stop);
    checkRuns(runs, axes, firstError);
    return runs;
}

}  // namespace

std::vector<std::string> parseSweepValues(std::string_view text) {
    std::vector<std::string> values;
    const std::string plain = typedValue(text);
    for (const std::string_view part : splitList(plain)) {
        if (part.empty()) {
            throw InputError(Message("a value is missing in '{}'; write them like 64,128,256", text));
        }
        if (!appendRange(part, values)) {
            values.emplace_back(part);
        }
    }
    return values;
}

std::vector<SweepRun> sweep(const CheckRequest& request, const std::vector<SweepAxis>& axes,
                            const SweepProgress& progress, const std::stop_token& stop) {
    return judgePoints(
        request, axes, [&](const CheckRequest& own, SweepRun& /*run*/) { return check(own, stop); }, progress, stop);
}

std::vector<SweepRun> sweepWithFit(const CheckRequest& request, const std::vector<SweepAxis>& axes,
                                   const RefitOptions& options, const SweepProgress& progress,
                                   const std::stop_token& stop) {
    const auto judge = [&](const CheckRequest& own, SweepRun& run) {
        Refit fitted = refit(own, options, stop);
        run.fit = fitted.state;
        run.full = fitted.full;
        run.reason = fitted.reason;
        run.changes = std::move(fitted.changes);
        run.edits = editsFor(*fitted.checked.kernel, request.edits, fitted.checked.plan);
        return std::move(fitted.checked);
    };
    return judgePoints(request, axes, judge, progress, stop);
}

std::vector<std::size_t> unbeatenRuns(const std::vector<SweepRun>& runs) {
    const auto reaches = [](const SweepRun& a, const SweepRun& b) {
        return std::ranges::equal(a.point, b.point, [](const auto& own, const auto& other) {
            return own.second == other.second ||
                   (wholeNumber(other.second) && wholeNumber(own.second) >= wholeNumber(other.second));
        });
    };
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const SweepRun& run = runs[index];
        if (run.verdict() == Verdict::Accepted &&
            std::ranges::none_of(kept, [&](std::size_t other) { return reaches(runs[other], run); })) {
            std::erase_if(kept, [&](std::size_t other) { return reaches(run, runs[other]); });
            kept.push_back(index);
        }
    }
    return kept;
}

}  // namespace tileplan
