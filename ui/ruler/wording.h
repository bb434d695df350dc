#pragma once

#include <QString>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/placement/arrange.h"
#include "planner_core/project/comparison.h"
#include "ui/theme/numbers.h"

// The words on the rulers. All are plain text.
namespace tileplan::ui {

/// Text from a user's file, on one line.
QString oneLine(std::string_view text);
QString nameOf(const Kernel& kernel, StorageId storage);
/// "a" for one storage, else "3 buffers".
QString subjectOf(const Kernel& kernel, const std::vector<StorageId>& storages);
/// "a, b and c"; as subjectOf() for more than a few.
QString namesOf(const Kernel& kernel, const std::vector<StorageId>& storages);
/// "≈ " where what a pool is said to use is an estimate; otherwise nothing.
QString estimateMark(const Outcome& outcome, PoolId pool);

/// What stands under a block's name: "2×32K", "1–3×16K" for a count that the scheduler picks, "size unknown".
QString sizeLine(const Situation& shown, const Block& block, NumberFormat format);
/// "pinned", "free, estimated", "pinned, locked, on V0"
QString stateOf(const Situation& shown, const Block& block);
/// All about a block, a fact a line: for its tooltip and for screen readers.
QStringList describe(const Situation& shown, const Block& block, NumberFormat format);
/// The same for a buffer of the compiler's, with where ours is.
QStringList describe(const Situation& shown, const Counterpart& theirs, NumberFormat format);
/// The ties of a storage, as a kind and its other buffers: {"alias of", "a and b"}.
std::vector<std::pair<QString, QString>> tiesOf(const Situation& shown, StorageId storage);

/// "flag MTE3 → MTE2", "barrier V"
QString waitName(Pipe from, Pipe to);
QString waitName(const Wait& wait);
/// "Before line 18: a flag from MTE3 to MTE2, with id 7"
QString describe(const AddedWait& wait);

/// A problem in a few words, to stand beside its drawing.
QString caption(const Situation& shown, const Diagnostic& problem, NumberFormat format);
/// Why the user cannot move a storage, as a sentence; empty if they can.
QString whyImmovable(const Situation& now, StorageId storage);

}  // namespace tileplan::ui
