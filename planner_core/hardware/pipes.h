#pragma once

#include <string_view>
#include <utility>

namespace tileplan {

/// A core's queues of instructions. They run side by side, and only waits order one against another.
enum class Pipe { Unknown, Scalar, Vector, Matrix, Mte1, Mte2, Mte3, Fix, All };

/// Stands for global memory among the names of pools.
inline constexpr std::string_view kGlobalMemory = "GM";

/// From the vendor's name in either case: "MTE2", "v", "PIPE_ALL". Unknown for any other text.
Pipe pipeNamed(std::string_view name);
/// As the vendor has it: "MTE2", "V". Empty for Unknown.
std::string_view pipeName(Pipe pipe);
/// The two pipes of an event such as "MTE2_V".
std::pair<Pipe, Pipe> pipesOfEvent(std::string_view name);
/// The pipe that copies from one pool to another, by their names.
Pipe pipeOfCopy(std::string_view from, std::string_view to);

}  // namespace tileplan
