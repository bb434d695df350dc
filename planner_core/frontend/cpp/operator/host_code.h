#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "planner_core/frontend/cpp/operator/host_compilation.h"
#include "planner_core/frontend/cpp/operator/tiling_case.h"
#include "planner_core/frontend/cpp/operator/tiling_data.h"

namespace tileplan::ascend_c {

/// What a tiling function is told of the chip.
struct Platform {
    std::string target;
    /// As "Short_SoC_version" has it.
    std::string product;
    std::optional<std::int64_t> vectorCores;
    std::optional<std::int64_t> cubeCores;
    /// By the name of the pool.
    std::map<std::string, Bytes> sizes;
    /// What the vendor's class takes off UB and L1.
    Bytes held = 0;
    /// A pointer, to stand in place of what the operator's TilingParse gives.
    Datum compileInfo;
};

/// The real chip. It has no more than `cores`, since each chip is sold with several counts.
Platform platformOf(const std::string& target, std::optional<std::int64_t> cores);

/// What a tiling function has made of a call.
struct Tiling {
    enum class Status { NoFunction, Refused, Done };

    Status status = Status::NoFunction;
    std::optional<TilingKey> key;
    std::optional<std::int64_t> blocks;
    TilingData data;
    /// Where the key is computed, and how.
    SourcePos keyLine;
    std::string keyFormula;
    /// The first code that was not followed, if that has kept anything from being known. For a refusal, its place.
    SourcePos gap;
    /// The given values that the host code has as constants.
    Words usedDefines;
};

/// An operator's host code, compiled as far as its runs need it. Safe on several threads at once.
class HostCode {
public:
    explicit HostCode(const OperatorFolder& folder) : folder_(folder) {}

    /// Compiles side by side what those chips will need: the definition, the tiling tests and the tiling code.
    void prepare(Generation generation, const std::stop_token& stop) const;
    /// Links in the files of other operators that register a tiling function for that type. False if none is new.
    bool addRegistered(Generation generation, const std::string& type, const std::stop_token& stop) const;
    /// Each file is compiled once. Null if it cannot be, and then it is among failures().
    std::shared_ptr<const Compilation> compiled(const std::filesystem::path& file, HostFile kind,
                                                const std::stop_token& stop) const;
    /// All that is known so far to serve those chips.
    std::shared_ptr<const Compilation> linked(Generation generation, const std::stop_token& stop) const;
    Tiling run(const TilingCase& call, const Platform& platform, const Defines& given,
               const std::stop_token& stop) const;

    std::vector<InputError> failures() const;
    /// The first syntax error of each of the operator's own files that was compiled.
    std::vector<InputError> syntaxErrors() const;
    /// All files that were read.
    std::vector<std::string> dependencies() const;

private:
    using Wanted = std::pair<std::filesystem::path, HostFile>;

    struct Program {
        std::vector<std::filesystem::path> files;
        std::shared_ptr<const Compilation> whole;
    };

    /// Those that are not compiled yet, on all cores. The mutex must be held.
    void compileAll(std::vector<Wanted> files, const std::stop_token& stop) const;
    void keepSyntaxErrors(const Sources& sources) const;
    /// Links more files in. False if all of them are there already, and `known` is still the program.
    bool extend(Generation generation, const std::vector<std::filesystem::path>& files, const Compilation* known,
                const std::stop_token& stop) const;

    const OperatorFolder& folder_;
    mutable std::recursive_mutex mutex_;
    mutable std::map<std::filesystem::path, std::shared_ptr<const Compilation>> compiled_;
    mutable std::map<Generation, Program> programs_;
    mutable std::vector<InputError> failures_;
    /// By file.
    mutable std::map<std::string, InputError> syntaxErrors_;
    /// The files that may define a function, by its header and its name; or that register an operator, by its type.
    mutable std::map<std::pair<std::string, std::string>, std::vector<std::filesystem::path>> searched_;
};

}  // namespace tileplan::ascend_c
