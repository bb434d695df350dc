#include "planner_core/base/offset_expression.h"
#include "planner_core/base/text.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {

bool fuzzOffset(std::string_view input) {
    const Bytes offset = parseOffset(input);
    require(offset >= 0 && offset <= kMaxBytes, "an offset is in range");
    require(parseOffset(formatHex(offset)) == offset && parseOffset(formatSize(offset)) == offset, "it reads back");
    return true;
}

}  // namespace tileplan::test
