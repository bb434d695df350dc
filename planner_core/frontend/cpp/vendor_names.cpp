#include "planner_core/frontend/cpp/vendor_names.h"

#include <algorithm>
#include <iterator>
#include <limits>

namespace tileplan::ascend_c {
namespace {

struct Position {
    std::string_view name;
    std::string_view pool;
};

/// In the order of TPosition.
constexpr Position kPositions[] = {{"GM", ""},    {"A1", "L1"},    {"A2", "L0A"},       {"B1", "L1"},
                                   {"B2", "L0B"}, {"C1", "L1"},    {"C2", "BT"},        {"CO1", "L0C"},
                                   {"CO2", ""},   {"VECIN", "UB"}, {"VECOUT", "UB"},    {"VECCALC", "UB"},
                                   {"SPM", "L1"}, {"TSCM", "L1"},  {"C2PIPE2GM", "FB"}, {"C2PIPE2LOCAL", "UB"}};

/// In the order of Hardware, each with the keyword for its address space.
constexpr Position kHardware[] = {{"__gm__", ""},    {"__ubuf__", "UB"}, {"__cbuf__", "L1"},    {"__ca__", "L0A"},
                                  {"__cb__", "L0B"}, {"__cc__", "L0C"},  {"__biasbuf__", "BT"}, {"__fbuf__", "FB"}};

constexpr ElementType kElements[] = {
    {"uint1b_t", "uint1", 1, "AscendC::uint1b_t"},
    {"int2b_t", "int2", 2, "AscendC::int2b_t"},
    {"uint2b_t", "uint2", 2, "AscendC::uint2b_t"},
    {"int4b_t", "int4", 4, "AscendC::int4b_t"},
    {"uint4b_t", "uint4", 4, "AscendC::uint4b_t"},
    {"fp4x2_e2m1_t", "float4_e2m1fn", 4, "fp4x2_e2m1_t"},
    {"fp4x2_e1m2_t", "float4_e1m2fn", 4, "fp4x2_e1m2_t"},
    {"bool", "bool", 8, "bool"},
    {"signed char", "int8", 8, "int8_t"},
    {"unsigned char", "uint8", 8, "uint8_t"},
    {"char", "uint8", 8, "uint8_t"},
    {"hifloat8_t", "hifloat8", 8, "hifloat8_t"},
    {"fp8_e4m3fn_t", "float8_e4m3fn", 8, "fp8_e4m3fn_t"},
    {"", "float8_e4m3", 8, "fp8_e4m3fn_t"},
    {"fp8_e5m2_t", "float8_e5m2", 8, "fp8_e5m2_t"},
    {"fp8_e8m0_t", "float8_e8m0fnu", 8, "fp8_e8m0_t"},
    {"", "float8_e8m0", 8, "fp8_e8m0_t"},
    {"short", "int16", 16, "int16_t"},
    {"unsigned short", "uint16", 16, "uint16_t"},
    {"_Float16", "float16", 16, "half"},
    {"__bf16", "bfloat16", 16, "bfloat16_t"},
    {"int", "int32", 32, "int32_t"},
    {"unsigned int", "uint32", 32, "uint32_t"},
    {"float", "float32", 32, "float"},
    {"complex32", "complex32", 32, "complex32"},
    {"long", "int64", 64, "int64_t"},
    {"long long", "int64", 64, "int64_t"},
    {"unsigned long", "uint64", 64, "uint64_t"},
    {"unsigned long long", "uint64", 64, "uint64_t"},
    {"double", "float64", 64, "double"},
    {"complex64", "complex64", 64, "complex64"},
};

template <class Entry, std::size_t N>
const Entry* findIn(const Entry (&table)[N], std::string_view Entry::* field, std::string_view wanted) {
    const Entry* found = std::ranges::find(table, wanted, field);
    return found == std::end(table) || wanted.empty() ? nullptr : found;
}

}  // namespace

std::string_view poolOfPosition(std::int64_t position, std::string_view target) {
    if (position < 0 || position >= std::ssize(kPositions)) {
        return {};
    }
    const auto [name, pool] = kPositions[position];
    if (target == "dav-1001" || target == "dav-2002") {
        return name == "C1" || name == "CO2" ? "UB" : name == "C2" ? "L0C" : pool;
    }
    return pool;
}

std::string_view poolOfHardware(std::int64_t hardware) {
    return hardware >= 0 && hardware < std::ssize(kHardware) ? kHardware[hardware].pool : "";
}

std::optional<std::int64_t> positionNamed(std::string_view name) {
    const Position* found = findIn(kPositions, &Position::name, name);
    return found ? std::optional<std::int64_t>(found - std::begin(kPositions)) : std::nullopt;
}

std::pair<Pipe, Pipe> pipesOfQueue(std::int64_t source, std::int64_t destination) {
    struct Route {
        /// The position of a TQue that takes it.
        std::string_view position;
        /// Empty for global memory.
        std::string_view from;
        std::string_view to;
        std::string_view event;
    };
    constexpr Route kRoutes[] = {
        {"VECIN", "", "UB", "MTE2_V"}, {"VECOUT", "UB", "", "V_MTE3"}, {"A1", "", "L1", "MTE2_MTE1"},
        {"B1", "", "L1", "MTE2_MTE1"}, {"C1", "", "L1", "MTE2_MTE1"},  {"A2", "L1", "L0A", "MTE1_M"},
        {"B2", "L1", "L0B", "MTE1_M"}, {"C2", "L1", "BT", "MTE1_M"},   {"C2PIPE2GM", "L1", "FB", "MTE1_FIX"},
        {"CO1", "L0C", "", "M_FIX"},   {"", "", "L0A", "MTE2_M"},      {"", "", "L0B", "MTE2_M"},
        {"", "UB", "L1", "MTE3_MTE1"}, {"", "UB", "UB", "MTE2_MTE3"}};
    // Two cores use a TSCM queue.
    const auto isPlain = [](std::int64_t position) {
        return position >= 0 && position < std::ssize(kPositions) && !growsDown(position);
    };
    for (const Route& route : kRoutes) {
        if (isPlain(source) && isPlain(destination) &&
            (source == destination ? kPositions[source].name == route.position
                                   : poolOfPosition(source) == route.from && poolOfPosition(destination) == route.to)) {
            return pipesOfEvent(route.event);
        }
    }
    return {Pipe::Unknown, Pipe::Unknown};
}

int queueIdsFor(std::pair<Pipe, Pipe> flag, std::string_view target) {
    if (hasMutexes(target) &&
        (flag.first == Pipe::Vector || flag.second == Pipe::Vector || flag == std::pair(Pipe::Mte2, Pipe::Mte3) ||
         flag == std::pair(Pipe::Mte3, Pipe::Mte2))) {
        return std::numeric_limits<int>::max();
    }
    // Of the eight, TPipe::Init takes three for Matmul.
    return flag == std::pair(Pipe::Matrix, Pipe::Mte1) && target == kDav2201 ? 5 : 8;
}

bool isHardEvent(Pipe from, Pipe to) {
    constexpr std::string_view kBothWays[] = {"MTE2_MTE1", "MTE1_M",   "MTE2_V",    "MTE3_V", "MTE3_MTE1",
                                              "MTE2_M",    "M_FIX",    "MTE2_MTE3", "S_V",    "S_MTE2",
                                              "S_MTE3",    "MTE2_FIX", "MTE1_FIX"};
    return std::ranges::any_of(kBothWays, [&](std::string_view event) {
        return pipesOfEvent(event) == std::pair(from, to) || pipesOfEvent(event) == std::pair(to, from);
    });
}

bool growsDown(std::int64_t position) {
    return !poolOfPosition(position).empty() && kPositions[position].name == "TSCM";
}

std::string_view poolOfKeyword(std::string_view keyword) {
    const Position* found = findIn(kHardware, &Position::name, keyword);
    return found ? found->pool : "";
}

std::string_view positionIn(std::string_view pool) {
    const Position* found = findIn(kPositions, &Position::pool, pool);
    return pool == "UB" ? "VECCALC" : found ? found->name : "";
}

const ElementType* findElement(std::string_view clangName) {
    return findIn(kElements, &ElementType::clangName, clangName);
}

const ElementType* findElementByDtype(std::string_view dtype) {
    return findIn(kElements, &ElementType::dtype, dtype);
}

const ElementType* findElementBySpelling(std::string_view spelling) {
    return findIn(kElements, &ElementType::spelling, spelling);
}

std::string numberOfTarget(std::string_view target) {
    return std::string(target.substr(target.find('-') + 1));
}

std::string targetNumbered(const std::string& number) {
    return "dav-" + number;
}

}  // namespace tileplan::ascend_c
