#include "planner_core/rewrite/python/code.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/rewrite/python/style.h"

namespace tileplan::annotations {
namespace {

using Kind = py::NodeKind;

bool isNameLetter(unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
}

/// The one expression that `text` is, with the tree that owns it; null if it is anything else.
std::shared_ptr<const py::Node> parseExpression(std::string_view text) {
    try {
        const std::shared_ptr<const py::Tree> tree = py::parse(std::string(text));
        const py::Nodes body = tree->root->body;
        if (body.size() == 1 && body[0]->kind == Kind::Expr && body[0]->source() == text && printable(text) == text &&
            text.find('\n') == std::string_view::npos) {
            return {tree, body[0]->value};
        }
        return nullptr;
    } catch (const InputError&) {
        return nullptr;
    }
}

/// Whether `text` is an expression made of these kinds of node alone.
bool consistsOf(std::string_view text, const std::set<Kind>& kinds) {
    const auto expression = parseExpression(text);
    return expression && std::ranges::all_of(expression->tree->nodes, [&](const py::Node& node) {
               return node.kind == Kind::Module || node.kind == Kind::Expr || kinds.contains(node.kind);
           });
}

/// Whether the code may assign to it: it hides nothing that the code itself calls.
bool isFreeName(std::string_view name) {
    return py::isIdentifier(name) && name != "T" && !name.starts_with("make_ascend_");
}

/// The nearest identifier: `parts_0_1` for `parts[0][1]`.
std::string identifierFor(std::string_view name) {
    if (isFreeName(name)) {
        return std::string(name);
    }
    std::string result;
    for (const char letter : name) {
        if (isNameLetter(letter) || !result.ends_with('_')) {
            result += isNameLetter(letter) ? letter : '_';
        }
    }
    if (result.ends_with('_')) {
        result.pop_back();
    }
    return isFreeName(result) ? result : "buffer_" + result;
}

bool isKey(std::string_view name) {
    const bool starts = !name.empty() && py::isIdentifier(name.substr(0, name.find_first_of(".[")));
    return py::isIdentifier(name) ||
           (starts && consistsOf(name, {Kind::Name, Kind::Attribute, Kind::Subscript, Kind::Constant, Kind::Tuple}) &&
            parseExpression(name)->kind != Kind::Tuple);
}

void giveNames(const Kernel& kernel, std::vector<CodeBuffer>& buffers, bool declared) {
    std::set<std::string> taken;
    if (declared) {
        for (const Parameter& parameter : kernel.parameters) {
            taken.insert(parameter.name);
        }
    }
    for (CodeBuffer& buffer : buffers) {
        const std::string& name = kernel.storages[buffer.storage].name;
        if ((declared ? isFreeName(name) : isKey(name)) && taken.insert(name).second) {
            buffer.name = name;
        }
    }
    for (CodeBuffer& buffer : buffers) {
        const std::string base = buffer.name.empty() ? identifierFor(kernel.storages[buffer.storage].name) : "";
        for (int copy = 1; buffer.name.empty(); ++copy) {
            if (std::string name = copy == 1 ? base : fmt::format("{}_{}", base, copy); taken.insert(name).second) {
                buffer.name = std::move(name);
            }
        }
    }
}

/// Spells extents by the kernel's parameters where that gives their value, and collects the parameters so used.
class ShapeWriter {
public:
    explicit ShapeWriter(const Kernel& kernel) {
        for (const Parameter& parameter : kernel.parameters) {
            if (parameter.value && isFreeName(parameter.name) &&
                consistsOf(*parameter.value, {Kind::Constant, Kind::UnaryOp, Kind::BinOp, Kind::Tuple, Kind::List})) {
                values.emplace(parameter.name, *parameter.value);
            }
        }
    }

    std::string extent(const Extent& extent) {
        const auto [known, isNew] = spelled_.try_emplace({extent.expression, extent.value});
        if (isNew) {
            known->second = holds(extent) ? extent.expression : std::to_string(extent.value);
        }
        return known->second;
    }

    std::map<std::string, std::string> values;
    std::set<std::string> used;

private:
    bool holds(const Extent& extent) {
        try {
            if (!consistsOf(extent.expression, {Kind::Name, Kind::Constant, Kind::BinOp, Kind::UnaryOp, Kind::Subscript,
                                                Kind::Call, Kind::IfExp, Kind::Compare, Kind::BoolOp}) ||
                py::evaluateInteger(extent.expression, values) != extent.value) {
                return false;
            }
        } catch (const InputError&) {
            return false;
        }
        const auto expression = parseExpression(extent.expression);
        for (const py::Node& node : expression->tree->nodes) {
            used.emplace(node.name.text);
        }
        return true;
    }

    std::map<std::pair<std::string, std::int64_t>, std::string> spelled_;
};

}  // namespace

std::vector<CodeBuffer> codeBuffers(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                                    std::string_view dialect, bool declared, const std::vector<std::string>& offsets) {
    std::vector<CodeBuffer> buffers;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        const Storage& storage = kernel.storages[id];
        if (storage.hidden || (declared && storage.pool == kNoPool && storage.scale.tile == kNoStorage)) {
            continue;
        }
        if (kernel.dialect == dialect) {
            buffers.push_back({id, "", plan.choices[id].offset, plan.choices[id].versions,
                               std::cmp_less(id, offsets.size()) ? offsets[id] : ""});
        } else if (const Block* block = outcome.blockOf(id); block && !block->dropped) {
            buffers.push_back({id, "", block->offset, block->versions});
        }
    }
    giveNames(kernel, buffers, declared);
    return buffers;
}

Declarations declarations(const Kernel& kernel, const std::vector<CodeBuffer>& buffers, bool asKernel) {
    Declarations result;
    ShapeWriter writer(kernel);
    const std::vector<StorageText> texts =
        asKernel ? textsOf(kernel) : std::vector<StorageText>(kernel.storages.size());
    for (const CodeBuffer& buffer : buffers) {
        const Storage& storage = kernel.storages[buffer.storage];
        std::vector<std::string>& shape = result.shapes.emplace_back();
        const StorageText& text = texts[buffer.storage];
        const bool isParameter = findParameter(kernel, text.dtype) != nullptr && isFreeName(text.dtype);
        result.dtypes.push_back(isParameter ? text.dtype : stringLiteral(storage.dtype));
        result.counts.push_back(buffer.versions ? writer.extent({.value = *buffer.versions, .expression = text.count})
                                                : "");
        if (storage.scale.tile != kNoStorage) {
            continue;
        }
        const auto known = std::ranges::count(storage.shape, Certainty::Known, &Extent::certainty);
        if (known < std::ssize(storage.shape) || storage.dtype.empty() ||
            storage.footprint.certainty != Certainty::Known) {
            throw InputError(Message("{} cannot be declared: its size is not known", storage.name), storage.where);
        }
        for (const Extent& extent : storage.shape) {
            shape.push_back(writer.extent(extent));
        }
    }
    for (const Parameter& parameter : kernel.parameters) {
        if (!asKernel && writer.used.erase(parameter.name) > 0 && writer.values.contains(parameter.name)) {
            result.parameters += fmt::format("{} = {}\n", parameter.name, writer.values[parameter.name]);
        }
    }
    result.parameters += result.parameters.empty() ? "" : "\n";
    return result;
}

std::string wholeKernel(const Kernel& kernel, const KernelFrame& frame, std::string_view body) {
    const ShapeWriter literals(kernel);
    std::vector<std::string> parameters;
    for (const Parameter& parameter : kernel.parameters) {
        const auto literal = literals.values.find(parameter.name);
        if (isFreeName(parameter.name)) {
            parameters.push_back(fmt::format("{}={}", parameter.name,
                                             literal != literals.values.end()
                                                 ? literal->second
                                                 : stringLiteral(unquoted(parameter.value.value_or("")))));
        }
    }
    const std::string main = unusedName(kernel, {}, "main");
    const std::string launch =
        fmt::format("with {}:\n{}", frame.launch, indented(body.empty() ? "T.evaluate(0)\n" : body));
    const std::string function =
        fmt::format("@T.prim_func\ndef {}({}: T.Tensor((1,), \"float32\")):\n{}", main, frame.tensor, indented(launch));
    return fmt::format("{}\n\n{}def {}({}):\n{}\n    return {}\n", frame.head, frame.decorator,
                       identifierFor(kernel.name), join(parameters, ", "), indented(function), main);
}

std::string unusedName(const Kernel& kernel, const std::vector<CodeBuffer>& buffers, std::string wanted) {
    while (findParameter(kernel, wanted) != nullptr || std::ranges::count(buffers, wanted, &CodeBuffer::name) > 0) {
        wanted += '_';
    }
    return wanted;
}

std::string firstElement(const std::string& name, std::size_t axes) {
    return fmt::format("{}[{}]", name, join(std::vector<std::string>(axes, "0"), ", "));
}

std::string indented(std::string_view lines) {
    std::string text;
    for (const char letter : lines) {
        text += (text.empty() || text.back() == '\n') && letter != '\n' ? "    " : "";
        text += letter;
    }
    return text;
}

std::string tupleCode(const std::vector<std::string>& items) {
    return fmt::format("({}{})", join(items, ", "), items.size() == 1 ? "," : "");
}

std::string mapCallCode(std::string_view callee, const std::vector<std::string>& entries) {
    return entries.empty() ? "" : fmt::format("{}({{\n    {},\n}})\n", callee, join(entries, ",\n    "));
}

std::string offsetsCode(std::string_view callee, const Kernel& kernel, std::vector<CodeBuffer> buffers) {
    std::ranges::stable_sort(buffers, {}, [&](const CodeBuffer& buffer) {
        return std::tuple(kernel.storages[buffer.storage].pool, buffer.offset);
    });
    const AnnotationMap* map = annotationMapOf(kernel);
    const NumberStyle style = map ? numberStyleOf(*map) : NumberStyle();
    std::vector<std::string> entries;
    for (const CodeBuffer& buffer : buffers) {
        if (buffer.offset) {
            entries.push_back(fmt::format("{}: {}", buffer.name,
                                          buffer.offsetText.empty() ? style.spell(*buffer.offset) : buffer.offsetText));
        }
    }
    return mapCallCode(callee, entries);
}

std::string versionsValue(const Storage& storage, std::optional<int> count, std::string_view mode, char quote) {
    if (mode != "auto" && mode != "iteration" && mode != "counter" && (mode != "write_counter" || !count)) {
        // A bare 1 would also take the storage out of multi-buffering, which changes the schedule.
        mode = count == 1 && storage.ownership.owned.value_or(true) ? "auto" : "";
    }
    std::string modeText = mode.empty() ? "" : fmt::format("{0}{1}{0}", quote, mode);
    if (!count) {
        return modeText;
    }
    return mode.empty() ? std::to_string(*count) : fmt::format("({}, {})", *count, modeText);
}

}  // namespace tileplan::annotations
