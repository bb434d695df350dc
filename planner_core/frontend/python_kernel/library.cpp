// The objects that stand in for the `tilelang` and `tvm` packages.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {
namespace {

using py::Value;
using Made = std::map<std::string, Value, std::less<>>;

bool isIndexedOrCopied(const py::Node& use) {
    const py::Node& around = *use.parent;
    return (around.kind == py::NodeKind::Subscript && around.value == &use) ||
           (around.calleeName() == "copy" && std::ranges::count(around.items, &use) > 0);
}

/// A function, a class or a namespace of the library.
struct LibraryObject final : py::Native {
    LibraryObject(Script& owner, Made& others, std::string_view fullPath)
        : script(owner), made(others), path(fullPath) {
        const Vocabulary& vocabulary = script.outline().dialect->vocabulary();
        const std::size_t dot = path.rfind('.');
        const std::size_t before = dot == std::string_view::npos ? dot : path.rfind('.', dot - 1);
        const std::string_view last = path.substr(dot + 1);
        const std::string_view outer = path.substr(before + 1, dot - before - 1);
        const bool inFamily = vocabulary.isFamily(outer);
        name = inFamily ? path.substr(before + 1) : last;
        word = vocabulary.find(inFamily ? outer : "", last);
    }

    std::string describe() const override { return std::string(path); }

    std::optional<Value> attribute(py::Interpreter& /*in*/, std::string_view wanted) override {
        return libraryObject(script, made, fmt::format("{}.{}", path, wanted));
    }

    std::optional<Value> call(py::Interpreter& in, const py::Arguments& args) override {
        const Call call{script.walk(), in, name, args};
        return madeBy(in, word != nullptr ? (*word)(call) : callOther(call), name, args.values());
    }

    /// `T.Tensor[(m, n), dtype]`
    std::optional<Value> item(py::Interpreter& in, Value index) override {
        if (word == nullptr) {
            return std::nullopt;
        }
        const auto items = index.is(py::Type::Tuple) ? index.asItems() : std::nullopt;
        const bool isShape = !items || std::ranges::all_of(*items, [](Value one) { return one.isIntegral(); });
        return call(in, {.positional = isShape ? std::vector{index} : std::vector(items->begin(), items->end())});
    }

    std::optional<bool> hasInstance(Value value) const override {
        if (value.isUnknown()) {
            return std::nullopt;
        }
        if (name == "dtype" || name == "DataType") {
            return value.as<DtypeValue>() != nullptr;
        }
        if (name == "Buffer" || name == "Tensor") {
            return value.as<Buffer>() != nullptr;
        }
        if (name == "PrimExpr" && value.isRunTime()) {
            return true;
        }
        return value.isNumber() || value.isNone() || value.asString() ? std::optional(false) : std::nullopt;
    }

    /// Whether the result of a call is indexed or copied, at once or through the variable that it is assigned to.
    bool isUsedAsBuffer(const py::Node* call) const {
        if (call == nullptr || call->parent->kind != py::NodeKind::Assign) {
            return call != nullptr && isIndexedOrCopied(*call);
        }
        const py::Node& function = annotations::functionOf(*call);
        const auto [names, isNew] = bufferNames.try_emplace(&function);
        if (std::set<std::string_view>& found = names->second; isNew) {
            annotations::visitAll(function, [&](const py::Node& node) {
                if (node.kind == py::NodeKind::Name && isIndexedOrCopied(node)) {
                    found.insert(node.name.text);
                }
            });
        }
        const py::Node& target = *call->parent->items.front();
        return target.kind == py::NodeKind::Name && names->second.contains(target.name.text);
    }

    /// A call that the vocabulary lacks. It is taken for an operation, but for the library of algorithms: macros.
    Value callOther(const Call& call) const {
        static const Signature kNone("");
        call.walk.script().handOver(call.args);
        const bool inLanguage =
            path.find(".language.") != std::string_view::npos || path.find(".tir") != std::string_view::npos;
        const Value unknown = call.in.unknown(Message("{}{}()", inLanguage ? "T." : "", name));
        call.in.mayCall(call.args);
        if (call.walk.launch() == nullptr) {
            return unknown;
        }
        // Registers may be indexed too, and are not in a pool.
        const bool makesBuffer = path.find(".simd.") == std::string_view::npos && isUsedAsBuffer(call.in.currentCall());
        if (makesBuffer || name.starts_with("alloc") || name.starts_with("annotate")) {
            call.walk.addGap({call.in.currentCall(),
                              name.starts_with("annotate")
                                  ? Message("T.{} is not known to tileplan, and might annotate a buffer", name)
                                  : Message("T.{} is not known to tileplan, and might allocate a buffer", name)});
            return unknown;
        }
        if (name.starts_with("make_")) {
            return unknown;
        }
        if (path.find(".algorithm.") != std::string_view::npos) {
            return call.walk.callUnknown(path, call.args).value_or(unknown);
        }
        Operation operation = call.walk.describe(call, kNone);
        const bool onDevice =
            (operation.taint & kOnDevice) != 0 || !operation.operands.empty() || call.args.positional.empty();
        const Value result = call.walk.record(std::move(operation));
        return onDevice ? result : unknown;
    }

    /// By function.
    mutable std::map<const py::Node*, std::set<std::string_view>> bufferNames;
    Script& script;
    Made& made;
    std::string_view path;
    /// As the vocabulary has it.
    std::string_view name;
    const Intrinsic* word = nullptr;
};

}  // namespace

Value libraryObject(Script& script, Made& made, const std::string& path) {
    const auto [found, isNew] = made.try_emplace(path);
    if (isNew) {
        const std::optional<DataType> type = findDataType(path.substr(path.rfind('.') + 1));
        found->second =
            type ? makeDtype(script.in(), *type) : script.in().make<LibraryObject>(script, made, found->first);
    }
    return found->second;
}

}  // namespace tileplan::pykernel
