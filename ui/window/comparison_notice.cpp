#include "ui/window/comparison_notice.h"

#include <QPushButton>

#include "planner_core/project/comparison_wording.h"
#include "ui/base/strings.h"

namespace tileplan::ui {

ComparisonNotice::ComparisonNotice(const Session& session)
    : Banner("comparison", &Theme::accent),
      session_(session),
      show_(addButton(Ui::tr("Show"), "showComparison", [this] { selectSubject(); })) {
    addButton(Ui::tr("Dismiss"), "dismissComparison", [this] { session_.document.stopComparing(); });
    connect(&session.document, &Document::planChanged, this, &ComparisonNotice::refresh);
    connect(&session.document, &Document::compared, this, [this] {
        if (const auto& comparison = session_.document.comparison();
            comparison && comparison->kind == OutputKind::Error) {
            selectSubject();
        }
    });
}

void ComparisonNotice::refresh() {
    const Document& document = session_.document;
    const std::shared_ptr<const Comparison>& comparison = document.comparison();
    // Another number of lines would move the rulers under the pointer.
    if (document.isDragging()) {
        return;
    }
    show_->setVisible(comparison && (!comparison->differences.empty() || comparison->fault));
    if (!comparison) {
        setTone(&Theme::accent);
        setMessage(document.isComparing() ? Ui::tr("The fault at which the compiler stopped is gone from this plan.")
                                          : "");
    } else {
        const bool isWhole = comparison->kind != OutputKind::Error && comparison->estimates.empty();
        setTone(!comparison->agrees() ? &Theme::warning : isWhole ? &Theme::success : &Theme::accent);
        setMessage(qs(summariseComparison(*comparison)).remove('`'));
    }
}

void ComparisonNotice::selectSubject() {
    const std::shared_ptr<const Comparison> comparison = session_.document.comparison();
    const std::vector<Diagnostic>& problems = session_.document.outcome().diagnostics;
    const int count = static_cast<int>(problems.size());
    for (int step = 1; comparison && step <= count; ++step) {
        const int index = (session_.selection.problem() + step) % count;
        if (comparison->fault ? problems[index] == *comparison->fault
                              : problems[index].code == Code::DiffersFromCompiler) {
            session_.selection.selectProblem(index, comparison->named);
            return;
        }
    }
}

}  // namespace tileplan::ui
