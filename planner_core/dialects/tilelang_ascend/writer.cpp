#include "planner_core/dialects/tilelang_ascend/writer.h"

#include <map>

#include <fmt/format.h>

#include "planner_core/base/language.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/writer_waits.h"
#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/code.h"
#include "planner_core/rewrite/python/own_block.h"
#include "planner_core/rewrite/python/rewrite.h"
#include "planner_core/rewrite/python/source_editor.h"
#include "planner_core/rewrite/python/style.h"
#include "planner_core/rewrite/python/tie_edits.h"

namespace tileplan::tilelang_ascend {

namespace {

using annotations::CodeBuffer;

/// In a pool whose unpinned buffers may run into the pins, pins those too, where they are drawn. Gives their names.
std::vector<std::string> pinTheRest(const Kernel& kernel, const Outcome& outcome, PoolId pool, Plan& plan) {
    const std::vector<int>& blocks = outcome.pools[pool].blocks;
    const auto pins = [&](int index) { return outcome.blocks[index].pinned && !outcome.blocks[index].dropped; };
    const bool ignored = unpinnedIn(kernel, pool) == Unpinned::FromZero && std::ranges::any_of(blocks, pins);
    const bool inTheWay = std::ranges::any_of(outcome.diagnostics, [&](const Diagnostic& problem) {
        return problem.pool == pool && problem.code == Code::PinInTheWay && problem.severity == Severity::Doubt;
    });
    std::vector<std::string> names;
    for (const int index : blocks) {
        const Block& block = outcome.blocks[index];
        const Storage& storage = kernel.storages[block.storage];
        Choice& choice = plan.choices[block.storage];
        if (choice.offset || storage.hidden || !block.range() || choice.offsetState != EntryState::Sound) {
            continue;
        }
        const Pool& memory = kernel.pools[pool];
        const bool legal = block.range()->end <= memory.capacity && *block.offset % memory.alignment == 0;
        if ((ignored && block.exact) || (inTheWay && legal)) {
            choice.offset = block.offset;
            names.push_back(storage.name);
        }
    }
    return names;
}

/// This dialect's pool of the same name as a storage's. Throws InputError if it has none.
Pool poolFor(const Kernel& kernel, const Storage& storage) {
    const std::string name = storage.pool == kNoPool ? "" : kernel.pools[storage.pool].name;
    for (const Pool& pool : tilelangAscendDialect().pools(kDav2201, false)) {
        if (pool.name == name) {
            return pool;
        }
    }
    throw InputError(Message("{} is in {}, where tilelang-ascend allocates nothing", storage.name,
                             storage.pool == kNoPool ? "no pool" : Message::verbatim(name)),
                     storage.where);
}

/// This dialect has no counts, so the versions become the first axis.
bool hasCountAxis(const annotations::Declarations& declared, std::size_t index) {
    return !declared.counts[index].empty() && declared.counts[index] != "1";
}

/// Uses each buffer once, on the core that has its pool.
std::string standInCode(const Kernel& kernel, const std::vector<CodeBuffer>& buffers,
                        const annotations::Declarations& declared) {
    std::map<char, std::string> uses;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const std::size_t axes = declared.shapes[index].size() + (hasCountAxis(declared, index) ? 1 : 0);
        const char core = poolFor(kernel, kernel.storages[buffers[index].storage]).name == "UB" ? 'V' : 'C';
        uses[core] += annotations::firstElement(buffers[index].name, axes) + " = 0\n";
    }
    std::string lines = uses.empty() ? "" : "\n# Your code goes here. The compiler drops a buffer that nothing uses.\n";
    for (const auto& [core, stores] : uses) {
        lines += fmt::format("with T.Scope(\"{}\"):\n{}", core, annotations::indented(stores));
    }
    return lines;
}

std::string declarationsCode(const Kernel& kernel, const std::vector<CodeBuffer>& buffers,
                             const annotations::Declarations& declared) {
    std::string lines = declared.parameters;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const Storage& storage = kernel.storages[buffers[index].storage];
        const std::string pool = poolFor(kernel, storage).name;
        std::vector<std::string> shape = declared.shapes[index];
        if (hasCountAxis(declared, index)) {
            shape.insert(shape.begin(), declared.counts[index]);
        }
        lines += fmt::format("{} = T.alloc_{}({}, {})\n", buffers[index].name, pool == "UB" ? "ub" : pool,
                             annotations::tupleCode(shape), declared.dtypes[index]);
    }
    return lines;
}

/// Comments on where another dialect's layout does not carry over.
std::string caveats(const Kernel& kernel, const std::vector<CodeBuffer>& buffers) {
    std::string lines;
    for (const CodeBuffer& buffer : buffers) {
        Storage storage = kernel.storages[buffer.storage];
        const int versions = buffer.versions.value_or(1);
        const std::optional<Bytes> planned = bytesFor(storage, versions);
        if (!buffer.offset || !planned) {
            continue;
        }
        const Pool pool = poolFor(kernel, storage);
        if (storage.elementBits > 0 && !storage.shape.empty()) {
            storage.footprint = tilelangAscendDialect().measureIn(pool, {storage.shape, storage.elementBits}).footprint;
        }
        const Bytes bytes = bytesFor(storage, versions).value_or(*planned);
        if (bytes > roundUp(*planned, pool.alignment)) {
            lines += fmt::format("# {} takes {} in tilelang-ascend, not the {} that was planned.\n", buffer.name,
                                 formatSize(bytes), formatSize(*planned));
        }
        if (*buffer.offset + bytes > pool.capacity) {
            lines += fmt::format("# {} ends past the top of {} on {}, which is {}.\n", buffer.name, pool.name, kDav2201,
                                 formatHex(pool.capacity));
        }
    }
    return lines;
}

}  // namespace

Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) {
    const Outcome outcome = solve(kernel, plan);
    Plan complete = plan;
    std::vector<std::string> notes;
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        const bool edited = std::ranges::any_of(outcome.pools[pool].blocks, [&](int index) {
            const StorageId id = outcome.blocks[index].storage;
            return plan.choices[id].offset != kernel.sourcePlan.choices[id].offset;
        });
        const auto added = edited ? pinTheRest(kernel, outcome, pool, complete) : std::vector<std::string>{};
        if (!added.empty()) {
            const std::string& name = kernel.pools[pool].name;
            notes.push_back(
                added.size() == 1
                    ? translated("{} is pinned in place too: unpinned buffers in {} may run into its pins.",
                                 added.front(), name)
                    : translated("{} are pinned in place too: unpinned buffers in {} may run into its pins.",
                                 listOf(added), name));
        }
    }
    Rewrite result = annotations::rewrite(
        kernel, complete,
        {.offsetsFunction = [] { return std::string(kPinningFunction); }, .mergesMaps = false, .ownBlock = true},
        options);
    // The entries come first. A write reads its edits back, and asks again.
    if (result.edits.empty() && result.obstacles.empty() && kernel.sourcePlan.mapUnsound && !plan.mapUnsound) {
        result = annotations::gatherIntoOwnBlock(*annotations::annotationMapOf(kernel));
    }
    const Rewrite waits = insertWaits(kernel, plan, outcome);
    annotations::addEditsIfApart(result.edits, waits.edits);
    std::ranges::copy(waits.obstacles, std::back_inserter(result.obstacles));
    std::ranges::copy(notes, std::back_inserter(result.notes));
    std::ranges::copy(waits.notes, std::back_inserter(result.notes));
    return result;
}

std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome, const CodeOptions& options) {
    const InEnglish english;
    const std::string_view dialect = tilelangAscendDialect().name();
    Plan complete = plan;
    for (PoolId pool = 0; kernel.dialect == dialect && pool < std::ssize(kernel.pools); ++pool) {
        pinTheRest(kernel, outcome, pool, complete);
    }
    const std::vector<CodeBuffer> buffers =
        annotations::codeBuffers(kernel, complete, outcome, dialect, options.withAllocations, options.offsets);
    const annotations::AnnotationMap* map = options.withAllocations ? nullptr : annotations::annotationMapOf(kernel);
    const std::string prefix = map != nullptr ? annotations::modulePrefix(*map) : "T.";
    std::string pins = annotations::offsetsCode(prefix + std::string(kPinningFunction), kernel, buffers);
    if (!pins.empty()) {
        pins.pop_back();
        pins = annotations::ownBlockText(prefix, pins, "    ", '"') + "\n";
    }
    const annotations::Declarations declared = options.withAllocations
                                                   ? annotations::declarations(kernel, buffers, options.asKernel)
                                                   : annotations::Declarations();
    std::string lines = (kernel.dialect == dialect ? "" : caveats(kernel, buffers)) +
                        (options.withAllocations ? declarationsCode(kernel, buffers, declared) : "") +
                        annotations::tiesCode(plan, buffers) + pins + waitsCode(kernel, plan, outcome);
    if (!options.asKernel) {
        return lines;
    }
    const auto name = [&](const char* wanted) { return annotations::unusedName(kernel, buffers, wanted); };
    const annotations::KernelFrame frame{
        .head = "import tilelang\nimport tilelang.language as T\n",
        .decorator = kernel.target == kDav3510 && kernel.dialect == dialect
                         ? "@tilelang.jit(target=\"pto\", platform=\"A5\")\n"
                         : "@tilelang.jit\n",
        .launch = fmt::format("T.Kernel(1, is_npu=True) as ({}, {})", name("cid"), name("vid")),
        .tensor = name("data")};
    return annotations::wholeKernel(kernel, frame, lines + standInCode(kernel, buffers, declared));
}

}  // namespace tileplan::tilelang_ascend
