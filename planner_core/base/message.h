#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

namespace tileplan {

/// The id of a text: as with gettext, its English, with `{}` or `{0}` for each of the `Arguments`. It is always a
/// literal, so that `./dev translations` finds it.
template <typename... Arguments>
struct Pattern {
    consteval Pattern(const char* literal) : id(literal) {
        if constexpr (sizeof...(Arguments) > 0) {
            static_cast<void>(fmt::format_string<Arguments...>(literal));
        }
    }

    const char* id;
};

/// An id with no argument, for a table or a parameter.
using Phrase = Pattern<>;

template <typename>
using AsText = std::string;
template <typename... Arguments>
using PatternFor = Pattern<AsText<Arguments>...>;

/// Text for a user, kept as an id and its arguments, so that it can be shown in one language and stored in another.
///
/// An argument that is a literal, a Phrase or a Message is text of ours. A string or a number is the user's, and stays
/// as it is.
class Message {
public:
    Message() = default;
    /// For a literal.
    Message(const char* id) : id_(id) {}
    Message(Phrase phrase) : id_(phrase.id) {}
    template <typename First, typename... Rest>
    Message(PatternFor<First, Rest...> pattern, const First& first, const Rest&... rest) : id_(pattern.id) {
        arguments_.reserve(1 + sizeof...(rest));
        (add(first), ..., add(rest));
    }
    /// Text that has no id: a name, or Clang's words.
    static Message verbatim(std::string text);
    /// For English that has lost its id, as in a plan file: the Phrase that reads so, if there is one; else verbatim().
    static Message recognised(std::string english);
    /// `what`, and then `request`, which tells the user to give values for these names.
    static Message asking(const Message& what, const Message& request, std::vector<std::string> names);

    /// The names of every asking() within it.
    std::vector<std::string> asked() const;
    /// With only the `what` of each asking().
    Message withoutRequest() const;
    /// With `edit` applied to its text, in whichever language that is.
    Message edited(std::function<std::string(std::string)> edit) const;
    bool empty() const { return *id_ == '\0' && verbatim_.empty(); }
    /// In English: for JSON, for files, and for code that looks at it.
    std::string text() const;
    /// In the user's language().
    std::string shown() const;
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
            arguments_.push_back(Message(argument));
        } else {
            arguments_.push_back(verbatim(std::string(argument)));
        }
    }

    const char* id_ = "";
    std::vector<Message> arguments_;
    std::string verbatim_;
    std::vector<std::string> asked_;
    std::shared_ptr<const std::function<std::string(std::string)>> edit_;
};

/// Text in the user's language(), at once. What a Kernel, an Outcome or an InputError holds may go into a file, so that
/// must stay a Message, and have nothing from here among its arguments.
template <typename... Arguments>
std::string translated(PatternFor<Arguments...> pattern, const Arguments&... arguments) {
    return Message(pattern, arguments...).shown();
}

/// "1 version" or "2 versions", for the ids "{} version" and "{} versions".
Message countOf(std::int64_t count, Pattern<std::string> one, Pattern<std::string> other);
/// "a", "a and b", "a, b and c"
Message listOf(const std::vector<Message>& parts);
Message listOf(const std::vector<std::string>& names);
/// In at most `most` parts: "a, b and 5 more".
Message listOfSome(std::vector<Message> parts, std::size_t most);
Message listOfSome(const std::vector<std::string>& names, std::size_t most);
/// Each part added to those before it by `pair`, such as "{}; {}".
Message joinedBy(PatternFor<Message, Message> pair, const std::vector<Message>& parts);
/// For sentences that are translated already.
Message sentencesOf(const std::vector<std::string>& sentences);

}  // namespace tileplan
