#include "planner_core/frontend/cpp/text/library_headers.h"

#include <algorithm>
#include <fstream>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"

namespace tileplan::ascend_c {
namespace {

const NamePatterns kLibraryHeaders(
    // The standards of C++, C and POSIX fix what these declare. What the prelude lacks of it is unknown where it is
    // used.
    "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes climits "
    "clocale cmath codecvt compare complex concepts condition_variable csetjmp csignal cstdarg cstdbool cstddef "
    "cstdint cstdio cstdlib cstring ctime cwchar deque exception execution filesystem format forward_list fstream "
    "functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory "
    "mutex new numbers numeric optional ostream queue random ranges ratio regex set shared_mutex source_location span "
    "sstream stack stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo "
    "unordered_map unordered_set utility valarray variant vector version bits/stdc++.h "
    "assert.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h signal.h stdarg.h stdbool.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h time.h wchar.h dirent.h dlfcn.h fcntl.h getopt.h libgen.h malloc.h memory.h "
    "omp.h pthread.h sched.h strings.h unistd.h sys/file.h sys/mman.h sys/resource.h sys/stat.h sys/syscall.h "
    "sys/time.h sys/types.h sys/wait.h "
    // The vendor's device API. The prelude has its allocators, and a call that takes other memory is reported.
    "kernel_operator.h kernel_operator_*intf.h kernel_basic_intf.h kernel_cube_intf.h kernel_vec_intf.h kernel_tpipe.h "
    "kernel_event.h kernel_macros.h lib/std/* impl/dav_* "
    "kernel_tensor.h kernel_type.h kernel_common.h kernel_utils.h kernel_log.h kernel_tiling/kernel_tiling.h "
    "lib/matmul_intf.h lib/matmul/* adv_api/* aicpu_api/* basic_api/* c_api/* simt_api/* tensor_api/* "
    "utils/debug/asc_* "
    "ascendc/host_api/* tiling/template_argument.h lib/math/* lib/matrix/* lib/activation/* lib/hccl/* lib/pad/* "
    "lib/reduce/* "
    "lib/normalization/* lib/quantization/* lib/sort/* lib/index/* lib/transpose/* kernel_*_intf.h micro_api/* "
    "reg_compute/* utils/std/* "
    // The vendor's host API, and its simulator. Kernels take no memory through them.
    "acl/acl*.h aclnn/acl*.h aclnnop/aclnn_*.h aclrtlaunch_*.h cpu_debug_launch.h tikicpulib.h securec.h "
    "opdev/bfloat16.h opdev/fp16_t.h "
    "graph/custom_op.h graph/operator_reg.h graph/tensor.h graph/types.h graph/utils/type_utils.h "
    "register/op_def_registry.h register/op_impl_registry.h register/register.h register/tilingdata_base.h "
    "tiling/platform/platform_ascendc.h tiling/tiling_api.h platform/platform_info*.h toolchain/slog.h "
    // Frameworks for host code.
    "torch/all.h torch/extension.h torch/library.h torch/script.h torch/torch.h torch/csrc/* torch_npu/csrc/* ATen/* "
    "c10/* pybind11/* Python.h");

/// What an operator's host code takes from the vendor. The prelude has the part of it that tiling functions compute
/// with.
const NamePatterns kHostLibraryHeaders(
    "exe_graph/* graph/* register/* platform/* tiling/* log/* base/* external/* opdev/* aclnn/* acl/* runtime/* hccl/* "
    "toolchain/* mmpa/* experiment/* util/math_util.h util/platform_util.h util/shape_util.h util/const_util.h "
    "util/fp16.h util/bfloat16.h "
    "util/opbase_export.h op_common/log/* op_common/op_host/util/* op_host/util/* *op_host/tiling_base_util.h "
    "op_common/op_host/infershape_* infershape_*_util.h dlog_pub.h alog_pub.h slog.h err_mgr.h error_manager.h "
    "error_manager/* "
    "platform_info*.h nlohmann/* "
    "gtest/* gmock/*");

/// A header that each installed library has at the top of a folder of its own.
constexpr const char* kLandmarks[] = {
    "kernel_operator.h", "kernel_tpipe.h",  "lib/matmul_intf.h",   "acl/acl.h",         "tiling/tiling_api.h",
    "tikicpulib.h",      "torch/torch.h",   "pybind11/pybind11.h", "torch/extension.h", "torch_npu/csrc",
    "Python.h",          "stdio.h",         "sys/types.h",         "stddef.h",          "cstdio",
    "atvoss/util",       "op_common/atvoss"};

}  // namespace

bool isLibraryHeader(std::string_view name) {
    return kLibraryHeaders.has(name) && name.find("..") == std::string_view::npos;
}

bool isHostLibraryHeader(std::string_view name) {
    return kHostLibraryHeaders.has(name) || !helpersIn(name).empty();
}

std::string_view helpersIn(std::string_view name) {
    static const NamePatterns kBase("*op_kernel/math_util.h *op_kernel/platform_util.h *op_kernel/load_store_utils.h");
    static const NamePatterns kCommon("*../inc/kernel_utils.h *../inc/platform.h *../inc/load_store_utils.h");
    return kBase.has(name) && !name.starts_with("..") ? "TILEPLAN_BASE_HELPERS"
           : kCommon.has(name)                        ? "TILEPLAN_COMMON_HELPERS"
                                                      : "";
}

bool isOfTestFramework(const std::filesystem::path& header) {
    return containsAny(header.generic_string(), {"/tests/ut/common/", "/tests/ut/framework_normal/"});
}

bool isLibraryFolder(const std::filesystem::path& folder) {
    return std::ranges::any_of(kLandmarks, [&](const char* name) {
        // A project's wrapper includes the real one.
        std::error_code ignored;
        return std::filesystem::exists(folder / name, ignored) &&
               (name != kLandmarks[0] || !includesName(folder / name, name));
    });
}

bool includesName(const std::filesystem::path& file, const std::string& name) {
    std::error_code ignored;
    std::ifstream stream(std::filesystem::is_regular_file(file, ignored) ? file : "");
    for (std::string line; std::getline(stream, line);) {
        const std::size_t at = line.find(name);
        if (at != std::string::npos && line.find("include") < at && line.find('#') < at &&
            std::string_view("\"</").find(line[at - 1]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

}  // namespace tileplan::ascend_c
