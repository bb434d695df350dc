#include "planner_core/dialects/compiler_output.h"

#include <algorithm>
#include <set>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

KernelOutput errorOf(const OutputText& text, const OutputPhrase& phrase, const ErrorForm& form,
                     const OutputSpelling& spelling) {
    std::string words(text[phrase.span]);
    std::ranges::replace(words, '\n', ' ');
    KernelOutput error{.kind = OutputKind::Error,
                       .line = text.lineAt(phrase.span.begin),
                       .codes = form.codes,
                       .message = join(splitAt(words, ' '), " ")};
    std::vector<PrintedBuffer>& buffers = error.buffers;
    for (const auto& [key, value] : phrase.fields) {
        const std::optional<Bytes> number = printedNumber(value);
        if (key == "scope") {
            error.pool = spelling.poolOf(value);
        } else if (key == "name") {
            buffers.push_back(spelling.bufferNamed(value));
        } else if (key == "offset" && number) {
            (buffers.empty() ? buffers.emplace_back() : buffers.back()).offset = number;
        } else if (key == "bytes") {
            buffers.back().bytes = number;
        } else if (key == "end" && number && buffers.back().offset) {
            buffers.back().bytes = *number - *buffers.back().offset;
        }
    }
    for (PrintedBuffer& buffer : buffers) {
        buffer.pool = error.pool.empty() ? buffer.pool : error.pool;
    }
    return error;
}

std::vector<TextSpan> spansBetween(const std::vector<OutputPhrase>& heads) {
    std::vector<TextSpan> spans;
    for (const OutputPhrase& head : heads) {
        if (!spans.empty()) {
            spans.back().end = head.span.begin;
        }
        spans.push_back({head.span.begin});
    }
    return spans;
}

std::vector<KernelOutput> joinSections(std::span<const LogSection> sections, const KernelOutput& blank) {
    std::vector<KernelOutput> kernels;
    std::set<std::string> pools;
    for (const LogSection& section : sections) {
        if (kernels.empty() || section.startsKernel || pools.contains(section.pool)) {
            kernels.emplace_back(blank).line = section.line;
            pools.clear();
        }
        pools.insert(section.pool);
        KernelOutput& kernel = kernels.back();
        kernel.isCutOff = kernel.isCutOff || section.isCutOff;
        for (const PrintedBuffer& buffer : section.buffers) {
            kernel.buffers.emplace_back(buffer).pool = section.pool;
        }
    }
    return kernels;
}

}  // namespace tileplan
