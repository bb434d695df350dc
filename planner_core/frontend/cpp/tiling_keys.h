#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/tree.h"

// The tiling keys that a kernel knows: those of TILING_KEY_IS, and those that stand for its template's arguments.
namespace tileplan::ascend_c {

using TilingKey = std::uint64_t;
/// What -D calls it.
inline constexpr const char* kTilingKey = "TILING_KEY";

/// What ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL say.
class TemplateKeys {
public:
    /// For a template with so many parameters.
    TemplateKeys(const Unit& unit, std::size_t parameters);

    bool isDeclared() const { return !declared_.empty(); }
    /// In order, but no more than `most`.
    std::vector<TilingKey> legal(std::size_t most) const;
    /// A number for each parameter. Nothing if the key stands for no legal ones.
    std::optional<std::vector<std::uint64_t>> argumentsOf(TilingKey key) const;

private:
    struct Argument {
        std::string name;
        /// The key holds its place among `values`, and not the value itself.
        bool isListed = false;
        int bits = 0;
        std::vector<std::uint64_t> values;
    };
    using Choice = std::vector<Argument>;

    static void collect(const Unit& unit, const Node& node, std::vector<Choice>& choices);

    Choice declared_;
    std::vector<Choice> selected_;
};

/// Those that its code compares the key with, in the order of the text.
std::vector<TilingKey> testedKeys(const Unit& unit);

}  // namespace tileplan::ascend_c
