#include "planner_core/project/write_back.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/attempt.h"

namespace tileplan {
namespace {

using KernelPointer = std::shared_ptr<const Kernel>;

/// Editing one entry can change others: an allocator in the source hands out the next address, or an entry that was
/// overridden comes to light. Each further round writes those out.
constexpr int kMaxRounds = 4;
/// How many of the file's own calls, and of its other kernels, are tried on the new text.
constexpr std::size_t kMaxChecks = 24;

struct Reading {
    std::shared_ptr<const Program> program;
    KernelPointer kernel;
};

bool statesSame(const Choice& a, Choice b) {
    b.locked = a.locked;
    return a == b;
}

bool statesSame(const Plan& a, const Plan& b) {
    return a.emptyMap == b.emptyMap &&
           std::ranges::equal(a.choices, b.choices, [](const Choice& x, const Choice& y) { return statesSame(x, y); });
}

std::string describe(const Kernel& kernel, const std::string& name, const Choice& planned, const Choice& read) {
    std::vector<std::string> needed;
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.needed) {
            needed.push_back(parameter.name);
        }
    }
    // An entry under a condition that cannot be evaluated gives no value.
    if (!needed.empty() && ((planned.offset && !read.offset) || (planned.versions && !read.versions))) {
        return fmt::format("whether the entry for {} applies is not known without a value for {}", name,
                           listed(needed));
    }
    return fmt::format("{} would have {} and {}", name,
                       read.offset ? "the offset " + formatHex(*read.offset) : "no offset",
                       read.versions ? counted(*read.versions, "version") : "no count");
}

/// What the new text does not state as planned, as a clause; empty if it states all.
std::string firstDifference(const Kernel& kernel, const Plan& plan, const Kernel& readBack) {
    const auto same = [](const Storage& a, const Storage& b) {
        return a.name == b.name && a.pool == b.pool && a.footprint.slotBits == b.footprint.slotBits && a.used == b.used;
    };
    std::vector<std::size_t> kept;
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        // Storage outside the pools is listed only for as long as an annotation names it.
        const Storage& storage = kernel.storages[id];
        const bool mayGo =
            storage.pool == kNoPool && storage.scaleTile == kNoStorage && statesSame(plan.choices[id], Choice{});
        if (!mayGo || readBack.findStorage(storage.name) != kNoStorage) {
            kept.push_back(id);
        }
    }
    const auto storageAt = [&](std::size_t id) -> const Storage& { return kernel.storages[id]; };
    if (!std::ranges::equal(kept, readBack.storages, same, storageAt)) {
        return "its buffers would no longer be the same";
    }
    for (std::size_t index = 0; index < kept.size(); ++index) {
        const Choice& planned = plan.choices[kept[index]];
        const Choice& read = readBack.sourcePlan.choices[index];
        if (!statesSame(planned, read)) {
            return describe(readBack, readBack.storages[index].name, planned, read);
        }
    }
    return plan.emptyMap == readBack.sourcePlan.emptyMap ? "" : "a call would be left with an empty map";
}

/// `plan`, with those pins of `written` that hold a free buffer where it is drawn anyway. A dialect adds such
/// pins where its compiler wants all of a pool pinned or none.
Plan withPinsInPlace(const Kernel& kernel, Plan plan, const Plan& written) {
    for (const Block& block : solve(kernel, plan).blocks) {
        if (!block.pinned && block.offset == written.choices[block.storage].offset) {
            plan.choices[block.storage].offset = block.offset;
        }
    }
    return plan;
}

class Preparation {
public:
    Preparation(const Program& program, ReadRequest request, const Kernel& kernel, const Plan& plan,
                std::stop_token stop)
        : program_(program), request_(std::move(request)), kernel_(kernel), plan_(plan), stop_(std::move(stop)) {
        request_.kernel = kernel.name;
        // The new text may have lost the only use of a name.
        request_.ignoreUnusedDefines = true;
    }

    PreparedWrite run(const WriteOptions& options) && {
        write_.before = write_.after = *program_.source();
        if (rewrite(options)) {
            noteNewWarnings();
            checkOwnValues();
            checkOtherKernels();
        }
        return std::move(write_);
    }

private:
    /// True if there is a new text, and it reads back as the plan.
    bool rewrite(const WriteOptions& options) {
        std::string difference = firstDifference(kernel_, plan_, kernel_);
        for (int round = 0; round < kMaxRounds && !difference.empty(); ++round) {
            Rewrite step = round == 0 ? program_.rewrite(kernel_, plan_, options)
                                      : written_.program->rewrite(*written_.kernel, plan_, options);
            std::ranges::copy_if(step.notes, std::back_inserter(write_.notes),
                                 [&](const std::string& note) { return reported_.insert(note).second; });
            write_.spellingIsOpen = write_.spellingIsOpen || step.spellingIsOpen;
            write_.obstacles = std::move(step.obstacles);
            if (!write_.obstacles.empty()) {
                return false;
            }
            if (step.edits.empty()) {
                const Kernel& read = written_.kernel ? *written_.kernel : kernel_;
                difference = firstDifference(kernel_, withPinsInPlace(kernel_, plan_, read.sourcePlan), read);
                break;
            }
            try {
                write_.after = applyTextEdits(write_.after, std::move(step.edits));
                written_.program = openProgram(decodeSource(write_.after.path, write_.after.bytes), stop_);
                written_.kernel = readKernel(*written_.program, request_, stop_);
            } catch (const InputError& error) {
                return refuse(error.cause());
            } catch (const std::invalid_argument& error) {
                return refuse(error.what());
            }
            difference = firstDifference(kernel_, plan_, *written_.kernel);
            if (written_.kernel->storages.size() != kernel_.storages.size()) {
                break;
            }
        }
        return difference.empty() ? written_.kernel != nullptr : refuse(difference);
    }

    bool refuse(const std::string& reason) {
        write_.obstacles.push_back(fmt::format("The edited file would not read back as this plan: {}.", reason));
        return false;
    }

    /// A warning changes no verdict, but one that this write brings about, such as an overlap in a dialect that allows
    /// them, may be the only sign of a broken kernel.
    void noteNewWarnings() {
        constexpr int kMaxNoted = 5;
        const auto keyOf = [](const Kernel& kernel, const Diagnostic& diagnostic) {
            std::pair key(diagnostic.code, std::set<std::string>());
            for (const StorageId id : diagnostic.storages) {
                key.second.insert(kernel.storages[id].name);
            }
            return key;
        };
        std::set<std::pair<std::string, std::set<std::string>>> old;
        for (const Diagnostic& diagnostic : solve(kernel_, kernel_.sourcePlan).diagnostics) {
            old.insert(keyOf(kernel_, diagnostic));
        }
        int count = 0;
        // The new text may hold more pins than the plan, and so other warnings.
        for (const Diagnostic& diagnostic : solve(*written_.kernel, written_.kernel->sourcePlan).diagnostics) {
            if (diagnostic.severity == Severity::Warning && !old.contains(keyOf(*written_.kernel, diagnostic)) &&
                ++count <= kMaxNoted) {
                write_.notes.push_back(fmt::format("New with this change: {}.", diagnostic.message));
            }
        }
        if (count > kMaxNoted) {
            write_.notes.push_back(fmt::format("It brings {}.", counted(count - kMaxNoted, "more warning")));
        }
    }

    /// Parameters are never written, so offsets chosen for some values must also be tried with the file's own.
    void checkOwnValues() {
        std::vector<Preset> presets{{"", {}}};
        std::ranges::copy(kernel_.presets, std::back_inserter(presets));
        std::set<Defines> tried{request_.defines};
        // What the file itself leaves open can only be taken from the user.
        const Defines needed = neededDefines();
        for (Preset& preset : presets) {
            preset.defines.insert(needed.begin(), needed.end());
            if (tried.size() > kMaxChecks) {
                write_.notes.push_back(
                    fmt::format("Only the first {} of the file's own calls were checked.", kMaxChecks));
                break;
            }
            if (tried.insert(preset.defines).second) {
                ReadRequest request = request_;
                request.defines = preset.defines;
                compare(request, preset.title.empty() ? "With the file's own values" : "For " + preset.title);
            }
        }
    }

    Defines neededDefines() const {
        ReadRequest request = request_;
        request.defines.clear();
        const KernelPointer own = request_.defines.empty() ? nullptr : tryRead(program_, request, stop_).kernel;
        Defines needed;
        for (const Parameter& parameter : own ? own->parameters : std::vector<Parameter>()) {
            if (parameter.needed && request_.defines.contains(parameter.name)) {
                needed[parameter.name] = request_.defines.at(parameter.name);
            }
        }
        return needed;
    }

    /// Warns if the new text fails for `request` where the old did not, or fails in another way.
    void compare(const ReadRequest& request, const std::string& subject) {
        const auto [after, failure] = tryRead(*written_.program, request, stop_);
        const std::string problem = after ? rejectionOf(*after).value_or(Diagnostic{}).message : failure;
        if (problem.empty() || !reported_.insert(problem).second) {
            return;
        }
        const KernelPointer before = tryRead(program_, request, stop_).kernel;
        if (after) {
            const bool already = before && rejectionOf(*before);
            write_.notes.push_back(
                fmt::format("{}, the kernel {} rejected: {}", subject, already ? "is still" : "will be", problem));
        } else if (before) {
            write_.notes.push_back(fmt::format("{}, the new text fails: {}", subject, problem));
        }
    }

    /// They may share a macro or a constant with this one.
    void checkOtherKernels() {
        std::vector<KernelEntry> entries = program_.kernels(request_, stop_);
        std::erase_if(entries, [&](const KernelEntry& entry) { return entry.name == kernel_.name; });
        if (entries.size() > kMaxChecks) {
            entries.resize(kMaxChecks);
            write_.notes.push_back(
                fmt::format("Only the first {} of the file's other kernels were checked.", kMaxChecks));
        }
        for (const KernelEntry& entry : entries) {
            ReadRequest request = request_;
            request.kernel = entry.name;
            const KernelPointer before = tryRead(program_, request, stop_).kernel;
            const auto [after, failure] = before ? tryRead(*written_.program, request, stop_) : Attempt{};
            if (before && !after) {
                write_.obstacles.push_back(fmt::format("The edit would break the kernel {}: {}", entry.name, failure));
            } else if (after && !statesSame(before->sourcePlan, after->sourcePlan)) {
                const std::optional<Diagnostic> problem = rejectionOf(*after);
                write_.notes.push_back(fmt::format("The kernel {} shares the edited lines, so its plan changes too{}",
                                                   entry.name,
                                                   problem ? ", and is rejected: " + problem->message : "."));
            }
        }
    }

    const Program& program_;
    ReadRequest request_;
    const Kernel& kernel_;
    const Plan& plan_;
    std::stop_token stop_;
    PreparedWrite write_;
    Reading written_;
    std::set<std::string> reported_;
};

}  // namespace

PreparedWrite prepareWrite(const Program& program, const ReadRequest& request, const Kernel& kernel, const Plan& plan,
                           const WriteOptions& options, const std::stop_token& stop) {
    if (program.source() == nullptr) {
        throw InputError(fmt::format("{} has no source to write to; export its code instead", kernel.name));
    }
    return Preparation(program, request, kernel, plan, stop).run(options);
}

}  // namespace tileplan
