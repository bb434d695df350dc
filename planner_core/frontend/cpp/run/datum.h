#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/base/error.h"

namespace tileplan::ascend_c {

/// What a run knows of an object, as plain data that another run can take in.
struct Datum {
    /// What a pointer points to is its member of this name, as an array.
    static constexpr const char* kPointee = "*";

    std::optional<std::int64_t> number;
    std::optional<double> real;
    std::optional<std::string> text;
    /// Named as cells are. One that was never written is left out.
    std::map<std::string, Datum, std::less<>> members;
    /// For a pointee: an index into its run's Unit::types, or -1.
    int type = -1;
    /// The code that has computed a number, or that keeps it from being known.
    SourcePos where;
    std::string formula;

    bool isKnown() const { return number || real || text; }
    /// An empty one if there is none.
    const Datum& operator[](std::string_view name) const;
    const Datum& element(std::int64_t index) const;
    Datum& element(std::int64_t index);

    /// These are for the prelude's std::string and std::vector. Nothing if the length is not known.
    std::string string() const;
    std::optional<std::vector<Datum>> items() const;
    static Datum ofString(std::string content);
    static Datum ofItems(std::vector<Datum> items);
};

struct Told {
    std::string what;
    Datum datum;
    /// The call in the user's code that has led to it.
    SourcePos where;
};

}  // namespace tileplan::ascend_c
