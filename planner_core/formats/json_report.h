#pragma once

#include "planner_core/formats/report.h"
#include "planner_core/project/grow.h"
#include "planner_core/project/sweep.h"

// What --json prints: docs/command-line.md. Fields may be added; none may go or change its meaning.
namespace tileplan {

/// A file whose kernels are of a kind that is not read.
struct NotChecked {
    std::string file;
    std::string reason;
};

std::string jsonReport(const Report& report);
std::string jsonReports(const std::vector<Report>& reports, const std::vector<NotChecked>& others);
std::string jsonKernels(const std::vector<ListedKernel>& kernels);
std::string jsonSweep(const std::vector<SweepRun>& runs, const std::string& file);
std::string jsonLimits(const std::vector<KnobLimit>& limits);

}  // namespace tileplan
