#pragma once

#include <array>
#include <string_view>

#include "planner_core/project/project.h"

// The plan file's schema, stated once for both directions. `io` is a writer or a reader with these calls:
//   io.need(name, field)   a field that must be there
//   io(name, field)        one that is left out while it has its default
// and either takes a last argument, Between or a list of names, that bounds an integer or spells an enum.
// A change here that an older release could not read needs a new kPlanFormat, and a migration from the last.
namespace tileplan::plan_fields {

struct Between {
    std::int64_t lowest = 0;
    std::int64_t highest = kMaxBytes;
};

template <std::size_t N>
using Names = std::array<std::string_view, N>;

inline constexpr Between kCount{1, kMaxVersions};
inline constexpr Between kIndex{-1, kMaxStorages};
inline constexpr Between kLine{0, INT32_MAX};
inline constexpr Names<3> kCertainties{"known", "run-time", "unknown"};
inline constexpr Names<4> kResidences{"common", "v0", "v1", "each"};
inline constexpr Names<3> kEntryStates{"sound", "invalid", "unknown"};
inline constexpr Names<4> kSeverities{"error", "doubt", "warning", "hint"};
inline constexpr Names<8> kLayouts{"none", "major_k", "major_mn", "nz", "l0c", "ub_nz", "sf", "compact_nz"};
inline constexpr Names<4> kTies{"alias", "share", "apart", "wait"};
inline constexpr Names<6> kHolds{"always", "offset-unsound", "versions-unsound", "map-empty", "any-pin", "pool-pinned"};

/// A storage with the source's own entries for it.
struct Buffer {
    Storage storage;
    Choice choice;
};

struct LastRead {
    Kernel kernel;
    std::vector<Buffer> buffers;
};

void fields(auto& io, DesignParameter& it) {
    io.need("name", it.name);
    io.need("value", it.value);
}

void fields(auto& io, DesignBuffer& it) {
    io.need("name", it.name);
    io.need("pool", it.pool);
    io.need("shape", it.shape);
    io.need("dtype", it.dtype);
    io("layout", it.layout, kLayouts);
    io("versions", it.versions);
    io("aiv", it.residence, kResidences);
}

void fields(auto& io, Design& it) {
    io.need("name", it.name);
    io.need("dialect", it.dialect);
    io("simt", it.simt);
    io("params", it.parameters);
    io.need("buffers", it.buffers);
}

void fields(auto& io, SourcePos& it) {
    io("line", it.line, kLine);
    io("column", it.column, kLine);
    io("file", it.file);
}

void fields(auto& io, ByteRange& it) {
    io.need("begin", it.begin, Between{0, 2 * kMaxBytes});
    io.need("end", it.end, Between{0, 2 * kMaxBytes});
}

void fields(auto& io, Region& it) {
    io.need("name", it.name);
    io.need("range", it.range);
    io("claimant", it.claimant);
}

void fields(auto& io, Pool& it) {
    io.need("name", it.name);
    io.need("capacity", it.capacity, Between{1, INT32_MAX});
    io.need("alignment", it.alignment, Between{1, INT32_MAX});
    io("reserved", it.reserved);
}

void fields(auto& io, Parameter& it) {
    io.need("name", it.name);
    io("value", it.value);
    io("origin", it.origin);
    io("needed", it.needed);
}

void fields(auto& io, Extent& it) {
    io("value", it.value, Between{INT64_MIN, INT64_MAX});
    io("expression", it.expression);
    io("certainty", it.certainty, kCertainties);
}

void fields(auto& io, Footprint& it) {
    io("certainty", it.certainty, kCertainties);
    io("data_bits", it.dataBits, Between{0, 8 * kMaxBytes});
    io("slot_bits", it.slotBits, Between{0, 8 * kMaxBytes});
    io("version_alignment", it.versionAlignment, Between{1, INT32_MAX});
    io("layout", it.layout);
    io("layout_reason", it.layoutReason);
    io("padding", it.padding);
}

void fields(auto& io, Ownership& it) {
    io("owned", it.owned);
    io("stages", it.stages, kCount);
    io("reason", it.reason);
    io("fault", it.fault);
    io("versions_fault", it.versionsFault);
}

void fields(auto& io, OwnerLoop& it) {
    io("where", it.where);
    io("stages", it.stages, kCount);
    io("owned", it.owned, kIndex);
    io("touched", it.touched, kIndex);
}

void fields(auto& io, Follower& it) {
    io.need("buffer", it.storage, kIndex);
    io("factor", it.factor, Between{-kMaxBytes, kMaxBytes});
}

void fields(auto& io, CompilerLife& it) {
    io.need("first", it.first, kLine);
    io.need("last", it.last, kLine);
    io("first_where", it.firstWhere);
    io("last_where", it.lastWhere);
}

void fields(auto& io, Buffer& it) {
    Storage& storage = it.storage;
    io.need("name", storage.name);
    io("pool", storage.pool, kIndex);
    io("shape", storage.shape);
    io("dtype", storage.dtype);
    io("element_bits", storage.elementBits, kLine);
    io("footprint", storage.footprint);
    io("offset", it.choice.offset, Between{});
    io("offset_state", it.choice.offsetState, kEntryStates);
    io("offset_ignored", storage.entries.offsetIgnored);
    io("versions", it.choice.versions, kCount);
    io("versions_state", it.choice.versionsState, kEntryStates);
    io("mode", storage.entries.versionMode);
    io("ownership", storage.ownership);
    io("aiv", storage.residence, kResidences);
    io("used", storage.used);
    io("life", storage.life);
    io("hidden", storage.hidden);
    io("hidden_reason", storage.hiddenReason);
    io("needs", storage.needs);
    io("views", storage.views);
    io("scale_handle", storage.scale.handle, kIndex);
    io("scale_tile", storage.scale.tile, kIndex);
    io("fixed_offset", storage.address.fixedOffset, Between{});
    io("immovable", storage.address.immovable);
    io("followers", storage.address.followers);
    io("phase", storage.address.phase, Between{0, kMaxStorages});
    io("where", storage.where);
    io("offset_where", storage.entries.offsetWhere);
    io("versions_where", storage.entries.versionsWhere);
}

void fields(auto& io, RelatedLine& it) {
    io.need("label", it.label);
    io("where", it.where);
}

void fields(auto& io, Finding& it) {
    Diagnostic& diagnostic = it.diagnostic;
    io.need("code", diagnostic.code);
    io.need("severity", diagnostic.severity, kSeverities);
    io("while", it.holds, kHolds);
    io("pool", diagnostic.pool, kIndex);
    io("buffers", diagnostic.storages, kIndex);
    io("where", diagnostic.where);
    io.need("message", diagnostic.message);
    io("cause", diagnostic.cause);
    io("range", diagnostic.range);
    io("related", diagnostic.related);
}

void fields(auto& io, Tie& it) {
    io.need("kind", it.kind, kTies);
    io.need("first", it.first, kIndex);
    io.need("second", it.second, kIndex);
}

void fields(auto& io, LastRead& it) {
    Kernel& kernel = it.kernel;
    io.need("kernel", kernel.name);
    io.need("dialect", kernel.dialect);
    io.need("target", kernel.target);
    io("where", kernel.where);
    io("call", kernel.call.number, kLine);
    io("settings", kernel.settings);
    io("params", kernel.parameters);
    io.need("pools", kernel.pools);
    io("phases", kernel.phases);
    io.need("buffers", it.buffers);
    io("empty_map", kernel.sourcePlan.mapUnsound);
    io("unlimited", kernel.sourcePlan.unlimited, kIndex);
    io("ties", kernel.sourcePlan.ties);
    io("owner_loops", kernel.ownerLoops);
    io("findings", kernel.findings);
}

struct TieEntry {
    Tie::Kind kind = Tie::Kind::Alias;
    std::string with;
    bool removed = false;
};

void fields(auto& io, TieEntry& it) {
    io.need("kind", it.kind, kTies);
    io.need("with", it.with);
    io("removed", it.removed);
}

/// "offset" and "versions" are there only where they replace the source's entry, and null where they remove it.
struct EditEntry {
    std::optional<std::optional<Bytes>> offset;
    std::optional<std::optional<int>> versions;
    bool locked = false;
    bool unlimits = false;
    std::vector<TieEntry> ties;
};

void fields(auto& io, EditEntry& it) {
    io("offset", it.offset, Between{});
    io("versions", it.versions, kCount);
    io("locked", it.locked);
    io("unlimits", it.unlimits);
    io("ties", it.ties);
}

struct File {
    int format = 0;
    std::string source;
    std::string dialect;
    std::string kernel;
    std::string target;
    Defines params;
    int call = 0;
    bool defaultsFirst = false;
    std::vector<std::string> include;
    std::optional<Design> design;
    std::map<std::string, EditEntry> edits;
    std::optional<LastRead> lastRead;
};

void fields(auto& io, File& it) {
    io.need("format", it.format, Between{1, INT32_MAX});
    io("source", it.source);
    io("dialect", it.dialect);
    io("kernel", it.kernel);
    io("target", it.target);
    io("params", it.params);
    io("call", it.call, kLine);
    io("defaults_first", it.defaultsFirst);
    io("include", it.include);
    io("design", it.design);
    io("edits", it.edits);
    io("last_read", it.lastRead);
}

}  // namespace tileplan::plan_fields
