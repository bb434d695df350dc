#include "planner_core/dialects/ascend_c/size_sources.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/frontend/cpp/text/template_arguments.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan::ascend_c {
namespace {

/// Empty for a place in no file of the user's.
std::string textAt(const Sources& sources, const Place& place) {
    std::string text(place.file >= kMainFile && place.tokens.first >= 0 ? sources.at(place) : "");
    std::ranges::replace(text, '\n', ' ');
    return join(splitAt(text, ' '), " ");
}

std::vector<std::string> sizeNamesOf(const Allocation& allocation) {
    std::vector<std::string> names = namesIn(allocation.site.countText);
    std::ranges::copy(allocation.count.names, std::back_inserter(names));
    return names;
}

using Bodies = std::map<std::string, Place, std::less<>>;

/// The values of the `constexpr` variables.
Bodies constantsOf(const Sources& sources) {
    Bodies constants;
    for (const int file : sources.compiledFiles) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; file >= kMainFile && id < text.size(); ++id) {
            const TokenId name = text.isCode(id) && text.at(id) == "constexpr" ? text.next(text.next(id)) : kNoToken;
            if (text.at(text.next(name)) == "=") {
                constants.emplace(text.at(name), Place{file, initializerAfter(text, text.next(name))});
            }
        }
    }
    return constants;
}

/// The bodies of the macros that are compiled and have no parameters.
Bodies plainMacrosOf(const Sources& sources) {
    Bodies macros;
    for (const int file : sources.compiledFiles) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; file >= kMainFile && id < text.size(); ++id) {
            const TokenId body = isDefinedHere(text, id) && !text.isSkipped(id) ? text.next(id) : kNoToken;
            if (body != kNoToken && text.token(body).begin > text.token(id).end) {
                macros.emplace(text.at(id), Place{file, {body, text.directive(id).last}});
            }
        }
    }
    return macros;
}

}  // namespace

void addKnobs(const Sources& sources, const Recording& recording, Kernel& kernel) {
    std::vector<std::string> waiting;
    const auto add = [&](const auto& names) { waiting.insert(waiting.end(), names.begin(), names.end()); };
    for (const Allocation& allocation : recording.allocations) {
        add(sizeNamesOf(allocation));
        add(allocation.slots.names);
        add(namesIn(textAt(sources, allocation.site.slots)));
    }
    const auto macros = plainMacrosOf(sources);
    // The run never sees a constant that is only given to a template.
    const auto arguments = templateArgumentsIn(sources);
    const Bodies constants = constantsOf(sources);
    Bodies bodies = macros;
    const auto addArguments = [&](const std::string& parameter) {
        for (auto [given, end] = arguments.equal_range(parameter); given != end; ++given) {
            for (const std::string& name : namesIn(textAt(sources, given->second))) {
                waiting.push_back(name);
                if (constants.contains(name)) {
                    bodies.insert(*constants.find(name));
                }
            }
        }
    };
    for (Words seen; !waiting.empty();) {
        const std::string name = std::move(waiting.back());
        waiting.pop_back();
        if (!seen.insert(name).second) {
            continue;
        }
        auto own = std::ranges::find(kernel.parameters, name, &Parameter::name);
        const auto macro = bodies.find(name);
        const std::string body = macro != bodies.end() ? textAt(sources, macro->second) : "";
        const std::optional<std::int64_t> number = wholeNumber(body);
        if (own == kernel.parameters.end() && number) {
            own = kernel.parameters.insert(
                own, {name, std::to_string(*number), describeLine(sources.position(macro->second))});
        }
        const auto leaf = recording.leaves.find(name);
        const auto computed = recording.computed.find(name);
        if (own != kernel.parameters.end() && leaf != recording.leaves.end() && !leaf->second.hostFormula.empty()) {
            own->formula = leaf->second.hostFormula;
            own->where = leaf->second.hostLine;
        } else if (own != kernel.parameters.end()) {
            // A constant that is made of macros counts as a plain number to the run.
            const std::string value = leaf != recording.leaves.end() ? textAt(sources, leaf->second.place) : "";
            const auto isMacro = [&](const std::string& word) { return word != name && macros.contains(word); };
            own->formula = std::ranges::any_of(namesIn(value), isMacro) ? value : "";
            own->isKnob = own->formula.empty() && numberOf(*own);
            add(namesIn(own->formula));
        } else if (computed != recording.computed.end()) {
            const Leaf& value = computed->second;
            if (const std::string formula = textAt(sources, value.place); !formula.empty() && formula != name) {
                kernel.derived.push_back({.name = name,
                                          .value = std::to_string(value.number),
                                          .origin = describeLine(sources.position(value.place)),
                                          .formula = formula});
                add(namesIn(formula));
            }
        } else {
            add(namesIn(body));
            addArguments(name);
        }
    }
    std::ranges::reverse(kernel.derived);
    sortParameters(kernel.parameters);
}

void addStorageTexts(const Sources& sources, const Recording& recording, AddressMap& map) {
    for (const Allocation& allocation : recording.allocations) {
        StorageText& text = map.storageTexts.emplace_back(StorageText{.sizeNames = sizeNamesOf(allocation)});
        if (const Place& slots = allocation.site.slots; allocation.isQueue() && slots.file >= 0) {
            text.countParameter = allocation.name + std::string(kSlotsSuffix);
            if (slots.file == kMainFile && slots.tokens.first >= 0) {
                map.slotArguments.emplace(text.countParameter, slots.tokens);
            }
        }
    }
    std::map<StorageId, int> declarations;
    for (const AddressUse& use : map.uses) {
        ++declarations[use.storage];
    }
    const std::string& content = sources.files[kMainFile].content();
    // The later slots of an array follow the address of the first.
    std::set<int> taken;
    for (const AddressUse& use : map.uses) {
        StorageText& text = map.storageTexts[use.storage];
        text.isPinComputed = true;
        if (use.preferred >= 0 && declarations[use.storage] == 1 && use.slopes.contains(use.preferred) &&
            taken.insert(use.preferred).second) {
            const Handle& handle = map.handles[use.preferred];
            text.pinBegin = handle.begin;
            text.pinEnd = handle.end;
            text.isPinComputed = !namesIn(content.substr(handle.begin, handle.end - handle.begin)).empty();
        }
    }
}

}  // namespace tileplan::ascend_c
