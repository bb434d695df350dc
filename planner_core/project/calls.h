#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/kernel/program.h"
#include "planner_core/placement/outcome.h"

// A kernel as each of the file's own calls makes it.
namespace tileplan {

struct ReadCall {
    OwnCall call;
    /// Null if it cannot be read; `error` then says why.
    std::shared_ptr<const Kernel> kernel;
    Message error;
};

/// Immutable.
struct ReadCalls {
    /// In order. If there is any, one has a kernel.
    std::vector<ReadCall> all;
    /// The doubt that there may be more.
    std::optional<Diagnostic> cut;
    /// The kernel is judged with ReadRequest::defaultsFirst, so it is none of these, and they change no verdict.
    bool areAside = false;
};

struct CallVerdict {
    OwnCall call;
    Verdict verdict = Verdict::Undecided;
    /// As isClean().
    bool isClean = false;
};

/// Reads request.kernel at each call that builds it. Throws InputError if none can be read, or Cancelled.
std::shared_ptr<const ReadCalls> readCalls(const Program& program, const ReadRequest& request,
                                           const std::stop_token& stop);

/// The problem to show with one call, for another that fares worse. `first` is that call's gravest problem, if it can
/// be read.
Diagnostic problemOfCall(const ReadCalls& calls, const ReadCall& other, const Diagnostic* first);
/// Whether problemOfCall() or ReadCalls::cut has made it.
constexpr bool isAboutCalls(Code code) {
    return code == Code::RejectedCall || code == Code::UndecidedCall;
}

/// Puts it last among those of its severity, and brings the verdict up to date. Returns its index.
std::size_t addProblem(Outcome& outcome, Diagnostic problem);
/// Rejected before undecided, and that before accepted.
Verdict graver(Verdict a, Verdict b);

}  // namespace tileplan
