#include "planner_core/dialects/tilelang/output.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang/output_places.h"

// The wordings are those of annotations.py, auto_schedule.cc, buffer_addresses.h, merge_ub_allocations.cc and
// merge_ub_common.h. Where they say "address", those of `annotate_buffer_offsets` say "offset".
namespace tileplan::tilelang {
namespace {

struct PrintedPool {
    const char* name;
    /// What follows "shared" in its scope.
    const char* scope;
    /// The one allocation into which its buffers are merged.
    const char* arena;
    /// Of its pointers in generated source.
    const char* qualifier;
};

/// In the order of the log.
constexpr PrintedPool kPrintedPools[] = {
    {"UB", ".dyn", "buf_dyn_shmem", "__ubuf__"}, {"L0A", ".l0a", "buf_dyn_l0a", "__ca__"},
    {"L0B", ".l0b", "buf_dyn_l0b", "__cb__"},    {"L0C", ".l0c", "buf_dyn_l0c", "__cc__"},
    {"L1", ".l1", "buf_dyn_l1", "__cbuf__"},     {"SS", ".ss", "buf_dyn_ss", "volatile __ssbuf__"},
};

std::string poolOfScope(std::string_view scope) {
    // The scheduler has names of its own for UB.
    const PrintedPool* pool = std::ranges::find(
        kPrintedPools, scope.empty() || scope.starts_with(".aiv") ? ".dyn" : scope, &PrintedPool::scope);
    return pool == std::end(kPrintedPools) ? "" : pool->name;
}

PrintedBuffer printedBuffer(std::string_view name) {
    const Space space = name.ends_with("_aiv0") ? Space::V0 : name.ends_with("_aiv1") ? Space::V1 : Space::Common;
    return {.name = std::string(name),
            .stem = std::string(space == Space::Common ? name : name.substr(0, name.rfind('_'))),
            .space = space};
}

/// A pool with one buffer and no pin is not merged, and so not logged.
bool isLoneBuffer(const Kernel& kernel, const Outcome& outcome, const Block& block) {
    return !block.pinned &&
           std::ranges::all_of(outcome.pools[kernel.storages[block.storage].pool].blocks, [&](int other) {
               return outcome.blocks[other].dropped || &outcome.blocks[other] == &block;
           });
}

KernelOutput blankLayout(OutputKind kind) {
    using enum Code;
    return {.kind = kind,
            .leavesOut = kind == OutputKind::Log ? isLoneBuffer : nullptr,
            .codes = {Overlap, Misaligned, OverLoopBudget, MissingVersionCount, ModeOnlyVersion, UnhonoredVersionCount,
                      InvalidVersion, InvalidOffset, ConflictingAnnotation, UnsupportedScope, EmptyMap, MissingOffset,
                      NeedsAutoSchedule, DynamicSize, InvalidLayout, CompilerStops}};
}

void addSources(const OutputText& text, std::vector<KernelOutput>& found) {
    for (const KernelCode& code : text.kernels()) {
        KernelOutput source = blankLayout(OutputKind::Source);
        source.line = code.line;
        source.isCutOff = code.isCutOff;
        for (const PrintedPool& pool : kPrintedPools) {
            // A pool that is not merged has a pointer with the name of its one buffer.
            const std::string pattern = fmt::format("{0} {{type}} * {{name}} = ({0} {{type}} * ) 0;", pool.qualifier);
            for (const OutputPhrase& line : text.findAll(pattern, code.span)) {
                if (line["name"] == pool.arena) {
                    source.places.try_emplace(pool.name);
                    continue;
                }
                PrintedBuffer& buffer = source.buffers.emplace_back(printedBuffer(line["name"]));
                buffer.pool = pool.name;
                buffer.offset = 0;
            }
            if (source.places.contains(pool.name)) {
                source.places[pool.name] = placesIn(text, code.span, pool.qualifier, pool.arena);
            }
        }
        if (!source.buffers.empty() || !source.places.empty()) {
            found.push_back(std::move(source));
        }
    }
}

void addLogs(const OutputText& text, std::vector<KernelOutput>& found) {
    const std::vector<OutputPhrase> heads = text.findAll("Merged Buffer Name: {name}");
    const std::vector<TextSpan> spans = spansBetween(heads);
    std::vector<LogSection> sections;
    const PrintedPool* previous = nullptr;
    for (std::size_t index = 0; index < heads.size(); ++index) {
        const PrintedPool* pool = std::ranges::find(kPrintedPools, heads[index]["name"], &PrintedPool::arena);
        if (pool == std::end(kPrintedPools)) {
            continue;
        }
        LogSection section{.pool = pool->name,
                           .line = text.lineAt(spans[index].begin),
                           .startsKernel = previous == nullptr || pool <= previous ||
                                           !text.findAll("begins to compile kernel", spans[index - 1]).empty(),
                           .isCutOff = text.findAll("End of Memory Allocation Plan", spans[index]).empty()};
        previous = pool;
        for (const OutputPhrase& line : text.findAll(
                 "Buffer: {name} (Type: {word}), Start Offset: {offset...}, Size: {bytes...} bytes", spans[index])) {
            PrintedBuffer& buffer = section.buffers.emplace_back(printedBuffer(line["name"]));
            buffer.offset = printedNumber(line["offset"]);
            buffer.bytes = printedNumber(line["bytes"]);
        }
        sections.push_back(std::move(section));
    }
    const std::vector<KernelOutput> inOrder = joinSections(sections, blankLayout(OutputKind::Log));
    std::ranges::copy(inOrder, std::back_inserter(found));
    // The pools may also have been pasted one by one, in any order.
    for (LogSection& section : sections) {
        section.startsKernel = false;
    }
    if (const auto anyOrder = joinSections(sections, blankLayout(OutputKind::Log)); anyOrder.size() != inOrder.size()) {
        std::ranges::copy(anyOrder, std::back_inserter(found));
    }
}

void addErrors(const OutputText& text, std::vector<KernelOutput>& found) {
    using enum Code;
    const std::vector<Code> noRoom{OverCapacity, NoRoom, OpenVersionCount};
    const ErrorForm forms[] = {
        {"Buffer placements overlap in shared{scope}: {name} [{offset}, {end}) and {name} [{offset}, {end})",
         {Overlap, OpenVersionCount}},
        {"shared{scope} byte {word} must be a non-negative integer divisible by {alignment}, got {offset...}",
         {Misaligned, InvalidOffset}},
        {"shared{scope} byte {word} must be below the {capacity}-byte capacity, got {offset}", {OverCapacity}},
        {"requires non-negative, {alignment}-byte aligned integer {word} for shared{scope}; storage {name} has "
         "{offset...}",
         {Misaligned, InvalidOffset}},
        {"Buffer placement for {name} requires {alignment}-byte alignment", {Misaligned}},
        {"Buffer placement for {name} at byte {offset} with size {bytes} exceeds shared{scope} capacity of {capacity} "
         "bytes",
         noRoom},
        {"Buffer placement for {name} exceeds shared{scope} capacity of {capacity} bytes", noRoom},
        {"Buffer placements exceed shared{scope} capacity of {capacity} bytes", noRoom},
        {"Allocation {name} exceeds shared{scope} capacity of {capacity} bytes", noRoom},
        {"requires an explicit version count in T.annotate_buffer_versions for storage {name}",
         {MissingVersionCount, ModeOnlyVersion}},
        {"write_counter requires an explicit version count for {name};", {InvalidVersion}},
        {"write_counter requires an explicit version count; use (2, \"write_counter\") for buffer {name}",
         {InvalidVersion}},
        {"Cannot place storage {name}: requested {asked} versions but AutoSchedule selected {chosen}",
         {UnhonoredVersionCount}},
        {"references unknown allocation {name}", {CompilerStops}},
        {"requires positive constant allocation sizes; storage {name} has extent", {DynamicSize}},
        {"requires a non-empty placement map", {EmptyMap}},
        {"Z3 loop scheduling failed: scope \"shared{scope}\" capacity {capacity} is insufficient for minimum buffer "
         "usage {used}",
         {OverLoopBudget}},
        {"Z3 loop scheduling failed: scope \"shared{scope}\" capacity {capacity} is insufficient for reserved root "
         "storage {word}",
         {OverLoopBudget}},
        {"Z3 loop scheduling failed: scope \"shared{scope}\" capacity is negative ({capacity})", {OverLoopBudget}},
    };
    for (const ErrorForm& form : forms) {
        for (const OutputPhrase& phrase : text.findAll(form.pattern)) {
            found.push_back(errorOf(text, phrase, form, {printedBuffer, poolOfScope}));
        }
    }
}

}  // namespace

std::vector<KernelOutput> readOutput(const OutputText& text) {
    std::vector<KernelOutput> found;
    addSources(text, found);
    addLogs(text, found);
    addErrors(text, found);
    return found;
}

}  // namespace tileplan::tilelang
