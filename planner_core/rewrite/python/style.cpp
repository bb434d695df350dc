#include "planner_core/rewrite/python/style.h"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/lines.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;
using Form = NumberStyle::Form;

constexpr std::size_t kUsualWidth = 120;
constexpr std::size_t kMostWidth = 160;

std::optional<std::int64_t> literalOf(const Node& node) {
    return node.kind == Kind::Constant && node.constant.is(py::Type::Int) ? node.constant.asInt() : std::nullopt;
}

std::optional<NumberStyle> literalStyle(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
        const std::string_view digits = text.substr(2);
        return NumberStyle{.form = Form::Hex,
                           .digits = digits.starts_with('0') ? digits.size() : 0,
                           .lowerCase = digits.find_first_of("abcdef") != std::string_view::npos};
    }
    if (text == "0") {
        return std::nullopt;
    }
    return NumberStyle{.form = text.find('_') == std::string_view::npos ? Form::Decimal : Form::Grouped};
}

bool namesKibibyte(const Node& node) {
    std::string name(node.kind == Kind::Name ? node.name.text : "");
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name == "kb" || name == "kib" || name == "_kb" || name == "_kib";
}

std::optional<NumberStyle> productStyle(const Node& product, std::optional<std::int64_t> value) {
    const Node& left = *product.value;
    const Node& right = *product.other;
    const std::string_view text = product.source();
    const auto multiple = literalOf(left);
    if (!multiple || product.line != product.endLine || text.find('(') != std::string_view::npos) {
        return std::nullopt;
    }
    const bool times = product.op == py::Op::Mult;
    const bool named = namesKibibyte(right) && value && *value % kKiB == 0 && *value / kKiB == *multiple;
    if (times ? literalOf(right) == kKiB || named : product.op == py::Op::LShift && literalOf(right) == 10) {
        return NumberStyle{
            .form = Form::Scaled, .suffix = std::string(text.substr(left.end - product.begin)), .unit = kKiB};
    }
    if (times && multiple == kKiB && literalOf(right)) {
        return NumberStyle{
            .form = Form::Scaled, .prefix = std::string(text.substr(0, right.begin - product.begin)), .unit = kKiB};
    }
    return std::nullopt;
}

/// A map of the file's that is spread over lines; null if there is none.
const Node* spreadMapIn(const py::Tree& tree) {
    for (const Node& node : tree.nodes) {
        const Node* map = node.calleeName().starts_with("annotate_") ? mapArgument(node) : nullptr;
        if (map && map->kind == Kind::Dict && map->line != map->endLine) {
            return map;
        }
    }
    return nullptr;
}

std::string spreadText(const std::vector<std::string>& entries, const std::string& outer, const std::string& step) {
    return fmt::format("{{\n{0}{1}{2},\n{0}}}", outer, step, join(entries, ",\n" + outer + step));
}

bool importsLanguage(const Node& import, const Node& alias) {
    const std::string name = import.kind == Kind::Import ? std::string(alias.name.text)
                                                         : fmt::format("{}.{}", import.name.text, alias.name.text);
    return name.starts_with("tilelang.") && name.ends_with(".language");
}

}  // namespace

std::string NumberStyle::spell(Bytes value) const {
    if (form == Form::Hex) {
        return lowerCase ? fmt::format("0x{:0{}x}", value, digits) : fmt::format("0x{:0{}X}", value, digits);
    }
    if (form == Form::Grouped) {
        std::string text = formatGrouped(value);
        std::ranges::replace(text, ',', '_');
        return text;
    }
    if (form == Form::Scaled && value > 0 && value % unit == 0) {
        return fmt::format("{}{}{}", prefix, value / unit, suffix);
    }
    return std::to_string(value);
}

std::optional<NumberStyle> numberStyleOf(const MapEntry& entry) {
    if (entry.value && literalOf(*entry.value)) {
        return literalStyle(entry.value->source());
    }
    return entry.value && entry.value->kind == Kind::BinOp ? productStyle(*entry.value, entry.number) : std::nullopt;
}

NumberStyle numberStyleOf(const AnnotationMap& map) {
    struct Tally {
        int votes = 0;
        NumberStyle style;
    };
    std::map<Form, Tally> tallies;
    for (const MapEntry& entry : map.entries) {
        const auto style =
            map.calls[entry.call].subject == AnnotationKind::Offsets ? numberStyleOf(entry) : std::nullopt;
        // Those who write `48 * 1024` or `65_536` also write a plain 512.
        if (!style || (style->form == Form::Decimal && entry.number.value_or(0) % kKiB != 0)) {
            continue;
        }
        Tally& tally = tallies.try_emplace(style->form, Tally{0, *style}).first->second;
        ++tally.votes;
        tally.style.digits = std::max(tally.style.digits, style->digits);
        tally.style.lowerCase = tally.style.lowerCase || style->lowerCase;
    }
    const auto best = std::ranges::max_element(tallies, {}, [](const auto& tally) { return tally.second.votes; });
    return best == tallies.end() ? NumberStyle() : best->second.style;
}

char quoteOf(const py::Tree& tree) {
    int singles = 0;
    for (const Node& node : tree.nodes) {
        if (node.kind == Kind::Constant && node.constant.is(py::Type::Str) && node.parent->kind != Kind::Expr) {
            singles += node.source().starts_with('\'') ? 1 : node.source().starts_with('"') ? -1 : 0;
        }
    }
    return singles > 0 ? '\'' : '"';
}

std::size_t widthOf(const py::Tree& tree) {
    std::size_t width = kUsualWidth;
    for (std::size_t line = 1; line < tree.lineStarts.size(); ++line) {
        const std::size_t length = tree.lineStarts[line] - tree.lineStarts[line - 1] - 1;
        width = length <= kMostWidth ? std::max(width, length) : width;
    }
    return width;
}

std::string modulePrefix(const AnnotationMap& map) {
    for (const MapCall& call : map.calls) {
        if (call.node && call.node->value->kind == Kind::Attribute && call.node->calleeName() == call.function &&
            !py::dottedName(*call.node->value).empty()) {
            return py::dottedName(*call.node->value->value) + ".";
        }
    }
    if (!map.module.empty()) {
        return map.module + ".";
    }
    std::string imported;
    for (const Node& node : map.tree->nodes) {
        if (node.kind == Kind::Attribute &&
            (node.name.text == "Kernel" || node.name.text == "MixedKernel" || node.name.text == "PersistentKernel") &&
            !py::dottedName(node).empty()) {
            return py::dottedName(*node.value) + ".";
        }
        if (node.kind == Kind::Alias && importsLanguage(*node.parent, node)) {
            imported = fmt::format("{}.", (node.target ? node.target : &node)->name.text);
        }
    }
    return imported;
}

const Node* importLacking(const py::Tree& tree, std::string_view function) {
    const Node* last = nullptr;
    for (const Node& node : tree.nodes) {
        if (node.kind != Kind::Alias || node.parent->kind != Kind::ImportFrom) {
            continue;
        }
        const std::string_view module = node.parent->name.text;
        if (node.name.text == function || node.name.text == "*") {
            return nullptr;
        }
        if (module.starts_with("tilelang.") && module.ends_with(".language")) {
            last = node.parent->items.back();
        }
    }
    return last;
}

std::string_view calledIn(const py::Tree& tree, const std::vector<std::string_view>& functions) {
    for (const Node& node : tree.nodes) {
        if (const auto found = std::ranges::find(functions, node.calleeName()); found != functions.end()) {
            return *found;
        }
    }
    return {};
}

std::string mapText(const Node& neighbour, const std::vector<std::string>& entries, std::size_t column) {
    std::string line = fmt::format("{{{}}}", join(entries, ", "));
    if (entries.size() == 1 || column + line.size() < widthOf(*neighbour.tree)) {
        return line;
    }
    return spreadText(entries, "", indentStep(neighbour));
}

std::string mapCallText(const Node& neighbour, std::string_view callee, const std::vector<std::string>& entries,
                        bool deeper) {
    const std::string step = indentStep(neighbour);
    const std::size_t column =
        indentAt(neighbour.tree->text, neighbour.begin).size() + (deeper ? step.size() : 0) + callee.size() + 1;
    const Node* model = spreadMapIn(*neighbour.tree);
    if (const std::string map = mapText(neighbour, entries, column);
        map.find('\n') == std::string::npos && (!model || entries.size() <= 2)) {
        return fmt::format("{}({})", callee, map);
    }
    if (model && model->line == model->enclosing(Kind::Call)->line) {
        return fmt::format("{}({})", callee, spreadText(entries, "", step));
    }
    return fmt::format("{}(\n{}{}\n)", callee, step, spreadText(entries, step, step));
}

}  // namespace tileplan::annotations
