#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner_core/dialects/dialect.h"
#include "planner_core/dialects/registry.h"

namespace tileplan {

struct DesignBuffer {
    std::string name;
    std::string pool = "UB";
    /// One Python expression an axis, over the design's parameters: "block_m", "2 * 64".
    std::vector<std::string> shape;
    /// A dtype, or a parameter that holds one.
    std::string dtype = "float16";
    Layout layout = Layout::None;
    /// An expression too; empty declares no count.
    std::string versions;
    Residence residence = Residence::Common;

    bool operator==(const DesignBuffer&) const = default;
};

struct DesignParameter {
    std::string name;
    /// As -D takes it.
    std::string value;

    bool operator==(const DesignParameter&) const = default;
};

/// Buffers laid out before there is a kernel. Its pins are Edits, as they are for source. Every buffer is taken to
/// be used, and to have a loop that can own its versions.
struct Design {
    std::string name = "design";
    std::string dialect = std::string(pinningDialects().front()->name());
    bool simt = false;
    std::vector<DesignParameter> parameters;
    /// In allocation order.
    std::vector<DesignBuffer> buffers;

    bool operator==(const Design&) const = default;
};

/// The design as a program of one kernel. Its read() throws InputError, naming the buffer and the field, for a name
/// that is no identifier or is taken, an unknown pool or dtype, or an expression that is no positive integer.
std::shared_ptr<const Program> designProgram(Design design);

}  // namespace tileplan
