#include "planner_core/dialects/python_kernel/python_program.h"

#include <algorithm>
#include <charconv>
#include <mutex>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/python_kernel/effect_log.h"
#include "planner_core/dialects/python_kernel/kernel_details.h"
#include "planner_core/dialects/python_kernel/reading.h"

namespace tileplan {
namespace pykernel {
namespace {

/// How many surveys are kept, each for other values of the module's constants.
constexpr std::size_t kKeptSurveys = 16;

class PythonProgram final : public Program {
public:
    explicit PythonProgram(SourceFile file)
        : file_(std::move(file)), outline_(makeOutline(py::parse(file_.text, file_.path))) {}

    const SourceFile* source() const override { return &file_; }

    std::string whyEmpty() const override {
        return outline_.onlyGpuKernels ? "its TileLang kernels are written for GPUs, not for an Ascend NPU" : "";
    }

    std::vector<KernelEntry> kernels(const ReadRequest& request, const std::stop_token& stop) const override {
        std::vector<KernelEntry> all;
        for (const EntryPoint& entry : outline_.entries) {
            all.push_back({entry.name, entry.definitions.back()->line});
            if (entry.launchesOnce) {
                continue;
            }
            try {
                evaluate(entry, request, stop, [&](Reading& reading, const Survey&) {
                    for (std::size_t i = 1; i < reading.launches().size(); ++i) {
                        all.push_back(
                            {fmt::format("{}#{}", entry.name, i + 1), reading.launches()[i]->scopes[0].node->line});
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
        const Dialect& dialect = outline_.dialect->dialect();
        auto kernel = std::make_shared<Kernel>();
        kernel->name = request.kernel;
        kernel->dialect = dialect.name();
        kernel->target = chooseTarget(dialect, request.target);
        kernel->policy = &dialect.policy();
        evaluate(*entry, request, stop, [&](Reading& reading, const Survey& survey) {
            if (number < 1 || number > reading.launches().size()) {
                throw InputError(missing);
            }
            const Launch& launch = *reading.launches()[number - 1];
            kernel->where = (number == 1 ? entry->definitions.back() : launch.scopes[0].node)->position();
            if (!request.ignoreUnusedDefines) {
                checkDefines(request.defines, *entry, reading, survey);
            }
            outline_.dialect->build(launch, reading.in(), *kernel);
            kernel->parameters = listParameters(*entry, reading, launch, *kernel);
            kernel->presets = listPresets(outline_, *entry, survey, kernel->parameters);
            warnOfMixedValues(*entry, survey, *kernel);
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
        const std::string name = request.kernel.substr(0, request.kernel.find('#'));
        const auto entry = std::ranges::find(outline_.entries, name, &EntryPoint::name);
        std::vector<Effect> effects;
        if (entry != outline_.entries.end()) {
            EffectLog log;
            evaluate(
                *entry, request, stop, [&](Reading& reading, const Survey&) { effects = log.finish(reading.walk()); },
                &log);
        }
        return effects;
    }

private:
    void evaluate(const EntryPoint& entry, const ReadRequest& request, const std::stop_token& stop,
                  const std::function<void(Reading&, const Survey&)>& use, EffectLog* log = nullptr) const {
        py::Options options{.stop = stop, .modules = modules_};
        for (const auto& define : request.defines) {
            if (std::ranges::count(entry.parameters, define.first) == 0) {
                options.overrides.insert(define);
            }
        }
        const std::shared_ptr<const Survey> survey = surveyFor(options);
        Reading reading(outline_, entry, *survey, request.defines, std::move(options));
        if (log != nullptr) {
            reading.keepEffects(*log);
        }
        reading.run([&] { use(reading, *survey); });
    }

    std::shared_ptr<const Survey> surveyFor(const py::Options& options) const {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = surveys_.find(options.overrides); found != surveys_.end()) {
                return found->second;
            }
        }
        auto survey = std::make_shared<const Survey>(makeSurvey(outline_, options));
        const std::scoped_lock lock(mutex_);
        if (surveys_.size() >= kKeptSurveys) {
            surveys_.erase(std::prev(surveys_.end()));
        }
        return surveys_[options.overrides] = std::move(survey);
    }

    SourceFile file_;
    Outline outline_;
    std::shared_ptr<py::ModuleCache> modules_ = std::make_shared<py::ModuleCache>();
    mutable std::mutex mutex_;
    mutable std::map<decltype(py::Options::overrides), std::shared_ptr<const Survey>> surveys_;
};

}  // namespace
}  // namespace pykernel

std::shared_ptr<const Program> openPythonProgram(SourceFile file, const std::stop_token& stop) {
    auto program = std::make_shared<const pykernel::PythonProgram>(std::move(file));
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    return program;
}

}  // namespace tileplan
