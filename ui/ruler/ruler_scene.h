#pragma once

#include <map>
#include <optional>
#include <set>

#include "ui/ruler/layout/close_up.h"
#include "ui/ruler/overlay.h"
#include "ui/theme/buffer_colours.h"

class QPainter;

namespace tileplan::ui {

struct Theme;

/// The rulers of all pools, laid out one under another, with no widget: the view and the exported pictures share it.
class RulerScene {
public:
    struct Ruler {
        PoolModel model;
        PoolLayout layout;
        std::optional<CloseUp> closeUp;

        double bottom() const { return closeUp ? closeUp->card.bottom() : layout.bottom; }
    };

    explicit RulerScene(const QFont& font, RulerState state = {});

    const RulerState& state() const { return state_; }
    /// The preview where there is one. Only while there is a kernel.
    Situation shown() const;
    bool isSelected(StorageId storage) const { return selected_[storage]; }

    void setPlan(std::shared_ptr<const Kernel> kernel, Plan plan, Outcome outcome,
                 std::shared_ptr<const Comparison> comparison = {});
    void setSelection(std::vector<StorageId> selection);
    void setProblem(int index);
    void setPreview(std::optional<RulerPreview> preview);
    void setWaits(ShownWaits waits);
    void setBaseline(std::shared_ptr<const Baseline> baseline);
    void setOptions(const RulerOptions& options);
    void setFont(const QFont& font);
    /// Bars grow a little where the height allows. The scene may be higher all the same.
    void resize(QSizeF size);
    /// While held, as in a drag, no ruler changes its scale by itself and none gets shorter.
    void hold(bool held);

    /// In the kernel's order of pools.
    const std::vector<Ruler>& rulers() const { return rulers_; }
    /// Null if the pool is not shown.
    const Ruler* rulerFor(PoolId pool) const;
    /// The notes on problems that belong to no pool.
    const PoolLayout& notices() const { return notices_.layout; }
    double height() const { return height_; }

    bool isUnfolded(PoolId pool) const { return unfolded_.contains(pool); }
    void setUnfolded(PoolId pool, bool unfolded);

    bool isCollapsed(PoolId pool) const { return whole_ == kNoPool ? collapsed_.contains(pool) : pool != whole_; }
    /// While a pool has the whole window, opening another gives it to that one, and collapsing it ends that.
    void setCollapsed(PoolId pool, bool collapsed);
    /// The pool that has the whole window, so that the others are collapsed; kNoPool for none.
    PoolId wholePool() const { return whole_; }
    void setWholePool(PoolId pool);
    /// Nothing shows the whole pool again.
    void setWindow(PoolId pool, std::optional<Window> window);
    /// Each returns whether anything changed. `x` stays at its address.
    bool zoom(PoolId pool, double x, double factor);
    bool pan(PoolId pool, double pixels);
    void frame(PoolId pool, ByteRange range);

    Hit hitAt(QPointF point) const;
    /// Those whose blocks or labels touch `rect`.
    std::vector<StorageId> storagesIn(const QRectF& rect) const;
    /// Null if the storage is out of sight.
    QRectF rectOf(StorageId storage) const;
    /// Plain text on what was hit; may be empty.
    QString explain(const Hit& hit) const;

    /// `sight` is the part of the scene that the painter shows.
    void paint(QPainter& painter, const Theme& theme, const Overlay& overlay, const QRectF& sight) const;

private:
    RulerContext context() const { return {shown(), state_, selected_, type_}; }
    void adoptKernel();
    void markSelected();
    void remodel();
    void relayout();
    void growBars();
    double gutterWidth() const;

    RulerState state_;
    Typesetter type_;
    BufferColours colours_;
    std::vector<bool> selected_;
    QSizeF size_{760, 560};
    /// Of the pools that are zoomed.
    std::map<PoolId, Window> windows_;
    std::set<PoolId> unfolded_;
    std::set<PoolId> collapsed_;
    PoolId whole_ = kNoPool;
    bool held_ = false;
    double barGrowth_ = 0;

    Ruler notices_;
    std::vector<Ruler> rulers_;
    /// Only compared.
    const Kernel* modelledFor_ = nullptr;
    double height_ = 0;
};

}  // namespace tileplan::ui
