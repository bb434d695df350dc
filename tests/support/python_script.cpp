#include "tests/support/python_script.h"

namespace tileplan::test {
namespace {

struct DeviceLoop final : py::Native {
    std::string describe() const override { return "loop"; }
};

}  // namespace

PythonScript::PythonScript(std::string source, py::Options options, py::Errors errors,
                           const std::filesystem::path& path)
    : in(*this, std::move(options)) {
    module = &in.run(py::parse(std::move(source), path), errors);
}

std::string PythonScript::show(std::string_view expression) {
    const py::Value result = value(expression);
    if (!result.isUnknown()) {
        return in.repr(result);
    }
    std::string text;
    for (const py::Origin* origin : result.as<py::Opaque>()->origins) {
        text += text.ends_with("?" + origin->name) ? "" : "?" + origin->name;
    }
    return text;
}

std::optional<py::Value> PythonScript::importModule(py::Interpreter& interpreter, std::string_view name) {
    if (name != "device") {
        return std::nullopt;
    }
    py::Module* device = interpreter.module("device");
    const auto define = [&](std::string_view function, py::NativeFunction body) {
        device->scope.variables.set(function, interpreter.function(function, std::move(body)));
    };
    define("value", [](py::Interpreter& inner, const py::Arguments& args) {
        return inner.runTime(static_cast<py::Taint>(args.get(0).value_or(py::Value()).asInt().value_or(0)));
    });
    define("loop", [](py::Interpreter& inner, const py::Arguments&) { return inner.make<DeviceLoop>(); });
    define("mark", [this](py::Interpreter& inner, const py::Arguments& args) {
        log += inner.str(args.positional.at(0));
        for (const py::Guard& guard : inner.guards()) {
            log += guard.holds ? "+" : "-";
        }
        log += " ";
        return py::Value();
    });
    return device;
}

std::optional<py::Value> PythonScript::enterLoop(py::Interpreter& interpreter, const py::Node& /*loop*/,
                                                 py::Value iterable) {
    if (iterable.as<DeviceLoop>() == nullptr) {
        return std::nullopt;
    }
    log += "( ";
    return interpreter.runTime();
}

void PythonScript::leaveLoop(py::Interpreter& /*interpreter*/, const py::Node& /*loop*/) {
    log += ") ";
}

}  // namespace tileplan::test
