#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/dialects/tilelang/reader/ownership.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/kernel/layout.h"

namespace tileplan::tilelang {

/// As tilelangDialect() lists them.
enum PoolIndex : PoolId { kUb, kL1, kL0A, kL0B, kL0C, kSs };

PoolId poolOf(const pykernel::Buffer& buffer);
/// As measure(), with the error placed at `where`.
Measured measureAt(const LaidOut& buffer, const SourcePos& where);
/// For an annotation that has a `rest`: adds an `unknown-value` finding that starts with `what`.
void reportUnknownMap(Kernel& kernel, const pykernel::Annotation& annotation, const Message& what);

/// What is worked out for one of Launch::allocations.
struct Facts {
    /// Those of its scale-factor handle too.
    std::vector<Use> uses;
    /// Of a handle: its tile's allocation. Of a tile: its handle's.
    int tile = -1;
    int handle = -1;
    /// It is a key of an offsets or a versions map.
    bool annotated = false;
    /// The N of `T.annotate_manual_multi_buffer`, if that names it.
    std::optional<py::Value> manualVersions;

    Layout layout = Layout::None;
    Footprint footprint;
    /// Why its layout refuses its shape; empty if it does not.
    Message refusal;
    const py::Node* layoutSource = nullptr;
    /// The unknowns that its layout depends on.
    std::vector<py::Value> unknowns;
};

/// UB that the compiler allocates for one operation.
struct Scratch {
    Storage storage;
    const pykernel::Operation* operation = nullptr;
    /// It may have several versions.
    bool versioned = false;
};

/// A Kernel while it is made from a Launch.
struct Draft {
    const pykernel::Launch& launch;
    py::Interpreter& in;
    Kernel& kernel;
    /// One for each of Launch::allocations.
    std::vector<Facts> facts;
    pykernel::StorageIds ids;
    /// For each of Launch::scopes: the compiler removes it.
    std::vector<bool> isDead;
};

/// What the scheduler sees of one storage.
struct Scheduled {
    StorageId id = kNoStorage;
    std::vector<Use> uses;
    /// Owners::loops
    std::vector<int> owners;
};

/// layouts.cpp: sets each allocation's layout and footprint.
void chooseLayouts(Draft& draft);

/// hidden_memory.cpp: needs the layouts.
std::vector<Scratch> findScratch(const Draft& draft);
/// Marks the L0A and L0B that gemms on L1 operands use.
void reserveStaging(Draft& draft);

/// versions.cpp: puts counts and modes into the source's plan.
void readVersions(Draft& draft);

/// scheduling.cpp: reads T.annotate_unlimit_memory, and lists the kernel's owner loops and joint uses. `storages` is
/// sorted by id.
void describeScheduling(Draft& draft, std::span<const ScopeRole> roles, std::span<const Scheduled> storages,
                        bool isScheduled);

/// aiv_split.cpp: whether the compiler gives each vector core its own copy of the kernel; nothing if that depends on
/// `doubts`, which is then set.
std::optional<bool> isSplit(const Draft& draft, std::vector<py::Value>& doubts);
/// Where a UB storage of a split kernel lives.
Residence residenceOf(const pykernel::Launch& launch, std::span<const Use> uses);
Core coreOf(const pykernel::Operation& operation);

}  // namespace tileplan::tilelang
