#pragma once

#include "ui/ruler/layout/pool_layout.h"

// The labels under a bar. Each place function adds rows at layout.bottom and moves it down. No two labels ever touch.
namespace tileplan::ui {

/// Before a label's text: the room for a swatch or a badge. After it; between text and detail; and between labels.
inline constexpr double kLabelLead = 17;
inline constexpr double kLabelTail = 6;
inline constexpr double kLabelSpace = 4;
inline constexpr double kLabelGap = 4;
/// The length of a loupe's little ruler.
inline constexpr double kLoupeRuler = 56;
/// Only a longer name is cut short.
inline constexpr double kMaxNameWidth = 280;
/// So many blocks of a pool that do not bear their names get a label each. More are gathered in groups.
inline constexpr int kMostNamed = 120;

/// A block in sight that is too narrow for its name.
struct Unnamed {
    int block = 0;
    ByteRange range;
    QRectF rect;
    /// Its lane, in a pool of phases.
    int phase = 0;

    QPointF anchor() const { return {rect.center().x(), rect.bottom()}; }
};

double labelHeightOf(const RulerContext& context);
double keyHeightOf(const RulerContext& context);
double numberWidthOf(const RulerContext& context, int number);

/// With its size set, and its text cut to fit the ruler. `extra` is room before the text.
Label measured(const RulerContext& context, const Axis& axis, Label label, double extra = 0);
Label labelOfBlock(const RulerContext& context, const Axis& axis, Label label, bool detailed);
/// One for each reserved region in sight that is not among layout.namedRegions.
std::vector<Label> labelsOfRegions(const RulerContext& context, const PoolLayout& layout);
/// Lays the labels out as the words of a paragraph.
void placeInFlow(std::vector<Label> labels, PoolLayout& layout);

/// As callouts where those fit in one row, and else as a legend. Also names the reserved regions.
void placeNames(const RulerContext& context, const PoolModel& model, std::vector<Unnamed> unnamed, PoolLayout& layout);
/// A label for each of the first few, with a leader to its block.
void placeCallouts(const RulerContext& context, std::vector<Unnamed> unnamed, PoolLayout& layout);
/// Numbers the blocks, and lists their names by those numbers. `unnamed` are by phase, and then by place.
void placeLegend(const RulerContext& context, const PoolModel& model, const std::vector<Unnamed>& unnamed,
                 PoolLayout& layout);
void placeChips(const RulerContext& context, const std::vector<int>& blocks, PoolLayout& layout);
/// Notes for as many of model.problems as there is room for, and always for the highlighted one. With no pool in the
/// model they are a plain list.
void placeNotes(const RulerContext& context, const PoolModel& model, PoolLayout& layout);

}  // namespace tileplan::ui
