#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/datum.h"

namespace tileplan::ascend_c {

/// The bytes that the host hands to the kernel. Each side may see them through a struct of its own.
class TilingData {
public:
    /// Lays an object over what is there.
    void add(const Unit& unit, int type, const Datum& object);

    bool empty() const { return named_.empty(); }
    /// That of the last object.
    const std::string& structName() const { return structName_; }
    /// As an object of another unit's type. Where a layout is not known, that goes by the names of the members.
    Datum as(const Unit& unit, int type) const;
    /// The integer that those bytes hold. Nothing unless they are known, or are padding.
    std::optional<std::int64_t> wordAt(std::int64_t offset, int bytes) const;
    /// The first code that keeps a field from being known; its line is 0 if there is none.
    const SourcePos& firstGap() const { return firstGap_; }
    /// The same for the same numbers.
    const std::string& digest() const { return digest_; }

private:
    struct Field {
        std::int64_t bits = 0;
        Datum value;
    };

    void addFields(const Unit& unit, const Type& type, std::int64_t offset, const Datum& value);
    void addDigest(const Datum& value);
    Datum read(const Unit& unit, const Type& type, std::int64_t offset) const;

    /// By their offsets in bits.
    std::map<std::int64_t, Field> fields_;
    /// Each object, and the members that start it, by the names of their types.
    std::map<std::string, Datum> named_;
    std::string structName_;
    SourcePos firstGap_;
    std::string digest_;
};

/// Those of the host's structs that BEGIN_TILING_DATA_DEF has made.
TilingStructs tilingStructsOf(const Compilation& host);
/// The one that REGISTER_TILING_DATA_CLASS gives to the operator with that key, or else to all its keys.
std::string registeredStruct(const Unit& host, const std::string& type, std::optional<TilingKey> key);

}  // namespace tileplan::ascend_c
