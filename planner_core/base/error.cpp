#include "planner_core/base/error.h"

#include <utility>

namespace tileplan {

namespace {

Message lineOf(const Message& cause, const SourcePos& where) {
    const std::string position = formatPosition(where);
    if (where.file.empty() && where.line > 0) {
        return {"line {}: error: {}", position.substr(position.find(' ') + 1), cause};
    }
    return {"{}error: {}", position.empty() ? "" : position + ": ", cause};
}

}  // namespace

InputError::InputError(Message message, SourcePos where)
    : std::runtime_error(lineOf(message, where).text()), message_(std::move(message)), where_(std::move(where)) {}

Message InputError::line() const {
    return lineOf(message_, where_);
}

std::string InputError::printed() const {
    return lineOf(Message::verbatim(message_.shown()), where_).text();
}

InputError asInputError(const std::exception& error, const std::string& file) {
    const auto* input = dynamic_cast<const InputError*>(&error);
    if (input == nullptr) {
        return InputError({"tileplan failed on this file: {}", std::string(error.what())}, {.file = file});
    }
    SourcePos where = input->where();
    where.file = where.file.empty() ? file : where.file;
    return InputError(input->message(), std::move(where));
}

std::string formatPosition(const SourcePos& where) {
    std::string text = where.file;
    if (where.line > 0) {
        text += (text.empty() ? "line " : ":") + std::to_string(where.line);
        if (where.column > 0) {
            text += ":" + std::to_string(where.column);
        }
    }
    return text;
}

Message describeLine(const SourcePos& where) {
    return where.file.empty() ? Message("line {}", where.line)
                              : Message::verbatim(formatPosition({where.line, 0, where.file}));
}

}  // namespace tileplan
