#include "planner_core/dialects/tilelang/code.h"

#include <map>
#include <set>

#include <fmt/core.h>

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
    throw InputError(fmt::format("{} is in {}, where TileLang allocates nothing", storage.name, pool), storage.where);
}

Layout layoutOf(const Storage& storage) {
    return findLayout(storage.footprint.layout).value_or(Layout::None);
}

std::string allocationLine(const Kernel& kernel, const CodeBuffer& buffer, const std::vector<std::string>& shape) {
    const Storage& storage = kernel.storages[buffer.storage];
    const std::string_view allocator = allocatorFor(kernel, storage);
    const bool unpadded = allocator == "alloc_l0c" && shape.size() >= 2 && layoutOf(storage) != Layout::L0c;
    std::string line = fmt::format("{} = T.{}({}, {}{})", buffer.name, allocator, annotations::tupleCode(shape),
                                   annotations::stringLiteral(storage.dtype), unpadded ? ", layout=False" : "");
    if (storage.residence == Residence::V0 || storage.residence == Residence::V1) {
        line += fmt::format("  # use it only under `if sid == {}:`", storage.residence == Residence::V0 ? 0 : 1);
    }
    return line + "\n";
}

std::string declarationsCode(const Kernel& kernel, const Buffers& buffers) {
    const annotations::Declarations declared = annotations::declarations(kernel, buffers);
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
        lines += allocationLine(kernel, buffer, declared.shapes[index]);
        const Layout layout = layoutOf(storage);
        if (layout != Layout::None && (layout != Layout::L0c || allocatorFor(kernel, storage) != "alloc_l0c")) {
            const std::string maker = fmt::format("make_ascend_{}_layout", layoutName(layout));
            makers.insert(maker);
            layouts.push_back(fmt::format("{0}: {1}({0})", buffer.name, maker));
        }
    }
    const std::string imports =
        makers.empty() ? ""
                       : fmt::format("from tilelang.layout import {}\n\n", join({makers.begin(), makers.end()}, ", "));
    return imports + declared.parameters + lines + annotations::mapCallCode("T.annotate_layout", layouts);
}

std::string versionsCode(const std::string& callee, const Kernel& kernel, const Buffers& buffers) {
    std::vector<std::string> entries;
    for (const CodeBuffer& buffer : buffers) {
        const Storage& storage = kernel.storages[buffer.storage];
        const std::string value = annotations::versionsValue(storage, buffer.versions, storage.entries.versionMode);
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

}  // namespace

std::string tilelangCode(const Kernel& kernel, const Plan& plan, const Outcome& outcome, const CodeOptions& options) {
    Buffers buffers = annotations::codeBuffers(kernel, plan, outcome, kDialect, options.withAllocations);
    const annotations::AnnotationMap* map = options.withAllocations ? nullptr : annotations::annotationMapOf(kernel);
    const std::string prefix = map ? annotations::modulePrefix(*map) : "T.";
    std::string code = options.withAllocations ? declarationsCode(kernel, buffers) : "";
    code += annotations::tiesCode(plan, buffers);
    code += unlimitCode(prefix + std::string(tilelang::kUnlimitFunction), kernel, plan);
    code += versionsCode(prefix + std::string(tilelang::kVersionsFunction), kernel, buffers);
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
    return code;
}

}  // namespace tileplan
