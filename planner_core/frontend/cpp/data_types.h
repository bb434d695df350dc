#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The numbers by which the vendor's framework knows data types and formats.
namespace tileplan::ascend_c {

struct DataType {
    /// "DT_FLOAT"
    std::string_view name;
    int number = 0;
    /// 0 if it has no size.
    int bits = 0;
    /// As tileplan names it, if a kernel has a type for it: "float32".
    std::string_view dtype;
};

std::span<const DataType> allDataTypes();
/// Null if there is none.
const DataType* dataTypeNumbered(std::int64_t number);
/// By any of its names, or by its type in a kernel.
const DataType* dataTypeNamed(std::string_view name);
/// Its type in a kernel; empty if it has none.
std::string_view spellingOf(const DataType& type);

/// "NCHW" and so on, by their numbers.
const std::vector<std::string>& allFormats();
inline constexpr int kFormatNd = 2;

}  // namespace tileplan::ascend_c
