#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python_kernel/vocabulary.h"
#include "planner_core/kernel/program.h"

namespace tileplan::pykernel {

/// The names that a file mentions, by which its dialect is told.
struct Mentions {
    /// Every variable, attribute, keyword and imported name.
    std::set<std::string_view> names;
    /// Every module that is imported, and every name taken from one, in full: "tilelang.ascend.language".
    std::set<std::string, std::less<>> imports;

    /// How many of `words`, which are separated by spaces, are among `names`.
    int count(std::string_view words) const;
    /// Whether this module, or anything within it, is imported.
    bool hasImport(std::string_view module) const;
};

/// What a dialect that is written in Python adds to the shared reader. It has no state.
class PythonDialect {
public:
    virtual ~PythonDialect() = default;

    /// How many signs of this dialect, and of no other, a file shows. The most wins; with none, the first dialect.
    virtual int signs(const Mentions& mentions) const = 0;
    virtual const Vocabulary& vocabulary() const = 0;
    /// Whether a Call starts a launch, by its form. By default `with ….Kernel(…)` and `with ….MixedKernel(…)`.
    virtual bool isLaunch(const py::Node& call) const;
    /// The launch as a message shows it.
    virtual std::string_view launchText() const { return "with T.Kernel(...)"; }
    /// Whether a function with a launch is a kernel even if another function that has one calls it.
    virtual bool listsEveryLaunch() const { return false; }
    /// For unknown values: those of the target's largest chip. They give sizes to show, and leave the verdict open.
    virtual Defines likelyValues(std::string_view /*target*/) const { return {}; }
    /// The value of a call of an unknown, if the dialect knows better.
    virtual std::optional<py::Value> callUnknown(Walk& /*walk*/, const py::Opaque& /*callee*/,
                                                 const py::Arguments& /*args*/) const {
        return std::nullopt;
    }
    /// A module of the dialect's own. It goes before the shared `tilelang` and `tvm`.
    virtual std::optional<py::Value> importModule(Walk& /*walk*/, std::string_view /*name*/) const {
        return std::nullopt;
    }

    /// Completes `kernel`, which arrives with its name, place, dialect, target and policy. Throws InputError.
    virtual void build(const Launch& launch, py::Interpreter& in, Kernel& kernel) const = 0;
    /// As Program::rewrite.
    virtual Rewrite rewrite(const SourceFile& file, const Kernel& kernel, const Plan& plan,
                            const WriteOptions& options) const = 0;
};

}  // namespace tileplan::pykernel
