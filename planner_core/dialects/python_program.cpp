#include "planner_core/dialects/python_program.h"

#include <algorithm>
#include <charconv>
#include <mutex>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/effect_log.h"
#include "planner_core/frontend/python_kernel/entry_evaluation.h"
#include "planner_core/frontend/python_kernel/kernel_details.h"
#include "planner_core/hardware/chips.h"

namespace tileplan {
namespace pykernel {
namespace {

/// How many sets of call sites are kept, each for other values of the module's constants.
constexpr std::size_t kKeptCallSites = 16;

std::vector<const PythonDialect*> writtenInPython(const std::vector<const Dialect*>& dialects) {
    std::vector<const PythonDialect*> found(dialects.size());
    std::ranges::transform(dialects, found.begin(), &Dialect::python);
    std::erase(found, nullptr);
    return found;
}

class PythonProgram final : public Program, public Replayable {
public:
    PythonProgram(SourceFile file, const std::vector<const Dialect*>& dialects, bool named)
        : file_(std::move(file)),
          outline_(makeOutline(py::parse(file_.text, file_.path), writtenInPython(dialects), named)),
          dialect_(**std::ranges::find(dialects, outline_.dialect, &Dialect::python)) {}

    const SourceFile* source() const override { return &file_; }

    std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<KernelEntry> all;
        for (const EntryPoint& entry : outline_.entries) {
            all.push_back({entry.name, entry.definitions.back()->line});
            if (entry.launchesOnce) {
                continue;
            }
            try {
                evaluate(entry, request, stop, [&](EntryEvaluation& evaluation, const CallSites&) {
                    for (std::size_t i = 1; i < evaluation.launches().size(); ++i) {
                        all.push_back(
                            {fmt::format("{}#{}", entry.name, i + 1), evaluation.launches()[i]->scopes[0].node->line});
                    }
                });
            } catch (const InputError&) {
                // It stays listed, and reading it gives the error.
                continue;
            }
        }
        return all;
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& stop) const override {
        const std::size_t mark = std::min(request.kernel.find('#'), request.kernel.size());
        const auto entry = std::ranges::find(outline_.entries, request.kernel.substr(0, mark), &EntryPoint::name);
        std::size_t number = 1;
        if (mark < request.kernel.size()) {
            std::from_chars(&request.kernel[mark + 1], request.kernel.data() + request.kernel.size(), number);
        }
        const InputError missing(fmt::format("there is no kernel {}", request.kernel), {.file = file_.path.string()});
        if (entry == outline_.entries.end()) {
            throw InputError(missing);
        }
        auto kernel = std::make_shared<Kernel>();
        kernel->name = request.kernel;
        kernel->dialect = dialect_.name();
        kernel->target = chooseTarget(dialect_.name(), dialect_.targets(), request.target);
        kernel->policy = &dialect_.policy();
        evaluate(*entry, request, stop, [&](EntryEvaluation& evaluation, const CallSites& callSites) {
            if (number < 1 || number > evaluation.launches().size()) {
                throw InputError(missing);
            }
            const Launch& launch = *evaluation.launches()[number - 1];
            kernel->where = (number == 1 ? entry->definitions.back() : launch.scopes[0].node)->position();
            kernel->unusedDefines = checkDefines(request, *entry, evaluation, callSites);
            outline_.dialect->build(launch, evaluation.in(), *kernel);
            kernel->parameters = listParameters(*entry, evaluation, launch, *kernel);
            kernel->presets = listPresets(outline_, *entry, callSites, kernel->parameters);
            warnOfMixedValues(*entry, callSites, *kernel);
        });
        for (const std::filesystem::path& path : modules_->files()) {
            kernel->dependencies.push_back(path.string());
        }
        clearOwnFile(*kernel, file_.path.string());
        return kernel;
    }

    Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) const override {
        return outline_.dialect->rewrite(file_, kernel, plan, options);
    }

    std::vector<Effect> effects(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<Effect> effects;
        if (const EntryPoint* entry = entryOf(request)) {
            EffectLog log;
            evaluate(
                *entry, request, stop,
                [&](EntryEvaluation& evaluation, const CallSites&) { effects = log.finish(evaluation.walk()); }, &log);
        }
        return effects;
    }

    OwnCalls ownCalls(const ReadRequest& request, const std::stop_token& stop) const override {
        const EntryPoint* entry = entryOf(request);
        if (entry == nullptr) {
            return {};
        }
        const py::Options options = optionsFor(*entry, request, stop);
        return EntryEvaluation(outline_, *entry, *callSitesFor(options), request.defines, options).listCalls();
    }

private:
    const EntryPoint* entryOf(const ReadRequest& request) const {
        const std::string name = request.kernel.substr(0, request.kernel.find('#'));
        const auto entry = std::ranges::find(outline_.entries, name, &EntryPoint::name);
        return entry == outline_.entries.end() ? nullptr : &*entry;
    }

    py::Options optionsFor(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop) const {
        py::Options options{.stop = stop, .modules = modules_};
        for (const auto& define : request.defines) {
            if (define.first != kReplayedCall && std::ranges::count(entry.parameters, define.first) == 0) {
                options.overrides.insert(define);
            }
        }
        return options;
    }

    void evaluate(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop,
                  const std::function<void(EntryEvaluation&, const CallSites&)>& use, EffectLog* log = nullptr) const {
        py::Options options = optionsFor(entry, request, stop);
        const std::shared_ptr<const CallSites> callSites = callSitesFor(options);
        EntryEvaluation evaluation(outline_, entry, *callSites, request.defines, std::move(options));
        if (log != nullptr) {
            evaluation.keepEffects(*log);
        }
        evaluation.run([&] { use(evaluation, *callSites); });
    }

    std::shared_ptr<const CallSites> callSitesFor(const py::Options& options) const {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = callSites_.find(options.overrides); found != callSites_.end()) {
                return found->second;
            }
        }
        auto callSites = std::make_shared<const CallSites>(findCallSites(outline_, options));
        const std::scoped_lock lock(mutex_);
        if (callSites_.size() >= kKeptCallSites) {
            callSites_.erase(std::prev(callSites_.end()));
        }
        return callSites_[options.overrides] = std::move(callSites);
    }

    SourceFile file_;
    Outline outline_;
    const Dialect& dialect_;
    std::shared_ptr<py::ModuleCache> modules_ = std::make_shared<py::ModuleCache>();
    mutable std::mutex mutex_;
    mutable std::map<decltype(py::Options::overrides), std::shared_ptr<const CallSites>> callSites_;
};

}  // namespace
}  // namespace pykernel

std::shared_ptr<const Program> openPythonProgram(SourceFile file, const std::vector<const Dialect*>& dialects,
                                                 bool named, const std::stop_token& stop) {
    auto program = std::make_shared<const pykernel::PythonProgram>(std::move(file), dialects, named);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    return program;
}

}  // namespace tileplan
