#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/hardware/pool.h"
#include "planner_core/kernel/plan.h"
#include "planner_core/kernel/source_map.h"
#include "planner_core/kernel/storage.h"

namespace tileplan {

class Policy;
struct Trace;

/// The most storages that one kernel may have.
inline constexpr int kMaxStorages = 50'000;

/// Names and their values as -D takes them: Python literals, or bare words for strings.
using Defines = std::map<std::string, std::string>;

/// The descriptions that Parameter::value may hold, in English.
inline constexpr Phrase kRunTimeValue = "known at run time";
inline constexpr Phrase kTooLongValue = "a value too long to show";

/// A value that the user may give with -D or in the parameter panel.
struct Parameter {
    /// A shape is an input of the call that is shown. A tiling key follows from the inputs, so it picks among calls.
    enum class Role { Any, InputOfCall, PicksCall };

    std::string name;
    /// As -D takes it (`64`, `True`, `'float16'`); a description where it is no literal; nothing if unknown.
    std::optional<std::string> value;
    /// Where the value came from: "default", "the call on line 80", "given".
    Message origin;
    /// Unknown, and the layout depends on it.
    bool needed = false;
    /// A whole number that a size depends on, and that is not computed from other values.
    bool isKnob = false;
    /// The source that computes it from other values; empty if none does. A plan file keeps none of what follows.
    std::string formula;
    /// For a value that is computed in another file, such as an operator's host code: its place.
    SourcePos where;
    /// The values that the source knows for it, where there is such a list.
    std::vector<std::string> choices;
    Role role = Role::Any;

    /// The value, or "?". A description of ours is in the user's language().
    std::string shownValue() const;
    bool operator==(const Parameter&) const = default;
};

/// One of the file's own calls of a kernel; in C++, a launch.
struct OwnCall {
    /// From 1, as ReadRequest::call takes it. 0 for none.
    int number = 0;
    /// 0 where the file makes no call, and the kernel is read with its defaults.
    int line = 0;
    /// "M=2048, trans_a=True, N=?"
    std::string values;
    /// Those of them that -D could give.
    Defines defines;
    /// Nothing but its `defines` tells it from the kernel with its defaults.
    bool isPlain = true;
    /// That of `line`, if it is another than the kernel's: an operator's test.
    std::string file;
    /// Of an operator: its tiling keys that none of its calls has, as "3, 4".
    std::string unreachedKeys;

    /// "line 80: M=2048, trans_a=True", or "test_add.cpp:80: …"
    Message title() const;
};

/// Values that the kernel may be built with, but that no call gives: an autotune config, or another build.
struct Preset {
    /// "autotune config 2: block_m=64"
    Message title;
    Defines defines;
    /// For an autotune config, as ReadRequest::config takes it.
    int config = 0;
};

/// A problem that the reader saw in the source, and for how long it holds as the plan is edited.
struct Finding {
    enum class Holds {
        Always,
        /// While the offset entry, or the count entry, of diagnostic.storages[0] is not Sound.
        WhileOffsetUnsound,
        WhileVersionsUnsound,
        WhileMapUnsound,
        /// While any storage has a pin.
        WhileAnyPin,
        /// While diagnostic.pool has a pin.
        WhilePoolPinned,
    };

    Diagnostic diagnostic;
    Holds holds = Holds::Always;
};

/// A loop that owns storages, in mainline TileLang. It lists only what is certain, each list rising. A storage that one
/// loop lists as owned has no owner that does not.
struct OwnerLoop {
    SourcePos where;
    /// The most versions that the scheduler picks in it; nothing if that is not known.
    std::optional<int> stages;
    std::vector<StorageId> owned;
    /// The other storages that it touches.
    std::vector<StorageId> touched;
};

/// Storages of one pool that one operation or task uses, so that they never share bytes.
struct JointUse {
    SourcePos where;
    std::vector<StorageId> storages;
};

/// All that is known of one launch, for one set of parameter values. Immutable once it is read.
struct Kernel {
    std::string name;
    SourcePos where;
    /// Dialect::name()
    std::string dialect;
    std::string target;
    /// The dialect's, which outlives every kernel.
    const Policy* policy = nullptr;
    /// Compiler settings that the policy reads, by names of the dialect's choosing.
    std::vector<std::string> settings;

    /// In the order in which they are shown.
    std::vector<Parameter> parameters;
    /// The numbers that the kernel computes on the way from those to its sizes. They are shown, and not set.
    std::vector<Parameter> derived;
    /// The names in the request that the source has no use for. See ReadRequest::ignoreUnusedDefines.
    std::vector<std::string> unusedDefines;
    /// The call and the autotune config that it was read with.
    OwnCall call;
    int config = 0;
    std::vector<Preset> presets;
    /// The other files that were read for it.
    std::vector<std::string> dependencies;
    /// By target: the file that takes the place of this one on that chip.
    std::map<std::string, std::string> otherFiles;

    /// Every pool of the target, used or not.
    std::vector<Pool> pools;
    /// In the order in which the compiler allocates them.
    std::vector<Storage> storages;
    /// Labels for Addressing::phase; empty where there is only one.
    std::vector<Message> phases;
    std::vector<OwnerLoop> ownerLoops;
    /// A plan file does not keep them.
    std::vector<JointUse> jointUses;
    /// The source's own annotations.
    Plan sourcePlan;
    /// The policy adds what follows from storages and plan; these are the problems that only the reader can see.
    std::vector<Finding> findings;

    /// Both null for a kernel without source.
    std::shared_ptr<const Trace> trace;
    std::shared_ptr<const SourceMap> sourceMap;

    /// kNoStorage or kNoPool if there is none of that name. A view's name finds its storage.
    StorageId findStorage(std::string_view storageName) const;
    PoolId findPool(std::string_view poolName) const;
    bool hasSetting(std::string_view setting) const;
    /// The names of the parameters that are needed.
    std::vector<std::string> neededValues() const;
};

}  // namespace tileplan
