#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner_core/kernel/kernel.h"
#include "planner_core/kernel/trace.h"

// A trace with its loops unrolled, and with numbers for its offsets and event ids. docs/maintainers/waits.md has the
// method.
namespace tileplan {

/// The most steps and waits of one run.
inline constexpr std::size_t kMostRunEvents = 400'000;
inline constexpr std::size_t kEventsOfAllRuns = 30'000;

/// Bytes of a storage: those of `span`; or, with a stride, the first `length` of each `stride` bytes of it.
struct Reach {
    ByteRange span;
    Bytes stride = 0;
    Bytes length = 0;

    /// `other` lies `shift` bytes higher than it says.
    bool meets(const Reach& other, Bytes shift = 0) const;
    auto operator<=>(const Reach&) const = default;
};

/// One access, in one pass.
struct Visit {
    /// Indices into Run::events, and into the accesses of that step.
    int event = 0;
    int access = 0;
    /// It may leave the storage. For an access with no Bursts, it is [0, kMaxBytes).
    Reach reach;
    /// With the bytes of the passes that were left out.
    Reach swept;
    /// The outermost loop whose passes widen `swept`, as an index into Trace::scopes; -1 for none.
    int sweptBy = -1;
    /// It touches exactly `reach`, whatever the unknowns are.
    bool isExact = false;
};

/// A step or a wait, in one pass.
struct RunEvent {
    /// Indices into the trace. One is -1.
    int step = -1;
    int wait = -1;
    /// The wait's event id; nothing if it has none, or if that is not known.
    std::optional<std::int64_t> id;
    /// An index into Run::premises; -1 if it needs none.
    int premise = -1;
    /// It happens whatever the unknowns are, on some block.
    bool isCertain = false;
};

/// A condition that is not known and guards no wait. A run holds both of its arms.
struct Premise {
    std::uint64_t condition = 0;
    bool holds = true;
    /// The premise around it, or -1.
    int outer = -1;
};

/// One way through the kernel, for one block and one choice of all that is not known.
struct Run {
    /// In program order.
    std::vector<RunEvent> events;
    std::vector<Visit> visits;
    std::vector<Premise> premises;
    /// Something that was not known was chosen, so the kernel may never take this way.
    bool isGuess = false;
    /// One such choice was to leave a loop early.
    bool leavesByGuess = false;

    /// Whether two events lie in opposite arms of one condition.
    bool exclude(const RunEvent& a, const RunEvent& b) const;
};

struct Runs {
    /// Prefer keptFor<Runs>(), which does it once.
    explicit Runs(const Kernel& kernel) : Runs(*kernel.trace) {}
    /// After the first few, runs are made until they have `enough` events together.
    explicit Runs(const Trace& trace, std::size_t enough = kEventsOfAllRuns);

    /// No two are the same.
    std::vector<Run> all;
    /// False if one was cut off at kMostRunEvents.
    bool areWhole = true;
};

}  // namespace tileplan
