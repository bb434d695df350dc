#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace tileplan::test {

/// The operator `Scale`, for dav-2201, in float and half, with an input `x` and an optional one `bias`. Its host cuts
/// each row into tiles of at most a third of UB. Key 1 keeps two tiles and key 2 four, so long rows overflow: key 2 is
/// for more than 16 rows. Its tests have the shapes [8, 1000] in float and [32, 500] in half.
struct ScratchOperator : ScratchFolder {
    static constexpr const char* kKernel = "scale/op_kernel/scale.cpp";
    static constexpr const char* kDefinition = "scale/op_host/scale_def.cpp";
    static constexpr const char* kData = "scale/op_host/scale_tiling.h";
    static constexpr const char* kHost = "scale/op_host/scale_tiling.cpp";
    static constexpr const char* kTest = "scale/tests/ut/op_host/test_scale_tiling.cpp";

    ScratchOperator();

    /// Throws unless the file has `old`.
    void edit(const char* file, const std::string& old, const std::string& fresh) const;
    Finished run(const std::vector<std::string>& arguments) const { return runTileplan(arguments, path()); }
    /// That of `check scale --json`, with more arguments.
    nlohmann::json report(std::vector<std::string> arguments = {}) const;
};

/// "accepted: rows 8000, sums ?", and then the codes of the errors.
std::string briefOf(const nlohmann::json& report);

}  // namespace tileplan::test
