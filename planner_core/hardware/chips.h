#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/hardware/pool.h"

// The pools of each chip, as its vendor gives them. A compiler may allow less.
namespace tileplan {

/// The unit in which the cores move data. Compilers round sizes, rows of UB and addresses up to it.
inline constexpr Bytes kBlockBytes = 32;

inline constexpr std::string_view kDav5102 = "dav-5102";

struct Chip {
    std::string_view target;
    /// What an operator's definition calls it, parted by spaces.
    std::string_view products;
    /// What its driver calls it.
    std::string_view shortName;
    int ubKiB = 0;
    /// Where the vendor's libraries start to claim UB.
    int freeUbKiB = 0;
    /// TOTAL_UB_SIZE in the vendor's headers.
    int statedUbKiB = 0;
    int l1KiB = 0;
    /// Of L0A, and of L0B.
    int l0abKiB = 0;
    int l0cKiB = 0;
    /// Of its largest product; 0 if that is not published.
    int vectorCores = 0;
    /// 0 where each core does both jobs.
    int cubeCores = 0;
};

/// The names that --target takes.
std::vector<std::string> allChips();
/// For one of those.
const Chip& chipOf(std::string_view target);
/// Null if there is none.
const Chip* chipOfProduct(const std::string& product);
/// The one of `targets` that is requested, or else the first. Throws InputError if the dialect does not have it.
std::string chooseTarget(std::string_view dialect, const std::vector<std::string>& targets, std::string_view requested);

std::vector<Pool> poolsOf(std::string_view target, bool simt);
/// False where Pool::capacity is that of another target, since the vendor gives none for this one.
bool isCapacityKnown(std::string_view target, std::string_view pool);
/// Where TSCM queues start, to grow down.
Bytes topOfL1(std::string_view target);
/// Where the scratch ends that a library takes after the TPipe's buffers.
Bytes topOfStack(std::string_view target);
/// Whether a vector operation that is given a mask may keep it in the scratch at the top of UB.
bool keepsMasksInUb(std::string_view target);
/// Whether the queues of its vector cores take mutex ids, in place of event ids.
bool hasMutexes(std::string_view target);

}  // namespace tileplan
