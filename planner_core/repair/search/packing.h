#pragma once

#include <optional>
#include <vector>

#include "planner_core/repair/search/pool_problem.h"

// Whether there is room at all, were every buffer free to lie anywhere.
namespace tileplan::search {

/// An item, or its copy on one AIV.
struct Piece {
    int item = 0;
    Space space = Space::Common;
    /// Given for a piece that is fixed.
    std::optional<Units> start;

    bool operator==(const Piece&) const = default;
};

/// Whether the two copies of a loose item lie at one address, as under a pin.
enum class Copies { Together, Apart };

/// The pieces of every item: fixed where it keeps its pin or is anchored.
std::vector<Piece> piecesOf(const PoolProblem& model, const Loose& loose, Copies copies);

bool isIn(const Lane& lane, const Piece& piece);
/// The starts that the lane's pieces without one could have if there were no other lane; nothing if there are none.
std::optional<std::vector<Units>> packLane(const PoolProblem& model, const Lane& lane, const std::vector<Piece>& pieces,
                                           Units ceiling, Effort& effort);

/// Whether the fixed pieces lie within the pool, and no two of them clash.
bool fixedPiecesFit(const PoolProblem& model, std::vector<Piece> pieces, Effort& effort);

/// Gives each piece that has no start one at which it ends by `ceiling` and is clear of every piece that it may not
/// share with. False if that cannot be done.
bool packPieces(const PoolProblem& model, std::vector<Piece>& pieces, Units ceiling, Effort& effort);

}  // namespace tileplan::search
