#include "planner_core/rewrite/python/usage.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/hardware/dtype.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// `words` has a space before and after each.
bool isAmong(std::string_view word, std::string_view words) {
    return !word.empty() && words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool isDefinition(const Node* node) {
    return node->kind == Kind::FunctionDef || node->kind == Kind::ClassDef;
}

/// The value that an assignment gives to this one of its targets; null for any other use of a name.
const Node* assignedTo(const Node& use) {
    const bool assigns = use.parent->kind == Kind::Assign || use.parent->kind == Kind::AnnAssign;
    return assigns && use.isTarget() ? use.parent->value : nullptr;
}

}  // namespace

bool onlyComputes(const Node& callee) {
    // TileLang's arithmetic and that of `math`, however they are imported.
    if (findDataType(callee.lastName()) ||
        isAmong(
            callee.lastName(),
            " And Cast DataType FloorDiv FloorMod IntImm Max Min Not Or Select align_up cdiv ceil_div ceildiv dtype "
            "floordiv floormod gcd get_tvm_dtype if_then_else indexdiv indexmod isqrt lcm next_power_of_2 prod "
            "shift_left shift_right truncdiv truncmod ")) {
        return true;
    }
    if (callee.kind == Kind::Name) {
        return isAmong(callee.name.text,
                       " abs all any bin bool callable ceil chr dict divmod enumerate float floor format frozenset "
                       "getattr hasattr hex int isinstance issubclass len list log2 max min oct ord pow range repr "
                       "reversed round set slice sorted sqrt str sum tuple type zip ");
    }
    return py::dottedName(callee).starts_with("math.") ||
           isAmong(
               callee.lastName(),
               " bit_count bit_length count element_size endswith finfo fromkeys get iinfo index items keys lower max "
               "min numel removeprefix size split startswith upper values ") ||
           (callee.lastName() == "copy" && callee.parent->items.empty());
}

const Usage::NodeList& Usage::named(std::string_view name) {
    if (named_.empty()) {
        for (const Node& node : tree_.nodes) {
            if (!node.name.text.empty() && node.kind != Kind::Keyword) {
                named_[node.name.text].push_back(&node);
            }
        }
    }
    static const NodeList kNone;
    const auto found = named_.find(name);
    return found == named_.end() ? kNone : found->second;
}

Usage::NodeList Usage::definitionsOf(std::string_view name) {
    NodeList definitions;
    std::ranges::copy_if(named(name), std::back_inserter(definitions), isDefinition);
    return definitions;
}

const Node& Usage::ownerOf(std::string_view name, const Node& from) {
    const Node& function = functionOf(from);
    if (&function == tree_.root) {
        return function;
    }
    const auto [owns, isNew] = owns_.try_emplace({&function, name}, false);
    for (const Node* use : isNew ? py::Nodes(named(name)) : py::Nodes()) {
        if (!function.contains(*use) || &functionOf(*use) != &function) {
            continue;
        }
        if (use->parent->kind == Kind::Global || use->parent->kind == Kind::Nonlocal) {
            owns->second = false;
            break;
        }
        owns->second = owns->second || (use->kind == Kind::Parameter && use->parent == &function) ||
                       (use->kind == Kind::Name && use->isTarget() && !use->enclosing(Kind::Comprehension));
    }
    return owns->second ? function : ownerOf(name, function);
}

Usage::NodeList Usage::sameAs(const Node& holder) {
    const std::string_view name = holder.name.text;
    const Node* owner = holder.kind == Kind::Attribute ? nullptr : &ownerOf(name, holder);
    NodeList uses;
    std::ranges::copy_if(named(name), std::back_inserter(uses), [&](const Node* use) {
        return owner ? use->kind == Kind::Name && &ownerOf(name, *use) == owner : use->kind == Kind::Attribute;
    });
    return uses;
}

bool Usage::rebinds(std::string_view name, const Node& from) {
    return std::ranges::any_of(named(name), [&](const Node* use) {
        const bool reads = use->kind == Kind::Attribute || (use->kind == Kind::Name && !use->isTarget());
        return !reads && functionOf(isDefinition(use) ? *use->parent : *use).contains(from);
    });
}

std::string Usage::freshName(const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; mentions(name) || !given_.insert(name).second; ++number) {
        name = wanted + std::to_string(number);
    }
    return name;
}

bool Usage::isPure(const Node& code) {
    // A function that calls itself is as pure as the rest of it.
    if (const auto [known, isNew] = pure_.try_emplace(&code, true); !isNew) {
        return known->second;
    }
    const bool pure = !code.any([&](const Node& node) { return acts(node); });
    return pure_[&code] = pure;
}

bool Usage::acts(const Node& node) {
    switch (node.kind) {
        case Kind::NamedExpr:
        case Kind::Global:
        case Kind::Nonlocal:
        case Kind::Delete:
        case Kind::With:
            return true;
        case Kind::Call:
            return !isPureCall(node);
        case Kind::Subscript:
            return node.isTarget() && !isOwnContainer(*node.value, node);
        case Kind::Attribute:
            // It may be a property.
            return node.isTarget() || !std::ranges::all_of(definitionsOf(node.name.text), [&](const Node* method) {
                       return method->extra.empty() || isPure(*method);
                   });
        case Kind::Name:
            return !node.isTarget() && holdsIterator(node);
        default:
            return false;
    }
}

bool Usage::isPureCall(const Node& call) {
    const std::string_view name = call.calleeName();
    if (const NodeList definitions = definitionsOf(name); !definitions.empty()) {
        return std::ranges::all_of(definitions, [&](const Node* definition) { return isPure(*definition); });
    }
    return subjectOf(name) || onlyComputes(*call.value) ||
           (call.value->kind == Kind::Attribute && isOwnContainer(*call.value->value, call));
}

/// Whether it is a container that a helper makes anew each time, and so may change without a trace.
bool Usage::isOwnContainer(const Node& holder, const Node& from) {
    const Node& function = functionOf(from);
    if (holder.kind != Kind::Name || !pure_.contains(&function) || &ownerOf(holder.name.text, holder) != &function ||
        std::ranges::count(function.items, holder.name, &Node::name) > 0) {
        return false;
    }
    return std::ranges::all_of(sameAs(holder), [](const Node* use) {
        const Node* value = assignedTo(*use);
        return value ? value->kind == Kind::Dict || value->kind == Kind::List || value->isComprehension()
                     : !use->isTarget();
    });
}

/// To loop over an iterator, or to hand it to `zip`, uses it up.
bool Usage::holdsIterator(const Node& name) {
    const auto makesIterator = [&](const Node* use) {
        const Node* value = use->kind == Kind::Name ? assignedTo(*use) : nullptr;
        return value && (value->kind == Kind::GeneratorExp ||
                         isAmong(value->calleeName(),
                                 " accumulate chain count cycle enumerate filter islice iter map reversed zip ") ||
                         std::ranges::any_of(definitionsOf(value->calleeName()), &Node::isGenerator));
    };
    return std::ranges::any_of(named(name.name.text), makesIterator);
}

bool Usage::servesOnlyLayout(const Node& site) {
    if (site.isStatement()) {
        return site.kind == Kind::Assign && std::ranges::all_of(site.items, [&](const Node* target) {
                   return target->kind == Kind::Subscript && holderServes(*target->value);
               });
    }
    if (const auto [known, isNew] = serves_.try_emplace(&site, true); !isNew) {
        return known->second;
    }
    const bool serves = flowsOnlyToLayout(site);
    return serves_[&site] = serves;
}

bool Usage::holderServes(const Node& holder) {
    return (holder.kind == Kind::Parameter || !holder.lastName().empty()) &&
           std::ranges::all_of(sameAs(holder), [&](const Node* use) { return servesOnlyLayout(*use); });
}

bool Usage::argumentServes(const Node& call, const Node& argument) {
    const std::string_view name = call.calleeName();
    if (subjectOf(name)) {
        return true;
    }
    if (name == "dict" || name == "update") {
        return name == "dict" ? servesOnlyLayout(call) : call.value->value && holderServes(*call.value->value);
    }
    const NodeList helpers = definitionsOf(name);
    if (helpers.size() != 1 || helpers[0]->kind != Kind::FunctionDef || helpers[0]->parent->kind == Kind::ClassDef) {
        return false;
    }
    const py::Nodes parameters = helpers[0]->items;
    const std::size_t position = argument.kind == Kind::Keyword
                                     ? std::ranges::find(parameters, argument.name, &Node::name) - parameters.begin()
                                     : indexIn(call.items, argument);
    return position < parameters.size() && !parameters[position]->collects() && holderServes(*parameters[position]);
}

bool Usage::flowsOnlyToLayout(const Node& map) {
    const Node& parent = *map.parent;
    switch (parent.kind) {
        case Kind::Dict:
            return !parent.keys[indexIn(parent.items, map)] && servesOnlyLayout(parent);
        case Kind::IfExp:
        case Kind::BinOp:
        case Kind::BoolOp:
            return servesOnlyLayout(parent);
        case Kind::Call:
            return &map != parent.value && argumentServes(parent, map);
        case Kind::Keyword:
            return parent.parent->kind == Kind::Call && argumentServes(*parent.parent, parent);
        case Kind::Attribute:
            return parent.parent->kind == Kind::Call && isAmong(parent.name.text, " copy items update ") &&
                   servesOnlyLayout(*parent.parent);
        case Kind::Comprehension:
            return map.calleeName() == "items" && servesOnlyLayout(*parent.parent);
        case Kind::Subscript:
            return &map == parent.value && assignedTo(parent);
        case Kind::Assign:
            return map.isTarget() ||
                   std::ranges::all_of(parent.items, [&](const Node* target) { return holderServes(*target); });
        case Kind::AnnAssign:
        case Kind::AugAssign:
            return map.isTarget() || holderServes(*parent.target);
        case Kind::If:
            return parent.orElse.empty() && parent.body.size() == 1 && parent.body[0]->kind == Kind::Expr &&
                   subjectOf(parent.body[0]->value->calleeName());
        case Kind::Return:
            return std::ranges::all_of(named(functionOf(map).name.text), [&](const Node* use) {
                return isDefinition(use) ||
                       (use->parent->kind == Kind::Call && use->parent->value == use && servesOnlyLayout(*use->parent));
            });
        default:
            return parent.kind == Kind::Expr || parent.kind == Kind::Global || parent.kind == Kind::Nonlocal;
    }
}

}  // namespace tileplan::annotations
