#include <algorithm>
#include <cmath>

#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/wording.h"

// What lies where in a RulerScene.
namespace tileplan::ui {
namespace {

/// A narrower block is hit as if it were this wide.
constexpr double kLeastTarget = 7;

Hit labelHit(const RulerScene::Ruler& ruler, const Outcome& outcome, QPointF point) {
    const PoolId pool = ruler.model.pool;
    for (int index = 0; index < std::ssize(ruler.layout.labels); ++index) {
        const Label& label = ruler.layout.labels[index];
        if (!label.rect.contains(point)) {
            continue;
        }
        if (label.kind == Label::Kind::Note) {
            return {Hit::Kind::Problem, pool, label.problem,
                    outcome.diagnostics[label.problem].range.value_or(ByteRange{})};
        }
        if (label.kind == Label::Kind::Region) {
            return {Hit::Kind::Region, pool, -1, label.range};
        }
        return label.block >= 0 ? Hit{Hit::Kind::Block, pool, label.block, label.range}
                                : Hit{Hit::Kind::Group, pool, index, label.range};
    }
    return {};
}

/// Of the pieces under the point, the narrowest, since a wide one can be had elsewhere; then the nearest.
Hit pieceHit(const PoolLayout& layout, QPointF point) {
    const Piece* best = nullptr;
    const auto rank = [&](const Piece& piece) {
        return std::pair(piece.rect.width() >= kLeastTarget, std::abs(piece.rect.center().x() - point.x()));
    };
    for (const Piece& piece : layout.pieces) {
        const double grow = std::max(0.0, (kLeastTarget - piece.rect.width()) / 2);
        if (piece.rect.adjusted(-grow, -0.5, grow, 0.5).contains(point) &&
            (best == nullptr || rank(piece) < rank(*best))) {
            best = &piece;
        }
    }
    return best == nullptr ? Hit{} : Hit{Hit::Kind::Block, layout.pool, best->block, best->range};
}

/// The narrowest under the point; null if there is none.
const TheirPiece* pieceAt(const std::vector<TheirPiece>& pieces, QPointF point) {
    const TheirPiece* best = nullptr;
    for (const TheirPiece& piece : pieces) {
        const double grow = std::max(0.0, (kLeastTarget - piece.rect.width()) / 2);
        if (piece.rect.adjusted(-grow, -0.5, grow, 0.5).contains(point) &&
            (best == nullptr || piece.rect.width() < best->rect.width())) {
            best = &piece;
        }
    }
    return best;
}

Hit stripHit(const PoolLayout& layout, const RulerState& state, QPointF point) {
    if (const TheirPiece* piece = pieceAt(layout.theirPieces, point)) {
        const Counterpart& theirs = state.shownComparison()->theirs[piece->index];
        return {Hit::Kind::Theirs, layout.pool, piece->index, theirs.bytes ? theirs.range() : ByteRange{}};
    }
    const TheirPiece* ghost = pieceAt(layout.ghosts, point);
    return ghost == nullptr
               ? Hit{}
               : Hit{Hit::Kind::Ghost, layout.pool, ghost->index, state.baseline->ghosts[ghost->index].range};
}

/// The step of the piece's access that is nearest to a height, if one is near enough; else -1.
int accessAt(const Timeline& timeline, int piece, double y) {
    int step = -1;
    double nearest = std::max(3.0, timeline.rowHeight() / 2);
    for (const Timeline::Mark& mark : timeline.marks) {
        if (const double distance = std::abs(mark.rect.center().y() - y); mark.piece == piece && distance <= nearest) {
            nearest = distance;
            step = mark.step;
        }
    }
    return step;
}

Hit timelineHit(const PoolLayout& layout, QPointF point) {
    const std::optional<Timeline>& timeline = layout.timeline;
    if (!timeline || timeline->steps.empty() || point.y() < timeline->chart.top() ||
        point.y() > timeline->chart.bottom()) {
        return {};
    }
    for (const Timeline::Arrow& arrow : timeline->arrows) {
        const auto isOn = [&](const Timeline::Event& event) { return event.label.contains(point); };
        if ((arrow.apex() - point).manhattanLength() <= kLeastTarget + 2 ||
            (arrow.problem == timeline->problem && std::ranges::any_of(timeline->events, isOn))) {
            return {Hit::Kind::Problem, layout.pool, arrow.problem};
        }
    }
    for (int index = 0; index < std::ssize(timeline->waits); ++index) {
        const Timeline::WaitLine& wait = timeline->waits[index];
        const auto isOn = [&](const auto& ends) { return ends.first <= point.x() && point.x() <= ends.second; };
        if (wait.label.contains(point) ||
            (std::abs(wait.y - point.y()) <= 2 && std::ranges::any_of(wait.stretches, isOn))) {
            return {Hit::Kind::Wait, layout.pool, index};
        }
    }
    // Narrow pieces come last, and are on top.
    for (auto span = timeline->spans.crbegin(); span != timeline->spans.crend(); std::advance(span, 1)) {
        if (span->rect.contains(point)) {
            const Piece& piece = layout.pieces[span->piece];
            return {Hit::Kind::Block, layout.pool, piece.block, piece.range,
                    accessAt(*timeline, span->piece, point.y())};
        }
    }
    return {Hit::Kind::Step, layout.pool, timeline->stepAt(point.y())};
}

Hit trackHit(const RulerScene::Ruler& ruler, const Pool& pool, QPointF point) {
    const PoolLayout& layout = ruler.layout;
    for (const Region& region : pool.reserved) {
        if (layout.axis.shows(region.range) && layout.span(region.range, layout.bar).contains(point)) {
            return {Hit::Kind::Region, layout.pool, -1, region.range};
        }
    }
    for (const Hole& hole : ruler.model.holes) {
        if (layout.axis.shows(hole.range) && layout.span(hole.range, hole.lanes).contains(point)) {
            return {Hit::Kind::Hole, layout.pool, -1, hole.range};
        }
    }
    for (const auto& [rect, kind] :
         {std::pair(layout.wholeButton, Hit::Kind::WholeButton),
          std::pair(layout.collapsed ? layout.heading : layout.collapseButton, Hit::Kind::CollapseButton),
          std::pair(layout.overview.adjusted(0, -3, 0, 3), Hit::Kind::Overview),
          std::pair(layout.resetButton, Hit::Kind::ResetButton),
          std::pair(layout.unfoldButton, Hit::Kind::UnfoldButton), std::pair(layout.heading, Hit::Kind::Heading),
          std::pair(layout.scale, Hit::Kind::Scale)}) {
        if (rect.width() > 0 && rect.contains(point)) {
            return {kind, layout.pool};
        }
    }
    return {Hit::Kind::Background, layout.pool};
}

}  // namespace

Hit RulerScene::hitAt(QPointF point) const {
    if (!state_.kernel) {
        return {};
    }
    for (const Ruler& ruler : rulers_) {
        if (ruler.closeUp && ruler.closeUp->card.contains(point)) {
            return {Hit::Kind::Problem, ruler.model.pool, ruler.closeUp->problem};
        }
        if (point.y() >= ruler.layout.heading.top() - 6 &&
            point.y() < ruler.bottom() + (ruler.layout.collapsed ? 0 : 6)) {
            for (const Hit& hit : {labelHit(ruler, shown().outcome, point), pieceHit(ruler.layout, point),
                                   timelineHit(ruler.layout, point), stripHit(ruler.layout, state_, point)}) {
                if (hit.kind != Hit::Kind::Nothing) {
                    return hit;
                }
            }
            return trackHit(ruler, state_.kernel->pools[ruler.model.pool], point);
        }
    }
    return labelHit(notices_, shown().outcome, point);
}

std::vector<StorageId> RulerScene::storagesIn(const QRectF& rect) const {
    std::vector<StorageId> found;
    for (const Ruler& ruler : rulers_) {
        const PoolLayout& layout = ruler.layout;
        const auto add = [&](int block) { found.push_back(shown().outcome.blocks[block].storage); };
        for (const Piece& piece : layout.pieces) {
            if (piece.rect.intersects(rect)) {
                add(piece.block);
            }
        }
        // Not every block that is too narrow to see has a piece of its own.
        for (const Seat& seat : ruler.model.seats) {
            const QRectF place = layout.span(seat.range, seat.lanes);
            if (place.width() <= kLeastWidth && layout.axis.shows(seat.range) && place.intersects(rect)) {
                add(seat.block);
            }
        }
        if (layout.timeline) {
            for (const Timeline::Span& span : layout.timeline->spans) {
                if (span.rect.intersects(rect)) {
                    add(layout.pieces[span.piece].block);
                }
            }
        }
        for (const Label& label : layout.labels) {
            if (label.rect.intersects(rect)) {
                found.insert(found.end(), label.members.begin(), label.members.end());
                if (label.block >= 0) {
                    add(label.block);
                }
            }
        }
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

QRectF RulerScene::rectOf(StorageId storage) const {
    if (storage < 0 || storage >= std::ssize(selected_)) {
        return {};
    }
    const Ruler* ruler = rulerFor(state_.kernel->storages[storage].pool);
    return ruler == nullptr ? QRectF() : ruler->layout.rectOf(shown().outcome, storage);
}

QString RulerScene::explain(const Hit& hit) const {
    const NumberFormat format = state_.options.format;
    const QString bytes = extentText(hit.range, format);
    switch (hit.kind) {
        case Hit::Kind::Block:
            return (hit.step < 0 ? QString() : describeStep(*state_.kernel, hit.step) + u'\n') +
                   describe(shown(), shown().outcome.blocks[hit.index], format).join(u'\n');
        case Hit::Kind::Ghost:
            return describe(shown(), *state_.baseline, hit.index, format);
        case Hit::Kind::Problem: {
            const Diagnostic& problem = shown().outcome.diagnostics[hit.index];
            return (oneLine(problem.message.withoutRequest().shown()) + u'\n' + oneLine(problem.cause.shown()))
                .trimmed();
        }
        case Hit::Kind::Theirs:
            return describe(shown(), state_.shownComparison()->theirs[hit.index], format).join(u'\n');
        case Hit::Kind::Hole:
            return (rulerFor(hit.pool)->model.use.isEstimate ? Ui::tr("Free, by estimate: %1") : Ui::tr("Free: %1"))
                .arg(bytes);
        case Hit::Kind::Region: {
            const Region& region =
                *std::ranges::find(state_.kernel->pools[hit.pool].reserved, hit.range, &Region::range);
            return labelled(oneLine(region.name), bytes) +
                   (region.claimant.empty() ? QString()
                                            : u'\n' + Ui::tr("Taken by %1").arg(oneLine(region.claimant.shown())));
        }
        case Hit::Kind::Group:
            return hit.range.empty() ? Ui::tr("Click to select them one after another.")
                                     : bytes + u'\n' + Ui::tr("Click to zoom in.");
        case Hit::Kind::Step: {
            const Timeline& timeline = *rulerFor(hit.pool)->layout.timeline;
            const Bytes live =
                timeline.liveBytes[std::ranges::find(timeline.steps, hit.index) - timeline.steps.begin()];
            return describeStep(*state_.kernel, hit.index) + u'\n' + Ui::tr("%1 is live.").arg(sizeText(live, format));
        }
        case Hit::Kind::Wait:
            return rulerFor(hit.pool)->layout.timeline->waits[hit.index].tip;
        case Hit::Kind::UnfoldButton:
            return Ui::tr("Address against program order (T)");
        case Hit::Kind::CollapseButton:
            return isCollapsed(hit.pool) ? Ui::tr("Show this pool (C)") : Ui::tr("Collapse this pool (C)");
        case Hit::Kind::WholeButton:
            return hit.pool == whole_ ? Ui::tr("Show the panels and the other pools again (Z)")
                                      : Ui::tr("Give this pool the whole window (Z)");
        case Hit::Kind::Heading:
            // In a narrow window the heading cuts this short.
            return oneLine(state_.kernel->policy->describePool(*state_.kernel, shown().outcome, hit.pool));
        case Hit::Kind::Overview:
            return Ui::tr("The whole pool. Drag to pan.");
        case Hit::Kind::ResetButton:
            return Ui::tr("Show the whole pool (0)");
        default:
            return {};
    }
}

}  // namespace tileplan::ui
