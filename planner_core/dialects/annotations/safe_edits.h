#pragma once

#include "planner_core/dialects/annotations/job.h"

// Which edits of an entry's text change the layout alone, at any parameter values.
namespace tileplan::annotations {

/// Whether its value can be replaced, or the entry deleted, where it stands, in the job's form.
bool canEditInPlace(Job& job, const MapEntry& entry, const Wish& wish);
/// Whether no other code would miss the text that makes the entry.
bool canTakeAway(Job& job, const MapEntry& entry);

}  // namespace tileplan::annotations
