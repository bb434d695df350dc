#include "planner_core/dialects/ascend_c/program.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/ascend_c/launches.h"
#include "planner_core/dialects/ascend_c/operator_program.h"
#include "planner_core/dialects/ascend_c/reader.h"
#include "planner_core/dialects/ascend_c/refusals.h"
#include "planner_core/rewrite/cpp/rewrite.h"
#include "planner_core/rewrite/cpp/value_edits.h"

namespace tileplan {
namespace ascend_c {
namespace {

struct Opened {
    /// Less its kernel.
    ReadRequest request;
    Compilation compilation;
    std::vector<Entry> entries;
};

class AscendCProgram final : public Program {
public:
    explicit AscendCProgram(SourceFile file) : file_(std::move(file)) {}

    const SourceFile* source() const override { return &file_; }

    std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const override {
        const auto opened = open(request, stop);
        std::vector<KernelEntry> kernels;
        kernels.reserve(opened->entries.size());
        for (const Entry& entry : opened->entries) {
            const Place& place = entry.place.file == kMainFile || entry.launch.place.file != kMainFile
                                     ? entry.place
                                     : entry.launch.place;
            kernels.push_back(
                {entry.name, opened->compilation.sources.position(place).line, isLaterLaunch(opened->entries, entry)});
        }
        return kernels;
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& stop) const override {
        const auto opened = open(request, stop);
        const auto [entry, call] = launchOf(*opened, request);
        auto kernel = std::make_shared<Kernel>(readEntry(opened->compilation, entry, request, stop));
        kernel->call = call;
        return kernel;
    }

    OwnCalls calls(const ReadRequest& request, const std::stop_token& stop) const override {
        const auto opened = open(request, stop);
        return listLaunches(opened->compilation, opened->entries, entryOf(*opened, request));
    }

    Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) const override {
        return rewriteSource(file_.text, kernel, plan, options);
    }

    std::vector<TextEdit> valueEdits(const Kernel& kernel, const std::string& name,
                                     const std::string& value) const override {
        return editsOfValue(kernel, name, value);
    }

    std::vector<Effect> effects(const ReadRequest& request, const std::stop_token& stop) const override {
        const auto opened = open(request, stop);
        return effectsOf(opened->compilation, launchOf(*opened, request).first, stop);
    }

private:
    std::pair<Entry, OwnCall> launchOf(const Opened& opened, const ReadRequest& request) const {
        return chooseLaunch(opened.compilation, opened.entries, entryOf(opened, request), request);
    }

    const Entry& entryOf(const Opened& opened, const ReadRequest& request) const {
        const auto entry = std::ranges::find(opened.entries, request.kernel, &Entry::name);
        if (entry == opened.entries.end()) {
            throw InputError(Message("there is no kernel '{}'", request.kernel), {.file = file_.path.string()});
        }
        return *entry;
    }

    /// The kernels of one file are listed and then read with the same values, so the last compilation is kept.
    std::shared_ptr<const Opened> open(ReadRequest request, const std::stop_token& stop) const {
        request.kernel.clear();
        request.ignoreUnusedDefines = false;
        request.call = 0;
        request.defaultsFirst = false;
        if (const std::scoped_lock lock(mutex_); last_ && last_->request == request) {
            return last_;
        }
        const auto opened = std::make_shared<Opened>(Opened{request, compile(file_, request, stop)});
        if (request.dialect.empty()) {
            refusePto(opened->compilation.sources);
        }
        opened->entries = findEntries(opened->compilation, stop);
        if (opened->entries.empty()) {
            explainLackOfKernels(opened->compilation);
        }
        const std::scoped_lock lock(mutex_);
        last_ = opened;
        return opened;
    }

    SourceFile file_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Opened> last_;
};

}  // namespace
}  // namespace ascend_c

std::shared_ptr<const Program> openAscendCProgram(SourceFile file) {
    // A whole program gives its kernel its values. A function that only wraps the launch does not.
    const bool isProgram = containsAny(file.text, {"<<<"}) && containsAny(file.text, {" main(", "\nmain("});
    if (containsAny(file.text, {"__global__", "KERNEL_API"}) && !isProgram) {
        if (auto folder = ascend_c::operatorOf(file.path)) {
            return ascend_c::openOperator(std::move(file), std::move(*folder));
        }
    }
    return std::make_shared<const ascend_c::AscendCProgram>(std::move(file));
}

}  // namespace tileplan
