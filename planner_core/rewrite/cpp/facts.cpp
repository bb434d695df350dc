#include "planner_core/rewrite/cpp/facts.h"

#include <algorithm>

#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

std::string plainNumber(std::string_view spelling) {
    const auto number = wholeNumber(spelling);
    return number ? std::to_string(*number) : "";
}

bool isVisibleAt(const Sources& sources, const Variable& variable, const Place& place) {
    const Place declared = sources.placeOf(variable.span);
    if (declared.tokens.first < 0 || (declared.file == place.file && declared > place)) {
        return false;
    }
    const Text& text = sources.files[declared.file];
    const TokenId block = text.enclosing(declared.tokens.first);
    return block < 0 || (declared.file == place.file && text.partner(block) > place.tokens.first);
}

void addTemplateFacts(const Unit& unit, const std::vector<TemplateArgument>& arguments, std::vector<Fact>& facts) {
    for (const TemplateArgument& argument : arguments) {
        if (argument.name.empty() || argument.text.find_first_of("<{(&") != std::string::npos) {
            continue;
        }
        if (argument.type < 0) {
            facts.push_back({argument.name, argument.text});
        } else {
            const Type& type = unit.types[argument.type];
            const bool isSized = type.bits > 0 && type.kind != Type::Kind::Array;
            facts.push_back({"sizeof(" + argument.name + ")", isSized ? std::to_string(type.bits / 8) : ""});
        }
    }
}

/// The constants that `node`, in `function`, takes from a template's type: `Config::ROWS`.
void addMemberFacts(const Compilation& compilation, const Function& function, const Node& node,
                    std::vector<Fact>& facts) {
    if (node.kind == Node::Kind::Declare) {
        addMemberFacts(compilation, function, compilation.unit.variables[node.target].initializer, facts);
    }
    for (const Node& child : node.children) {
        addMemberFacts(compilation, function, child, facts);
    }
    if (!node.number || node.span.inMacro || (node.kind != Node::Kind::Variable && node.kind != Node::Kind::Number)) {
        return;
    }
    const Place place = compilation.sources.placeOf(node.span);
    if (place.tokens.first < 0 || place.tokens.last != place.tokens.first + 2) {
        return;
    }
    const Text& text = compilation.sources.files[place.file];
    const auto isOwner = [&](const TemplateArgument& argument) { return argument.name == text.at(place.tokens.first); };
    if (text.at(place.tokens.first + 1) == "::" && (std::ranges::any_of(function.templateArguments, isOwner) ||
                                                    std::ranges::any_of(function.ownerArguments, isOwner))) {
        facts.push_back({std::string(text.at(place.tokens)), std::to_string(*node.number)});
    }
}

}  // namespace

void addFileFacts(const Compilation& compilation, const Recording& recording, AddressMap& map) {
    const Sources& sources = compilation.sources;
    std::set<std::string_view> defined;
    std::set<std::string_view> optional = {kTargetMacro};
    std::vector<MacroFact> own;
    for (int file = kMainFile; file < std::ssize(sources.files); ++file) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            if (isAskedIfDefined(text, id)) {
                optional.insert(text.at(id));
            } else if (isDefinedHere(text, id)) {
                const std::string name(text.at(id));
                const std::string value = plainNumber(text.at(Tokens{id + 1, text.directive(id).last}));
                // `#ifndef X` and `#define X 1` leave no build without it.
                if (text.at(id - 3) == name && text.at(id - 4) == "ifndef") {
                    defined.insert(text.at(id));
                }
                if (!text.isSkipped(id) && !compilation.macros.contains(name)) {
                    own.push_back({name, value});
                }
            }
        }
    }
    for (const auto& [name, value] : compilation.macros) {
        const bool isBuilds = compilation.build.macros.contains(name) || compilation.build.openMacros.contains(name);
        map.macros.push_back(
            {name, plainNumber(value), defined.contains(name) || (isBuilds && !optional.contains(name))});
    }
    for (MacroFact& macro : own) {
        macro.isAlwaysDefined = defined.contains(macro.name);
        map.macros.push_back(std::move(macro));
    }
    for (const auto& [name, leaf] : recording.leaves) {
        map.constants[name] = std::to_string(leaf.number);
    }
    for (const auto& [name, value] : sources.given) {
        map.constants[name] = plainNumber(value);
    }
}

std::vector<Fact> factsAt(const Compilation& compilation, const Knob& knob) {
    const Sources& sources = compilation.sources;
    std::vector<Fact> facts;
    for (const Function* function : knob.functions) {
        addTemplateFacts(compilation.unit, function->ownerArguments, facts);
        addTemplateFacts(compilation.unit, function->templateArguments, facts);
        if (!function->ownerArguments.empty() || !function->templateArguments.empty()) {
            addMemberFacts(compilation, *function, function->body, facts);
        }
    }
    for (const auto& [name, value] : sources.given) {
        const auto isIt = [&](const Variable& variable) {
            return variable.name == name && isVisibleAt(sources, variable, knob.place);
        };
        if (std::ranges::any_of(compilation.unit.variables, isIt)) {
            facts.push_back({name, plainNumber(value)});
        }
    }
    for (const auto& [name, numbers] : knob.variables) {
        for (const std::optional<std::int64_t>& number : numbers) {
            facts.push_back({name, number ? std::to_string(*number) : ""});
        }
    }
    return facts;
}

}  // namespace tileplan::ascend_c
