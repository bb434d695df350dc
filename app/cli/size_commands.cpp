#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/text_report.h"

// The commands that try other values.
namespace tileplan::app {
namespace {

std::vector<SweepRun> sweepOf(const Opened& opened, const Command& command, bool refits) {
    for (const SweepAxis& axis : command.axes) {
        if (command.options.request.defines.contains(axis.name)) {
            printWarning(opened.file, Message("-S {0} takes the place of -D {0}", axis.name));
        }
    }
    std::vector<SweepRun> runs = refits ? sweepWithFit(opened.checkRequest(), command.axes, opened.refitOptions())
                                        : sweep(opened.checkRequest(), command.axes);
    requireValuesTaken(command.options, kernelsOf(runs));
    for (const Kernel* kernel : kernelsOf(runs)) {
        requireCall(command.options, *kernel);
    }
    return runs;
}

void printRuns(const Opened& opened, const Command& command, const std::vector<SweepRun>& runs) {
    printOut(command.json ? jsonSweep(runs, opened.sourceName) : textSweep(runs, command.axes, opened.sourceName));
}

int growTogether(const Opened& opened, const Command& command) {
    const std::vector<SweepRun> runs = sweepOf(opened, command, true);
    std::vector<SweepRun> best;
    for (const std::size_t index : unbeatenRuns(runs)) {
        best.push_back(runs[index]);
    }
    printRuns(opened, command, best);
    if (!best.empty()) {
        return kExitAccepted;
    }
    printNote(opened.file, "none of these points is accepted; `sweep --fit` says why");
    return std::ranges::count(runs, Verdict::Rejected, &SweepRun::verdict) == std::ssize(runs) ? kExitRejected
                                                                                               : kExitUndecided;
}

}  // namespace

int runSweep(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    const std::vector<SweepRun> runs = sweepOf(opened, command, command.refits);
    printRuns(opened, command, runs);
    Verdict verdict = Verdict::Accepted;
    for (const SweepRun& run : runs) {
        verdict = graver(verdict, run.verdict());
    }
    return exitCodeOf(verdict);
}

int runGrow(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    if (!command.axes.empty()) {
        return growTogether(opened, command);
    }
    const Checked checked = opened.checkKernel();
    if (Report report = opened.reportOn(checked); !report.kernel->neededValues().empty()) {
        report.command = command.words;
        printErr(textProblems(report));
        printOut(command.json ? jsonLimits({}) : "");
        return kExitUndecided;
    }
    CheckRequest request = opened.checkRequest();
    request.read.kernel = checked.kernel->name;
    const std::vector<KnobLimit> limits = grow(request, {{opened.pinnedFor(checked)}, command.timeLimit()});
    printOut(command.json ? jsonLimits(limits) : textLimits(limits));
    const auto fitsNowhere = [](const KnobLimit& limit) { return !limit.largest && !limit.stoppedBy.empty(); };
    const auto isSure = [](const KnobLimit& limit) { return limit.verdict == Verdict::Accepted; };
    return !limits.empty() && std::ranges::all_of(limits, fitsNowhere) ? kExitRejected
           : std::ranges::all_of(limits, isSure)                       ? kExitAccepted
                                                                       : kExitUndecided;
}

}  // namespace tileplan::app
