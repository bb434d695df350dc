#pragma once

#include "planner_core/analysis/losses.h"

// The wording of the problems with two blocks on the same bytes. Each lists the lower block first.
namespace tileplan {

inline constexpr Phrase kInSomeOrders = "They lie so only in some orders that the compiler may take.";

/// Two blocks that overlap. Where neither harms the other in particular, the order does not matter.
struct Pair {
    const Kernel& kernel;
    const Block& victim;
    const Block& writer;
};

const std::string& nameOf(const Pair& pair, const Block& block);
/// `live-overlap` as an Error, else `possible-overlap`.
/// The message starts "b [0x800, 0x4800) overlaps a [0x0, 0x1000) by 2 KiB", and `ending` follows.
Diagnostic pairProblem(const Pair& pair, Severity severity, const Message& ending, Message cause);
/// Adds the line of a step to the problem, unless the step is -1.
void relate(Diagnostic& problem, const Pair& pair, int step, Message label);

Diagnostic clobberProblem(const Pair& pair, const Clobber& clobber, Severity severity);
/// An Error if the operation cannot work in place.
Diagnostic operandsProblem(const Pair& pair, const OperandClash& clash);
Diagnostic apartProblem(const Pair& pair, Severity severity);
Diagnostic twoCoresProblem(const Pair& pair);
Diagnostic unknownLifetimesProblem(const Pair& pair);
/// Stands for this pair and all after it.
Diagnostic uncheckedPairsProblem(const Pair& pair);

}  // namespace tileplan
