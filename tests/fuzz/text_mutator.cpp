// Mutations by word and by line. Those of libFuzzer, by byte, turn nearly every input into a syntax error, which
// never gets past the parser.
#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/text.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {
namespace {

using Random = std::minstd_rand;
using Pieces = std::vector<std::string>;

constexpr auto kExtremes = std::to_array<const char*>(
    {"0", "-1", "1", "33", "2147483648", "4611686018427387904", "9223372036854775807", "-9223372036854775808", "1e308",
     "0.5", "None", "null", "True", "\"\"", "[]", "{}", "()", "unknown", R"("\u001b[2J")"});

bool isWordPart(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Words, and the text between them, in turn. The first piece is of the second kind.
Pieces wordsOf(std::string_view text) {
    Pieces pieces(1);
    for (const char character : text) {
        if (isWordPart(character) == (pieces.size() % 2 == 1)) {
            pieces.emplace_back();
        }
        pieces.back() += character;
    }
    return pieces;
}

Pieces linesOf(std::string_view text) {
    Pieces lines(1);
    for (const char character : text) {
        lines.back() += character;
        if (character == '\n') {
            lines.emplace_back();
        }
    }
    return lines;
}

std::size_t indentOf(const std::string& line) {
    return std::min(line.find_first_not_of(' '), line.size());
}

/// The end of the line at `first` and of all that is indented under it.
std::size_t endOfBlock(const Pieces& lines, std::size_t first) {
    std::size_t end = first + 1;
    while (end < lines.size() && indentOf(lines[end]) > indentOf(lines[first])) {
        ++end;
    }
    return end;
}

Pieces withBlockOf(const Pieces& donor, Pieces lines, Random& random) {
    const std::size_t first = random() % donor.size();
    std::string& place = lines[random() % lines.size()];
    std::string block;
    for (std::size_t line = first, end = endOfBlock(donor, first); line < end; ++line) {
        block += std::string(indentOf(place), ' ') + donor[line].substr(indentOf(donor[first]));
    }
    place.insert(0, block);
    return lines;
}

}  // namespace

std::string mutated(std::string_view text, unsigned seed) {
    Random random(seed);
    const std::size_t roll = random() % 9;
    Pieces pieces = roll < 3 ? linesOf(text) : wordsOf(text);
    if (pieces.size() < 2) {
        return std::string(text);
    }
    if (roll == 0) {
        const std::size_t first = random() % pieces.size();
        pieces.erase(pieces.begin() + first, pieces.begin() + endOfBlock(pieces, first));
    } else if (roll < 3) {
        pieces = withBlockOf(pieces, pieces, random);
    } else {
        const auto someWord = [&]() -> std::string& { return pieces[random() % (pieces.size() / 2) * 2 + 1]; };
        someWord() = roll < 6 ? someWord() : kExtremes[random() % kExtremes.size()];
    }
    return join(pieces, "");
}

std::string crossed(std::string_view text, std::string_view donor, unsigned seed) {
    Random random(seed);
    return join(withBlockOf(linesOf(donor), linesOf(text), random), "");
}

}  // namespace tileplan::test
