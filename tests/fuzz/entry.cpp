// Runs the harness that TILEPLAN_HARNESS names under libFuzzer. A run in which no input got through fails.
#include <map>
#include <string>

#include "tests/fuzz/fuzzer.h"

using namespace tileplan::test;

namespace {

struct Tally {
    Tally() {
        const std::map<std::string, Harness> all{{"ascend_c", fuzzAscendC},
                                                 {"evaluator", fuzzEvaluator},
                                                 {"offset", fuzzOffset},
                                                 {"plan_file", fuzzPlanFile},
                                                 {"writer", fuzzWriter}};
        const char* name = std::getenv("TILEPLAN_HARNESS");
        require(name != nullptr && all.contains(name),
                "TILEPLAN_HARNESS is ascend_c, evaluator, offset, plan_file or writer");
        harness = all.at(name);
    }
    ~Tally() {
        std::fprintf(stderr, "%ld of %ld inputs got through\n", through, tried);
        require(through > 0, "some input gets through");
    }

    Harness harness;
    long tried = 0;
    long through = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static Tally tally;
    ++tally.tried;
    tally.through += getsThrough(tally.harness, {data, size}) ? 1 : 0;
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most, unsigned seed) {
    return seed % 10 == 0 ? LLVMFuzzerMutate(data, size, most) : mutated({data, size}, seed).copy(data, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* data, std::size_t size, const char* other,
                                                 std::size_t otherSize, char* out, std::size_t most, unsigned seed) {
    return crossed({data, size}, {other, otherSize}, seed).copy(out, most);
}
