#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "planner_core/hardware/chips.h"
#include "planner_core/hardware/pipes.h"

// The vendor's positions and element types.
namespace tileplan::ascend_c {

/// By the values of the vendor's enums; empty for what is not on chip.
std::string_view poolOfPosition(std::int64_t position, std::string_view target = {});
std::string_view poolOfHardware(std::int64_t hardware);
std::optional<std::int64_t> positionNamed(std::string_view name);
/// The pipes that fill and drain a TQueBind between those positions, or a TQue if they are the same.
std::pair<Pipe, Pipe> pipesOfQueue(std::int64_t source, std::int64_t destination);
/// How many event ids the queues of a TPipe can have for flags from one pipe to another.
int queueIdsFor(std::pair<Pipe, Pipe> flag, std::string_view target);
/// Whether the hardware has flags from one pipe to the other.
bool isHardEvent(Pipe from, Pipe to);
bool growsDown(std::int64_t position);
/// The pool that a keyword such as `__ubuf__` names; empty for any other word.
std::string_view poolOfKeyword(std::string_view keyword);
/// A TPosition in the pool; empty if it has none.
std::string_view positionIn(std::string_view pool);

struct ElementType {
    /// As Clang names the prelude's type.
    std::string_view clangName;
    std::string_view dtype;
    int bits = 0;
    /// As a kernel writes it.
    std::string_view spelling;
};

/// Null if there is none.
const ElementType* findElement(std::string_view clangName);
const ElementType* findElementByDtype(std::string_view dtype);
const ElementType* findElementBySpelling(std::string_view spelling);

/// The vendor's compiler defines it as the target's number.
inline constexpr const char* kTargetMacro = "__NPU_ARCH__";
/// "2201" for "dav-2201", and back.
std::string numberOfTarget(std::string_view target);
std::string targetNumbered(const std::string& number);

}  // namespace tileplan::ascend_c
