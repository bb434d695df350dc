#pragma once

#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "planner_core/project/comparison.h"
#include "ui/base/strings.h"
#include "ui/ruler/shown_waits.h"
#include "ui/theme/numbers.h"

namespace tileplan::ui {

/// What the user has chosen to see.
struct RulerOptions {
    NumberFormat format = NumberFormat::Hex;
    /// The bank overlay.
    bool banks = false;
    /// Problems of Severity::Hint.
    bool hints = true;
    /// Pools that hold nothing too, as places to drop new buffers.
    bool emptyPools = false;
    /// Dragging snaps to neighbours and ends. Ctrl or Alt inverts this.
    bool snap = true;

    bool operator==(const RulerOptions&) const = default;
};

/// A plan that is shown in place of the real one: a fix under the pointer, or what "Make it fit" found.
struct RulerPreview {
    Plan plan;
    Outcome outcome;
    /// Arrows lead from old places to new.
    bool arrows = false;
    std::shared_ptr<const Comparison> comparison;
};

/// An earlier layout of the kernel, which is drawn under the present one.
struct Baseline {
    struct Ghost {
        QString name;
        PoolId pool = kNoPool;
        ByteRange range;
        /// Today's buffer of that name; kNoStorage if it is gone.
        StorageId storage = kNoStorage;
    };

    /// Or else it is the file as it was opened.
    bool isOfHead = false;
    /// Each buffer that had a place.
    std::vector<Ghost> ghosts;
    /// Those that it lacks, rising.
    std::vector<StorageId> added;

    QString caption() const { return isOfHead ? QStringLiteral("HEAD") : Ui::tr("as opened"); }
};

/// All that the rulers show.
struct RulerState {
    /// Null shows nothing.
    std::shared_ptr<const Kernel> kernel;
    Plan plan;
    Outcome outcome;
    /// The last is the current one.
    std::vector<StorageId> selection;
    /// An index into outcome.diagnostics; -1 for none.
    int problem = -1;
    std::optional<RulerPreview> preview;
    RulerOptions options;
    /// Of `outcome` with the compiler's output; null if there is none.
    std::shared_ptr<const Comparison> comparison;
    /// They may be those of an earlier plan of this kernel.
    ShownWaits waits;
    /// For `kernel`; null if there is none.
    std::shared_ptr<const Baseline> baseline;

    /// The preview's where there is one.
    const Comparison* shownComparison() const { return (preview ? preview->comparison : comparison).get(); }
};

}  // namespace tileplan::ui
