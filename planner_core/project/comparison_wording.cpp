#include "planner_core/project/comparison_wording.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "planner_core/base/text.h"

namespace tileplan {
namespace {

/// Of one pool, in its problem. The reports and the rulers have them all.
constexpr std::size_t kDifferencesTold = 4;

Message tell(const Comparison& comparison, const Difference& difference) {
    const std::string& name = difference.name;
    const Message ours = formatValue(difference.field, difference.ours);
    const Message theirs = formatValue(difference.field, difference.theirs);
    const auto isNone = [](const Difference::Value& value) { return std::holds_alternative<std::monostate>(value); };
    switch (difference.field) {
        case Difference::Field::Verdict:
        case Difference::Field::Problem:
            return comparison.kind == OutputKind::Error
                       ? Message("the compiler stopped at a fault that tileplan does not find: {}", comparison.message)
                       : Message("the compiler made a layout, but tileplan expects it to stop with {}", ours);
        case Difference::Field::Present:
            return std::get<bool>(difference.ours) ? Message("{} is not in the compiler's output", name)
                                                   : Message("{} is only in the compiler's output", name);
        case Difference::Field::Pool:
            return {"the compiler puts {} in {}, not in {}", name, theirs, ours};
        case Difference::Field::Bytes:
            return {"the compiler gives {} {}, not {}", name, theirs, ours};
        case Difference::Field::Offset:
            break;
    }
    if (name.empty()) {
        return {"the compiler's code uses {}, where tileplan has no buffer", theirs};
    }
    if (isNone(difference.ours)) {
        return {"the compiler has a place for {}, and tileplan has none", name};
    }
    return comparison.byPlace > 0 ? Message("{} starts at {}, and no address in the compiler's code does", name, ours)
                                  : Message("the compiler puts {} at {}, not at {}", name, theirs, ours);
}

Diagnostic problemOfPool(const Kernel& kernel, const Comparison& comparison, std::span<const Difference> differences) {
    Diagnostic problem{.code = Code::DiffersFromCompiler,
                       .pool = differences.front().pool,
                       .storages = comparison.named,
                       .message = tell(comparison, differences.front())};
    std::unordered_set<StorageId> listed(problem.storages.begin(), problem.storages.end());
    std::vector<Message> others;
    for (const Difference& difference : differences) {
        if (difference.storage != kNoStorage && listed.insert(difference.storage).second) {
            problem.storages.push_back(difference.storage);
        }
        if (&difference != differences.data() && others.size() + 1 < kDifferencesTold) {
            others.push_back(tell(comparison, difference));
        }
    }
    for (const Message& other : others) {
        problem.cause += Message("Also, {}.", other);
    }
    if (differences.size() > kDifferencesTold) {
        problem.cause += countOf(std::ssize(differences) - std::ssize(others) - 1, "There is {} more difference.",
                                 "There are {} more differences.");
    }
    problem.cause += entryOf(problem.code).remedy;
    if (!problem.storages.empty()) {
        problem.where = kernel.storages[problem.storages.front()].where;
    }
    if (const std::vector<Counterpart>& theirs = comparison.theirs;
        comparison.kind == OutputKind::Error && !theirs.empty() && theirs.front().pool == problem.pool) {
        const ByteRange shared = theirs.front().range().intersection(theirs.back().range());
        problem.range = shared.empty() ? theirs.front().range() : shared;
    }
    return problem;
}

}  // namespace

std::string_view outputKindName(OutputKind kind) {
    return kind == OutputKind::Source ? "source" : kind == OutputKind::Log ? "log" : "error";
}

Phrase fieldName(Difference::Field field) {
    constexpr Phrase kNames[] = {"verdict", "problem", "present", "pool", "bytes", "offset"};
    return kNames[static_cast<int>(field)];
}

Message formatValue(Difference::Field field, const Difference::Value& value) {
    if (const Bytes* number = std::get_if<Bytes>(&value)) {
        return Message::verbatim(*number < 0                          ? std::to_string(*number)
                                 : field == Difference::Field::Offset ? formatHex(*number)
                                                                      : formatSize(*number));
    }
    if (const bool* isThere = std::get_if<bool>(&value)) {
        return *isThere ? "yes" : "no";
    }
    const std::string* text = std::get_if<std::string>(&value);
    return Message::verbatim(text != nullptr ? *text : "-");
}

Message summariseComparison(const Comparison& comparison) {
    if (!comparison.refusal.empty()) {
        return {"Not compared: {}.", comparison.refusal};
    }
    if (comparison.kind == OutputKind::Error) {
        const Message result = !comparison.fault      ? "tileplan does not find this fault."
                               : !comparison.agrees() ? "tileplan finds this fault, but with other numbers."
                               : comparison.fault->severity == Severity::Error ? "tileplan finds the same fault."
                                                                               : "tileplan finds that this can happen.";
        const std::string_view words = comparison.message;
        return {"The compiler stopped: \"{}\". {}", words.substr(0, words.find_last_not_of(".;") + 1), result};
    }
    const Message what = comparison.kind == OutputKind::Source ? "generated source" : "allocator log";
    Message summary("The compiler's {} contradicts nothing.", what);
    if (!comparison.agrees()) {
        summary = Message("The compiler's {} has {}.", what,
                          countOf(std::ssize(comparison.differences), "{} difference", "{} differences"));
    } else if (comparison.estimates.empty()) {
        summary =
            Message("The compiler's {} agrees on {}.", what, countOf(comparison.compared, "{} buffer", "{} buffers"));
    }
    if (!comparison.estimates.empty()) {
        summary += countOf(std::ssize(comparison.estimates), "It has another value for {} of tileplan's estimates.",
                           "It has other values for {} of tileplan's estimates.");
    }
    if (comparison.byPlace > 0) {
        summary += "It has lost the names, so only addresses are compared.";
    }
    return summary;
}

std::vector<Diagnostic> problemsOf(const Kernel& kernel, const Comparison& comparison) {
    const std::vector<Difference>& all = comparison.differences;
    std::vector<Diagnostic> problems;
    for (auto first = all.begin(); first != all.end();) {
        const auto end = std::ranges::upper_bound(all, first->pool, {}, &Difference::pool);
        problems.push_back(problemOfPool(kernel, comparison, {first, end}));
        first = end;
    }
    return problems;
}

}  // namespace tileplan
