#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/dialects/compiler_output.h"
#include "planner_core/kernel/layout.h"
#include "planner_core/kernel/program.h"
#include "planner_core/placement/outcome.h"

namespace tileplan {

namespace pykernel {
class PythonDialect;
struct Launch;
}  // namespace pykernel

struct CodeOptions {
    WriteOptions write;
    /// Also declare the buffers, for a kernel that has no source in this dialect.
    bool withAllocations = false;
    /// With those, a whole kernel that has the parameters and uses each buffer: for a design.
    bool asKernel = false;
    /// As PreparedWrite::offsets, to stand for the pins.
    std::vector<std::string> offsets;
};

/// A language in which kernels are written.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// As --dialect and --format take it.
    virtual std::string_view name() const = 0;
    /// The first is the default.
    virtual std::vector<std::string> targets() const = 0;
    /// The one that a Python kernel asks for; empty if it leaves that open.
    virtual std::string_view targetOf(const pykernel::Launch& /*launch*/) const { return {}; }
    /// For one of targets(). `simt` says that the kernel has SIMT code.
    virtual std::vector<Pool> pools(std::string_view target, bool simt) const = 0;
    virtual const Policy& policy() const = 0;
    /// For a dialect that is written in Python: what it adds to the shared frontend.
    virtual const pykernel::PythonDialect* python() const { return nullptr; }
    /// For any other: the program of a file that is of this dialect by its name or, if `named`, by the user's word.
    /// Null for other files.
    virtual std::shared_ptr<const Program> open(const SourceFile& /*file*/, bool /*named*/) const { return nullptr; }
    /// Whether open() takes a file of this name with no word from the user.
    virtual bool opens(const std::filesystem::path& /*file*/) const { return false; }
    /// The kernels' files that a folder or a file stands for, as a part of a larger whole. None if it stands for
    /// itself.
    virtual std::vector<std::filesystem::path> filesMeantBy(const std::filesystem::path& /*path*/,
                                                            std::string_view /*target*/) const {
        return {};
    }
    /// Whether the text has words that its kernels have. Quick, since a folder's every file is asked.
    virtual bool showsSigns(const std::filesystem::path& file, std::string_view text) const = 0;
    /// The size of a buffer that is designed, not read.
    virtual Measured measureIn(const Pool& pool, LaidOut buffer) const = 0;
    /// The code that states the plan in this dialect. The kernel may be of another: the code then pins every buffer
    /// where the outcome has it. Throws InputError for what the dialect cannot express.
    virtual std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                             const CodeOptions& options) const = 0;
    /// Each layout and error of this dialect's compiler that the text holds. Throws InputError for output of that
    /// compiler which cannot be compared.
    virtual std::vector<KernelOutput> readOutput(const OutputText& /*text*/) const { return {}; }
};

}  // namespace tileplan
