#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/kernel/storage.h"

// TileLang's fractal layouts, and the padding that each adds to the last two axes.
namespace tileplan {

enum class Layout { None, MajorK, MajorMn, Nz, L0c, UbNz, ScaleFactor, CompactNz };

/// "major_k", as in make_ascend_major_k_layout; "none" for Layout::None.
std::string_view layoutName(Layout layout);
std::optional<Layout> findLayout(std::string_view name);
const std::vector<Layout>& allLayouts();

/// The shape and dtype that carry a storage's layout: its own, or those of a view.
struct LaidOut {
    std::vector<Extent> shape;
    /// 0 if unknown.
    int elementBits = 0;
    Layout layout = Layout::None;
    std::int64_t kAlign = 1;
    bool inUb = false;
    /// The N of T.annotate_manual_multi_buffer; 0 for none.
    std::int64_t manualVersions = 0;
};

struct Measured {
    /// Complete but for `layoutReason`.
    Footprint footprint;
    /// Why the layout refuses the shape; empty if it does not. The footprint is then that of no layout.
    Message refusal;
};

/// An extent below 1 gives a RunTime footprint: the compiler treats both alike. Throws InputError, with no position,
/// past kMaxBytes / kMaxVersions.
Measured measure(const LaidOut& buffer);

}  // namespace tileplan
