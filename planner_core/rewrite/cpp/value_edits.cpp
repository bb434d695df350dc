#include "planner_core/rewrite/cpp/value_edits.h"

#include <algorithm>
#include <cstdlib>

#include "planner_core/frontend/cpp/address_map.h"
#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/text/overrides.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan::ascend_c {
namespace {

/// What follows `name =` or `#define name`, unless that is computed from other names.
std::optional<Tokens> statedAfter(const Text& text, TokenId name) {
    const TokenId next = text.next(name);
    if (next == kNoToken || (!isDefinedHere(text, name) && text.at(next) != "=")) {
        return std::nullopt;
    }
    const Tokens value =
        isDefinedHere(text, name) ? Tokens{next, text.directive(name).last} : initializerAfter(text, next);
    const bool isStated = value.first != kNoToken && value.first <= value.last &&
                          (value.first == value.last || namesIn(text.at(value)).empty());
    return isStated ? std::optional(value) : std::nullopt;
}

}  // namespace

std::vector<TextEdit> editsOfValue(const Kernel& kernel, const std::string& name, const std::string& value) {
    const auto& map = dynamic_cast<const AddressMap&>(*kernel.sourceMap);
    const Text& text = *map.text;
    const Parameter* parameter = findParameter(kernel, name);
    const std::string old = parameter != nullptr ? valueInCpp(name, parameter->value.value_or("")) : "";
    const std::string fresh = valueInCpp(name, value);
    std::vector<Tokens> named;
    for (auto [slots, end] = map.slotArguments.equal_range(name); slots != end; ++slots) {
        named.push_back(slots->second);
    }
    std::vector<Tokens> others;
    const std::string word = name.substr(name.find_last_of('.') + 1);
    for (TokenId id = 0; id < text.size() && !name.ends_with(kSlotsSuffix); ++id) {
        const auto stated = !text.isSkipped(id) && text.at(id) == word ? statedAfter(text, id) : std::nullopt;
        if (stated && (!text.isWord(stated->first) || !wholeNumber(fresh))) {
            named.push_back(*stated);
        } else if (!text.isSkipped(id) &&
                   (text.at(id) == old || (wholeNumber(old) && wholeNumber(text.at(id)) == wholeNumber(old)))) {
            others.push_back({id, id});
        }
    }
    std::ranges::stable_sort(others, {},
                             [&](Tokens one) { return std::abs(text.position(one.first).line - kernel.call.line); });
    std::ranges::copy(others, std::back_inserter(named));
    std::vector<TextEdit> edits;
    for (const Tokens tokens : named) {
        const std::string_view was = text.at(tokens);
        const bool keepsSuffix = wholeNumber(was) && wholeNumber(fresh);
        edits.push_back({text.token(tokens.first).begin, text.token(tokens.last).end,
                         fresh + std::string(keepsSuffix ? was.substr(was.find_last_not_of("uUlL") + 1) : "")});
    }
    return edits;
}

}  // namespace tileplan::ascend_c
