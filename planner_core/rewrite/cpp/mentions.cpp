#include "planner_core/rewrite/cpp/mentions.h"

#include <algorithm>

namespace tileplan::ascend_c {
namespace {

/// A constant that goes into more variables than this is taken to be used for anything.
constexpr std::size_t kMostTakers = 128;

bool endsType(const Text& text, TokenId id) {
    return text.isWord(id) && !text.isAny(id, {"return", "case", "else", "if", "do", "throw", "sizeof", "not", "and",
                                               "or", "xor", "bitand", "bitor", "compl"});
}

/// Whether the name is given a value here, and not read.
bool isBeingSet(const Text& text, TokenId id) {
    const TokenId after = text.at(text.next(id)) == "[" ? text.next(text.partner(text.next(id))) : text.next(id);
    if (text.isAny(after, {"+=", "-="})) {
        return text.isAny(text.previous(id), {";", "{", "}", ")", "else", ".", "->"});
    }
    return text.at(after) == "=" ||
           (endsType(text, text.previous(id)) && text.isAny(after, {",", ")", ";", "{"}) && text.isCode(id));
}

bool isAddressArgument(const Text& text, TokenId id) {
    for (TokenId open = text.enclosing(id); text.isAny(open, {"(", "{"}); open = text.enclosing(open)) {
        const std::vector<Tokens> arguments = text.arguments(open, text.partner(open));
        if (arguments.size() == 3 && text.at(arguments[0]).find("Position::") != std::string_view::npos) {
            return arguments[1].holds(id);
        }
        if (text.at(open) == "{") {
            break;
        }
    }
    return false;
}

}  // namespace

Mentions::Mentions(const Compilation& compilation, const Recording& recording)
    : compilation_(compilation),
      sources_(compilation.sources),
      recording_(recording),
      macros_(sources_, compilation.macros) {
    for (int file = kMainFile; file < std::ssize(sources_.files); ++file) {
        const Text& text = sources_.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.isWord(id)) {
                places_[text.at(id)].push_back({file, {id, id}});
            }
        }
    }
}

const Reach& Mentions::reachOf(const Knob& knob) {
    const auto [entry, isNew] = reaches_.try_emplace(knob.place);
    Reach& reach = entry->second;
    if (!isNew) {
        return reach;
    }
    const auto [file, tokens] = knob.place;
    const Destination own =
        knob.name.empty() ? Destination{.name = {sources_.at(knob.place)}} : variableAt(knob.name, file, tokens.first);
    const bool isVariable = !knob.name.empty() && !knob.isParameter;
    reach.isOpen = isVariable && (own.isExported || macros_.isArgument(file, tokens.first) ||
                                  (own.name.scope.file < 0 && isSeenByUnreadFiles(knob)));
    std::set<Name> seen;
    for (std::vector<Name> pending = {own.name}; !pending.empty();) {
        const Name name = pending.back();
        pending.pop_back();
        if (seen.size() == kMostTakers) {
            reach.isOpen = true;
            reach.others.insert(sources_.position(knob.place));
            break;
        }
        if (seen.insert(name).second) {
            follow(name, reach, pending);
        }
    }
    return reach;
}

void Mentions::follow(const Name& name, Reach& reach, std::vector<Name>& takers) {
    using Kind = Destination::Kind;
    const auto isRead = [&](const Place& mention) { return destinationOf(mention).kind != Kind::Nowhere; };
    for (const Place& mention : mentionsOf(name)) {
        const Destination& destination = destinationOf(mention);
        const auto line = [&] {
            SourcePos where = sources_.position(mention);
            where.column = 0;
            return where;
        };
        if (destination.isAssertion) {
            reach.assertions.insert(line());
        }
        if (destination.kind == Kind::Variable) {
            takers.push_back(destination.name);
            // What is set and never named again is read in some other way, as a member of a vendor's struct is.
            if (!destination.isDeclared && std::ranges::none_of(mentionsOf(destination.name), isRead)) {
                reach.others.insert(line());
            }
        } else if (destination.kind == Kind::UnreachedAddress) {
            reach.unreached.insert(line());
        } else if (destination.kind == Kind::Other) {
            reach.others.insert(line());
        }
        reach.isOpen = reach.isOpen || destination.kind == Kind::MacroAddress || destination.isExported;
    }
}

std::vector<Place> Mentions::mentionsOf(const Name& name) const {
    std::vector<Place> mentions = macros_.pastings(name.word);
    if (const auto written = places_.find(name.word); written != places_.end()) {
        mentions.insert(mentions.end(), written->second.begin(), written->second.end());
    }
    std::erase_if(mentions, [&](const Place& mention) {
        const bool isInside = mention.file == name.scope.file && name.scope.tokens.holds(mention.tokens.first);
        return name.scope.file >= 0 && !isInside &&
               sources_.files[mention.file].token(mention.tokens.first).directive == kNoToken;
    });
    return mentions;
}

const Mentions::Destination& Mentions::destinationOf(const Place& mention) {
    const auto known = destinations_.find(mention);
    return (known != destinations_.end() ? known : destinations_.emplace(mention, findDestination(mention)).first)
        ->second;
}

Mentions::Destination Mentions::findDestination(const Place& mention) const {
    using Kind = Destination::Kind;
    const Text& text = sources_.files[mention.file];
    const TokenId id = mention.tokens.first;
    const bool isPasted = mention.tokens.last != id;
    if (text.token(id).directive != kNoToken) {
        return {isBeingSet(text, id) ? Kind::Nowhere : Kind::Other};
    }
    if (!isPasted && isBeingSet(text, id)) {
        return {Kind::Nowhere};
    }
    const Tokens statement = statementAround(text, id).tokens;
    if (const Knob* knob = knobAround(mention, statement.first)) {
        if (knob->inMacro) {
            return {isPasted && knob->name.empty() ? Kind::MacroAddress : Kind::Other};
        }
        if (isHandedOn(text, knob->place.tokens.first, id)) {
            return {};
        }
        if (knob->name.empty()) {
            return {macros_.isArgument(mention.file, id) ? Kind::MacroAddress : Kind::Address};
        }
        return variableAt(knob->name, mention.file, knob->place.tokens.first);
    }
    if (isAssertion({mention.file, statement})) {
        return {.kind = isChecked({mention.file, statement}) ? Kind::Nowhere : Kind::Other, .isAssertion = true};
    }
    if (isAddressArgument(text, id)) {
        return {Kind::UnreachedAddress};
    }
    const TokenId sign = std::max(findOutermost(text, statement, "="), findOutermost(text, statement, "+="));
    const bool isPlain = findOutermost(text, statement, ",") < 0 && text.enclosing(id) < sign;
    if (sign >= 0 && sign < id && isPlain && text.isWord(text.previous(sign)) && !isHandedOn(text, sign, id)) {
        return variableAt(text.at(text.previous(sign)), mention.file, text.next(sign));
    }
    return {};
}

Mentions::Destination Mentions::variableAt(std::string_view word, int file, TokenId value) const {
    const Text& text = sources_.files[file];
    const TokenId name = text.previous(text.previous(value));
    Destination destination{Destination::Kind::Variable, {word}};
    destination.isDeclared =
        text.at(name) == word && (endsType(text, text.previous(name)) || text.at(text.previous(name)) == ",");
    if (!destination.isDeclared) {
        return destination;
    }
    const Statement statement = statementAround(text, name);
    const auto has = [&](std::string_view keyword) {
        return findOutermost(text, {statement.tokens.first, name}, keyword) >= 0;
    };
    if (statement.scope == Statement::Scope::Namespace) {
        destination.isExported = has(word) && (has("extern") || !(has("const") || has("constexpr") || has("static")));
    } else if (statement.scope == Statement::Scope::Function && text.isCode(name) &&
               text.at(text.previous(name)) != ",") {
        if (const TokenId block = text.enclosing(statement.tokens.first); text.partner(block) > name) {
            destination.name.scope = {file, {block, text.partner(block)}};
        }
    }
    return destination;
}

const Knob* Mentions::knobAround(const Place& mention, TokenId from) const {
    const TokenId id = mention.tokens.first;
    const Knob* innermost = nullptr;
    for (auto entry = recording_.knobIds.lower_bound({mention.file, {from, from}});
         entry != recording_.knobIds.end() && entry->first.file == mention.file && entry->first.tokens.first <= id;
         ++entry) {
        innermost = entry->first.tokens.holds(id) ? &recording_.knobs[entry->second] : innermost;
    }
    return innermost;
}

/// Whether, in the expression that starts at `from`, the token is an argument of a template or of the user's own code.
bool Mentions::isHandedOn(const Text& text, TokenId from, TokenId id) const {
    for (TokenId open = from; open >= 0 && open < id; open = text.next(open)) {
        const bool isCall = text.at(open) == "(" && compilation_.names.all.contains(text.at(text.previous(open)));
        if ((isCall ? text.partner(open) : text.at(open) == "<" ? text.anglePartner(open) : kNoToken) > id) {
            return true;
        }
    }
    return false;
}

bool Mentions::isAssertion(const Place& statement) const {
    const Text& text = sources_.files[statement.file];
    const TokenId second = text.next(statement.tokens.first);
    const TokenId callee = text.at(second) == "::" ? text.next(second) : statement.tokens.first;
    return std::ranges::any_of(macros_.piecesOf({statement.file, {callee, callee}}), [](std::string_view word) {
        return word.find("ssert") != std::string_view::npos || word.find("ASSERT") != std::string_view::npos;
    });
}

/// Whether Clang checks it, so that the proof of a write would see it fail.
bool Mentions::isChecked(const Place& assertion) const {
    const Text& text = sources_.files[assertion.file];
    const auto covers = [&](const Loss& loss) {
        return loss.place.file == assertion.file && loss.place.tokens.first <= assertion.tokens.last &&
               assertion.tokens.first <= loss.place.tokens.last;
    };
    return text.at(assertion.tokens.first) == "static_assert" && text.isCode(assertion.tokens.first) &&
           std::ranges::none_of(sources_.losses, covers);
}

bool Mentions::isSeenByUnreadFiles(const Knob& knob) {
    if (!isIncluded_) {
        isIncluded_ = mayBeIncluded(sources_.files[kMainFile].path());
    }
    return *isIncluded_ || std::ranges::any_of(sources_.missingHeaders, [&](const MissingHeader& header) {
        return header.place.file == knob.place.file && header.place > knob.place;
    });
}

}  // namespace tileplan::ascend_c
