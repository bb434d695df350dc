#pragma once

#include <compare>
#include <stdexcept>
#include <string>

#include "planner_core/base/message.h"

namespace tileplan {

/// A place in a user's file. Lines and columns count from 1, columns in characters; 0 means "not known".
struct SourcePos {
    int line = 0;
    int column = 0;
    /// In a Kernel or an Outcome, empty for the kernel's own file.
    std::string file;

    auto operator<=>(const SourcePos&) const = default;
};

/// Input that cannot be read, or output that cannot be written. what() is "file:line:column: error: cause", less the
/// parts that are not known.
class InputError : public std::runtime_error {
public:
    explicit InputError(Message message, SourcePos where = {});

    const Message& message() const { return message_; }
    /// In English.
    std::string cause() const { return message_.text(); }
    const SourcePos& where() const { return where_; }
    /// All that what() says.
    Message line() const;
    /// As what(), in the user's language().
    std::string shown() const { return line().shown(); }
    /// The same with "error:" in English, which tools that read a terminal look for.
    std::string printed() const;

private:
    Message message_;
    SourcePos where_;
};

/// Thrown out of long work whose stop token was triggered.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// Any failure with the file, as an error that names a place: its own, if it has one.
InputError asInputError(const std::exception& error, const std::string& file = {});

/// "file:line:column", less the parts that are not known.
std::string formatPosition(const SourcePos& where);
/// "line 4", or "at.h:4" if it names a file.
Message describeLine(const SourcePos& where);

}  // namespace tileplan
