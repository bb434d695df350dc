#pragma once

#include <QUndoStack>
#include <functional>
#include <memory>

#include "ui/document/reading.h"
#include "ui/document/shared_edits.h"

namespace tileplan::ui {

/// All that undo brings back. It holds no kernel and no syntax tree, which a day of reloads would pile up.
struct Revision {
    std::shared_ptr<const Subject> subject;
    SharedEdits edits;
    /// The entries of the source itself, with these values, when the revision was last shown.
    SharedEdits sourceEntries;
    /// Which piece of work it is part of. Opening another kernel starts a new one, which no plan file holds yet.
    int work = 0;
};

/// Edits that set every buffer of the kernel to what its source says.
Edits entriesOf(const Kernel& kernel);
/// `edits` with each offset, count and lock changed as it is from `before` to `after`.
Edits withSameChange(Edits edits, Edits before, Edits after);

/// The undo stack. Each step holds the revision before it and the one after.
class History {
public:
    /// The oldest steps go past this, so that a long day of edits takes no more memory.
    static constexpr int kMaxSteps = 1000;

    using Restore = std::function<void(const std::shared_ptr<Revision>&)>;

    /// `restore` is called with the revision that each push, undo and redo leads to.
    explicit History(Restore restore);

    QUndoStack& stack() { return stack_; }
    /// Steps in a row with the same `gesture`, unless that is 0, become one.
    void push(std::shared_ptr<Revision> before, std::shared_ptr<Revision> after, const QString& title, int gesture = 0);
    /// `written` are now the source's own entries, in place of the `entries` of `subject`. Earlier revisions that
    /// relied on the old entries get them as edits, so that undo leads back past the write. In the same way they get
    /// `replaced`, the source's earlier values.
    void rebase(const Subject& subject, const Edits& entries, const Edits& written, const Defines& replaced);

private:
    Restore restore_;
    QUndoStack stack_;
};

}  // namespace tileplan::ui
