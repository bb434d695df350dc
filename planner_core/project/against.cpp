#include "planner_core/project/against.h"

#include <fstream>
#include <iostream>

#include <fmt/format.h>
#include <utf8.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/source/platform.h"

namespace tileplan {
namespace {

/// PowerShell's `>` saves UTF-16, with a byte order mark. Source files may not be that, so their reader refuses it.
std::string withoutUtf16(std::string bytes) {
    const bool isLittle = bytes.starts_with("\xFF\xFE");
    if (!isLittle && !bytes.starts_with("\xFE\xFF")) {
        return bytes;
    }
    std::u16string units;
    const auto byteAt = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        units += static_cast<char16_t>(byteAt(at + (isLittle ? 1 : 0)) << 8 | byteAt(at + (isLittle ? 0 : 1)));
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        throw InputError("this starts as UTF-16, but is not valid UTF-16; save it as UTF-8");
    }
}

CompilerOutput partsOf(std::string bytes) {
    if (bytes.size() > kMaxOutputBytes) {
        throw InputError(Message("the output is too large: the limit is {} MiB", kMaxOutputBytes >> 20));
    }
    // As for C++, bytes that are not UTF-8 are kept: a log may hold any.
    const std::string plain = decodeSource("output.cpp", withoutUtf16(std::move(bytes))).text;
    if (plain.find_first_not_of(" \t\n") == std::string::npos) {
        throw InputError("this is empty, so there is nothing to compare with");
    }
    const OutputText text(plain);
    CompilerOutput output;
    for (const Dialect* dialect : allDialects()) {
        std::vector<KernelOutput> parts = dialect->readOutput(text);
        if (parts.size() > kMaxOutputParts) {
            throw InputError(Message("this holds more than {} layouts and errors; give the part for one kernel",
                                     formatGrouped(kMaxOutputParts)));
        }
        if (!parts.empty()) {
            output.parts.emplace(dialect->name(), std::move(parts));
        }
    }
    if (output.parts.empty()) {
        throw InputError(
            "this is not a compiler's generated source, its allocator log, or one of its error messages about memory. "
            "It may also be cut off");
    }
    return output;
}

/// Up to one byte more than the limit.
std::string readStream(std::istream& stream) {
    std::string bytes(kMaxOutputBytes + 1, '\0');
    bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

}  // namespace

CompilerOutput readCompilerOutput(std::string name, std::string bytes) {
    try {
        CompilerOutput output = partsOf(std::move(bytes));
        output.name = std::move(name);
        return output;
    } catch (const InputError& error) {
        throw InputError(error.message(), {.line = error.where().line, .file = name});
    }
}

CompilerOutput loadCompilerOutput(const std::filesystem::path& path) {
    if (path == "-") {
        return readCompilerOutput("standard input", readStream(std::cin));
    }
    if (std::error_code missing; std::filesystem::is_fifo(path, missing)) {
        std::ifstream pipe(path, std::ios::binary);
        return readCompilerOutput(path.string(), readStream(pipe));
    }
    return readCompilerOutput(path.string(), platform::readFile(path, kMaxOutputBytes));
}

Comparison compareWith(const Kernel& kernel, const Outcome& outcome, const CompilerOutput& output) {
    if (const auto own = output.parts.find(kernel.dialect); own != output.parts.end()) {
        return compareBest(kernel, outcome, own->second);
    }
    const auto& [dialect, parts] = *output.parts.begin();
    return {.refusal = {"this output is from the compiler of {}, but {} is written in {}", dialect, kernel.name,
                        kernel.dialect},
            .line = parts.front().line};
}

void requireCompared(const Comparison& comparison, const CompilerOutput& output) {
    if (!comparison.refusal.empty()) {
        throw InputError(comparison.refusal, {.line = comparison.line, .file = output.name});
    }
}

}  // namespace tileplan
