#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fmt/core.h>

namespace tileplan {

/// Text for a user, kept as an id and its arguments until it is shown, so that it can be shown in another language. As
/// with gettext, the id is the English text, with `{}` or `{0}` for each argument.
///
/// An argument that is a literal or a Message is text of ours. A string or a number is the user's, and stays as it is.
class Message {
    template <typename>
    using Shown = std::string;

public:
    Message() = default;
    /// For a literal.
    Message(const char* id) : id_(id) {}
    template <typename First, typename... Rest>
    Message(fmt::format_string<Shown<First>, Shown<Rest>...> id, const First& first, const Rest&... rest)
        : id_(fmt::string_view(id).data()) {
        arguments_.reserve(1 + sizeof...(rest));
        (add(first), ..., add(rest));
    }
    /// Text that has no id: a name, Clang's words, or a message that a plan file has stored.
    static Message verbatim(std::string text);
    /// `what`, and then `request`, which tells the user to give values for these names.
    static Message asking(const Message& what, const Message& request, std::vector<std::string> names);

    /// The names of every asking() within it.
    std::vector<std::string> asked() const;
    /// With only the `what` of each asking().
    Message withoutRequest() const;
    bool empty() const { return *id_ == '\0' && verbatim_.empty(); }
    std::string text() const;
    /// Adds a sentence, after a space. Either may be empty.
    Message& operator+=(const Message& next);
    friend Message operator+(Message first, const Message& next) { return first += next; }
    /// Whether they read the same.
    bool operator==(const Message& other) const;

private:
    template <typename Argument>
    void add(const Argument& argument) {
        if constexpr (std::is_integral_v<Argument>) {
            arguments_.push_back(verbatim(std::to_string(argument)));
        } else if constexpr (std::is_convertible_v<Argument, Message>) {
            arguments_.emplace_back(argument);
        } else {
            arguments_.push_back(verbatim(std::string(argument)));
        }
    }

    const char* id_ = "";
    std::vector<Message> arguments_;
    std::string verbatim_;
    std::vector<std::string> asked_;
};

/// "1 version" or "2 versions", for the ids "{} version" and "{} versions".
Message countOf(std::int64_t count, fmt::format_string<std::string> one, fmt::format_string<std::string> other);
/// "a", "a and b", "a, b and c"
Message listOf(const std::vector<Message>& parts);
Message listOf(const std::vector<std::string>& names);

}  // namespace tileplan
