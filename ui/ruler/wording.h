#pragma once

#include <QString>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/placement/arrange.h"
#include "ui/ruler/ruler_state.h"

// The words on the rulers. All are plain text.
namespace tileplan::ui {

/// Text from a user's file, on one line.
QString oneLine(std::string_view text);
QString oneLine(const std::same_as<Message> auto& message) {
    return oneLine(message.shown());
}
QString nameOf(const Kernel& kernel, StorageId storage);
/// "a" for one storage, else "3 buffers".
QString subjectOf(const Kernel& kernel, const std::vector<StorageId>& storages);
/// "a, b and c"; as subjectOf() for more than a few.
QString namesOf(const Kernel& kernel, const std::vector<StorageId>& storages);
/// What stands under a block's name: "2 × 32 KiB", "1–3 × 16 KiB" for a count that the scheduler picks, "size unknown".
QString sizeLine(const Situation& shown, const Block& block, NumberFormat format);
/// "pinned", "free, estimated", "pinned, locked, on V0"
QString stateOf(const Situation& shown, const Block& block);
/// All about a block, a fact a line: for its tooltip and for screen readers.
QStringList describe(const Situation& shown, const Block& block, NumberFormat format);
/// The same for a buffer of the compiler's, with where ours is.
QStringList describe(const Situation& shown, const Counterpart& theirs, NumberFormat format);
/// The same for a buffer of the baseline, with where it is now.
QString describe(const Situation& shown, const Baseline& baseline, int ghost, NumberFormat format);
/// "T.copy on line 52 reads a and writes b."
QString describeStep(const Kernel& kernel, int step);

/// A storage's ties of one kind.
struct TieText {
    /// "alias of"
    QString kind;
    /// "a and b"
    QString names;
    /// "Alias of: a and b"
    QString line;
};
std::vector<TieText> tiesOf(const Situation& shown, StorageId storage);

/// "flag MTE3 → MTE2", "barrier V"
QString waitName(Pipe from, Pipe to);
QString waitName(const Wait& wait);
/// "Before line 18: a flag from MTE3 to MTE2, with id 7"
QString describe(const AddedWait& wait);

/// "2 errors", "1 question", "3 warnings", "1 hint"
QString countText(std::int64_t count, Severity severity);
/// A problem in a few words, to stand beside its drawing.
QString caption(const Situation& shown, const Diagnostic& problem, NumberFormat format);
/// Why the user cannot move a storage, as a sentence; empty if they can.
QString whyImmovable(const Situation& now, StorageId storage);

}  // namespace tileplan::ui
