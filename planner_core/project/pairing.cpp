#include "planner_core/project/pairing.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tileplan {
namespace {

/// TileLang's name for it: "parts_0_1" for "parts[0][1]", and "tmp" for "tmp#2".
std::string compilersName(const Storage& storage) {
    std::string name = storage.name.substr(0, storage.name.find('#'));
    std::erase(name, ']');
    std::ranges::replace(name, '[', '_');
    return name;
}

/// Whether the compiler may call it anything.
bool isAnonymous(const Storage& storage) {
    return storage.hidden || !std::ranges::all_of(storage.name, isWordCharacter);
}

/// What must be equal on both sides in one round.
enum Trait { Name = 1, Stem = 2, View = 4, InSpace = 8, InPool = 16, AtOffset = 32, OfSize = 64 };
enum class Among { Declared, Anonymous, Pinned };

class Pairing {
public:
    Pairing(const Kernel& kernel, const Outcome& outcome, const KernelOutput& output)
        : kernel_(kernel), outcome_(outcome), output_(output), pairs_(output.buffers.size()) {
        for (const Block& block : outcome.blocks) {
            left_.push_back(&block);
        }
        std::ranges::stable_partition(left_, [](const Block* block) { return !block->dropped; });
    }

    std::vector<const Block*> run() {
        for (const int traits : {Name | AtOffset, +Name, Stem | InSpace | AtOffset, Stem | InSpace, +Stem, +View}) {
            pairBy(traits, Among::Declared);
        }
        for (const int traits :
             {InPool | AtOffset | OfSize, Name | OfSize, InPool | OfSize, +Name, InPool | AtOffset, InPool | InSpace}) {
            pairBy(traits, Among::Anonymous);
        }
        pairBy(InPool | AtOffset, Among::Pinned);
        return std::move(pairs_);
    }

private:
    using Key = std::tuple<std::string, Space, std::string_view, std::optional<Bytes>, std::optional<Bytes>>;

    static Key keyOf(int traits, std::string name, Space space, std::string_view pool, std::optional<Bytes> offset,
                     std::optional<Bytes> bytes) {
        constexpr Bytes kLeastAlignment = 32;
        return {traits & (Name | Stem | View) ? std::move(name) : "", traits & InSpace ? space : Space::Common,
                traits & InPool ? pool : "", traits & AtOffset ? offset : std::nullopt,
                (traits & OfSize) && bytes ? std::optional(roundUp(*bytes, kLeastAlignment)) : std::nullopt};
    }

    bool takesPart(const Block& block, Among among) const {
        const Storage& storage = kernel_.storages[block.storage];
        return among == Among::Declared ? !storage.hidden
               : among == Among::Pinned
                   ? block.pinned
                   : isAnonymous(storage) && !block.dropped &&
                         (output_.leavesOut == nullptr || !output_.leavesOut(kernel_, outcome_, block));
    }

    /// An error gives few facts, so by them alone a buffer of another kernel could pass for scratch.
    bool takesPart(const PrintedBuffer& buffer, Among among, int traits) const {
        if (among == Among::Pinned || buffer.name.empty()) {
            return among == Among::Pinned && buffer.name.empty();
        }
        return among == Among::Declared || buffer.isScratch || (traits & Name) || output_.kind != OutputKind::Error ||
               ((traits & AtOffset) && buffer.offset);
    }

    void pairBy(int traits, Among among) {
        if (std::ranges::count(pairs_, nullptr) == 0) {
            return;
        }
        std::multimap<Key, const Block**> ours;
        for (const Block*& block : left_) {
            if (block == nullptr || !takesPart(*block, among)) {
                continue;
            }
            const Storage& storage = kernel_.storages[block->storage];
            for (const std::string& name : traits& View ? storage.views : std::vector{compilersName(storage)}) {
                ours.emplace(
                    keyOf(traits, name, block->space, kernel_.pools[storage.pool].name, block->offset, block->bytes),
                    &block);
            }
        }
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            const PrintedBuffer& buffer = output_.buffers[index];
            if (pairs_[index] != nullptr || !takesPart(buffer, among, traits)) {
                continue;
            }
            const Key key = keyOf(traits, traits & Name ? buffer.name : buffer.stem, buffer.space, buffer.pool,
                                  buffer.offset, buffer.bytes);
            if (const auto match = ours.lower_bound(key); match != ours.end() && match->first == key) {
                std::swap(pairs_[index], *match->second);
                ours.erase(match);
            }
        }
    }

    const Kernel& kernel_;
    const Outcome& outcome_;
    const KernelOutput& output_;
    std::vector<const Block*> pairs_;
    /// Null once it is paired.
    std::vector<const Block*> left_;
};

}  // namespace

std::vector<const Block*> pairBuffers(const Kernel& kernel, const Outcome& outcome, const KernelOutput& output) {
    return Pairing(kernel, outcome, output).run();
}

}  // namespace tileplan
