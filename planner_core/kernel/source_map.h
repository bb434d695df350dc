#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tileplan {

/// How the source states one storage. Each text is empty where there is none.
struct StorageText {
    /// The expression that gives its pin and no other, as offsets in SourceFile::text.
    std::size_t pinBegin = 0;
    std::size_t pinEnd = 0;
    /// Its pin is more than arithmetic on numbers, so it may follow the sizes.
    bool isPinComputed = false;
    /// The expressions of its version count and its dtype.
    std::string count;
    std::string dtype;
    /// The name by which -D sets its count, where that is no part of a plan.
    std::string countParameter;
    /// What its size is computed from, where its extents do not spell that.
    std::vector<std::string> sizeNames;
};

/// The arithmetic that a dialect's compiler takes in an offset.
struct Arithmetic {
    std::string_view division = "//";
    /// A format for two operands.
    std::string_view larger = "max({}, {})";
};

/// What a dialect's reader leaves for its writer.
struct SourceMap {
    virtual ~SourceMap() = default;

    /// One for each of the kernel's `storages`.
    virtual std::vector<StorageText> texts(std::size_t storages) const = 0;
    /// Whether an offset may be computed from this variable. Reading the new text back has the last word.
    virtual bool offsetMayName(std::string_view /*variable*/) const { return true; }
    virtual Arithmetic arithmetic() const { return {}; }
};

}  // namespace tileplan
