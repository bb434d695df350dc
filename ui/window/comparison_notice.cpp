#include "ui/window/comparison_notice.h"

#include <algorithm>

#include "planner_core/project/comparison_wording.h"
#include "ui/base/strings.h"

namespace tileplan::ui {

ComparisonNotice::ComparisonNotice(const Session& session) : Banner("comparison", &Theme::accent), session_(session) {
    addButton("Dismiss", "dismissComparison", [this] { session_.document.stopComparing(); });
    connect(&session.document, &Document::planChanged, this, &ComparisonNotice::refresh);
    connect(&session.document, &Document::compared, this, &ComparisonNotice::selectSubject);
}

void ComparisonNotice::refresh() {
    const Document& document = session_.document;
    const std::shared_ptr<const Comparison>& comparison = document.comparison();
    // Another number of lines would move the rulers under the pointer.
    if (document.isDragging()) {
        return;
    }
    if (!comparison) {
        setMessage({});
    } else if (document.isErrorOutdated()) {
        setTone(&Theme::accent);
        setMessage(comparison->fault ? "The plan has changed since the compiler's error, but still has such a fault."
                                     : "The fault at which the compiler stopped is gone from this plan.");
    } else {
        const bool isWhole = comparison->kind != OutputKind::Error && comparison->estimates.empty();
        setTone(!comparison->agrees() ? &Theme::warning : isWhole ? &Theme::success : &Theme::accent);
        setMessage(qs(summariseComparison(*comparison).text()).remove('`'));
    }
}

void ComparisonNotice::selectSubject() {
    const std::shared_ptr<const Comparison> comparison = session_.document.comparison();
    if (!comparison || comparison->kind != OutputKind::Error) {
        return;
    }
    const std::vector<Diagnostic>& problems = session_.document.outcome().diagnostics;
    const auto problem = std::ranges::find_if(problems, [&](const Diagnostic& one) {
        return comparison->fault ? one == *comparison->fault : one.code == Code::DiffersFromCompiler;
    });
    if (problem != problems.end()) {
        session_.selection.selectProblem(static_cast<int>(problem - problems.begin()), comparison->named);
    }
}

}  // namespace tileplan::ui
