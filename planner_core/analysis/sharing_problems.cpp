#include "planner_core/analysis/sharing_problems.h"

#include "planner_core/analysis/aliases.h"
#include "planner_core/base/text.h"
#include "planner_core/placement/problems.h"

namespace tileplan {

const std::string& nameOf(const Pair& pair, const Block& block) {
    return pair.kernel.storages[block.storage].name;
}

Diagnostic pairProblem(const Pair& pair, Severity severity, const Message& ending, Message cause) {
    const auto key = [](const Block& block) { return std::pair(*block.offset, block.storage); };
    const bool rising = key(pair.victim) < key(pair.writer);
    const Block& lower = rising ? pair.victim : pair.writer;
    const Block& higher = rising ? pair.writer : pair.victim;
    const auto spanOf = [](const Block& block) { return Span{block.storage, block.space, *block.range()}; };
    Diagnostic problem =
        overlapProblem(pair.kernel, spanOf(lower), spanOf(higher),
                       severity == Severity::Error ? Code::LiveOverlap : Code::PossibleOverlap, std::move(cause));
    problem.severity = severity;
    problem.message = Message("{}{}", problem.message, ending);
    return problem;
}

namespace {

const Step& stepOf(const Pair& pair, int step) {
    return pair.kernel.trace->steps[step];
}

Message whyOnlyPossible(const Pair& pair, const Clobber& clobber) {
    if (clobber.write < 0) {
        return Message("Nothing writes {} under its own name, so it looks like a view of {}.",
                       nameOf(pair, pair.victim), nameOf(pair, pair.writer));
    }
    if (clobber.read < 0) {
        return Message(
            "The pipelined loop fills one version of {} while it works on another, so its bytes are "
            "never free.",
            nameOf(pair, pair.victim));
    }
    if (pair.victim.range() == pair.writer.range() && mayBeOneBuffer(pair.kernel, pair.victim, pair.writer)) {
        return "They have the same start and size, so they may be meant as one buffer under two names.";
    }
    for (const int step : {clobber.overwrite, clobber.read, clobber.write}) {
        for (const Access& access : stepOf(pair, step).accesses) {
            if (access.kind == Access::Kind::Unknown &&
                (access.storage == pair.victim.storage || access.storage == pair.writer.storage)) {
                return Message("It is not known what {} on line {} does with {}.", stepOf(pair, step).operation,
                               stepOf(pair, step).where.line, pair.kernel.storages[access.storage].name);
            }
        }
    }
    return "Whether data is lost depends on a run-time condition, or on which slices are touched.";
}

}  // namespace

void relate(Diagnostic& problem, const Pair& pair, int step, Message label) {
    if (step >= 0) {
        problem.related.push_back({std::move(label), stepOf(pair, step).where});
    }
}

Diagnostic clobberProblem(const Pair& pair, const Clobber& clobber, Severity severity) {
    const std::string& victim = nameOf(pair, pair.victim);
    const std::string& writer = nameOf(pair, pair.writer);
    const auto line = [&](int step) { return stepOf(pair, step).where.line; };
    Message ending;
    if (clobber.read < 0) {
        ending = Message(": line {} writes {} while {} is in flight", line(clobber.overwrite), writer, victim);
    } else if (clobber.write < 0) {
        ending = Message(": line {} reads through {} what line {} writes to {}", line(clobber.read), victim,
                         line(clobber.overwrite), writer);
    } else if (severity == Severity::Error) {
        ending = Message(": {} is written on line {}, overwritten on line {} and read on line {}", victim,
                         line(clobber.write), line(clobber.overwrite), line(clobber.read));
    } else {
        ending = Message(": {} is written on line {}, perhaps overwritten on line {} and read on line {}", victim,
                         line(clobber.write), line(clobber.overwrite), line(clobber.read));
    }
    const Block& lower = *pair.victim.offset <= *pair.writer.offset ? pair.victim : pair.writer;
    const Message finding("line {} finds data of {} in {}, where it expects {}", line(clobber.read), writer,
                          formatRange(clobber.bytes), victim);
    Diagnostic problem =
        pairProblem(pair, severity, ending,
                    severity != Severity::Error
                        ? whyOnlyPossible(pair, clobber)
                        : explainSize(pair.kernel.storages[lower.storage], lower.versions) +
                              (clobber.read <= clobber.overwrite ? Message("So in the loop's next pass {}.", finding)
                                                                 : Message("So {}.", finding)));
    relate(problem, pair, clobber.write, {"{} is written", victim});
    relate(problem, pair, clobber.overwrite, {"{} is written over it", writer});
    relate(problem, pair, clobber.read, {"{} is read", victim});
    return problem;
}

Diagnostic operandsProblem(const Pair& pair, const OperandClash& clash) {
    const Step& step = stepOf(pair, clash.step);
    if (clash.kind == OperandClash::Kind::Scratch) {
        Diagnostic problem = pairProblem(
            pair, Severity::Doubt, Message(": {} on line {} uses both", step.operation, step.where.line),
            "It writes one while it still needs the other. Scratch may share no byte with another operand.");
        relate(problem, pair, clash.step,
               Message("{} and {} are used", nameOf(pair, pair.victim), nameOf(pair, pair.writer)));
        return problem;
    }
    const bool isSure = clash.kind == OperandClash::Kind::NotInPlace;
    Diagnostic problem =
        pairProblem(pair, isSure ? Severity::Error : Severity::Doubt,
                    Message(": {} on line {} reads one as it writes the other", step.operation, step.where.line),
                    step.worksInPlace
                        ? Message("They do not line up element for element, so the operation may overwrite elements "
                                  "before it has read them.")
                        : Message("It cannot work in place, because it reads its input after it has begun to write."));
    relate(problem, pair, clash.step,
           Message("{} is read and {} is written", nameOf(pair, pair.victim), nameOf(pair, pair.writer)));
    return problem;
}

Diagnostic apartProblem(const Pair& pair, Severity severity) {
    Diagnostic problem = pairProblem(pair, severity, ", and they are to stay apart",
                                     "A `tileplan: apart` comment says that they may share no byte.");
    problem.code = severity == Severity::Error ? Code::Overlap : problem.code;
    return problem;
}

Diagnostic twoCoresProblem(const Pair& pair) {
    return pairProblem(pair, Severity::Doubt, ", and different cores use them",
                       "The Cube and Vector scopes run side by side, so the order of their lines does not keep the two "
                       "apart.");
}

Diagnostic unknownLifetimesProblem(const Pair& pair) {
    return pairProblem(pair, Severity::Doubt, ", and their lifetimes are not known",
                       "Buffers may share bytes if they are never live together. Only the kernel's source shows that.");
}

Diagnostic uncheckedPairsProblem(const Pair& pair) {
    return pairProblem(pair, Severity::Doubt, "; this pair and any further ones are not checked",
                       "Too many buffers of this pool overlap while they may be live.");
}

}  // namespace tileplan
