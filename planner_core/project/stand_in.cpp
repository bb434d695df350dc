#include "planner_core/project/stand_in.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/python/interpreter.h"

namespace tileplan {
namespace {

class StandIn final : public Program {
public:
    StandIn(Kernel kernel, Defines values, Message notice)
        : kernel_(std::move(kernel)), values_(std::move(values)), notice_(std::move(notice)) {
        for (const Parameter& parameter : kernel_.parameters) {
            values_.try_emplace(parameter.name, parameter.value.value_or(""));
        }
    }

    const SourceFile* source() const override { return nullptr; }

    std::vector<KernelEntry> kernels(const ReadRequest& /*request*/, const std::stop_token& /*stop*/) const override {
        return {{kernel_.name, kernel_.where.line}};
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& /*stop*/) const override {
        auto kernel = std::make_shared<Kernel>(kernel_);
        for (const auto& [name, value] : request.defines) {
            const auto known = values_.find(name);
            if (known == values_.end() && request.ignoreUnusedDefines) {
                kernel->unusedDefines.push_back(name);
            } else if (known == values_.end() || py::literalToJson(known->second) != py::literalToJson(value)) {
                throw InputError(Message("{} cannot be changed: {}", name, notice_));
            }
        }
        if (!request.target.empty() && request.target != kernel_.target) {
            throw InputError(Message("the target cannot be changed: {}", notice_));
        }
        return kernel;
    }

    Rewrite rewrite(const Kernel& /*kernel*/, const Plan& /*plan*/, const WriteOptions& /*options*/) const override {
        return {.obstacles = {notice_.shown()}};
    }

private:
    Kernel kernel_;
    Defines values_;
    Message notice_;
};

}  // namespace

std::shared_ptr<const Program> standInFor(const Project& project, const ProjectProgram& opened) {
    Kernel kernel = *project.lastRead;
    kernel.name = project.request.kernel.empty() ? kernel.name : project.request.kernel;
    kernel.sourceMap.reset();
    kernel.unusedDefines.clear();
    // These were about the project as it was then.
    std::erase_if(kernel.findings, [](const Finding& finding) {
        const Code code = finding.diagnostic.code;
        return code == Code::MissingSource || code == Code::MissingKernel || code == Code::StaleParameter;
    });
    constexpr std::size_t kListed = 8;
    const bool moved = opened.missing == Missing::Source;
    Message cause;
    if (moved) {
        cause = "The kernel may have changed since. Say where it is now, in the editor or with --source.";
    } else if (!opened.candidates.empty()) {
        cause = Message("The file has {}. Say which the plan is for, in the editor or with --kernel.",
                        listOfSome(opened.candidates, kListed));
    }
    kernel.findings.push_back({{.code = moved ? Code::MissingSource : Code::MissingKernel,
                                .severity = Severity::Doubt,
                                .message = opened.notice,
                                .cause = std::move(cause)}});
    return std::make_shared<const StandIn>(std::move(kernel), project.lastValues, Message("{}.", opened.notice));
}

}  // namespace tileplan
