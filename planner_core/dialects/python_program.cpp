#include "planner_core/dialects/python_program.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/python_ties.h"
#include "planner_core/frontend/python/eval/state.h"
#include "planner_core/frontend/python_kernel/effect_log.h"
#include "planner_core/frontend/python_kernel/entry_evaluation.h"
#include "planner_core/frontend/python_kernel/kernel_details.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/placement/outcome.h"
#include "planner_core/rewrite/python/source_editor.h"
#include "planner_core/rewrite/python/tie_edits.h"
#include "planner_core/rewrite/python/value_edits.h"

namespace tileplan {
namespace pykernel {
namespace {

/// How many sets of call sites are kept, each for other values of the module's constants.
constexpr std::size_t kKeptCallSites = 16;
/// With more kernels or calls before it than this, a plain call is read from a slice of the file.
constexpr std::size_t kFewCalls = 16;

std::vector<const PythonDialect*> writtenInPython(const std::vector<const Dialect*>& dialects) {
    std::vector<const PythonDialect*> found(dialects.size());
    std::ranges::transform(dialects, found.begin(), &Dialect::python);
    std::erase(found, nullptr);
    return found;
}

class PythonProgram final : public Program {
public:
    PythonProgram(SourceFile file, const std::vector<const Dialect*>& dialects, bool named)
        : file_(std::move(file)),
          outline_(makeOutline(py::parse(file_.text, file_.path), writtenInPython(dialects), named)),
          index_(outline_),
          dialect_(**std::ranges::find(dialects, outline_.dialect, &Dialect::python)) {}

    const SourceFile* source() const override { return &file_; }

    std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<KernelEntry> all;
        for (const EntryPoint& entry : outline_.entries) {
            all.push_back({entry.name, entry.definitions.back()->line});
            if (!entry.launchesOnce) {
                addLaterLaunches(entry, request, stop, all);
            }
        }
        return all;
    }

    OwnCalls calls(const ReadRequest& request, const std::stop_token& stop) const override {
        const EntryPoint& entry = entryOf(request);
        OwnCalls found = listCalls(callSitesFor(optionsFor(entry, request, stop))->entries.at(&entry), request);
        found.cutAt.file = found.cutAt.file == file_.path.string() ? "" : found.cutAt.file;
        return found;
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& stop) const override {
        try {
            return readCall(request, stop);
        } catch (const InputError& error) {
            if (error.cause().starts_with("TypeError")) {
                blameWordForNumber(request, error.where(), stop);
            }
            throw;
        }
    }

    Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) const override {
        Rewrite result = outline_.dialect->rewrite(file_, kernel, plan, options);
        // Where a comment and a call go after the same line, the comment comes first.
        std::vector<TextEdit> edits = annotations::tieEdits(kernel, plan);
        annotations::addEditsIfApart(edits, result.edits);
        result.edits = std::move(edits);
        return result;
    }

    std::vector<TextEdit> valueEdits(const Kernel& kernel, const std::string& name,
                                     const std::string& value) const override {
        return annotations::valueEdits(*outline_.tree, kernel, name, value);
    }

    std::vector<Effect> effects(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<Effect> effects;
        EffectLog log;
        evaluate(
            entryOf(request), request, stop,
            [&](EntryEvaluation& evaluation, const CallSites&) { effects = log.finish(evaluation.walk()); }, &log);
        return effects;
    }

private:
    std::shared_ptr<const Kernel> readCall(const ReadRequest& request, const std::stop_token& stop) const {
        const EntryPoint& entry = entryOf(request);
        const std::size_t count = callSitesFor(optionsFor(entry, request, stop))->entries.at(&entry).calls.size();
        if (request.call != 0 && (std::cmp_less_equal(request.call, count) || !request.ignoreUnusedDefines)) {
            return readBestConfig(request, stop);
        }
        std::exception_ptr first;
        ReadRequest own = request;
        for (own.call = 1; std::cmp_less_equal(own.call, count); ++own.call) {
            try {
                return readBestConfig(own, stop);
            } catch (const NotBuilt&) {
                first = first ? first : std::current_exception();
            }
        }
        std::rethrow_exception(first);
    }

    /// Throws if a word was given for a size, where the kernel's own error would not name it.
    void blameWordForNumber(const ReadRequest& request, const SourcePos& where, const std::stop_token& stop) const {
        for (const auto& [name, value] : request.defines) {
            if (value.find_first_of("-0123456789") == 0) {
                continue;
            }
            ReadRequest own = request;
            own.defines.erase(name);
            std::shared_ptr<const Kernel> kernel;
            try {
                kernel = readCall(own, stop);
            } catch (const InputError&) {
                continue;
            }
            if (const Parameter* parameter = findParameter(*kernel, name); parameter != nullptr && parameter->isKnob) {
                throw InputError(Message("{} takes a number, not '{}'", name, value), where);
            }
        }
    }

    /// Those that any call makes.
    void addLaterLaunches(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop,
                          std::vector<KernelEntry>& all) const {
        ReadRequest own{.kernel = entry.name, .defines = request.defines, .defaultsFirst = request.defaultsFirst};
        std::size_t listed = 1;
        for (const OwnCall& call : calls(own, stop).calls) {
            own.call = call.number;
            try {
                evaluate(entry, own, stop, [&](EntryEvaluation& evaluation, const CallSites&) {
                    for (; listed < evaluation.launches().size(); ++listed) {
                        all.push_back({fmt::format("{}#{}", entry.name, listed + 1),
                                       evaluation.launches()[listed]->scopes[0].node->line});
                    }
                });
            } catch (const InputError&) {
                // It stays listed, and reading it gives the error.
                continue;
            }
        }
    }

    /// Autotuning drops a config that does not compile, so a call stands or falls with its best.
    std::shared_ptr<const Kernel> readBestConfig(ReadRequest request, const std::stop_token& stop) const {
        std::size_t configs = 1;
        if (request.config != 0 || request.defaultsFirst) {
            return readOne(request, stop, configs);
        }
        std::shared_ptr<const Kernel> rejected;
        std::exception_ptr failure;
        for (request.config = 1; std::cmp_less_equal(request.config, configs); ++request.config) {
            try {
                const auto kernel = readOne(request, stop, configs);
                if (configs <= 1 || solve(*kernel, kernel->sourcePlan).verdict != Verdict::Rejected) {
                    return kernel;
                }
                rejected = rejected ? rejected : kernel;
            } catch (const InputError&) {
                failure = failure ? failure : std::current_exception();
            }
        }
        if (!rejected) {
            std::rethrow_exception(failure);
        }
        return rejected;
    }

    /// Sets `configs` to the number of autotune configs, even if it throws.
    std::shared_ptr<const Kernel> readOne(const ReadRequest& request, const std::stop_token& stop,
                                          std::size_t& configs) const {
        const auto kernel = readAsGiven(request, stop, configs);
        Defines likely = outline_.dialect->likelyValues(kernel->target);
        std::erase_if(likely,
                      [&](const auto& one) { return std::ranges::count(kernel->neededValues(), one.first) == 0; });
        if (likely.empty()) {
            return kernel;
        }
        ReadRequest helped = request;
        helped.defines.insert(likely.begin(), likely.end());
        try {
            const auto sized = readAsGiven(helped, stop, configs);
            sized->call = kernel->call;
            doubtValues(likely, *sized);
            return sized;
        } catch (const InputError&) {
            return kernel;
        }
    }

    static void doubtValues(const Defines& assumed, Kernel& kernel) {
        for (Parameter& one : kernel.parameters) {
            if (assumed.contains(one.name)) {
                one.origin = "assumed";
                const Message said("{} differs between chips, and this shows {}", one.name, assumed.at(one.name));
                kernel.findings.push_back(
                    {{.code = Code::UnknownValue, .where = kernel.where, .message = askingFor(said, {one.name})}});
            }
        }
    }

    std::shared_ptr<Kernel> readAsGiven(const ReadRequest& request, const std::stop_token& stop,
                                        std::size_t& configs) const {
        const EntryPoint& entry = entryOf(request);
        std::size_t number = 1;
        if (entry.name.size() < request.kernel.size()) {
            std::from_chars(&request.kernel[entry.name.size() + 1], request.kernel.data() + request.kernel.size(),
                            number);
        }
        auto kernel = std::make_shared<Kernel>();
        kernel->name = request.kernel;
        kernel->dialect = dialect_.name();
        kernel->target = chooseTarget(dialect_.name(), dialect_.targets(), request.target);
        kernel->policy = &dialect_.policy();
        const auto build = [&](EntryEvaluation& evaluation, const CallSites& callSites) {
            if (number < 1 || number > evaluation.launches().size()) {
                throw NotBuilt(Message("there is no kernel {} with these values", request.kernel),
                               {.file = file_.path.string()});
            }
            const Launch& launch = *evaluation.launches()[number - 1];
            kernel->where = (number == 1 ? entry.definitions.back() : launch.scopes[0].node)->position();
            if (request.target.empty()) {
                kernel->target = chooseTarget(dialect_.name(), dialect_.targets(), dialect_.targetOf(launch));
            }
            kernel->unusedDefines = checkDefines(request, entry, evaluation, callSites);
            outline_.dialect->build(launch, evaluation.in(), *kernel);
            readTies(launch, *kernel);
            kernel->parameters = listParameters(entry, evaluation, launch, *kernel);
            kernel->derived = evaluation.derived();
            kernel->call = describeCall(callSites.entries.at(&entry), request.call - 1, request.defines);
            kernel->call.line = request.defaultsFirst ? 0 : kernel->call.line;
            kernel->presets = evaluation.configs();
            kernel->config = kernel->presets.empty() ? 0 : std::max(request.config, 1);
        };
        evaluate(entry, request, stop, build, nullptr, &configs);
        for (const std::filesystem::path& path : modules_->files()) {
            kernel->dependencies.push_back(path.string());
        }
        clearOwnFile(*kernel, file_.path.string());
        return kernel;
    }

    const EntryPoint& entryOf(const ReadRequest& request) const {
        const EntryPoint* entry =
            index_.entryNamed(std::string_view(request.kernel).substr(0, request.kernel.find('#')));
        if (entry == nullptr) {
            throw InputError(Message("there is no kernel {}", request.kernel), {.file = file_.path.string()});
        }
        return *entry;
    }

    py::Options optionsFor(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop) const {
        py::Options options{.stop = stop, .modules = modules_};
        for (const auto& define : request.defines) {
            const auto isNamed = [&](const py::Node* local) { return local->name.text == define.first; };
            if (std::ranges::count(entry.parameters, define.first) == 0 &&
                std::ranges::none_of(entry.literalLocals, isNamed)) {
                options.overrides.insert(define);
            }
        }
        return options;
    }

    void evaluate(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop,
                  const std::function<void(EntryEvaluation&, const CallSites&)>& use, EffectLog* log = nullptr,
                  std::size_t* configs = nullptr) const {
        const py::Options options = optionsFor(entry, request, stop);
        const std::shared_ptr<const CallSites> callSites = callSitesFor(options);
        const std::vector<FoundCall>& calls = callSites->entries.at(&entry).calls;
        if (request.call < 0 || std::cmp_greater(request.call, calls.size())) {
            throw InputError(Message("{} has no call {}", entry.name, request.call), {.file = file_.path.string()});
        }
        const FoundCall& call = calls[std::max(request.call, 1) - 1];
        // The effects are those of the whole file.
        if (call.isPlain && log == nullptr && std::max(call.occurrence, outline_.entries.size()) > kFewCalls) {
            EntryEvaluation sliced(outline_, index_, entry, *callSites, call, request, options);
            if (sliced.runSlice([&] { use(sliced, *callSites); })) {
                return;
            }
        }
        EntryEvaluation evaluation(outline_, index_, entry, *callSites, call, request, options);
        if (log != nullptr) {
            evaluation.keepEffects(*log);
        }
        const py::AtExit count([&] {
            if (configs != nullptr) {
                *configs = std::max(*configs, evaluation.configs().size());
            }
        });
        evaluation.run([&] { use(evaluation, *callSites); });
    }

    std::shared_ptr<const CallSites> callSitesFor(const py::Options& options) const {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = callSites_.find(options.overrides); found != callSites_.end()) {
                return found->second;
            }
        }
        auto callSites = std::make_shared<const CallSites>(CallFollower(outline_, index_, options).findCalls());
        const std::scoped_lock lock(mutex_);
        if (callSites_.size() >= kKeptCallSites) {
            callSites_.erase(std::prev(callSites_.end()));
        }
        return callSites_[options.overrides] = std::move(callSites);
    }

    SourceFile file_;
    Outline outline_;
    EntryIndex index_;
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
