#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/kernel/kernel.h"
#include "planner_core/source/source_file.h"

// A parsed file, as all that is above the frontends sees it: kernels to read, and text to rewrite.
namespace tileplan {

/// Which kernel of a file to read, and with what values.
struct ReadRequest {
    /// Empty for the file's only kernel.
    std::string kernel;
    Defines defines;
    /// Empty for the file's or the dialect's own.
    std::string target;
    std::vector<std::filesystem::path> includeFolders;
    /// A define that names nothing in the kernel is listed in Kernel::unusedDefines, and a `call` that is gone counts
    /// as 0. Otherwise each is an error.
    bool ignoreUnusedDefines = false;
    /// Empty if the file is to tell. A Program keeps the one that it was opened with.
    std::string dialect;
    /// The OwnCall::number of the call whose values go where `defines` has none. With 0, read() takes the first.
    int call = 0;
    /// The autotune config, from 1. With 0, the first whose layout is not rejected.
    int config = 0;
    /// A parameter's default goes before the call's argument, as plans of format 1 have it.
    bool defaultsFirst = false;

    bool operator==(const ReadRequest&) const = default;
};

/// A file whose kernels are of a kind that is not read, such as Triton's.
class ForeignFile : public InputError {
public:
    using InputError::InputError;
};

/// This call builds no such kernel, and the file means it so: a test expects the error, or other calls have the launch.
class NotBuilt : public InputError {
public:
    using InputError::InputError;
};

struct KernelEntry {
    /// A second launch in one function is "NAME#2".
    std::string name;
    int line = 0;
    /// It is also among the calls of an earlier entry.
    bool isCall = false;
};

struct OwnCalls {
    /// Those that still differ with the request's defines, in order.
    std::vector<OwnCall> calls;
    /// If some calls were not followed: why, as a clause, and where.
    Message whyCut;
    SourcePos cutAt;
    /// The reason is their number.
    bool isTooMany = false;
    /// Each can also be reached as a kernel or a preset of its own.
    bool arePresets = false;
};

/// The two names that mainline TileLang has had for its pinning call.
enum class Spelling { Offsets, Addresses };

/// How far a rewrite goes to leave all else as it is. A write takes the first form that passes its proof.
enum class WriteForm {
    /// Edits each entry where its value is stated, as an author would.
    Direct,
    /// Leaves every constant, variable and call as it is, and adjusts the value where the layout takes it.
    Local,
    /// As Local, and the new layout holds only for values that tell the kernel from WriteOptions::spared.
    Conditional,
};

struct WriteOptions {
    /// The user's explicit choice. Code follows it; a rewrite only where the file has no call of its own to follow.
    std::optional<Spelling> spelling;
    /// The editor's choice, for when the file does not tell.
    std::optional<Spelling> fallbackSpelling;
    /// Also puts the given values where the source has its own.
    bool withValues = false;
    /// Spells offsets as expressions of the sizes.
    bool symbolic = false;
    WriteForm form = WriteForm::Direct;
    /// For WriteForm::Conditional: the same source, read with other values, whose layouts must stay as they are.
    std::vector<std::shared_ptr<const Kernel>> spared;
};

/// The edits that make a source hold a plan.
struct Rewrite {
    std::vector<TextEdit> edits;
    /// What the user should know first, such as a computed pin that is replaced.
    std::vector<std::string> notes;
    /// What cannot be written, and why. If there is any, nothing may be written.
    std::vector<std::string> obstacles;
    /// The edits add a pinning call whose spelling nothing settled: offer the other.
    bool spellingIsOpen = false;
    /// Other edits of the same text, never written, that show the new values to the source's own assertions, which
    /// `edits` may pass by. If the text then fails to read, the plan is against them. Empty where nothing asserts.
    std::vector<TextEdit> trial;
};

/// Something that an evaluation does or computes, other than stating the layout.
struct Effect {
    SourcePos where;
    /// "Duplicate(a, 0, 64)". It holds no position, and nothing that a change of the layout alone would change.
    std::string text;
};

/// Something that holds kernels: a parsed file, or a design. Immutable, and safe to use from several threads at once.
class Program {
public:
    virtual ~Program() = default;

    /// Null where there is no source.
    virtual const SourceFile* source() const = 0;
    /// In file order; empty if it has none. Ignores request.kernel.
    virtual std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const = 0;
    /// Reads request.kernel, which is one of kernels(). Throws InputError or Cancelled.
    virtual std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& stop) const = 0;
    /// How the file itself uses request.kernel. Throws as read() does.
    virtual OwnCalls calls(const ReadRequest& /*request*/, const std::stop_token& /*stop*/) const { return {}; }
    /// For a kernel that read() gave. No edits if the plan is the source's own. Quick enough to follow a drag.
    virtual Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) const = 0;
    /// For a kernel that read() gave with no value for `name`: the literals that it may have its own from, the
    /// likeliest first, each as the edit that states `value` there. `value` is as Parameter::value has it.
    virtual std::vector<TextEdit> valueEdits(const Kernel& /*kernel*/, const std::string& /*name*/,
                                             const std::string& /*value*/) const {
        return {};
    }
    /// In order, all that the evaluation behind read() does besides stating the layout. A write must leave it the
    /// same. Throws as read() does.
    virtual std::vector<Effect> effects(const ReadRequest& /*request*/, const std::stop_token& /*stop*/) const {
        return {};
    }
};

}  // namespace tileplan
