#include "planner_core/frontend/python_kernel/foreign.h"

#include <algorithm>

#include <fmt/format.h>

namespace tileplan::pykernel {
namespace {

struct ForeignLanguage {
    std::string_view name;
    /// A file with its kernels imports one of these, and mentions one of the words.
    std::string_view modules;
    std::string_view words;
};

constexpr ForeignLanguage kForeignLanguages[] = {
    {"Triton", "triton", "jit"}, {"PyPTO", "pypto", "jit function program"}, {"PTO", "ptodsl", "jit to_ir_module"},
    {"PyAsc", "asc", "jit"},     {"TIK", "te.tik tbe.tik", "Tik"},
};

/// A GPU's launch has threads, or a grid of several axes.
bool isGpuLaunch(const py::Node* launch) {
    return launch->items.size() > 1 ||
           std::ranges::any_of(launch->keys, [](const py::Node* keyword) { return keyword->name.text == "threads"; });
}

bool isForGpus(const Mentions& mentions, const std::vector<Contents>& all) {
    // On an Ascend core these need SIMT code or an L0C buffer, either of which would be a sign.
    const bool usesThreads =
        mentions.count("cuda Parallel alloc_fragment gemm") > 0 && mentions.count("npu torch_npu") == 0;
    return std::ranges::any_of(all, [&](const Contents& one) {
        return std::ranges::any_of(one.launches, isGpuLaunch) || (one.holdsKernel() && usesThreads);
    });
}

/// npuir shares `is_npu` and the allocations with tilelang-ascend, but has its own target, mode, output and operations.
bool showsNpuir(const py::Node& node, bool launchesOnNpu) {
    if (const auto text = node.constant.asString(); text && node.kind == py::NodeKind::Constant) {
        using enum py::NodeKind;
        const py::NodeKind around = node.parent->kind;
        const bool isOneChoice = around == List || around == Tuple || around == Set || around == Compare;
        return (*text == "npuir" && !isOneChoice) || *text == "TILELANG_ASCEND_MODE" ||
               (launchesOnNpu && text->ends_with(".mlir"));
    }
    static const auto kOperations = splitWords(
        "vadd vsub vmul vdiv vmax vmin vexp vln vbrc vcast vcmp vselect vrelu vsqrt vrsqrt vabs load_nd2nz store_nz2nd "
        "store_fixpipe rs sync_block_set sync_block_wait block_barrier subblock_barrier");
    return node.kind == py::NodeKind::Attribute && node.value->source() == "T" &&
           (node.name.text.starts_with("npuir_") ||
            (launchesOnNpu && std::ranges::count(kOperations, node.name.text) > 0));
}

}  // namespace

void refuseForeignKernels(const Outline& outline, const Mentions& mentions, const std::vector<Contents>& all) {
    const py::Tree& tree = *outline.tree;
    const SourcePos file{.file = tree.path.string()};
    if (outline.dialect->signs(mentions) <= 0 && isForGpus(mentions, all)) {
        throw ForeignFile(
            "this file's TileLang kernels seem to be written for GPUs. If they are for an Ascend NPU, name their "
            "dialect with --dialect",
            file);
    }
    if (!outline.entries.empty()) {
        const bool onNpu = mentions.count("is_npu") > 0;
        const auto sign =
            std::ranges::find_if(tree.nodes, [&](const py::Node& node) { return showsNpuir(node, onNpu); });
        if (sign != tree.nodes.end()) {
            throw ForeignFile("this kernel is for TileLang's npuir back end, whose rules tileplan does not know",
                              sign->position());
        }
        return;
    }
    for (const ForeignLanguage& language : kForeignLanguages) {
        const auto isImported = [&](std::string_view module) { return mentions.hasImport(module); };
        if (std::ranges::any_of(splitWords(language.modules), isImported) && mentions.count(language.words) > 0) {
            throw ForeignFile(
                Message("this file's kernels are written in {}, which tileplan does not read", language.name), file);
        }
    }
}

}  // namespace tileplan::pykernel
