#pragma once

#include <optional>

#include "planner_core/analysis/lifetimes.h"

// Whether one buffer's writes destroy what another, on the same bytes, still needs.
namespace tileplan {

/// A storage at its place. The bytes of its partial touches must be its real ones, padding included.
struct Tenant {
    StorageId storage;
    const Life& life;
    ByteRange range;
};

/// Three steps of a Trace, as in Held, and the bytes of the pool that are lost.
struct Clobber {
    int write = -1;
    int overwrite = -1;
    int read = -1;
    ByteRange bytes;
};

/// One that happens whenever its overwrite runs, whichever slices are touched. Loops of unknown length count as long.
std::optional<Clobber> findSureClobber(const Trace& trace, const Tenant& victim, const Tenant& writer);
/// One that the trace does not rule out.
std::optional<Clobber> findPossibleClobber(const Trace& trace, const Tenant& victim, const Tenant& writer);

}  // namespace tileplan
