#pragma once

#include <QObject>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/placement/change.h"
#include "ui/ruler/ruler_state.h"

namespace tileplan::ui {

class Document;

/// What the user is looking at, shared by the rulers and every panel: buffers, a problem, a pool, a line, a preview.
/// Buffers and the problem stay selected while the plan changes and the source is read again.
class Selection : public QObject {
    Q_OBJECT

public:
    /// A glance, such as a fix under the pointer, covers a proposal that waits to be applied.
    enum class Preview { Proposal, Glance };

    Selection(Document& document, QObject* parent);

    /// The last is the current one.
    const std::vector<StorageId>& storages() const { return storages_; }
    StorageId current() const { return storages_.empty() ? kNoStorage : storages_.back(); }
    /// An index into the outcome's diagnostics; -1 for none.
    int problem() const { return problem_; }
    /// The pool that commands for a whole pool apply to: the last that anything was selected in.
    PoolId pool() const { return pool_; }

    void select(std::vector<StorageId> storages);
    /// Also selects its line, and its buffers unless `storages` names others.
    void selectProblem(int index, std::vector<StorageId> storages = {});
    void selectPool(PoolId pool);
    void showLine(const SourcePos& where) { emit lineRequested(where); }

    const std::optional<RulerPreview>& preview() const { return glance_ ? glance_ : proposal_; }
    /// Until it is ended, or the plan changes.
    void showPreview(Preview kind, const std::vector<Change>& changes);
    void endPreview(Preview kind);

signals:
    void changed();
    /// The user went to a problem, as opposed to its index having changed.
    void problemSelected(int index);
    void lineRequested(const tileplan::SourcePos& where);
    void previewChanged();

private:
    void take(std::vector<StorageId> storages);
    void findStoragesAgain();
    void findProblemAgain();

    Document& document_;
    std::vector<StorageId> storages_;
    std::vector<std::string> names_;
    PoolId pool_ = kNoPool;
    int problem_ = -1;
    Diagnostic diagnostic_;
    std::optional<RulerPreview> proposal_;
    std::optional<RulerPreview> glance_;
};

}  // namespace tileplan::ui
