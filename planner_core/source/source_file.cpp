#include "planner_core/source/source_file.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "planner_core/base/error.h"
#include "planner_core/source/encoding.h"
#include "planner_core/source/file_version.h"
#include "planner_core/source/platform.h"

namespace tileplan {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

std::string withPlainLineEnds(std::string text) {
    if (text.find('\r') == kNone) {
        return text;
    }
    std::size_t length = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\r' || text[at + 1] != '\n') {
            text[length++] = text[at] == '\r' ? '\n' : text[at];
        }
    }
    text.resize(length);
    return text;
}

/// Walks a file's text and its bytes in step, forwards only. No supported encoding uses the byte of a line end
/// within a character, so their lines correspond.
class Cursor {
public:
    explicit Cursor(const SourceFile& file)
        : file_(file), lineByte_(file.bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {
        findLineEnd();
    }

    /// The offset in the bytes of `offset` in the text.
    std::size_t advanceTo(std::size_t offset) {
        while (lineText_ + textLength_ < offset) {
            lineText_ += textLength_ + 1;
            lineByte_ = endByte_ + lineEnd_.size();
            findLineEnd();
        }
        const std::string_view before = std::string_view(file_.text).substr(lineText_, offset - lineText_);
        return lineByte_ + encodeText(file_.path, before, file_.encoding).size();
    }

    /// That of the current line; on a last line that has none, that of the line before.
    std::string_view lineEnd() const { return lineEnd_; }

private:
    void findLineEnd() {
        const std::string_view bytes = file_.bytes;
        textLength_ = std::min(file_.text.find('\n', lineText_), file_.text.size()) - lineText_;
        endByte_ = bytes.find_first_of("\r\n", lineByte_);
        if (endByte_ != kNone) {
            lineEnd_ = bytes.substr(endByte_, bytes.substr(endByte_).starts_with("\r\n") ? 2 : 1);
        }
    }

    const SourceFile& file_;
    std::size_t lineText_ = 0;
    std::size_t textLength_ = 0;
    std::size_t lineByte_;
    std::size_t endByte_ = 0;
    std::string_view lineEnd_ = "\n";
};

}  // namespace

SourceFile loadSource(const std::filesystem::path& path) {
    return decodeSource(path, platform::readFile(path, kMaxSourceBytes));
}

SourceFile decodeSource(std::filesystem::path path, std::string bytes) {
    DecodedText decoded = decodeText(path, bytes);
    return {std::move(path), std::move(bytes), withPlainLineEnds(std::move(decoded.text)), std::move(decoded.encoding)};
}

SourceFile applyTextEdits(const SourceFile& file, std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::tie(edit.begin, edit.end); });
    SourceFile result{.path = file.path, .encoding = file.encoding};
    Cursor cursor(file);
    std::size_t textDone = 0;
    std::size_t bytesDone = 0;
    for (const TextEdit& edit : edits) {
        if (edit.begin < textDone || edit.end < edit.begin || edit.end > file.text.size()) {
            throw std::invalid_argument("text edits overlap, or lie outside the file");
        }
        result.text.append(file.text, textDone, edit.begin - textDone).append(edit.replacement);
        result.bytes.append(file.bytes, bytesDone, cursor.advanceTo(edit.begin) - bytesDone);
        for (const char byte : encodeText(file.path, edit.replacement, file.encoding)) {
            result.bytes += byte == '\n' ? cursor.lineEnd() : std::string_view(&byte, 1);
        }
        textDone = edit.end;
        bytesDone = cursor.advanceTo(edit.end);
    }
    result.text.append(file.text, textDone);
    result.bytes.append(file.bytes, bytesDone);
    return result;
}

void replaceSource(const SourceFile& before, const SourceFile& after) {
    replaceVersion({before.path, before.bytes}, after.bytes);
}

void writeFileAtomically(const std::filesystem::path& path, std::string_view bytes) {
    platform::replaceFile(path, bytes);
}

}  // namespace tileplan
