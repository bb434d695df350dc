#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/data_types.h"
#include "planner_core/frontend/cpp/operator/folder.h"
#include "planner_core/frontend/cpp/run/datum.h"

namespace tileplan::ascend_c {

using Shape = std::vector<std::int64_t>;

struct CaseTensor {
    /// Which input or output of the definition it is for.
    std::size_t port = 0;
    Shape shape;
    Shape originShape;
    int type = 0;
    int format = kFormatNd;
    int originFormat = kFormatNd;
    /// The pointer to its elements; null unless the host can see them.
    Datum values{.number = 0};
};

/// What a test says besides its call. Only a comparison with the test's own results needs it.
struct TestSetting {
    /// "Ascend910B"
    std::string product;
    /// JSON, with "UB_SIZE" and its like.
    std::string hardware;
    std::optional<std::int64_t> ubBytes;
    /// A pointer, if the test fills it in place of the operator's TilingParse.
    Datum compileInfo;
    std::optional<std::uint64_t> expectedKey;
    std::string expectedData;
};

/// One call of an operator.
struct TilingCase {
    /// The test's name.
    std::string title;
    SourcePos where;
    Generation generation = Generation::Any;
    /// The operator's.
    std::string type;
    std::vector<CaseTensor> inputs;
    std::vector<CaseTensor> outputs;
    /// How many inputs the operator has, with or without tensors.
    std::size_t ports = 0;
    /// As the prelude's tileplan_Attribute.
    std::vector<Datum> attributes;
    std::optional<std::int64_t> cores;
    /// False for one that is made from the definition alone, until the user gives them.
    bool hasShapes = true;
    TestSetting setting;
};

/// From the prelude's tileplan_Case; nothing unless all shapes and types are known. `isScalarAbsent`: as one
/// repository's tests mean it, an input with no axes is left out.
std::optional<TilingCase> caseOf(const Datum& told, bool isScalarAbsent);
Datum datumOf(const TilingCase& call);

}  // namespace tileplan::ascend_c
