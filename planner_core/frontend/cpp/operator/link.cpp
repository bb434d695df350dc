#include "planner_core/frontend/cpp/operator/link.h"

#include <algorithm>
#include <unordered_map>

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

/// What the numbers of one part become.
struct Numbering {
    const Compilation* part = nullptr;
    int files = 0;
    int losses = 0;
    int unknownTypes = 0;
    std::vector<int> types;
    std::vector<int> variables;
    std::vector<int> functions;

    void apply(Span& span) const { span.file += span.file > kPreludeFile ? files : 0; }
    static void apply(int& index, const std::vector<int>& numbers) { index = index < 0 ? index : numbers[index]; }

    void apply(Node& node) const {
        if (node.kind == Kind::Call && part->unit.functions[node.target].name == "tileplan_lost") {
            node.children[0].number = node.children[0].number.value_or(0) + losses;
        }
        const bool isVariable = node.kind == Kind::Variable || node.kind == Kind::Declare;
        const bool isType =
            node.kind == Kind::Assign || node.kind == Kind::UnknownSize || node.kind == Kind::UnknownChoice;
        apply(node.target, isVariable ? variables : isType ? types : functions);
        apply(node.type, types);
        apply(node.span);
        for (Node& child : node.children) {
            apply(child);
        }
    }

    void apply(Type& type) const {
        type.unknownName += type.unknownName < 0 ? 0 : unknownTypes;
        apply(type.element, types);
        for (auto& member : type.members) {
            apply(member.second, types);
        }
        apply(type.destructor, functions);
        for (const auto& [method, overrider] : std::exchange(type.overriders, {})) {
            type.overriders[functions[method]] = functions[overrider];
        }
    }

    void apply(Variable& variable) const {
        apply(variable.type, types);
        apply(variable.span);
        apply(variable.initializer);
    }

    void apply(Function& function) const {
        apply(function.span);
        apply(function.ownerSpan);
        apply(function.ownerType, types);
        for (auto* arguments : {&function.ownerArguments, &function.templateArguments}) {
            for (TemplateArgument& argument : *arguments) {
                apply(argument.type, types);
            }
        }
        for (int& parameter : function.parameters) {
            apply(parameter, variables);
        }
        for (Capture& capture : function.captures) {
            apply(capture.variable, variables);
        }
        apply(function.body);
        apply(function.epilogue);
    }

    /// Each part numbers the unknown types in its own way, so their names go in.
    std::string plain(std::string name) const {
        constexpr std::string_view kMark = "tileplan_Named<";
        for (std::size_t at = name.find(kMark); at != std::string::npos; at = name.find(kMark, at + 1)) {
            const std::size_t start = at + kMark.size();
            const auto index = static_cast<std::size_t>(std::strtol(name.c_str() + start, nullptr, 10));
            if (index < part->sources.unknownTypes.size()) {
                name.replace(start, name.find('>', start) - start, part->sources.unknownTypes[index]);
            }
        }
        return name;
    }
};

bool isDefined(const Type& type) {
    return type.bits > 0 || !type.members.empty();
}

bool isDefined(const Variable& variable) {
    return !variable.isExtern;
}

bool isDefined(const Function& function) {
    return function.body.kind != Kind::Nothing;
}

/// The things of one kind: of those with one name, the first that is defined.
template <class Thing>
class Table {
public:
    std::vector<int> add(const std::vector<Thing>& things, const Numbering& numbering) {
        std::vector<int> numbers;
        numbers.reserve(things.size());
        for (const Thing& thing : things) {
            int number = static_cast<int>(chosen_.size());
            number =
                thing.linkName.empty() ? number : named_.emplace(numbering.plain(thing.linkName), number).first->second;
            if (number == std::ssize(chosen_)) {
                chosen_.emplace_back(&thing, &numbering);
            } else if (!isDefined(*chosen_[number].first) && isDefined(thing)) {
                chosen_[number] = {&thing, &numbering};
            }
            numbers.push_back(number);
        }
        return numbers;
    }

    std::vector<Thing> all() const {
        std::vector<Thing> things;
        things.reserve(chosen_.size());
        for (const auto& [thing, numbering] : chosen_) {
            numbering->apply(things.emplace_back(*thing));
        }
        return things;
    }

private:
    std::unordered_map<std::string, int> named_;
    std::vector<std::pair<const Thing*, const Numbering*>> chosen_;
};

void addSources(const Compilation& part, const Numbering& numbering, Compilation& whole) {
    const Sources& own = part.sources;
    Sources& all = whole.sources;
    all.files.insert(all.files.end(), own.files.begin() + kMainFile, own.files.end());
    std::ranges::copy(own.unknownTypes, std::back_inserter(all.unknownTypes));
    for (Loss loss : own.losses) {
        loss.place.file += numbering.files;
        all.losses.push_back(std::move(loss));
    }
    for (const MissingHeader& header : own.missingHeaders) {
        if (own.isCompiled(header.place)) {
            all.missingHeaders.push_back({header.name, {kPreludeFile}, header.where});
            std::string& file = all.missingHeaders.back().where.file;
            file = file.empty() ? own.files[kMainFile].path() : file;
        }
    }
    whole.names.all.insert(part.names.all.begin(), part.names.all.end());
    whole.names.methods.insert(part.names.methods.begin(), part.names.methods.end());
}

}  // namespace

Compilation link(const std::vector<std::shared_ptr<const Compilation>>& parts) {
    Compilation whole{.target = std::string(kDav2201)};
    whole.sources.files.assign(kMainFile + 1, Text("", ""));
    std::vector<Numbering> numberings(parts.size());
    Table<Type> types;
    Table<Variable> variables;
    Table<Function> functions;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Unit& unit = parts[i]->unit;
        Numbering& numbering = numberings[i] = {
            parts[i].get(), static_cast<int>(whole.sources.files.size()) - kMainFile,
            static_cast<int>(whole.sources.losses.size()), static_cast<int>(whole.sources.unknownTypes.size())};
        numbering.types = types.add(unit.types, numbering);
        numbering.variables = variables.add(unit.variables, numbering);
        numbering.functions = functions.add(unit.functions, numbering);
        addSources(*parts[i], numbering, whole);
        for (const int index : unit.startup) {
            whole.unit.startup.push_back(numbering.variables[index]);
        }
    }
    whole.unit.types = types.all();
    whole.unit.variables = variables.all();
    whole.unit.functions = functions.all();
    return whole;
}

}  // namespace tileplan::ascend_c
