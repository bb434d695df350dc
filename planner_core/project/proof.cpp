#include "planner_core/project/proof.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/written_waits.h"

namespace tileplan {
namespace {

std::string shown(const Effect& effect) {
    constexpr std::size_t kLongest = 120;
    const std::size_t end = std::min(effect.text.find(' ', kLongest), effect.text.size());
    return fmt::format("`{}{}`", effect.text.substr(0, end), end < effect.text.size() ? " ..." : "");
}

/// The first buffer of `after` that is not as it was; for one that is lost, that of `before`.
const Storage* changedBuffer(const Kernel& before, const Kernel& after) {
    // Storage outside the pools is listed only for as long as an annotation names it.
    const auto pooled = [](const Kernel& kernel) {
        std::vector<const Storage*> storages;
        for (const Storage& storage : kernel.storages) {
            if (storage.pool != kNoPool) {
                storages.push_back(&storage);
            }
        }
        return storages;
    };
    const auto facts = [](const Storage* storage) {
        return std::tie(storage->name, storage->pool, storage->footprint.slotBits, storage->used);
    };
    const std::vector<const Storage*> old = pooled(before);
    const std::vector<const Storage*> fresh = pooled(after);
    const auto [was, is] = std::ranges::mismatch(old, fresh, {}, facts, facts);
    return is != fresh.end() ? *is : was != old.end() ? *was : nullptr;
}

/// What the reader finds wrong with the new text alone, other than with its placement or with the values given.
const Diagnostic* newFinding(const Kernel& before, const Kernel& after) {
    // Without digits, since lines move.
    const auto keyOf = [](const Diagnostic& problem) {
        std::string key = std::string(entryOf(problem.code).name) + problem.message.text();
        std::erase_if(key, [](char letter) { return letter >= '0' && letter <= '9'; });
        return key;
    };
    std::multiset<std::string> old;
    for (const Finding& finding : before.findings) {
        old.insert(keyOf(finding.diagnostic));
    }
    for (const auto& [problem, holds] : after.findings) {
        const bool ofPlacement =
            holds != Finding::Holds::Always || problem.pool != kNoPool || !problem.storages.empty();
        // A comment may name a buffer that only some values have.
        const bool ofValues = problem.code == Code::UnusedDefine || problem.code == Code::InvalidComment;
        if (!ofPlacement && !ofValues && problem.severity != Severity::Hint && !old.extract(keyOf(problem))) {
            return &problem;
        }
    }
    return nullptr;
}

using OverlapNames = std::set<std::set<std::string>>;

/// Adds the buffers that share bytes and may lose data by it, and gives the first problem that was not in `known`.
std::optional<Diagnostic> addOverlaps(const Kernel& kernel, const Outcome& outcome, OverlapNames& known) {
    std::optional<Diagnostic> first;
    for (const Diagnostic& problem : outcome.diagnostics) {
        std::set<std::string> names;
        for (const StorageId id : problem.storages) {
            names.insert(kernel.storages[id].name);
        }
        if (isOverlap(problem.code) && known.insert(std::move(names)).second && !first) {
            first = problem;
        }
    }
    return first;
}

/// A doubt of a kind that the plan itself does not have.
const Diagnostic* newDoubt(const Outcome& after, const Outcome& planned) {
    const auto found = std::ranges::find_if(after.diagnostics, [&](const Diagnostic& problem) {
        return problem.severity == Severity::Doubt &&
               std::ranges::count(planned.diagnostics, problem.code, &Diagnostic::code) == 0;
    });
    return found == after.diagnostics.end() ? nullptr : &*found;
}

/// A buffer whose offset follows something unknown in one of the file's calls, and would stop following it.
const Storage* blindlyPinned(const KnownUse& use, const Kernel& after) {
    const Kernel& before = *use.kernel;
    for (StorageId id = 0; use.needsItsCall && id < std::ssize(before.storages); ++id) {
        if (before.sourcePlan.choices[id].offsetState == EntryState::Unknown) {
            const StorageId same = after.findStorage(before.storages[id].name);
            if (same != kNoStorage && after.sourcePlan.choices[same].offset) {
                return &before.storages[id];
            }
        }
    }
    return nullptr;
}

std::vector<std::string_view> linesIn(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t begin = 0; begin < text.size(); begin += lines.back().size() + 1) {
        lines.push_back(text.substr(begin, text.find('\n', begin) - begin));
    }
    return lines;
}

/// Null if there is no trial, or if its text does not parse.
std::shared_ptr<const Program> openTrial(const SourceFile& source, std::vector<TextEdit> trial,
                                         std::string_view dialect, const std::stop_token& stop) {
    try {
        return trial.empty() ? nullptr : openProgram(applyTextEdits(source, std::move(trial)), stop, dialect);
    } catch (const InputError&) {
        return nullptr;
    }
}

}  // namespace

std::string placeIn(const SourceFile& before, const SourceFile& after, const SourcePos& where) {
    if (where.line <= 0) {
        return {};
    }
    if (!where.file.empty() && where.file != after.path.string()) {
        return translated(" ({})", formatPosition(where));
    }
    const std::vector<std::string_view> old = linesIn(before.text);
    const std::vector<std::string_view> fresh = linesIn(after.text);
    // The nearest line of the same text. A line that is new counts as the first that differs.
    std::optional<std::ptrdiff_t> nearest;
    const std::ptrdiff_t wanted = where.line - 1;
    for (std::ptrdiff_t index = 0; wanted < std::ssize(fresh) && index < std::ssize(old); ++index) {
        if (old[index] == fresh[wanted] && (!nearest || std::abs(index - wanted) < std::abs(*nearest - wanted))) {
            nearest = index;
        }
    }
    return translated(" (line {})", nearest.value_or(std::ranges::mismatch(old, fresh).in1 - old.begin()) + 1);
}

Proof::Proof(const Program& program, const ReadRequest& request, std::stop_token stop)
    : program_(program), stop_(std::move(stop)), known_(findKnownUses(program, request, stop_)) {}

std::string Proof::changeIn(std::size_t use, const Program& written, const Kernel& after) const {
    const SourceFile& source = *program_.source();
    const Kernel& before = *known_.uses[use].kernel;
    if (const Diagnostic* problem = newFinding(before, after)) {
        return problem->message.shown() + placeIn(source, *written.source(), problem->where);
    }
    if (const Storage* storage = changedBuffer(before, after)) {
        return translated("{} would no longer be the same buffer{}", storage->name,
                          placeIn(source, *written.source(), storage->where));
    }
    const std::vector<Effect>& old = known_.uses[use].effects;
    const std::vector<Effect> fresh = tryEffects(written, known_.uses[use].request, stop_);
    const auto [was, is] = std::ranges::mismatch(old, fresh, {}, &Effect::text, &Effect::text);
    if (was == old.end()) {
        return is == fresh.end()
                   ? ""
                   : translated("{} would be added{}", shown(*is), placeIn(source, *written.source(), is->where));
    }
    const bool lost = is == fresh.end() || fresh.size() < old.size();
    const std::string place = placeIn(source, source, was->where);
    return lost ? translated("{} would be lost{}", shown(*was), place)
                : translated("{} would become {}{}", shown(*was), shown(*is), place);
}

Judgement Proof::judge(const Program& written, const std::shared_ptr<const Kernel>& kernel, std::vector<TextEdit> trial,
                       const std::vector<std::shared_ptr<const Kernel>>& spared) const {
    if (known_.cutShort) {
        return {{{translated("The file uses or tests its kernels in more than {} ways, which is too many to check.",
                             kMaxKnownUses)}}};
    }
    const SourceFile& source = *program_.source();
    const std::shared_ptr<const Program> asserting = openTrial(source, std::move(trial), kernel->dialect, stop_);
    const Outcome planned = outcomeOfSource(*kernel);
    OverlapNames meant;
    addOverlaps(*kernel, planned, meant);

    Judgement judgement;
    std::set<std::string> noted;
    for (std::size_t index = 0; index < known_.uses.size(); ++index) {
        const KnownUse& use = known_.uses[index];
        const auto blame = [&](const Message& clause, bool forbids = true) {
            judgement.faults.push_back(
                {translated("{}, {}.", use.subject, clause), index == 0 ? nullptr : use.kernel, forbids});
        };
        const Attempt after = index == 0 ? Attempt{kernel} : tryRead(written, use.request, stop_);
        if (!after.kernel) {
            blame({"the edited file would fail: {}{}", after.failure, placeIn(source, *written.source(), after.where)});
            continue;
        }
        if (const std::string change = changeIn(index, written, *after.kernel); !change.empty()) {
            blame({"the edit would change more than the layout: {}", change});
            continue;
        }
        if (const std::optional<AddedWait> flag = clashingFlag(*use.kernel, *after.kernel)) {
            blame(Message("the new flag from {} to {} would take the id {}, which may be in use", pipeName(flag->from),
                          pipeName(flag->to), flag->event));
            continue;
        }
        if (asserting && std::ranges::count(spared, use.kernel) == 0) {
            if (const Attempt asserted = tryRead(*asserting, use.request, stop_); !asserted.kernel) {
                blame({"the file's own check is against this plan: {}{}", asserted.failure,
                       placeIn(source, *asserting->source(), asserted.where)});
                continue;
            }
        }
        if (index == 0 || planned.verdict == Verdict::Rejected) {
            continue;
        }
        const Outcome was = outcomeOfSource(*use.kernel);
        const Outcome is = outcomeOfSource(*after.kernel);
        const auto rejection = is.verdict == Verdict::Rejected ? std::optional(is.diagnostics.front()) : std::nullopt;
        OverlapNames known = meant;
        addOverlaps(*use.kernel, was, known);
        if (was.verdict == Verdict::Rejected) {
            if (rejection && !use.guessed && noted.emplace(entryOf(rejection->code).name).second) {
                judgement.notes.push_back(translated("{}, it is still rejected: {}.", use.subject, rejection->message));
            }
        } else if (const auto problem = rejection ? rejection : addOverlaps(*after.kernel, is, known)) {
            blame(
                {"the layout would break: {}{}", problem->message, placeIn(source, *written.source(), problem->where)},
                !use.guessed);
        } else if (const Storage* storage = blindlyPinned(use, *after.kernel)) {
            blame(Message("the offset of {} is computed from values that are not known, and would be replaced{}",
                          storage->name, placeIn(source, source, storage->entries.offsetWhere)));
        } else if (const Diagnostic* doubt =
                       !use.guessed && was.verdict == Verdict::Accepted ? newDoubt(is, planned) : nullptr) {
            blame({"the layout would become undecided: {}{}", doubt->message,
                   placeIn(source, *written.source(), doubt->where)},
                  false);
        } else if (use.kernel->name != kernel->name && use.kernel->sourcePlan != after.kernel->sourcePlan &&
                   noted.insert(use.kernel->name).second) {
            judgement.notes.push_back(
                translated("The kernel {} shares the edited lines, so its plan changes too.", use.kernel->name));
        }
    }
    return judgement;
}

}  // namespace tileplan
