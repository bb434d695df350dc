#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/build_settings.h"

// The files of an operator: `op_kernel` has its kernel, `op_host` its definition and its tiling function, and `tests`
// the tests of both.
namespace tileplan::ascend_c {

struct OperatorFolder {
    std::filesystem::path root;
    /// The file with OP_ADD; empty if there is none.
    std::filesystem::path definition;
    /// Those that may have a part of the tiling function, for any chip.
    std::vector<std::filesystem::path> hostFiles;
    std::vector<std::filesystem::path> tilingTests;
    std::vector<std::filesystem::path> kernelTests;
    std::vector<IncludeFolder> hostIncludes;
    std::vector<IncludeFolder> kernelIncludes;
};

/// That of a file in `op_kernel`. Nothing unless it has a definition or registers a tiling function.
std::optional<OperatorFolder> operatorOf(const std::filesystem::path& kernelFile);

/// For an operator's folder, or anything in it: its files with a `__global__` function. Otherwise none.
std::vector<std::filesystem::path> kernelFilesOf(const std::filesystem::path& path);

/// The kernels' files that are meant by an operator's folder, or by a file in it that has no kernel of its own. With a
/// target, those for its generation if there are any. None for any other path.
std::vector<std::filesystem::path> kernelFilesMeantBy(const std::filesystem::path& path, std::string_view target);

enum class Generation { Any, Older, Newer };
/// Which chips a file is for, as far as its name and its folders below `root` say.
Generation generationOf(const std::filesystem::path& file, const std::filesystem::path& root);
Generation generationOfChip(std::string_view target);

/// The files that may define a function which the header declares.
std::vector<std::filesystem::path> sourcesThatDefine(const std::string& function, const std::filesystem::path& header);
/// Those of the operators around it that register a tiling function for that type.
std::vector<std::filesystem::path> filesThatRegister(const OperatorFolder& folder, const std::string& type);

/// The build of a kernel's test gives it the struct of the tiling data, which it need not include. This is the header
/// that declares one of `types` so; empty if there is none.
std::filesystem::path tilingHeaderFor(const OperatorFolder& folder, const std::filesystem::path& test,
                                      const std::vector<std::string>& types);

/// Empty if it cannot be read.
std::string textOf(const std::filesystem::path& file);

}  // namespace tileplan::ascend_c
