#include "planner_core/project/calls.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace tileplan {
namespace {

/// A value that one call has a use for is not unused in another.
void shareUnusedDefines(const Program& program, const ReadRequest& request, std::vector<ReadCall>& calls,
                        const std::stop_token& stop) {
    const auto isUsed = [&](const std::string& name) {
        return std::ranges::any_of(calls, [&](const ReadCall& call) {
            return call.kernel && std::ranges::count(call.kernel->unusedDefines, name) == 0;
        });
    };
    const ReadCall& first = *std::ranges::find_if(calls, [](const ReadCall& call) { return call.kernel != nullptr; });
    std::vector<std::string> unused = first.kernel->unusedDefines;
    std::erase_if(unused, isUsed);
    if (!unused.empty() && !request.ignoreUnusedDefines) {
        ReadRequest strict = request;
        strict.call = first.call.number;
        program.read(strict, stop);  // throws the error that lists the parameters
    }
    for (ReadCall& call : calls) {
        if (call.kernel && call.kernel->unusedDefines != unused) {
            auto kernel = std::make_shared<Kernel>(*call.kernel);
            kernel->unusedDefines = unused;
            call.kernel = std::move(kernel);
        }
    }
}

bool hasOnlyGivenValues(const ReadCall& call) {
    return call.kernel && !call.kernel->parameters.empty() &&
           std::ranges::all_of(call.kernel->parameters, [](const Parameter& one) { return one.origin == "given"; });
}

}  // namespace

std::shared_ptr<const ReadCalls> readCalls(const Program& program, const ReadRequest& request,
                                           const std::stop_token& stop) {
    ReadRequest own = request;
    own.defaultsFirst = false;
    own.ignoreUnusedDefines = true;
    OwnCalls found = program.calls(own, stop);
    auto calls = std::make_shared<ReadCalls>(ReadCalls{.areAside = request.defaultsFirst});
    std::exception_ptr failure;
    std::exception_ptr refusal;
    for (OwnCall& call : found.calls) {
        if (calls->areAside && call.line == 0) {
            continue;
        }
        own.call = call.number;
        try {
            std::shared_ptr<const Kernel> kernel = program.read(own, stop);
            calls->all.push_back({std::move(call), std::move(kernel)});
        } catch (const NotBuilt&) {
            refusal = refusal ? refusal : std::current_exception();
        } catch (const InputError& error) {
            failure = failure ? failure : std::current_exception();
            calls->all.push_back({std::move(call), nullptr, error.message()});
        }
    }
    if (std::ranges::none_of(calls->all, [](const ReadCall& call) { return call.kernel != nullptr; })) {
        if (!calls->areAside && (failure || refusal)) {
            std::rethrow_exception(failure ? failure : refusal);
        }
        calls->all.clear();
        return calls;
    }
    if (calls->areAside) {
        return calls;
    }
    shareUnusedDefines(program, request, calls->all, stop);
    if (!found.whyCut.empty() && !std::ranges::all_of(calls->all, hasOnlyGivenValues)) {
        calls->cut = {.code = Code::UndecidedCall,
                      .where = found.cutAt,
                      .message = {"some calls of {} may not have been judged: {}", request.kernel, found.whyCut},
                      .cause = "To judge one call alone, give --call."};
    }
    return calls;
}

Diagnostic problemOfCall(const ReadCalls& calls, const ReadCall& other, const Diagnostic* first) {
    const OwnCall& call = other.call;
    Diagnostic problem{.code = Code::UndecidedCall,
                       .pool = first != nullptr ? first->pool : kNoPool,
                       .where = {.line = call.line, .file = call.file},
                       .call = call.number};
    const Message subject =
        call.values.empty() ? Message("call {}", call.number) : Message("call {} ({})", call.number, call.values);
    if (first == nullptr) {
        problem.message = Message("{} cannot be read: {}", subject, other.error);
    } else if (first->severity != Severity::Error) {
        problem.message = Message("{} is undecided: {}", subject, first->message);
    } else {
        problem.code = Code::RejectedCall;
        problem.severity = calls.areAside ? Severity::Warning : Severity::Error;
        problem.message = Message("{} is rejected: {}", subject, first->message);
    }
    problem.cause = Message("To see it, choose that call in the editor, or give --call {}.", call.number);
    if (calls.areAside) {
        problem.cause += "This plan takes defaults before the file's calls; --call all judges those calls.";
    }
    return problem;
}

std::size_t addProblem(Outcome& outcome, Diagnostic problem) {
    const Severity severity = problem.severity;
    if (severity <= Severity::Doubt) {
        outcome.verdict = graver(outcome.verdict, severity == Severity::Error ? Verdict::Rejected : Verdict::Undecided);
    }
    std::vector<Diagnostic>& all = outcome.diagnostics;
    const auto place =
        all.insert(std::ranges::upper_bound(all, severity, {}, &Diagnostic::severity), std::move(problem));
    return place - all.begin();
}

Verdict graver(Verdict a, Verdict b) {
    return a == Verdict::Rejected || b == Verdict::Accepted ? a : b;
}

}  // namespace tileplan
