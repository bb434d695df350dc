#include "planner_core/source/encoding.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <utf8.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "planner_core/source/cpython.h"

namespace tileplan {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUtf8 = "utf-8";

/// decode() gives the text and its encoding, or else the offset of a fault, the encoding and the index of its cause
/// in causeOfFault().
constexpr const char* kCodecCalls = R"py(
import codecs, re, tokenize

# An edit is spliced in as bytes, which needs an encoding that has no shift states and spells ASCII as ASCII.
ASCII = b'#az~{+[\\u0041\r\n\x1b(B'

def decode(data):
    # The compiler lets any bytes stand in a comment before the declaration, and detect_encoding() does not.
    lines = iter(data.decode('utf-8', 'replace').encode().splitlines(True))
    try:
        name = tokenize.detect_encoding(lines.__next__)[0].removesuffix('-sig')
    except (SyntaxError, LookupError):
        if data.startswith(codecs.BOM_UTF8):
            return 0, 'utf-8', 0
        name = re.search(rb'coding[:=][ \t]*([-\w.]+)', data)[1].decode()
    try:
        if ASCII.decode(name) != ASCII.decode():
            raise LookupError
    except (LookupError, ValueError):
        return data.find(b'coding'), name, 1
    try:
        return data.decode(name).removeprefix('\ufeff'), name
    except UnicodeDecodeError as error:
        return error.start, name, 2 if name == 'utf-8' else 3
)py";

SourcePos positionOf(const fs::path& path, std::string_view bytes, std::size_t offset) {
    const std::string_view before = bytes.substr(0, offset);
    const auto breaks = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    return {.line = static_cast<int>(breaks) + 1, .file = path.string()};
}

bool isCppOrCmake(const fs::path& path) {
    constexpr std::array kExtensions{".asc", ".c",  ".cc",  ".cce", ".cpp", ".cxx", ".c++",
                                     ".h",   ".hh", ".hpp", ".hxx", ".inc", ".inl"};
    return path.filename() == "CMakeLists.txt" ||
           std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

/// Such a file has no use for the codecs, which take longer to start than it takes to check.
bool isPlainUtf8(std::string_view bytes) {
    const std::string head = lowered(std::string(bytes.substr(0, bytes.find('\n', bytes.find('\n') + 1))));
    return head.find("coding") == std::min(head.find("coding: utf-8"), head.find("coding=utf-8")) &&
           utf8::is_valid(bytes.begin(), bytes.end());
}

void requireText(const fs::path& path, std::string_view bytes) {
    const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
                        bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4));
    const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
    const bool alternates = bytes.size() >= 4 && zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1);
    if (marked || alternates) {
        throw InputError("the file is UTF-16 or UTF-32, which the compiler cannot read either; save it as UTF-8",
                         {.file = path.string()});
    }
    if (const std::size_t at = bytes.find('\0'); at != std::string_view::npos) {
        throw InputError("this is a binary file, not source text: it holds a zero byte", positionOf(path, bytes, at));
    }
}

Message causeOfFault(int index, const std::string& encoding) {
    const std::array<Message, 4> causes{
        "the file starts with a UTF-8 byte order mark, so its coding line must say exactly `utf-8`",
        Message("the file declares the encoding '{}', which is unknown or not supported", encoding),
        "this line is not valid UTF-8; save the file as UTF-8, or name its true encoding on line 1, as in `# coding: "
        "gbk`",
        Message("this line is not valid {}, the encoding that the file declares", encoding)};
    return causes.at(index);
}

DecodedText decodePython(const fs::path& path, std::string_view bytes) {
    const py::Gil gil(py::Gil::Needs::Codecs);
    const py::Reference names(PyDict_New());
    const py::Reference defined(PyRun_String(kCodecCalls, Py_file_input, names.get(), names.get()));
    const py::Reference result(defined ? PyObject_CallFunction(PyDict_GetItemString(names.get(), "decode"), "y#",
                                                               std::string(bytes).c_str(), std::ssize(bytes))
                                       : nullptr);
    PyDict_Clear(names.get());
    PyObject* textOrOffset = nullptr;
    const char* name = nullptr;
    int fault = 0;
    if (result && PyArg_ParseTuple(result.get(), "Os|i", &textOrOffset, &name, &fault) != 0) {
        if (PyLong_Check(textOrOffset)) {
            throw InputError(causeOfFault(fault, name), positionOf(path, bytes, PyLong_AsSize_t(textOrOffset)));
        }
        if (const char* text = PyUnicode_AsUTF8(textOrOffset)) {
            return {text, name};
        }
    }
    PyErr_Clear();
    throw InputError("the embedded Python could not decode this file; save it as UTF-8", {.file = path.string()});
}

}  // namespace

DecodedText decodeText(const fs::path& path, std::string_view bytes) {
    requireText(path, bytes);
    if (isCppOrCmake(path) || isPlainUtf8(bytes)) {
        return {std::string(bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)), kUtf8};
    }
    return decodePython(path, bytes);
}

std::string encodeText(const fs::path& path, std::string_view text, const std::string& encoding) {
    if (encoding == kUtf8) {
        return std::string(text);
    }
    const py::Gil gil(py::Gil::Needs::Codecs);
    const py::Reference decoded(PyUnicode_FromStringAndSize(std::string(text).c_str(), std::ssize(text)));
    const py::Reference bytes(decoded ? PyUnicode_AsEncodedString(decoded.get(), encoding.c_str(), "strict") : nullptr);
    if (!bytes) {
        PyErr_Clear();
        throw InputError(Message("the new text has a character that the file's encoding, {}, lacks", encoding),
                         {.file = path.string()});
    }
    return {PyBytes_AsString(bytes.get()), static_cast<std::size_t>(PyBytes_Size(bytes.get()))};
}

}  // namespace tileplan
