// json.loads(). A JSON text without escapes is also a Python expression, so the parser reads it.

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

[[noreturn]] void notRead(In in) {
    unsupported(in, "a JSON text that is not evaluated");
}

/// Python allows a comma before the closing bracket, and JSON does not.
bool endsInComma(const Node& node) {
    const std::string_view inner = node.source().substr(0, node.source().size() - 1);
    return inner[inner.find_last_not_of(" \t\n")] == ',';
}

Value fromJson(In in, const Node& node) {
    const auto part = [&](const Node* inner) { return descend(in, [&] { return fromJson(in, *inner); }); };
    const std::string_view text = node.source();
    if (text == "true" || text == "false" || text == "null") {
        return text == "null" ? Value() : Value::boolean(text == "true");
    }
    const Node& magnitude = node.op == Op::USub ? *node.value : node;
    const bool isNumber =
        magnitude.constant.isNumber() && text.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
    if (magnitude.kind == NodeKind::Constant && (isNumber || text.starts_with('"'))) {
        return eval(in, node);
    }
    if ((node.kind != NodeKind::List && node.kind != NodeKind::Dict) || endsInComma(node)) {
        notRead(in);
    }
    const Value made = node.kind == NodeKind::List ? in.list({}) : Value(in.dict());
    for (std::size_t index = 0; index < node.items.size(); ++index) {
        if (node.kind == NodeKind::List) {
            append(in, made.as<Sequence>()->items, part(node.items[index]));
        } else if (node.keys[index] != nullptr && node.keys[index]->constant.is(Type::Str)) {
            insert(in, *made.as<Dict>(), part(node.keys[index]), part(node.items[index]));
        } else {
            notRead(in);
        }
    }
    return made;
}

Value loads(In in, Args args) {
    const std::string& text = needString(in, needArgument(in, args, 0, "s"));
    if (args.values().size() > 1 || text.find_first_of("\\#(") != std::string::npos) {
        notRead(in);
    }
    try {
        return fromJson(in, parseExpression(in, text));
    } catch (const LimitError&) {
        throw;
    } catch (const InputError&) {
        notRead(in);
    }
}

constexpr TableEntry kJson[] = {{"loads", loads}};

}  // namespace

std::optional<Value> jsonAttribute(In in, std::string_view name) {
    return fromTable(in, kJson, name);
}

}  // namespace tileplan::py
