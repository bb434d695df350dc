#pragma once

#include <QRectF>
#include <QString>
#include <optional>
#include <vector>

#include "ui/base/strings.h"
#include "ui/ruler/layout/axis.h"
#include "ui/ruler/layout/pool_model.h"
#include "ui/ruler/layout/timeline.h"
#include "ui/ruler/layout/typesetter.h"
#include "ui/ruler/ruler_state.h"

// Where everything on a pool's ruler goes, in points of the scene. From the top: the heading, the compiler's layout,
// the scale, the bar, and then all that comes and goes. So nothing that a drag or a zoom does can move the bar from
// under the pointer.
namespace tileplan::ui {

/// The narrowest that anything is drawn.
inline constexpr double kLeastWidth = 3;
/// Between a block and the edge of its lane; between its own edge and its text.
inline constexpr double kLaneInset = 2;
inline constexpr double kTextInset = 5;
/// The room that the button before a pool's name takes.
inline constexpr double kCollapseWidth = 14;
inline constexpr double kTightInset = 1.5;

/// What layout and painting read besides the model.
struct RulerContext {
    Situation shown;
    const RulerState& state;
    /// By storage.
    const std::vector<bool>& selected;
    const Typesetter& type;

    const Block& block(int index) const { return shown.outcome.blocks[index]; }
    const Diagnostic& problem(int index) const { return shown.outcome.diagnostics[index]; }
    bool holdsTwoLines(double height) const { return height > type.height(Face::Name) + type.height(Face::Small); }
    bool isCurrent(StorageId storage) const { return !state.selection.empty() && state.selection.back() == storage; }
    const Comparison* comparison() const { return state.shownComparison(); }
    NumberFormat format() const { return state.options.format; }
    /// The highlighted problem; -1 for none, as in a preview, whose problems are others.
    int highlighted() const { return state.preview ? -1 : state.problem; }
};

/// Bytes that a problem is about. They are hatched.
struct Fault {
    ByteRange range;
    Severity severity = Severity::Error;
};

/// A block as it is drawn.
struct Piece {
    enum class Kind { Seated, Parked, ScaleHandle };

    Kind kind = Kind::Seated;
    /// For a scale handle, its tile's.
    int block = 0;
    ByteRange range;
    QRectF rect;
    /// Its name is on it, and not in a callout.
    bool named = false;
    /// The name fits only in small type, with the glyph on the next line.
    bool tight = false;
    /// By address, and apart.
    std::vector<Fault> faults;
    /// That of its entry in the legend, if there is room to write it on the piece; else 0.
    int number = 0;
};

/// A buffer of the compiler's, or of the baseline, as it is drawn.
struct TheirPiece {
    /// An index into Comparison::theirs or Baseline::ghosts.
    int index = 0;
    /// Where only its start is known: the room for its name.
    QRectF rect;
};

/// A magnified misaligned start, between its two legal neighbours.
struct Loupe {
    QString below;
    QString above;
    /// How far it lies from the one to the other, from 0 to 1.
    double share = 0;
    double width = 0;
};

struct Label {
    enum class Kind {
        /// Names a block that is too narrow for its name.
        Callout,
        /// The same where leaders could not be told apart: an entry of the legend, which has the block's number.
        Entry,
        /// The numbers of neighbours that are too narrow to bear them, right under those.
        Key,
        /// Stands for a block that cannot be drawn to scale.
        Chip,
        /// Stands for more blocks than can be named. A click zooms to them, or else steps through them.
        Group,
        /// The blocks that are left when a stack is full.
        Pile,
        /// Names a reserved region that is too narrow for its name, or lies under blocks.
        Region,
        Note,
    };

    Kind kind = Kind::Callout;
    QRectF rect;
    /// Where its leader line starts, and the height within which the line slants to it.
    std::optional<QPointF> anchor;
    double drop = 6;
    QString text;
    QString detail;
    /// Of a callout or a chip; of a note; of a group or a pile.
    int block = -1;
    int problem = -1;
    std::vector<StorageId> members;
    ByteRange range;
    std::optional<Loupe> loupe;
    /// Of an entry: its number, the room for that, and its block. Of a key: all its blocks.
    QString number;
    double numberWidth = 0;
    QRectF target;
};

/// The room that a pool is given.
struct PoolPlace {
    Axis axis;
    /// The left end of the heading and of the lanes' labels.
    double margin = 0;
    double top = 0;
    /// Of a bar with one lane and no stacks.
    double barHeight = 0;
    bool zoomed = false;
    bool unfolded = false;
    /// Its heading alone, with a small picture of the bar.
    bool collapsed = false;
    /// It has the whole window, so nothing of it is squeezed.
    bool whole = false;
    /// For a close-up, which has only the scale, the bar and the names of this problem's blocks.
    const Diagnostic* closeUp = nullptr;
};

struct PoolLayout {
    PoolId pool = kNoPool;
    Axis axis;
    QRectF heading;
    /// Empty unless the compiler's output has buffers in this pool.
    QRectF theirStrip;
    std::vector<TheirPiece> theirPieces;
    QRectF scale;
    QRectF bar;
    /// One more than there are lanes.
    std::vector<double> laneTops;
    /// What the keys take at the bottom of each lane; 0 where they go under the bar.
    double keyHeight = 0;
    /// The captions of the legend's parts, each with the middle of its first row.
    std::vector<std::pair<QString, double>> legendParts;
    /// Empty unless the baseline differs in this pool.
    QRectF ghostStrip;
    std::vector<TheirPiece> ghosts;
    bool collapsed = false;
    bool whole = false;
    QRectF collapseButton;
    QRectF wholeButton;
    /// In painting order.
    std::vector<Piece> pieces;
    /// Those of problems that name no block.
    std::vector<Fault> faults;
    std::vector<Label> labels;
    /// The reserved regions whose names stand on them.
    std::vector<const Region*> namedRegions;
    /// Empty unless the pool is zoomed.
    QRectF overview;
    QRectF resetButton;
    /// Empty for a kernel without lifetimes.
    QRectF unfoldButton;
    /// Empty unless banks are shown.
    QRectF banks;
    std::optional<Timeline> timeline;
    /// Where a preview's arrows start and end.
    double arrowsTop = 0;
    double bottom = 0;

    /// The part of `range` that is in sight, between two heights, and no narrower than kLeastWidth.
    QRectF span(ByteRange range, double top, double bottom) const;
    QRectF span(ByteRange range, const QRectF& level) const { return span(range, level.top(), level.bottom()); }
    QRectF span(ByteRange range, LaneSpan lanes) const;
    /// Where a storage is drawn: its block, or else its chip. Null if it is out of sight.
    QRectF rectOf(const Outcome& outcome, StorageId storage) const;
};

inline QString unfoldCaption() {
    return Ui::tr("Lifetimes");
}
inline QString theirsCaption() {
    return Ui::tr("compiler");
}
inline constexpr QLatin1String kOursCaption("tileplan");
/// How deep a preview's arrows dip.
inline constexpr double kArrowDepth = 20;

PoolLayout layOutPool(const RulerContext& context, const PoolModel& model, const PoolPlace& place);

}  // namespace tileplan::ui
