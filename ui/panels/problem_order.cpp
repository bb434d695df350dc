#include "ui/panels/problem_order.h"

#include <algorithm>

#include "ui/base/strings.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {

QString ProblemGroup::title() const {
    return labelled(countText(std::ssize(problems), severity),
                    qs(Message(entryOf(code).message, Message("a buffer"))).remove('`'));
}

std::vector<ProblemGroup> groupProblems(std::span<const Diagnostic> problems, const QString& words) {
    const QStringList wanted = words.simplified().split(' ', Qt::SkipEmptyParts);
    const auto passes = [&](const Diagnostic& problem) {
        const QString text = qs(problem.message) + ' ' + qs(problem.cause) + ' ' + qs(entryOf(problem.code).name);
        return std::ranges::all_of(wanted,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    std::vector<ProblemGroup> groups;
    for (int index = 0; index < std::ssize(problems); ++index) {
        const Diagnostic& problem = problems[index];
        if (wanted.isEmpty() || passes(problem)) {
            const auto group = std::ranges::find_if(groups, [&](const ProblemGroup& one) {
                return one.code == problem.code && one.severity == problem.severity;
            });
            (group != groups.end() ? *group : groups.emplace_back(ProblemGroup{problem.code, problem.severity}))
                .problems.push_back(index);
        }
    }
    return groups;
}

}  // namespace tileplan::ui
