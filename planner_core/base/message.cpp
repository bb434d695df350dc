#include "planner_core/base/message.h"

#include <algorithm>
#include <utility>

#include <fmt/args.h>

#include "planner_core/base/language.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

namespace {

/// A noncharacter, which marks the ends of an argument.
constexpr std::string_view kEdge = "\uFFFF";

bool startsChinese(std::string_view text) {
    return !text.empty() && isChinese(firstCharacter(text).code);
}

bool endsChinese(std::string_view text) {
    constexpr std::size_t kBytes = 3;
    return text.size() >= kBytes && startsChinese(text.substr(text.size() - kBytes));
}

/// A translation has spaces around an argument, as a name or a number needs. Between Chinese characters they go.
std::string closedUp(std::string_view marked) {
    std::string text;
    for (std::size_t at = 0; at <= marked.size();) {
        const std::size_t end = std::min(marked.find(kEdge, at), marked.size());
        std::string_view part = marked.substr(at, end - at);
        if (part.starts_with(' ') && endsChinese(text) && startsChinese(part.substr(1))) {
            part.remove_prefix(1);
        } else if (text.ends_with(' ') && startsChinese(part) && endsChinese({text.data(), text.size() - 1})) {
            text.pop_back();
        }
        text += part;
        at = end + kEdge.size();
    }
    return text;
}

std::vector<Message> eachVerbatim(const std::vector<std::string>& texts) {
    std::vector<Message> parts(texts.size());
    std::ranges::transform(texts, parts.begin(), Message::verbatim);
    return parts;
}

}  // namespace

// Chinese puts no space between sentences, and has a comma of its own for lists. So those two ids have numbered
// arguments, which keeps them apart from the same English in other places.

Message Message::verbatim(std::string text) {
    Message message;
    message.verbatim_ = std::move(text);
    return message;
}

Message Message::recognised(std::string english) {
    Message message;
    message.id_ = findId(english);
    return message.empty() ? verbatim(std::move(english)) : message;
}

Message Message::asking(const Message& what, const Message& request, std::vector<std::string> names) {
    Message message("{}: {}", what, request);
    message.asked_ = std::move(names);
    return message;
}

std::vector<std::string> Message::asked() const {
    std::vector<std::string> names = asked_;
    for (const Message& argument : arguments_) {
        std::ranges::move(argument.asked(), std::back_inserter(names));
    }
    return names;
}

Message Message::withoutRequest() const {
    Message message = *this;
    std::ranges::transform(arguments_, message.arguments_.begin(), &Message::withoutRequest);
    return asked_.empty() ? message : message.arguments_.front();
}

Message Message::edited(std::function<std::string(std::string)> edit) const {
    if (empty()) {
        return {};
    }
    Message message("{}", *this);
    message.edit_ = std::make_shared<const decltype(edit)>(std::move(edit));
    return message;
}

std::string Message::text() const {
    const InEnglish english;
    return shown();
}

std::string Message::shown() const {
    if (arguments_.empty()) {
        return *id_ == '\0' ? verbatim_ : std::string(translationOf(id_));
    }
    if (edit_) {
        return (*edit_)(arguments_.front().shown());
    }
    const bool isEnglish = language() == Language::English;
    fmt::dynamic_format_arg_store<fmt::format_context> parts;
    for (const Message& argument : arguments_) {
        parts.push_back(isEnglish ? argument.shown() : fmt::format("{0}{1}{0}", kEdge, argument.shown()));
    }
    return isEnglish ? fmt::vformat(id_, parts) : closedUp(fmt::vformat(translationOf(id_), parts));
}

Message& Message::operator+=(const Message& next) {
    if (!next.empty()) {
        *this = empty() ? next : Message("{0} {1}", *this, next);
    }
    return *this;
}

bool Message::operator==(const Message& other) const {
    return (id_ == other.id_ && verbatim_ == other.verbatim_ && edit_ == other.edit_ &&
            arguments_ == other.arguments_) ||
           text() == other.text();
}

Message countOf(std::int64_t count, Pattern<std::string> one, Pattern<std::string> other) {
    return {count == 1 ? one : other, formatGrouped(count)};
}

Message listOf(const std::vector<Message>& parts) {
    if (parts.size() < 2) {
        return parts.empty() ? Message() : parts.front();
    }
    // By halves, so that a long list is not deep.
    const auto withCommas = [&](const auto& self, std::size_t first, std::size_t end) -> Message {
        const std::size_t middle = (first + end) / 2;
        return middle == first ? parts[first] : Message("{0}, {1}", self(self, first, middle), self(self, middle, end));
    };
    return {"{} and {}", withCommas(withCommas, 0, parts.size() - 1), parts.back()};
}

Message listOf(const std::vector<std::string>& names) {
    return listOf(eachVerbatim(names));
}

Message listOfSome(std::vector<Message> parts, std::size_t most) {
    if (parts.size() > most) {
        parts[most - 1] = Message("{} more", parts.size() - most + 1);
        parts.resize(most);
    }
    return listOf(parts);
}

Message listOfSome(const std::vector<std::string>& names, std::size_t most) {
    return listOfSome(eachVerbatim(names), most);
}

Message joinedBy(PatternFor<Message, Message> pair, const std::vector<Message>& parts) {
    Message all;
    for (const Message& part : parts) {
        all = all.empty() ? part : Message(pair, all, part);
    }
    return all;
}

Message sentencesOf(const std::vector<std::string>& sentences) {
    return joinedBy("{0} {1}", eachVerbatim(sentences));
}

}  // namespace tileplan
