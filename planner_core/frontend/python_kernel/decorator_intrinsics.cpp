#include <algorithm>
#include <cctype>

#include "planner_core/frontend/python_kernel/common_intrinsics.h"
#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

/// "TL_ENABLE_AUTO_SCHEDULE" for that member of PassConfigKey, and for "tl.enable_auto_schedule".
std::string passConfigName(Value key) {
    if (key.is(py::Type::Native)) {
        const std::string full = key.as<py::Native>()->describe();
        std::string_view path = full;
        path.remove_suffix(path.ends_with(".value") ? 6 : 0);
        return std::string(path.substr(path.rfind('.') + 1));
    }
    std::string name(key.asString().value_or("*"));
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return c == '.' ? '_' : std::toupper(c); });
    return name;
}

/// `flags` is a string or a sequence of them.
void addFlags(Value flags, PassConfigs& configs) {
    for (const auto items = flags.asItems().value_or(std::span(&flags, 1)); const Value text : items) {
        for (const std::string_view flag : splitWords(text.asString().value_or(""))) {
            if (flag.starts_with('-')) {
                configs[std::string(flag)] = true;
            }
        }
    }
}

/// A word that decorates a function, and that may first be called with options.
Intrinsic decoratorWord(Value (*apply)(Script&, Value, const py::Arguments&)) {
    return [apply](const Call& call) {
        Script& script = call.walk.script();
        const Value first = call.args.get(0, "func").value_or(Value());
        if (call.word != "autotune" &&
            (first.is(py::Type::Function) || first.as<PrimFunc>() != nullptr || first.isUnknown())) {
            return apply(script, first, {.keywords = call.args.keywords, .rest = call.args.rest});
        }
        return call.in.function(call.word,
                                [&script, apply, options = call.args](py::Interpreter&, const py::Arguments& args) {
                                    return apply(script, args.get(0, "func").value_or(Value()), options);
                                });
    };
}

Value applyJit(Script& script, Value target, const py::Arguments& options) {
    if (auto* kernel = target.as<PrimFunc>()) {
        script.compile(*kernel, options);
    } else if (auto* function = target.as<py::Function>()) {
        script.decorations(*function).jit = options;
        for (const char* method : {"compile", "get_tir", "get_kernel_source", "func"}) {
            function->attributes.set(method, target);
        }
    }
    return target;
}

Value applyPrimFunc(Script& script, Value target, const py::Arguments& /*options*/) {
    auto* function = target.as<py::Function>();
    return function != nullptr ? script.primFunc(*function) : target;
}

Value applyMacro(Script& script, Value target, const py::Arguments& /*options*/) {
    if (const auto* function = target.as<py::Function>()) {
        script.markDeviceCode(*function);
    }
    return target;
}

Value applyAutotune(Script& script, Value target, const py::Arguments& options) {
    if (const auto* function = target.as<py::Function>()) {
        script.decorations(*function).configs = options.get(0, "configs").value_or(Value());
    }
    return target;
}

Value compileKernel(const Call& call) {
    const Value target = call.required(0, "func");
    py::Arguments options = call.args;
    if (!options.positional.empty()) {
        options.positional.erase(options.positional.begin());
    }
    return target.as<PrimFunc>() != nullptr ? applyJit(call.walk.script(), target, options)
                                            : call.in.unknown("a compiled kernel");
}

}  // namespace

PassConfigs passConfigsOf(py::Interpreter& in, const py::Arguments& args) {
    const Value given = args.keyword("pass_configs").value_or(args.rest != nullptr ? Value(args.rest) : Value());
    const auto* dict = given.as<py::Dict>();
    PassConfigs configs;
    addFlags(args.keyword("compile_flags").value_or(Value()), configs);
    if (args.keyword("platform").value_or(Value()).asString() == "A5") {
        configs.emplace(kPlatformA5, true);
    }
    if (given.isOpaque() || (dict != nullptr && dict->doubt != nullptr)) {
        configs.emplace("*", std::nullopt);
        return configs;
    }
    for (const py::Dict::Entry& entry :
         dict != nullptr ? std::span(dict->entries) : std::span<const py::Dict::Entry>()) {
        const auto truth = in.truth(entry.value).asInt();
        configs[passConfigName(entry.key)] = truth ? std::optional(*truth == 1) : std::nullopt;
        if (passConfigName(entry.key) == "TL_DEVICE_COMPILE_FLAGS") {
            addFlags(entry.value, configs);
        }
    }
    return configs;
}

void defineDecorators(Vocabulary& vocabulary) {
    vocabulary.define("prim_func", decoratorWord(applyPrimFunc));
    vocabulary.define("macro inline", decoratorWord(applyMacro));
    vocabulary.define("jit lazy_jit", decoratorWord(applyJit));
    vocabulary.define("autotune", decoratorWord(applyAutotune));
    vocabulary.define("compile JITKernel lower", compileKernel);
}

}  // namespace tileplan::pykernel
