#pragma once

#include "planner_core/frontend/cpp/entries.h"
#include "planner_core/kernel/program.h"

// The launches of a kernel, as its calls.
namespace tileplan::ascend_c {

/// Whether it is a further launch of the function of an earlier entry.
bool isLaterLaunch(const std::vector<Entry>& entries, const Entry& entry);
/// As Program::calls. A function's first entry has all its launches; "NAME#2" has only those of its own line.
OwnCalls listLaunches(const Compilation& compilation, const std::vector<Entry>& entries, const Entry& entry);
/// The entry as its launch request.call runs it. Throws InputError if there is none.
std::pair<Entry, OwnCall> chooseLaunch(const Compilation& compilation, const std::vector<Entry>& entries,
                                       const Entry& entry, const ReadRequest& request);

}  // namespace tileplan::ascend_c
