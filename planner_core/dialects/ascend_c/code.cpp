#include "planner_core/dialects/ascend_c/code.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include <fmt/format.h>

#include "planner_core/base/language.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/frontend/python/syntax.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/kernel/trace.h"

namespace tileplan::ascend_c {
namespace {

/// The names that C++ or the vendor has taken, but for those of element types.
constexpr std::string_view kTakenWords =
    " AscendC alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq ";

/// `parts[0][1]` is parts_0_1.
std::string stemOf(const std::string& name, bool onlyAscii) {
    std::string stem;
    for (const unsigned char c : name) {
        if (c >= 0x80 ? !onlyAscii : std::isalnum(c) != 0 || c == '_') {
            stem += static_cast<char>(c);
        } else if (c != ']' && c != '\'' && c != '"' && !stem.ends_with('_')) {
            stem += '_';
        }
    }
    return stem;
}

std::string upperCase(const std::string& name) {
    std::string result;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto letter = static_cast<unsigned char>(name[i]);
        const auto before = static_cast<unsigned char>(i > 0 ? name[i - 1] : '_');
        if (std::isupper(letter) != 0 && std::isalnum(before) != 0 && std::isupper(before) == 0) {
            result += '_';
        }
        result += static_cast<char>(std::toupper(letter));
    }
    return result;
}

/// The storages that are the second operand of a product, or are copied to L0B. Without a trace, only a name such as
/// `b_l1` tells.
std::set<StorageId> secondOperandsOf(const Kernel& kernel) {
    std::set<StorageId> found;
    for (StorageId id = 0; !kernel.trace && id < std::ssize(kernel.storages); ++id) {
        if (std::ranges::count(splitAt(upperCase(kernel.storages[id].name), '_'), "B") > 0) {
            found.insert(id);
        }
    }
    for (const Step& step : kernel.trace ? std::span(kernel.trace->steps) : std::span<const Step>()) {
        const std::vector<Access>& all = step.accesses;
        if (all.size() > 2 && step.operation.find("gemm") != std::string::npos) {
            found.insert(all[1].storage);
        } else if (all.size() > 1 && kernel.storages[all.back().storage].pool == kernel.findPool("L0B")) {
            found.insert(all.front().storage);
        }
    }
    return found;
}

class Writer {
public:
    Writer(const Kernel& kernel, const Outcome& outcome, const CodeOptions& options)
        : kernel_(kernel),
          outcome_(outcome),
          chains_(options.write.symbolic),
          secondOperands_(secondOperandsOf(kernel)),
          texts_(textsOf(kernel)) {
        for (const Parameter& parameter : kernel.parameters) {
            if (options.asKernel && numberOf(parameter) >= 0 && numberOf(parameter) <= INT32_MAX &&
                identifier(parameter.name) == parameter.name) {
                constants_ += fmt::format("{}constexpr uint32_t {} = {};\n", parameters_.empty() ? "\n" : "",
                                          parameter.name, *parameter.value);
                parameters_.insert(parameter.name);
            }
        }
    }

    std::string run() {
        for (PoolId pool = 0; pool < std::ssize(kernel_.pools); ++pool) {
            addPool(pool);
        }
        return fmt::format(
            "// On-chip memory for {}.\n#include \"kernel_operator.h\"\n{}\n__global__ __aicore__ void "
            "{}()\n{{\n{}}}\n",
            kernel_.target, constants_, identifier(kernel_.name), tensors_);
    }

private:
    /// No two are the same, even as constants.
    std::string identifier(const std::string& name) {
        // Beyond ASCII, C++ takes the letters that Python takes.
        std::string stem = stemOf(name, !py::isIdentifier("_" + stemOf(name, false)));
        if (stem.empty() || !py::isIdentifier(stem + "_")) {
            stem.insert(0, "buffer_");
        }
        if (kTakenWords.find(" " + stem + " ") != std::string_view::npos || findElementBySpelling(stem) ||
            stem.ends_with("_ADDR") || stem.ends_with("_BYTES")) {
            stem += '_';
        }
        std::string unique = stem;
        for (int n = 2; !taken_.insert(upperCase(unique)).second; ++n) {
            unique = fmt::format("{}_{}", stem, n);
        }
        return unique;
    }

    /// A design's expression in C++, fit to be a factor. Empty unless it is plain arithmetic on the parameters.
    std::string translated(std::string text) const {
        const std::vector<std::string> names = namesIn(text);
        const auto isDeclared = [&](const std::string& name) { return parameters_.contains(name); };
        const auto isPlain = [](unsigned char letter) {
            return std::isalnum(letter) != 0 ||
                   std::string_view("_ +*/()").find(static_cast<char>(letter)) != std::string_view::npos;
        };
        if (names.empty() || !std::ranges::all_of(names, isDeclared) || !std::ranges::all_of(text, isPlain) ||
            text.find("**") != std::string::npos) {
            return {};
        }
        for (std::size_t at = text.find("//"); at != std::string::npos; at = text.find("//", at)) {
            text.erase(at, 1);
        }
        return text.find_first_of("+/") == std::string::npos ? text : "(" + text + ")";
    }

    /// The bytes of one version: by the parameters, unless a layout pads them.
    std::string bytesText(const Storage& storage, Bytes bytes) const {
        std::vector<std::string> factors;
        for (const Extent& extent : storage.shape) {
            const std::string text = translated(extent.expression);
            factors.push_back(text.empty() ? std::to_string(extent.value) : text);
        }
        const std::string elements = join(factors, " * ");
        const Bytes data = storage.footprint.dataBits / 8;
        if (namesIn(elements).empty() || roundUp(data, kBlockBytes) != bytes) {
            return std::to_string(bytes);
        }
        const int bits = storage.elementBits;
        const std::string product = bits == 8  ? elements
                                    : bits > 8 ? fmt::format("{} * {}", elements, bits / 8)
                                               : fmt::format("{} / {}", elements, 8 / bits);
        return data == bytes ? product : fmt::format("({} + 31) / 32 * 32", product);
    }

    /// Whether `size` has each parameter that the shape has.
    bool followsShape(const Storage& storage, const std::string& size) const {
        const std::vector<std::string> named = namesIn(size);
        return std::ranges::all_of(storage.shape, [&](const Extent& extent) {
            return std::ranges::all_of(namesIn(extent.expression), [&](const std::string& name) {
                return !parameters_.contains(name) || std::ranges::count(named, name) > 0;
            });
        });
    }

    void addPool(PoolId id) {
        const std::string& name = kernel_.pools[id].name;
        std::string highest;
        Bytes end = -1;
        std::vector<int> blocks = outcome_.pools[id].blocks;
        std::ranges::stable_sort(blocks, {}, [&](int index) { return chains_ ? outcome_.blocks[index].offset : 0; });
        for (const int index : blocks) {
            const Block& block = outcome_.blocks[index];
            const Storage& storage = kernel_.storages[block.storage];
            if (block.dropped) {
                continue;
            }
            if (!block.range()) {
                throw InputError(Message("{} cannot be written in Ascend C: {}", storage.name,
                                         block.bytes ? "it has no place" : "its size is not known"));
            }
            if (positionIn(name).empty()) {
                tensors_ += fmt::format("    // {} takes {} of {}, where no LocalTensor can lie.\n",
                                        identifier(storage.name), formatRange(*block.range()), name);
                continue;
            }
            constants_ += end < 0 ? fmt::format("\n// {}\n", name) : "";
            const Bytes gap = *block.offset - end;
            const std::string start = !chains_ || end < 0 || gap < 0 ? formatHex(*block.offset)
                                      : gap == 0                     ? highest
                                                                     : highest + " + " + formatHex(gap);
            const std::string top = addBlock(
                block, start, name == "L1" && secondOperands_.contains(block.storage) ? "B1" : positionIn(name));
            if (block.range()->end > end) {
                end = block.range()->end;
                highest = top;
            }
        }
        for (const Pool& pool : poolsOf(kernel_.target, false)) {
            if (pool.name == name && end >= 0) {
                constants_ += fmt::format("static_assert({} <= {}, \"{} overflows\");\n", highest, pool.capacity, name);
            }
        }
    }

    /// Returns the expression for its end.
    std::string addBlock(const Block& block, const std::string& offset, std::string_view position) {
        const Storage& storage = kernel_.storages[block.storage];
        const bool hasTwin = storage.residence == Residence::EachAiv;
        const std::string name =
            identifier(hasTwin ? fmt::format("{}_{}", storage.name, spaceName(block.space)) : storage.name);
        const std::string address = upperCase(name) + "_ADDR";
        const std::string bytes = upperCase(name) + "_BYTES";
        // Slots that do not start on a block's edge can be no tensors of their own.
        const Bytes stride = strideFor(storage, block.versions);
        const int slots = stride % kBlockBytes == 0 ? block.versions : 1;
        const std::string size = bytesText(storage, roundUp(*block.bytes / slots, kBlockBytes));
        constants_ +=
            fmt::format("constexpr uint32_t {} = {};{}\nconstexpr uint32_t {} = {};{}\n", address, offset,
                        block.space == Space::Common ? "" : fmt::format("  // on {} only", spaceName(block.space)),
                        bytes, size, followsShape(storage, size) ? "" : "  // does not follow the parameters");

        const ElementType* element = findElementByDtype(storage.dtype);
        element = element ? element : findElementByDtype("uint8");
        const std::string type = fmt::format("AscendC::LocalTensor<{}>", element->spelling);
        const std::string count = element->bits < 8 ? fmt::format("{} * {}", bytes, 8 / element->bits)
                                                    : fmt::format("{} / sizeof({})", bytes, element->spelling);
        const auto start = [&](int slot) {
            return slot == 0   ? address
                   : slot == 1 ? address + " + " + bytes
                               : fmt::format("{} + {} * {}", address, slot, bytes);
        };
        const auto arguments = [&](int slot) {
            return fmt::format("(AscendC::TPosition::{}, {}, {})", position, start(slot), count);
        };
        const bool hasOwnCount = slots == kernel_.sourcePlan.choices[block.storage].versions;
        if (const std::string counted = hasOwnCount ? translated(texts_[block.storage].count) : ""; !counted.empty()) {
            const std::string slot = identifier(name + "_slot");
            tensors_ += fmt::format(
                "    {0} {1}[{2}];\n    for (uint32_t {3} = 0; {3} < {2}; ++{3}) {{\n"
                "        {1}[{3}] = {0}(AscendC::TPosition::{4}, {5} + {3} * {6}, {7});\n    }}\n",
                type, name, counted, slot, position, address, bytes, count);
            return fmt::format("{} + {} * {}", address, counted, bytes);
        }
        if (slots == 1) {
            tensors_ += fmt::format("    {} {}{};\n", type, name, arguments(0));
        } else {
            tensors_ += fmt::format("    {} {}[{}] = {{\n", type, name, slots);
            for (int slot = 0; slot < slots; ++slot) {
                tensors_ += fmt::format("        {}{},\n", type, arguments(slot));
            }
            tensors_ += "    };\n";
        }
        return start(slots);
    }

    const Kernel& kernel_;
    const Outcome& outcome_;
    /// Whether an address is the end of the buffer below it.
    bool chains_;
    std::set<StorageId> secondOperands_;
    std::vector<StorageText> texts_;
    /// Those that are declared as constants.
    std::set<std::string> parameters_;
    std::set<std::string> taken_;
    std::string constants_;
    std::string tensors_;
};

}  // namespace

std::string layoutCode(const Kernel& kernel, const Outcome& outcome, const CodeOptions& options) {
    const InEnglish english;
    return Writer(kernel, outcome, options).run();
}

}  // namespace tileplan::ascend_c
