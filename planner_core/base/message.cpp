#include "planner_core/base/message.h"

#include <algorithm>
#include <utility>

#include <fmt/args.h>

#include "planner_core/base/language.h"
#include "planner_core/base/text.h"

namespace tileplan {

// Chinese puts no space between sentences, and has a comma of its own for lists. So those two ids have numbered
// arguments, which keeps them apart from the same English in other places.

Message Message::verbatim(std::string text) {
    Message message;
    message.verbatim_ = std::move(text);
    return message;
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

std::string Message::text() const {
    const InEnglish english;
    return shown();
}

std::string Message::shown() const {
    if (arguments_.empty()) {
        return *id_ == '\0' ? verbatim_ : std::string(translationOf(id_));
    }
    fmt::dynamic_format_arg_store<fmt::format_context> parts;
    for (const Message& argument : arguments_) {
        parts.push_back(argument.shown());
    }
    return fmt::vformat(translationOf(id_), parts);
}

Message& Message::operator+=(const Message& next) {
    if (!next.empty()) {
        *this = empty() ? next : Message("{0} {1}", *this, next);
    }
    return *this;
}

bool Message::operator==(const Message& other) const {
    return (id_ == other.id_ && verbatim_ == other.verbatim_ && arguments_ == other.arguments_) ||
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
    std::vector<Message> parts(names.size());
    std::ranges::transform(names, parts.begin(), Message::verbatim);
    return listOf(parts);
}

}  // namespace tileplan
