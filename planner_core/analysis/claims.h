#pragma once

#include <vector>

#include "planner_core/analysis/lifetimes.h"

// Buffers on bytes that some operations write without declaring them.
namespace tileplan {

/// Tells the steps that write the bytes.
using Claims = bool (*)(const Step&);

/// Adds the problems of one pool: the first hundred doubts, and as many warnings.
class ClaimReport {
public:
    ClaimReport(const Kernel& kernel, std::vector<Diagnostic>& problems) : kernel_(kernel), problems_(problems) {}

    /// `hidden-l0-use`, if the block may lie where gemms stage their operands.
    void checkStaging(const Block& block, const Region& staging, Claims claims);
    /// `reserved-region` for a block that reaches into `bytes`; `which` ends the sentence. With `claims`, some steps
    /// write the part where the block lies. An estimate is reported only if it is a doubt.
    void addReserved(const Block& block, ByteRange bytes, const Message& which, const Message& cause,
                     Claims claims = nullptr);

private:
    Diagnostic reachProblem(const Block& block, Code code, ByteRange bytes, const Message& which,
                            const Message& cause) const;
    /// Makes it a doubt if its storage may be live at a step that claims the bytes, and else a warning.
    void judge(Diagnostic& problem, Claims claims) const;
    void add(Diagnostic problem);

    const Kernel& kernel_;
    std::vector<Diagnostic>& problems_;
    std::size_t doubts_ = 0;
    std::size_t warnings_ = 0;
};

}  // namespace tileplan
