#include "planner_core/dialects/ascend_c/operator_program.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <ranges>
#include <span>

#include <fmt/format.h>

#include "planner_core/dialects/ascend_c/operator_facts.h"
#include "planner_core/dialects/ascend_c/reader.h"
#include "planner_core/dialects/ascend_c/refusals.h"
#include "planner_core/rewrite/cpp/rewrite.h"
#include "planner_core/rewrite/cpp/value_edits.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostKept = 8;

class OperatorProgram final : public Program {
public:
    OperatorProgram(SourceFile file, OperatorFolder folder) : file_(std::move(file)), folder_(std::move(folder)) {}

    const SourceFile* source() const override { return &file_; }

    std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<KernelEntry> kernels;
        const auto runs = runsFor(request, stop);
        for (const OperatorRun& run : runs->all) {
            const auto compiled = operatorFor(request).compiled(run, request, stop);
            const Sources& sources = compiled->compilation.sources;
            if (request.dialect.empty() && &run == runs->all.data()) {
                refusePto(sources);
            }
            for (const Entry& entry : compiled->entries) {
                if (std::ranges::count(kernels, entry.name, &KernelEntry::name) == 0) {
                    kernels.push_back({entry.name, sources.position(entry.place).line});
                }
            }
        }
        if (kernels.empty()) {
            explainLackOfKernels(operatorFor(request).compiled(runs->all[0], request, stop)->compilation);
        }
        return kernels;
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& stop) const override {
        const Chosen chosen = choose(request, stop);
        const Compilation& compilation = chosen.compiled->compilation;
        auto kernel =
            std::make_shared<Kernel>(readEntry(compilation, chosen.entry, Operator::forKernel(request), stop));
        kernel->call = callOf(*chosen.run, kernel->where.line);
        addOperatorFacts(operatorFor(request), *chosen.runs, *chosen.run, *chosen.compiled, request, *kernel, stop);
        return kernel;
    }

    OwnCalls calls(const ReadRequest& request, const std::stop_token& stop) const override {
        const auto runs = runsFor(request, stop);
        const std::vector<KernelEntry> all = kernels(request, stop);
        const auto own = std::ranges::find(all, request.kernel, &KernelEntry::name);
        const int line = own == all.end() ? 0 : own->line;
        OwnCalls found{.whyCut = runs->whyCut, .cutAt = {.line = line}, .isTooMany = !runs->whyCut.empty()};
        for (const OperatorRun& run : runs->all) {
            found.calls.push_back(callOf(run, line));
        }
        return found;
    }

    Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) const override {
        return rewriteSource(file_.text, kernel, plan, options);
    }

    std::vector<TextEdit> valueEdits(const Kernel& kernel, const std::string& name,
                                     const std::string& value) const override {
        return editsOfValue(kernel, name, value);
    }

    std::vector<Effect> effects(const ReadRequest& request, const std::stop_token& stop) const override {
        const Chosen chosen = choose(request, stop);
        return effectsOf(chosen.compiled->compilation, chosen.entry, stop);
    }

private:
    struct Chosen {
        std::shared_ptr<const OperatorRuns> runs;
        const OperatorRun* run = nullptr;
        std::shared_ptr<const CompiledKernel> compiled;
        Entry entry;
    };

    const Operator& operatorFor(const ReadRequest& request) const {
        const std::scoped_lock lock(mutex_);
        if (!operators_.contains(request.includeFolders)) {
            OperatorFolder folder = folder_;
            for (const std::filesystem::path& given : std::views::reverse(request.includeFolders)) {
                folder.hostIncludes.insert(folder.hostIncludes.begin(), {given});
            }
            operators_.try_emplace(request.includeFolders, file_, std::move(folder));
        }
        return operators_.at(request.includeFolders);
    }

    /// One that no test makes is placed at the kernel.
    static OwnCall callOf(const OperatorRun& run, int line) {
        OwnCall call = run.call;
        call.line = call.file.empty() ? line : call.line;
        return call;
    }

    Chosen choose(const ReadRequest& request, const std::stop_token& stop) const {
        Chosen chosen{runsFor(request, stop)};
        const std::vector<OperatorRun>& all = chosen.runs->all;
        const auto named = std::ranges::find(all, request.call, [](const OperatorRun& run) { return run.call.number; });
        if (named == all.end() && request.call != 0 && !request.ignoreUnusedDefines) {
            throw InputError(Message("{} has no call {}", request.kernel, request.call));
        }
        for (const OperatorRun& run : named == all.end() ? std::span(all) : std::span(named, 1)) {
            chosen.run = &run;
            chosen.compiled = operatorFor(request).compiled(run, request, stop);
            const std::vector<Entry>& entries = chosen.compiled->entries;
            if (const auto entry = std::ranges::find(entries, request.kernel, &Entry::name); entry != entries.end()) {
                chosen.entry = launched(*entry, run);
                return chosen;
            }
        }
        explainLackOfKernels(chosen.compiled->compilation);
        throw NotBuilt(Message("there is no kernel '{}' for {}", request.kernel, chosen.run->call.values),
                       {.file = file_.path.string()});
    }

    /// Each call is read with a request of its own, so those of the last few sets of values are kept.
    std::shared_ptr<const OperatorRuns> runsFor(const ReadRequest& request, const std::stop_token& stop) const {
        const auto serves = [&](const std::pair<ReadRequest, std::shared_ptr<const OperatorRuns>>& kept) {
            const auto& [asked, runs] = kept;
            const bool hasCall =
                std::ranges::count(runs->all, request.call, [](const OperatorRun& run) { return run.call.number; }) > 0;
            return asked.defines == request.defines && asked.target == request.target &&
                   asked.includeFolders == request.includeFolders && (asked.call == request.call || hasCall);
        };
        {
            const std::scoped_lock lock(mutex_);
            if (const auto kept = std::ranges::find_if(kept_, serves); kept != kept_.end()) {
                return kept->second;
            }
        }
        auto runs = std::make_shared<const OperatorRuns>(findRuns(operatorFor(request), request, stop));
        const std::scoped_lock lock(mutex_);
        kept_.emplace_front(request, runs);
        kept_.resize(std::min(kept_.size(), kMostKept));
        return runs;
    }

    SourceFile file_;
    OperatorFolder folder_;
    mutable std::mutex mutex_;
    mutable std::map<std::vector<std::filesystem::path>, Operator> operators_;
    mutable std::deque<std::pair<ReadRequest, std::shared_ptr<const OperatorRuns>>> kept_;
};

}  // namespace

std::shared_ptr<const Program> openOperator(SourceFile file, OperatorFolder folder) {
    return std::make_shared<const OperatorProgram>(std::move(file), std::move(folder));
}

}  // namespace tileplan::ascend_c
