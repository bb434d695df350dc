#pragma once

#include "planner_core/formats/report.h"
#include "planner_core/project/grow.h"
#include "planner_core/project/sweep.h"

// What the command line prints for people. Nothing from a user's file reaches the terminal as a control character.
namespace tileplan {

/// Each pool as a bar above its table, then the problems and the verdict. `additions` is a textAdditions() to put
/// before the verdict.
std::string textReport(const Report& report, const std::string& additions = {});
/// Each as `file:line:column: error: message [code]`, with its cause and its fixes beneath.
std::string textProblems(const Report& report);
/// What report.fit found, and the flags that apply it.
std::string textFit(const Report& report);
/// A note for each new sharing of report.fit, and for each wait that writing the plan inserts.
std::string textAdditions(const Report& report);
/// A note on the line of the call that the report is on; empty if the file makes none.
std::string textCall(const Report& report);
/// "attention.py: flash_attention: rejected: 2 errors"
std::string textVerdict(const Report& report);
std::string textKernels(const std::vector<ListedKernel>& kernels, const std::string& file);
std::string textSweep(const std::vector<SweepRun>& runs, const std::vector<SweepAxis>& axes, const std::string& file);
std::string textLimits(const std::vector<KnobLimit>& limits);

}  // namespace tileplan
