#include "planner_core/project/write_back.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/proof.h"
#include "planner_core/project/written_offsets.h"
#include "planner_core/project/written_values.h"
#include "planner_core/project/written_waits.h"

namespace tileplan {
namespace {

using KernelPointer = std::shared_ptr<const Kernel>;

/// Editing one entry can change others: an allocator in the source hands out the next address, or an entry that was
/// overridden comes to light. Or a new call stands where the compiler drops it. Each further round writes those out.
constexpr int kMaxRounds = 5;
/// Sparing some uses can break others, which the next try spares too.
constexpr int kMaxConditionalTries = 3;
/// How many are named; the rest mostly say the same.
constexpr int kMostFaults = 3;
constexpr std::size_t kMostWaits = 12;

/// The source in one WriteForm.
struct Candidate {
    PreparedWrite write;
    /// What the new text reads as. Null if nothing was edited.
    std::shared_ptr<const Program> program;
    KernelPointer kernel;
    std::vector<TextEdit> trial;
};

bool statesSame(const Choice& a, Choice b) {
    b.locked = a.locked;
    return a == b;
}

Message describe(const Kernel& kernel, const std::string& name, const Choice& planned, const Choice& read) {
    const std::vector<std::string> needed = kernel.neededValues();
    // An entry under a condition that cannot be evaluated gives no value.
    if (!needed.empty() && ((planned.offset && !read.offset) || (planned.versions && !read.versions))) {
        return Message("whether the entry for {} applies is not known without a value for {}", name, listOf(needed));
    }
    return Message("{} would have {} and {}", name,
                   read.offset ? Message("the offset {}", formatHex(*read.offset)) : "no offset",
                   read.versions ? countOf(*read.versions, "{} version", "{} versions") : "no count");
}

/// Each as its comment is spelled.
std::set<std::string> spelledTies(const Kernel& kernel, const Plan& plan) {
    std::set<std::string> comments;
    for (const auto& [kind, first, second] : plan.ties) {
        comments.insert(spellTieComment({kind, {kernel.storages[first].name, kernel.storages[second].name}}));
    }
    return comments;
}

Plan withoutWaits(Plan plan) {
    std::erase_if(plan.ties, [](const Tie& tie) { return tie.kind == Tie::Kind::Wait; });
    return plan;
}

/// What the new text does not state as planned, as a clause; empty if it states all.
Message firstDifference(const Kernel& kernel, const Plan& plan, const Kernel& readBack) {
    const auto same = [](const Storage& a, const Storage& b) {
        return a.name == b.name && a.pool == b.pool && a.footprint.slotBits == b.footprint.slotBits && a.used == b.used;
    };
    std::vector<std::size_t> kept;
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        // Storage outside the pools is listed only for as long as an annotation names it.
        const Storage& storage = kernel.storages[id];
        const bool mayGo =
            storage.pool == kNoPool && storage.scale.tile == kNoStorage && statesSame(plan.choices[id], Choice{});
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
    if (!std::ranges::includes(readBack.sourcePlan.unlimited, plan.unlimited)) {
        return "the budget would not be lifted";
    }
    const std::set<std::string> planned = spelledTies(kernel, plan);
    std::vector<std::string> comments;
    std::ranges::set_symmetric_difference(planned, spelledTies(readBack, readBack.sourcePlan),
                                          std::back_inserter(comments));
    if (!comments.empty()) {
        return planned.contains(comments.front())
                   ? Message("the comment `{}` must be added by hand", comments.front())
                   : Message("the comment `{}` must be removed by hand", comments.front());
    }
    return plan.mapUnsound == readBack.sourcePlan.mapUnsound
               ? ""
               : "a map would be left empty, or where the compiler drops it";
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

void addNotes(const std::vector<std::string>& notes, PreparedWrite& write) {
    std::ranges::copy_if(notes, std::back_inserter(write.notes),
                         [&](const std::string& note) { return std::ranges::count(write.notes, note) == 0; });
}

class Preparation {
public:
    Preparation(const Program& program, ReadRequest request, const Kernel& kernel, const Plan& plan,
                PinnedFor pinnedFor, std::stop_token stop)
        : program_(program),
          request_(requestFor(kernel, std::move(request))),
          kernel_(kernel),
          plan_(withoutWaits(plan)),
          waiting_(plan),
          pinnedFor_(std::move(pinnedFor)),
          stop_(std::move(stop)) {
        // The new text may have lost the only use of a name.
        request_.ignoreUnusedDefines = true;
    }

    PreparedWrite run(WriteOptions options) && {
        options.spared.clear();
        options.form = WriteForm::Direct;
        if (!options.symbolic) {
            return inNumbers(options);
        }
        passes(options);
        if (best_->obstacles.empty()) {
            return std::move(*best_);
        }
        const std::string obstacle = std::exchange(best_, std::nullopt)->obstacles.front();
        proved_.clear();
        options.symbolic = false;
        PreparedWrite write = inNumbers(options);
        write.notes.push_back(
            translated("The offsets stay numbers, since expressions are not safe here. {}", obstacle));
        return write;
    }

private:
    PreparedWrite inNumbers(WriteOptions options) {
        for (const WriteForm form : {WriteForm::Direct, WriteForm::Local}) {
            options.form = form;
            if (passes(options)) {
                return std::move(*best_);
            }
        }
        options.form = WriteForm::Conditional;
        for (int tries = 0; tries < kMaxConditionalTries && options.spared.size() < broken_.size(); ++tries) {
            options.spared = broken_;
            if (passes(options)) {
                break;
            }
        }
        // A use that is only worth sparing must not stand in the way of those that need it.
        options.spared = broken_;
        std::erase_if(options.spared, [&](const KernelPointer& use) { return !forbidding_.contains(use); });
        if (!best_->obstacles.empty() && !options.spared.empty() && options.spared.size() < broken_.size()) {
            passes(options);
        }
        return std::move(*best_);
    }

    const Proof& proof() { return proof_ ? *proof_ : proof_.emplace(program_, request_, stop_); }

    /// Tries one form, and keeps it if it is the best so far.
    bool passes(const WriteOptions& options) {
        Candidate candidate = rewrite(options);
        if (candidate.write.obstacles.empty() && options.symbolic) {
            addExpressions(candidate);
        }
        if (candidate.write.obstacles.empty() && plan_.ties != waiting_.ties) {
            addWaits(candidate);
        }
        PreparedWrite& write = candidate.write;
        if (!write.obstacles.empty() || !candidate.program) {
            if (!best_) {
                best_ = std::move(write);
            }
            return options.form == WriteForm::Direct && best_->obstacles.empty();
        }
        if (!proved_.insert(write.after.text).second) {
            return false;
        }
        noteNewWarnings(*candidate.kernel, write.notes);
        const Judgement judgement =
            proof().judge(*candidate.program, candidate.kernel, candidate.trial, options.spared);
        std::ranges::copy(judgement.notes, std::back_inserter(write.notes));
        const bool conditional = options.form == WriteForm::Conditional;
        if (conditional) {
            write.notes.push_back(translated("Without a condition, the edit is not safe. {}", reason_));
        } else if (!judgement.faults.empty()) {
            // What an earlier form alone got wrong is no reason to spare a use.
            broken_.clear();
            forbidding_.clear();
            reason_ = judgement.faults.front().message;
        }
        for (const Fault& fault : judgement.faults) {
            std::vector<std::string>& list = fault.forbids ? write.obstacles : write.notes;
            if (&fault - judgement.faults.data() < kMostFaults || (fault.forbids && list.empty())) {
                list.push_back(fault.message);
            }
            if (fault.use && std::ranges::count(broken_, fault.use) == 0) {
                broken_.push_back(fault.use);
            }
            if (fault.forbids) {
                forbidding_.insert(fault.use);
            }
        }
        if (std::ranges::count(judgement.faults, nullptr, &Fault::use) > 0) {
            // No condition spares the use that is being written.
            broken_.clear();
        }
        const bool improves = best_ && !best_->obstacles.empty() && (write.obstacles.empty() || !conditional);
        if (judgement.faults.empty() || !best_ || improves) {
            best_ = std::move(write);
        }
        return judgement.faults.empty();
    }

    /// Without obstacles, its text reads back as the plan.
    Candidate rewrite(const WriteOptions& options) const {
        Candidate candidate{{*program_.source(), *program_.source()}};
        PreparedWrite& write = candidate.write;
        Message difference = firstDifference(kernel_, plan_, kernel_);
        for (int round = 0; round < kMaxRounds && !difference.empty(); ++round) {
            const Kernel& read = round == 0 ? kernel_ : *candidate.kernel;
            Rewrite step = (round == 0 ? program_ : *candidate.program).rewrite(read, plan_, options);
            addNotes(step.notes, write);
            write.spellingIsOpen = write.spellingIsOpen || step.spellingIsOpen;
            write.obstacles = std::move(step.obstacles);
            if (!write.obstacles.empty()) {
                return candidate;
            }
            if (step.edits.empty()) {
                difference = firstDifference(kernel_, withPinsInPlace(kernel_, plan_, read.sourcePlan), read);
                break;
            }
            if (round == 0) {
                candidate.trial = std::move(step.trial);
            }
            if (difference = applyEdits(std::move(step.edits), candidate); !difference.empty()) {
                break;
            }
            difference = firstDifference(kernel_, plan_, *candidate.kernel);
            if (candidate.kernel->storages.size() != kernel_.storages.size()) {
                break;
            }
        }
        if (!difference.empty()) {
            write.obstacles.push_back(translated("The edited file would not read back as this plan: {}.", difference));
        }
        return candidate;
    }

    void addExpressions(Candidate& candidate) const {
        SymbolicOffsets spelled =
            spellOffsets(candidate.program ? *candidate.program : program_, request_, pinnedFor_, stop_);
        PreparedWrite& write = candidate.write;
        addNotes(spelled.notes, write);
        if (const Message failure = spelled.edits.empty() ? "" : applyEdits(std::move(spelled.edits), candidate);
            !failure.empty()) {
            write.obstacles.push_back(translated("The edited file would not read back: {}.", failure));
            return;
        }
        for (const StorageText& text : textsOf(candidate.kernel ? *candidate.kernel : kernel_)) {
            write.offsets.push_back(write.after.text.substr(text.pinBegin, text.pinEnd - text.pinBegin));
        }
    }

    /// Other values may run other code on the same pins, so each use of the kernel gets the waits that it needs.
    void addWaits(Candidate& candidate) {
        for (const KnownUse& use : proof().uses()) {
            if (use.kernel->name != kernel_.name) {
                continue;
            }
            Candidate waited = withWaits(candidate, use);
            if (waited.write.obstacles.empty() || !use.guessed) {
                candidate = std::move(waited);
            } else {
                addNotes(waited.write.obstacles, candidate.write);
            }
            if (!candidate.write.obstacles.empty()) {
                return;
            }
        }
    }

    /// Without obstacles, its text reads back with no hazard between the storages that are tied to wait.
    Candidate withWaits(Candidate candidate, const KnownUse& use) const {
        PreparedWrite& write = candidate.write;
        std::vector<std::string> needed;
        for (int round = 0; round <= kMaxRounds && write.obstacles.empty(); ++round) {
            const Program& program = candidate.program ? *candidate.program : program_;
            // If it cannot be read, the proof says so.
            const KernelPointer read = tryRead(program, use.request, stop_).kernel;
            const Plan plan = read ? withWaitTies(*read, kernel_, waiting_) : Plan();
            const std::vector<AddedWait> lacking = read ? waitsLacking(*read, plan) : std::vector<AddedWait>();
            if (lacking.empty()) {
                return candidate;
            }
            for (const AddedWait& wait : round == 0 ? lacking : std::vector<AddedWait>()) {
                needed.push_back(describeWait(wait.from, wait.to).shown() +
                                 placeIn(write.before, write.after, wait.before));
            }
            Rewrite step = program.rewrite(*read, plan, {});
            addNotes(step.notes, write);
            write.obstacles = std::move(step.obstacles);
            if (step.edits.empty() && write.obstacles.empty()) {
                write.obstacles = wantOfPlaces(*read, plan);
            }
            if (step.edits.empty() || !applyEdits(std::move(step.edits), candidate).empty()) {
                break;
            }
        }
        const Message waits = listOfSome(needed, kMostWaits);
        write.obstacles.push_back(
            needed.size() == 1 ? translated("{}, the plan needs {}. Add it by hand, before the line that is named.",
                                            use.subject, waits)
                               : translated("{}, the plan needs {}. Add each by hand, before the line that is named.",
                                            use.subject, waits));
        return candidate;
    }

    /// Why the edited text cannot be read, as a clause; empty if it can.
    Message applyEdits(std::vector<TextEdit> edits, Candidate& candidate) const {
        SourceFile& after = candidate.write.after;
        try {
            after = applyTextEdits(after, std::move(edits));
            candidate.program = openProgram(decodeSource(after.path, after.bytes), stop_, request_.dialect);
            candidate.kernel = readKernel(*candidate.program, request_, stop_);
        } catch (const InputError& error) {
            return {"{}{}", error.message(), placeIn(candidate.write.before, after, error.where())};
        } catch (const std::invalid_argument& error) {
            return Message::verbatim(error.what());
        }
        return {};
    }

    /// A warning changes no verdict, but one that this write brings about, such as an overlap in a dialect that allows
    /// them, may be the only sign of a broken kernel.
    void noteNewWarnings(const Kernel& written, std::vector<std::string>& notes) const {
        constexpr int kMaxNoted = 5;
        const auto keyOf = [](const Kernel& kernel, const Diagnostic& diagnostic) {
            std::pair key(diagnostic.code, std::set<std::string>());
            for (const StorageId id : diagnostic.storages) {
                key.second.insert(kernel.storages[id].name);
            }
            return key;
        };
        std::set<std::pair<Code, std::set<std::string>>> old;
        for (const Diagnostic& diagnostic : outcomeOfSource(kernel_).diagnostics) {
            old.insert(keyOf(kernel_, diagnostic));
        }
        int count = 0;
        // The new text may hold more pins than the plan, and so other warnings.
        for (const Diagnostic& diagnostic : outcomeOfSource(written).diagnostics) {
            if (diagnostic.severity == Severity::Warning && !old.contains(keyOf(written, diagnostic)) &&
                ++count <= kMaxNoted) {
                notes.push_back(translated("New with this change: {}.", diagnostic.message));
            }
        }
        if (count > kMaxNoted) {
            notes.push_back(
                translated("It brings {}.", countOf(count - kMaxNoted, "{} more warning", "{} more warnings")));
        }
    }

    const Program& program_;
    ReadRequest request_;
    const Kernel& kernel_;
    /// Without its Wait ties, and with them.
    Plan plan_;
    const Plan& waiting_;
    PinnedFor pinnedFor_;
    std::stop_token stop_;
    std::optional<Proof> proof_;
    /// The texts that were judged.
    std::set<std::string> proved_;
    /// The uses to spare.
    std::vector<KernelPointer> broken_;
    /// Those of them for which the write is refused if they are not spared.
    std::set<KernelPointer> forbidding_;
    /// What breaks in the first use to spare.
    std::string reason_;
    std::optional<PreparedWrite> best_;
};

}  // namespace

PreparedWrite prepareWrite(const Program& program, const ReadRequest& request, const Kernel& kernel, const Plan& plan,
                           const WriteOptions& options, const std::stop_token& stop) {
    if (program.source() == nullptr) {
        throw InputError(Message("{} has no source to write to; export its code instead", kernel.name));
    }
    const PinnedFor pinnedFor =
        options.symbolic ? readPinnedFor(program, requestFor(kernel, request), {}, {}, stop) : PinnedFor();
    std::vector<std::string> names;
    for (const auto& [name, value] : request.defines) {
        if (options.withValues || isSlotCount(kernel, name)) {
            names.push_back(name);
        }
    }
    if (names.empty()) {
        return Preparation(program, request, kernel, plan, pinnedFor, stop).run(options);
    }
    const ValuedSource valued = writeValues(program, request, kernel, names, stop);
    if (!valued.obstacles.empty()) {
        return {*program.source(), *program.source(), valued.notes, valued.obstacles};
    }
    PreparedWrite write =
        Preparation(valued.program ? *valued.program : program, valued.request, *valued.kernel, plan, pinnedFor, stop)
            .run(options);
    write.before = *program.source();
    write.notes.insert(write.notes.begin(), valued.notes.begin(), valued.notes.end());
    write.replacedValues = valued.earlier;
    // The proof has compared the new pins with the old ones, but both at the new values.
    if (valued.program && write.obstacles.empty() && solve(kernel, plan).verdict != Verdict::Rejected) {
        const std::string broken =
            newRejection(program, *openProgram(write.after, stop, request.dialect), valued.request, stop);
        write.obstacles.assign(broken.empty() ? 0 : 1, broken);
    }
    return write;
}

PreparedWrite withSymbolicOffsets(std::string code, const Dialect& dialect, const std::string& target,
                                  const std::stop_token& stop) {
    const std::vector<std::string> targets = dialect.targets();
    const ReadRequest request{.target = std::ranges::count(targets, target) > 0 ? target : "",
                              .dialect = std::string(dialect.name())};
    const auto program = openProgram(decodeSource("design.py", std::move(code)), stop, request.dialect);
    const KernelPointer kernel = readKernel(*program, request, stop);
    return prepareWrite(*program, request, *kernel, kernel->sourcePlan, {.symbolic = true}, stop);
}

}  // namespace tileplan
