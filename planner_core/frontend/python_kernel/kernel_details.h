#pragma once

#include <string>
#include <vector>

#include "planner_core/frontend/python_kernel/entry_evaluation.h"

// What the Program adds to the Kernel that a dialect has built.
namespace tileplan::pykernel {

/// The defines that name nothing. Throws InputError for one, unless the request allows them.
std::vector<std::string> checkDefines(const ReadRequest& request, const EntryPoint& entry, EntryEvaluation& evaluation,
                                      const CallSites& callSites);
/// The builders' parameters, the module constants that its layout is computed from, and the unknowns that `kernel`
/// needs.
std::vector<Parameter> listParameters(const EntryPoint& entry, EntryEvaluation& evaluation, const Launch& launch,
                                      const Kernel& kernel);
/// Takes the name of the kernel's own file out of its positions.
void clearOwnFile(Kernel& kernel, const std::string& file);

}  // namespace tileplan::pykernel
