#include "planner_core/dialects/tilelang/code.h"

#include <map>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/language.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/spelling.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/code.h"
#include "planner_core/rewrite/python/style.h"
#include "planner_core/rewrite/python/tie_edits.h"

namespace tileplan {
namespace {

using annotations::CodeBuffer;
using Buffers = std::vector<CodeBuffer>;

constexpr std::string_view kDialect = "tilelang";

std::string_view allocatorFor(const Kernel& kernel, const Storage& storage) {
    constexpr std::pair<std::string_view, std::string_view> kAllocators[] = {
        {"UB", "alloc_shared"}, {"L1", "alloc_l1"},   {"L0A", "alloc_l0a"},
        {"L0B", "alloc_l0b"},   {"L0C", "alloc_l0c"}, {"SS", "alloc_ss"}};
    const std::string& pool = kernel.pools[storage.pool].name;
    for (const auto& [name, allocator] : kAllocators) {
        if (name == pool) {
            return allocator;
        }
    }
    throw InputError(Message("{} is in {}, where TileLang allocates nothing", storage.name, pool), storage.where);
}

Layout layoutOf(const Storage& storage) {
    return findLayout(storage.footprint.layout).value_or(Layout::None);
}

std::string allocationLine(const Kernel& kernel, const CodeBuffer& buffer, const std::vector<std::string>& shape,
                           const std::string& dtype) {
    const Storage& storage = kernel.storages[buffer.storage];
    const std::string_view allocator = allocatorFor(kernel, storage);
    const bool unpadded = allocator == "alloc_l0c" && shape.size() >= 2 && layoutOf(storage) != Layout::L0c;
    std::string line = fmt::format("{} = T.{}({}, {}{})", buffer.name, allocator, annotations::tupleCode(shape), dtype,
                                   unpadded ? ", layout=False" : "");
    if (storage.residence == Residence::V0 || storage.residence == Residence::V1) {
        line += fmt::format("  # use it only under `if sid == {}:`", storage.residence == Residence::V0 ? 0 : 1);
    }
    return line + "\n";
}

/// Sets `imports` to the line that it needs, if any.
std::string declarationsCode(const Kernel& kernel, const Buffers& buffers, const annotations::Declarations& declared,
                             std::string& imports) {
    std::map<StorageId, std::string> names;
    std::set<std::string> makers;
    std::vector<std::string> layouts;
    std::string lines;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const CodeBuffer& buffer = buffers[index];
        const Storage& storage = kernel.storages[buffer.storage];
        names[buffer.storage] = buffer.name;
        if (storage.scale.tile != kNoStorage) {
            lines += fmt::format("{} = T.{}_sf({})\n", buffer.name,
                                 allocatorFor(kernel, kernel.storages[storage.scale.tile]), names[storage.scale.tile]);
            continue;
        }
        lines += allocationLine(kernel, buffer, declared.shapes[index], declared.dtypes[index]);
        const Layout layout = layoutOf(storage);
        if (layout != Layout::None && (layout != Layout::L0c || allocatorFor(kernel, storage) != "alloc_l0c")) {
            const std::string maker = fmt::format("make_ascend_{}_layout", layoutName(layout));
            makers.insert(maker);
            layouts.push_back(fmt::format("{0}: {1}({0})", buffer.name, maker));
        }
    }
    imports = makers.empty()
                  ? ""
                  : fmt::format("from tilelang.layout import {}\n", join({makers.begin(), makers.end()}, ", "));
    return declared.parameters + lines + annotations::mapCallCode("T.annotate_layout", layouts);
}

/// `counts` are those of Declarations, or empty.
std::string versionsCode(const std::string& callee, const Kernel& kernel, const Buffers& buffers,
                         const std::vector<std::string>& counts) {
    std::vector<std::string> entries;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const CodeBuffer& buffer = buffers[index];
        const Storage& storage = kernel.storages[buffer.storage];
        std::string value = annotations::versionsValue(storage, buffer.versions, storage.entries.versionMode);
        if (buffer.versions && !counts.empty()) {
            const std::string number = std::to_string(*buffer.versions);
            value.replace(value.find(number), number.size(), counts[index]);
        }
        if (!value.empty() && storage.scale.tile == kNoStorage) {
            entries.push_back(fmt::format("{}: {}", buffer.name, value));
        }
    }
    return annotations::mapCallCode(callee, entries);
}

std::string unlimitCode(const std::string& callee, const Kernel& kernel, const Plan& plan) {
    std::vector<std::string> scopes(plan.unlimited.size());
    std::ranges::transform(plan.unlimited, scopes.begin(), [&](PoolId pool) {
        return annotations::stringLiteral(tilelang::unlimitScopeOf(kernel.pools[pool]));
    });
    return scopes.empty() ? "" : fmt::format("{}({})\n", callee, join(scopes, ", "));
}

Spelling spellingFor(const Kernel& kernel, const WriteOptions& options) {
    if (const auto spelling = options.spelling ? options.spelling : tilelang::spellingInSource(kernel)) {
        return *spelling;
    }
    return tilelang::spellingOfFirstCall(kernel, options);
}

/// A loop that writes and reads each buffer, and so owns it, on the AIVs that have it.
std::string standInCode(const Kernel& kernel, const Buffers& buffers, const std::string& tensor,
                        const std::string& aiv) {
    std::map<Residence, std::string> uses;
    for (const CodeBuffer& buffer : buffers) {
        const Storage& storage = kernel.storages[buffer.storage];
        const std::string use = fmt::format("{0} = 0\n{1}[0] = {0}\n",
                                            annotations::firstElement(buffer.name, storage.shape.size()), tensor);
        for (const Residence where : storage.residence == Residence::EachAiv ? std::vector{Residence::V0, Residence::V1}
                                                                             : std::vector{storage.residence}) {
            uses[where] += use;
        }
    }
    std::string body;
    for (const auto& [where, lines] : uses) {
        body += where == Residence::Common ? lines
                                           : fmt::format("if {} == {}:\n{}", aiv, where == Residence::V0 ? 0 : 1,
                                                         annotations::indented(lines));
    }
    const auto isSimt = [](const Region& region) { return region.name.text().find("SIMT") != std::string::npos; };
    if (std::ranges::any_of(kernel.pools,
                            [&](const Pool& pool) { return std::ranges::any_of(pool.reserved, isSimt); })) {
        body += fmt::format("with T.SimtVF(threads=32):\n    {}[0] = 0\n", tensor);
    }
    return body.empty() ? ""
                        : fmt::format(
                              "\n# Your code goes here. The compiler drops a buffer that nothing uses.\nfor {} in "
                              "T.Pipelined(8, num_stages=1):\n{}",
                              annotations::unusedName(kernel, buffers, "step"), annotations::indented(body));
}

}  // namespace

std::string tilelangCode(const Kernel& kernel, const Plan& plan, const Outcome& outcome, const CodeOptions& options) {
    const InEnglish english;
    Buffers buffers =
        annotations::codeBuffers(kernel, plan, outcome, kDialect, options.withAllocations, options.offsets);
    const annotations::AnnotationMap* map = options.withAllocations ? nullptr : annotations::annotationMapOf(kernel);
    const std::string prefix = map ? annotations::modulePrefix(*map) : "T.";
    const annotations::Declarations declared = options.withAllocations
                                                   ? annotations::declarations(kernel, buffers, options.asKernel)
                                                   : annotations::Declarations();
    std::string imports;
    std::string code = options.withAllocations ? declarationsCode(kernel, buffers, declared, imports) : "";
    code += annotations::tiesCode(plan, buffers);
    code += unlimitCode(prefix + std::string(tilelang::kUnlimitFunction), kernel, plan);
    code += versionsCode(prefix + std::string(tilelang::kVersionsFunction), kernel, buffers, declared.counts);
    if (kernel.hasSetting(tilelang::kL1OffsetsSetting)) {
        // Its pins may lack the counts that the later call asks for.
        const auto inL1 = std::ranges::stable_partition(buffers, [&](const CodeBuffer& buffer) {
            return kernel.storages[buffer.storage].pool != kernel.findPool("L1");
        });
        code += annotations::offsetsCode(prefix + std::string(tilelang::kL1OffsetsSetting), kernel,
                                         {inL1.begin(), inL1.end()});
        buffers.erase(inL1.begin(), inL1.end());
    }
    if (std::ranges::any_of(buffers, [](const CodeBuffer& buffer) { return buffer.offset.has_value(); })) {
        const std::string_view function = tilelang::pinningFunction(spellingFor(kernel, options.write));
        code += annotations::offsetsCode(prefix + std::string(function), kernel, buffers);
    }
    if (!options.asKernel) {
        return imports + (imports.empty() ? "" : "\n") + code;
    }
    const auto name = [&](const char* wanted) { return annotations::unusedName(kernel, buffers, wanted); };
    const annotations::KernelFrame frame{
        .head = "import tilelang.ascend.language as T\n" + imports,
        .launch = fmt::format("T.MixedKernel(1) as ({}, {})", name("core"), name("sid")),
        .tensor = name("data")};
    return annotations::wholeKernel(kernel, frame, code + standInCode(kernel, buffers, frame.tensor, name("sid")));
}

}  // namespace tileplan
