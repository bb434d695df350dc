#pragma once

#include "planner_core/rewrite/python/rewrite_context.h"

// Which edits of an entry's text change the layout alone, at any parameter values.
namespace tileplan::annotations {

/// Whether its value can be replaced, or the entry deleted, where it stands, in the context's form.
bool canEditInPlace(RewriteContext& context, const MapEntry& entry, const EntryEdit& entryEdit);
/// Whether no other code would miss the text that makes the entry.
bool canTakeAway(RewriteContext& context, const MapEntry& entry);

}  // namespace tileplan::annotations
