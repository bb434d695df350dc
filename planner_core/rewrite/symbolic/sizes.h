#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "planner_core/placement/outcome.h"
#include "planner_core/rewrite/symbolic/sum.h"

namespace tileplan::symbolic {

/// One text, read at one set of values.
struct Sample {
    std::shared_ptr<const Kernel> kernel;
    /// Under its own pins.
    Outcome outcome;
};

/// What a size may be spelled with.
enum class Wording {
    /// Its shape as the author wrote it, where an offset may name all that is in it.
    Shapes,
    /// Only the kernel's parameters and derived values.
    Parameters,
};

/// Finds the sizes of storages as expressions. All samples have the same storages.
class SizeFormulas {
public:
    SizeFormulas(const std::vector<Sample>& samples, Wording wording);

    /// With all versions, and rounded up to its pool's alignment.
    Values bytesOf(StorageId storage) const;
    /// One that has those values, or else the first of them and no less than the others; nothing if none was found.
    std::optional<Sum> of(StorageId storage) const;
    /// Whether the text can stand in an offset.
    bool isUsable(const std::string& text) const;

private:
    std::optional<Sum> termFor(const std::string& text, const Values& values) const;
    std::optional<Sum> fromParameters(const Values& values) const;
    std::optional<Sum> scaledTo(const Sum& product, const Values& values) const;
    std::optional<Sum> fromShape(StorageId storage, const std::function<bool(const Values&)>& isRight) const;

    const std::vector<Sample>& samples_;
    const Kernel& kernel_;
    Wording wording_;
    Arithmetic arithmetic_;
    std::vector<StorageText> texts_;
    std::vector<Sum> knobs_;
    std::vector<Sum> derived_;
};

}  // namespace tileplan::symbolic
