#include "planner_core/dialects/registry.h"

#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/ascend_c/dialect.h"
#include "planner_core/dialects/python_program.h"
#include "planner_core/dialects/tbe/dialect.h"
#include "planner_core/dialects/tilelang/dialect.h"
#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/placement/policy.h"

namespace tileplan {

namespace {

std::string pathOf(const Program& program) {
    return program.source() == nullptr ? "" : program.source()->path.string();
}

bool isWrittenIn(const Dialect& dialect, const std::filesystem::path& file) {
    return dialect.python() != nullptr ? isPythonName(file) : dialect.opens(file);
}

}  // namespace

const std::vector<const Dialect*>& allDialects() {
    static const std::vector<const Dialect*> kAll = {
        &tilelangDialect(),
        &tilelangAscendDialect(),
        &ascendCDialect(),
        &tbeDialect(),
    };
    return kAll;
}

std::vector<const Dialect*> pinningDialects() {
    std::vector<const Dialect*> dialects = allDialects();
    std::erase_if(dialects, [](const Dialect* dialect) { return !dialect->policy().abilities().pin; });
    return dialects;
}

const Dialect& dialectNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Dialect* dialect : allDialects()) {
        if (dialect->name() == name) {
            return *dialect;
        }
        names.emplace_back(dialect->name());
    }
    throw InputError(Message("there is no dialect '{}'; there are {}", name, listOf(names)));
}

std::shared_ptr<const Program> openProgram(SourceFile file, const std::stop_token& stop, std::string_view dialect) {
    if (lowered(file.path.extension().string()) == ".ipynb") {
        throw ForeignFile("this is a Jupyter notebook, which tileplan does not read: save its kernel as a .py file",
                          {.file = file.path.string()});
    }
    const bool named = !dialect.empty();
    const std::vector<const Dialect*> candidates = named ? std::vector{&dialectNamed(dialect)} : allDialects();
    for (const Dialect* candidate : candidates) {
        if (auto program = candidate->open(file, named)) {
            return program;
        }
    }
    return openPythonProgram(std::move(file), candidates, named, stop);
}

bool isPythonName(const std::filesystem::path& file) {
    return lowered(file.extension().string()) == ".py";
}

bool isSourceName(const std::filesystem::path& file) {
    return std::ranges::any_of(allDialects(), [&](const Dialect* dialect) { return isWrittenIn(*dialect, file); });
}

bool mayHoldKernel(const std::filesystem::path& file, std::string_view text) {
    return std::ranges::any_of(allDialects(), [&](const Dialect* dialect) {
        return isWrittenIn(*dialect, file) && dialect->showsSigns(file, text);
    });
}

std::vector<std::filesystem::path> filesMeantBy(const std::filesystem::path& path, std::string_view target) {
    for (const Dialect* dialect : allDialects()) {
        std::vector<std::filesystem::path> files = dialect->filesMeantBy(path, target);
        if (!files.empty() && !(isPythonName(path) && mayHoldKernel(path, loadSource(path).text))) {
            return files;
        }
    }
    return {path};
}

std::vector<KernelEntry> requireKernels(const Program& program, const ReadRequest& request,
                                        const std::stop_token& stop) {
    std::vector<KernelEntry> kernels = program.kernels(request, stop);
    if (kernels.empty()) {
        throw InputError("this file has no kernel for Ascend: nothing in it launches one or allocates on-chip memory",
                         {.file = pathOf(program)});
    }
    return kernels;
}

std::string chooseKernel(const Program& program, ReadRequest request, const std::stop_token& stop) {
    std::vector<std::string> names;
    const std::vector<KernelEntry> kernels = requireKernels(program, request, stop);
    std::ranges::transform(kernels, std::back_inserter(names), &KernelEntry::name);
    if (request.kernel.empty() && std::ranges::count(kernels, false, &KernelEntry::isCall) == 1) {
        request.kernel = names.front();
    }
    if (std::ranges::find(names, request.kernel) == names.end()) {
        throw InputError(request.kernel.empty()
                             ? Message("this file has several kernels: {}; choose one with --kernel", listOf(names))
                             : Message("there is no kernel '{}'; this file has {}", request.kernel, listOf(names)),
                         {.file = pathOf(program)});
    }
    return request.kernel;
}

std::shared_ptr<const Kernel> readKernel(const Program& program, ReadRequest request, const std::stop_token& stop) {
    request.kernel = chooseKernel(program, request, stop);
    return program.read(request, stop);
}

}  // namespace tileplan
