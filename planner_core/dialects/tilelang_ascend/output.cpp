#include "planner_core/dialects/tilelang_ascend/output.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "planner_core/base/strings.h"

// The wordings are those of codegen_ascend.cc, codegen_ascend_pto.cc and ascend_memory_planning.cc.
namespace tileplan::tilelang_ascend {
namespace {

struct PrintedPool {
    const char* name;
    const char* scope;
    /// Its TBuf in Ascend C, and its class of tile in PTO.
    const char* arena;
    const char* tile;
    /// The planner counts its free bytes up to here.
    Bytes limit;
};

constexpr PrintedPool kPrintedPools[] = {
    {"UB", "shared", "ascend_ub", "TileUbDataND", 196352},
    {"L1", "shared.dyn", "ascend_l1", "TileMatL1", 524032},
    {"L0A", "wmma.matrix_a", "ascend_l0a", "TileMatL0A", 65536},
    {"L0B", "wmma.matrix_b", "ascend_l0b", "TileMatL0B", 65536},
    {"L0C", "wmma.accumulator", "ascend_l0c", "TileAcc", 131072},
};

std::string printedPool(std::string_view text, const char* PrintedPool::* spelling) {
    const PrintedPool* pool = std::ranges::find(kPrintedPools, text, spelling);
    return pool == std::end(kPrintedPools) ? "" : pool->name;
}

std::string poolOfScope(std::string_view scope) {
    return printedPool(scope, &PrintedPool::scope);
}

PrintedBuffer printedBuffer(std::string_view name) {
    const bool isScratch =
        name.starts_with("tmp_ub") || (name.ends_with("_data") && name.find("_tmp_") != std::string_view::npos);
    return {.name = std::string(name), .stem = std::string(name), .isScratch = isScratch};
}

/// In generated source, where a name that is taken gets "_1".
PrintedBuffer declaredBuffer(std::string_view name, std::string pool, std::string_view offset, std::string_view type,
                             std::optional<std::int64_t> elements) {
    PrintedBuffer buffer = printedBuffer(name);
    if (const std::size_t last = name.rfind('_');
        last != std::string_view::npos && printedNumber(name.substr(last + 1))) {
        buffer.stem.resize(last);
    }
    buffer.pool = std::move(pool);
    buffer.offset = printedNumber(offset);
    if (const Bytes width = bytesOfCppType(type); width > 0 && elements > 0 && elements <= kMaxBytes / width) {
        buffer.bytes = *elements * width;
    }
    buffer.lacksPadding = true;
    return buffer;
}

/// `T.gemm_v0` takes its bytes of L0A and L0B within the library.
bool isWithinLibrary(const Kernel& kernel, const Outcome& /*outcome*/, const Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    return storage.hidden && kernel.pools[storage.pool].name != "UB";
}

/// That, and the scratch which the PTO back end adds after planning.
bool isUnplanned(const Kernel& kernel, const Outcome& /*outcome*/, const Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    return storage.hidden && !printedBuffer(storage.name).isScratch;
}

KernelOutput blankLayout(OutputKind kind) {
    return {.kind = kind,
            .leavesOut = kind == OutputKind::Log ? isUnplanned : isWithinLibrary,
            .codes = {Code::NoRoom, Code::PinInTheWay, Code::DuplicateName, Code::CompilerStops,
                      Code::ConflictingAnnotation, Code::DynamicSize}};
}

void addAscendCBuffers(const OutputText& text, TextSpan code, std::vector<PrintedBuffer>& buffers) {
    for (const OutputPhrase& line :
         text.findAll("auto {name} = {word}.GetWithOffset<{cpp...}> ( {count} , {offset} )", code)) {
        buffers.push_back(declaredBuffer(line["name"], printedPool(line["word"], &PrintedPool::arena), line["offset"],
                                         line["cpp"], printedNumber(line["count"])));
    }
}

/// A slice is a tile too, but its address is a sum. The back end's own tiles all lie at one address, and count as one.
void addPtoBuffers(const OutputText& text, TextSpan code, std::vector<PrintedBuffer>& buffers) {
    std::unordered_map<std::string_view, std::string_view> offsets;
    for (const OutputPhrase& line : text.findAll("TASSIGN( {name} , {offset} )", code)) {
        offsets.emplace(line["name"], line["offset"]);
    }
    std::optional<PrintedBuffer> scratch;
    for (const OutputPhrase& line : text.findAll("Tile{word}<{cpp...}, {rows} , {columns}{rest...}> {name} ;", code)) {
        const std::string_view name = line["name"];
        if (!offsets.contains(name)) {
            continue;
        }
        PrintedBuffer buffer = declaredBuffer(
            name, printedPool("Tile" + std::string(line["word"]), &PrintedPool::tile), offsets[name], line["cpp"],
            checkedMultiply(printedNumber(line["rows"]).value_or(0), printedNumber(line["columns"]).value_or(0)));
        if (!name.ends_with("_silu_tmp") && !name.ends_with("_muladddst_tmp") && name != "__ttrans_tmp") {
            buffers.push_back(std::move(buffer));
        } else if (!scratch || buffer.bytes > scratch->bytes) {
            scratch = std::move(buffer);
        }
    }
    if (scratch) {
        buffers.emplace_back(std::move(*scratch)).isScratch = true;
    }
}

void addSources(const OutputText& text, std::vector<KernelOutput>& found) {
    for (const KernelCode& code : text.kernels()) {
        KernelOutput source = blankLayout(OutputKind::Source);
        source.line = code.line;
        source.isCutOff = code.isCutOff;
        addAscendCBuffers(text, code.span, source.buffers);
        addPtoBuffers(text, code.span, source.buffers);
        if (!source.buffers.empty()) {
            found.push_back(std::move(source));
        }
    }
}

std::vector<LogSection> plannerSections(const OutputText& text) {
    const std::vector<OutputPhrase> heads = text.findAll("Planning memory for scope: {scope}");
    const std::vector<TextSpan> spans = spansBetween(heads);
    std::vector<LogSection> sections;
    for (std::size_t index = 0; index < heads.size(); ++index) {
        LogSection section{
            .pool = poolOfScope(heads[index]["scope"]),
            .line = text.lineAt(spans[index].begin),
            .startsKernel = index > 0 && !text.findAll("Memory planning by scope groups", spans[index - 1]).empty(),
            .isCutOff = text.findAll("Scope {scope} memory usage:", spans[index]).empty()};
        for (const OutputPhrase& line :
             text.findAll("Allocated buffer {name} at offset {offset} (size={bytes})", spans[index])) {
            PrintedBuffer& buffer = section.buffers.emplace_back(printedBuffer(line["name"]));
            buffer.offset = printedNumber(line["offset"]);
            buffer.bytes = printedNumber(line["bytes"]);
        }
        sections.push_back(std::move(section));
    }
    return sections;
}

void addPlannerErrors(const OutputText& text, std::span<const ErrorForm> forms, std::vector<KernelOutput>& found) {
    for (const ErrorForm& form : forms) {
        for (const OutputPhrase& phrase : text.findAll(form.pattern)) {
            KernelOutput& error = found.emplace_back(errorOf(text, phrase, form, {printedBuffer, poolOfScope}));
            for (PrintedBuffer& buffer : error.buffers) {
                buffer.pool = buffer.isScratch ? "UB" : buffer.pool;
            }
            const std::optional<Bytes> free = printedNumber(phrase["free"]);
            for (const PrintedPool& pool : kPrintedPools) {
                if (free >= 0 && free <= pool.limit) {
                    error.freeFrom[pool.name] = pool.limit - *free;
                }
            }
        }
    }
}

}  // namespace

std::vector<KernelOutput> readOutput(const OutputText& text) {
    using enum Code;
    const ErrorForm errors[] = {
        {"Memory allocation failed for: {name} required: {bytes}, new memory available: {free}",
         {NoRoom, OverCapacity, PinInTheWay, MayNotFit}},
        // The second name is the first again, and not that of the buffer in the way.
        {"Memory allocation failed for: {name} memory allocate conflict with: {word} at {offset}",
         {LiveOverlap, Overlap, PossibleOverlap, PinInTheWay, NoRoom, MayNotFit}},
        {"Out of memory in scope: {scope} {...}Buffer: {name} {...}Required size: {bytes} {...}Current offset: "
         "{offset}",
         {OverCapacity, NoRoom}},
        {"Duplicate buffer name found: {name}.", {DuplicateName}},
        {"Buffer {name} already been allocated", {ConflictingAnnotation, DuplicateName}},
        {"Extent must be an integer constant", {DynamicSize}},
        {"PTO physical buffer shape must be constant", {DynamicSize}},
    };
    // Within a log it is only a warning, and the layout says more.
    const ErrorForm overflow[] = {{"Memory limit exceeded for scope {scope}: {used} > {limit}", {OverCapacity}}};

    std::vector<KernelOutput> found = joinSections(plannerSections(text), blankLayout(OutputKind::Log));
    if (found.empty()) {
        addPlannerErrors(text, overflow, found);
    }
    addSources(text, found);
    addPlannerErrors(text, errors, found);
    if (const std::vector<OutputPhrase> sizes = text.findAll("Found NPU memory allocation:");
        found.empty() && !sizes.empty()) {
        throw InputError(
            "this log has no offsets: the compiler logs them only with memory planning on. Give its generated source",
            {.line = text.lineAt(sizes.front().span.begin)});
    }
    return found;
}

}  // namespace tileplan::tilelang_ascend
