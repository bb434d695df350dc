#pragma once

#include <QAbstractScrollArea>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "planner_core/placement/change.h"
#include "ui/ruler/ruler_state.h"

namespace tileplan::ui {

class RulerScene;
class RulerPointer;
class Glide;

/// Drag data of this type can be dropped on a pool. The payload is the sender's own.
inline constexpr char kNewBufferMimeType[] = "application/x-tileplan-buffer";

/// A ruler for each pool. It shows the state that it is given and changes none of it: what the user does comes out
/// as signals, and the owner answers with the setters.
class RulerView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit RulerView(QWidget* parent = nullptr);
    ~RulerView() override;

    const RulerState& state() const;
    /// Another kernel aborts a drag and drops the selection, the problem and the preview. Zoom stays while the
    /// kernel's name and target do.
    void setPlan(std::shared_ptr<const Kernel> kernel, Plan plan, Outcome outcome,
                 std::shared_ptr<const Comparison> comparison = {});
    void setSelection(std::vector<StorageId> selection);
    /// Highlights outcome.diagnostics[index]; -1 for none.
    void setProblem(int index);
    void setPreview(std::optional<RulerPreview> preview);
    /// For the kernel that is shown.
    void setWaits(ShownWaits waits);
    /// For the kernel that is shown; null for none.
    void setBaseline(std::shared_ptr<const Baseline> baseline);
    void setOptions(const RulerOptions& options);

    /// Scrolls and pans, without zooming, until the storage is in sight.
    void reveal(StorageId storage);
    /// For two accesses that no wait orders, it also unfolds the pool.
    void zoomToProblem(int index);
    /// With nothing selected, as resetZoom().
    void zoomToSelection();
    /// The pool under the pointer if that has moved since the keys were last used; else the selection's, or the first.
    PoolId currentPool() const;
    /// Of the current pool. Above 1 zooms in.
    void zoomBy(double factor);
    /// By a share of the ruler's width.
    void panBy(double share);
    void resetZoom();

    /// Whether the pool shows address against program order. Only a kernel with lifetimes unfolds.
    bool isUnfolded(PoolId pool) const;
    void setUnfolded(PoolId pool, bool unfolded);
    /// As RulerScene has them.
    void setCollapsed(PoolId pool, bool collapsed);
    void setWholePool(PoolId pool);

    bool isDragging() const;
    /// Whether a block's edge is being dragged.
    bool isResizing() const;
    /// Either kind.
    void abortDrag();

    /// In viewport() coordinates: where a storage's block is, and where an address lies on a pool's ruler.
    QRect blockRect(StorageId storage) const;
    QPoint pointAt(PoolId pool, Bytes address) const;
    /// The addresses in sight.
    ByteRange visibleRange(PoolId pool) const;
    const RulerScene& scene() const { return *scene_; }

    QSize sizeHint() const override;

signals:
    void selectionRequested(const std::vector<tileplan::StorageId>& selection);
    /// A click on the drawing of outcome.diagnostics[index].
    void problemRequested(int index);
    /// One undo step, such as a nudge by key.
    void changesRequested(const std::vector<tileplan::Change>& changes, const QString& title);

    /// A drag is dragBegan, any number of dragMoved, and then dragCommitted or dragAborted.
    void dragBegan();
    /// All the changes to the plan as it was at dragBegan. Answer with setPlan() before returning.
    void dragMoved(const std::vector<tileplan::Change>& changes);
    void dragCommitted(const QString& title);
    void dragAborted();

    /// A drag of an edge is resizeBegan, any number of resizeMoved, and resizeEnded. It goes on over new kernels.
    void resizeBegan(tileplan::StorageId storage, const std::string& knob);
    /// The size of one version that is asked for.
    void resizeMoved(tileplan::Bytes bytes);
    void resizeEnded(bool isKept);

    /// `storage` is kNoStorage on a pool's free bytes or heading; otherwise it is selected by now.
    void menuRequested(const QPoint& globalPosition, tileplan::PoolId pool, tileplan::StorageId storage);
    /// A double click or Enter.
    void offsetEditRequested(tileplan::StorageId storage);
    /// `offset` is aligned.
    void bufferDropped(const QByteArray& payload, tileplan::PoolId pool, tileplan::Bytes offset);
    /// After setUnfolded().
    void foldingChanged();
    /// A pool has been given the whole window, or none has it any more.
    void wholeWindowWanted(bool wanted);
    /// A click on a step or a wait of the unfolded view.
    void lineRequested(const tileplan::SourcePos& where);
    /// Why something could not be done, for the status bar. Plain text.
    void refused(const QString& reason);

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    friend class RulerPointer;

    /// After any change to the scene.
    void refresh();
    /// Makes the change, and lets the blocks that it moves glide.
    void changeShown(const std::function<void()>& change);
    void fitScene();
    void scrollToPool(PoolId pool);
    void scrollToArrow(PoolId pool, int problem);
    void zoomTo(PoolId pool, ByteRange range);

    std::unique_ptr<RulerScene> scene_;
    std::unique_ptr<RulerPointer> pointer_;
    std::unique_ptr<Glide> glide_;
    /// What wholeWindowWanted() last said.
    bool wantsWholeWindow_ = false;
};

}  // namespace tileplan::ui
