// Finds each storage's layout from how it is used.

#include <algorithm>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/reader/draft.h"
#include "planner_core/dialects/tilelang/reader/intrinsics.h"
#include "planner_core/frontend/python_kernel/ranges.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

/// The reasons for a layout, the strongest first.
enum class Rank { Annotated, Accumulator, GemmA, GemmB, Scales, L1Copy, L0Copy, None };

struct Candidate {
    Rank rank = Rank::None;
    /// Nothing for a layout that we do not know.
    std::optional<Layout> layout = Layout::None;
    /// The storage itself, or a view of it.
    const Buffer* carrier = nullptr;
    /// A clause that ends before " on line N".
    Message reason;
    const py::Node* source = nullptr;
    /// The unknowns on which it hangs whether this applies.
    std::vector<Value> doubts;
    Value kAlign = Value::integer(1);
};

int bitsOf(const Buffer& buffer) {
    return dataTypeOf(buffer.dtype).value_or(DataType{}).bits;
}

bool looksAlike(const Buffer& a, const Buffer& b) {
    return std::ranges::equal(a.shape, b.shape, &Value::identical) &&
           (a.dtype.identical(b.dtype) || (bitsOf(a) > 0 && bitsOf(a) == bitsOf(b)));
}

class LayoutChooser {
public:
    explicit LayoutChooser(Draft& draft) : draft_(draft), candidates_(draft.facts.size()) {}

    void run() {
        for (const Annotation& annotation : draft_.launch.annotations) {
            if (annotation.word == "annotate_layout") {
                addAnnotated(annotation);
            }
        }
        for (const Allocation& allocation : draft_.launch.allocations) {
            if (allocation.word == "alloc_l0c") {
                addAccumulator(allocation);
            }
        }
        for (const Operation& operation : draft_.launch.operations) {
            if (isGemm(operation)) {
                addGemm(operation);
            } else if (operation.name == "copy" || operation.name == "dual_copy") {
                addCopy(operation);
            }
        }
        for (std::size_t index = 0; index < candidates_.size(); ++index) {
            if (poolOf(*draft_.launch.allocations[index].buffer) != kNoPool) {
                decide(draft_.launch.allocations[index], candidates_[index], draft_.facts[index]);
                checkViews(draft_.launch.allocations[index], candidates_[index], draft_.facts[index]);
                if (Facts& facts = draft_.facts[index]; facts.footprint.certainty == Certainty::RunTime) {
                    facts.footprint.slotBits = mostBits(draft_.launch.allocations[index], candidates_[index], facts);
                }
            }
        }
    }

private:
    void add(Candidate candidate) {
        const Buffer& carrier = *candidate.carrier;
        if (carrier.isGlobal() || (candidate.rank != Rank::Annotated && carrier.shape.size() < 2)) {
            return;
        }
        std::vector<Candidate>& known = candidates_[carrier.allocation];
        if (std::ranges::none_of(known, [&](const Candidate& other) {
                return other.rank == candidate.rank && other.layout == candidate.layout && other.doubts.empty() &&
                       looksAlike(*other.carrier, carrier);
            })) {
            draft_.in.spend(std::ssize(known));
            known.push_back(std::move(candidate));
        }
    }

    void addUse(const Operation& operation, const Operand* operand, Rank rank, Layout layout, Phrase reason,
                std::span<const Value> doubts = {}) {
        if (operand != nullptr) {
            Candidate candidate{rank,   layout,         operand->part.buffer,
                                reason, operation.node, draft_.launch.doubtsAround(operation.scope)};
            candidate.doubts.insert(candidate.doubts.end(), doubts.begin(), doubts.end());
            add(std::move(candidate));
        }
    }

    void addAnnotated(const Annotation& annotation) {
        if (annotation.rest) {
            reportUnknownMap(draft_.kernel, annotation, "the map of T.annotate_layout is not known");
        }
        for (const Entry& entry : annotation.entries) {
            const auto* made = entry.value.as<LayoutValue>();
            add({Rank::Annotated, made != nullptr ? std::optional(made->layout) : std::nullopt, entry.key,
                 made != nullptr ? "it is given by T.annotate_layout" : "it is one that tileplan cannot size, given",
                 entry.where, annotation.doubts, made != nullptr ? made->kAlign : entry.value});
        }
    }

    void addAccumulator(const Allocation& allocation) {
        const Value wanted = draft_.in.truth(allocation.arguments.get(3, "layout").value_or(Value::boolean(true)));
        if (wanted.asInt() != 0) {
            add({Rank::Accumulator, Layout::L0c, allocation.buffer, "it is allocated by T.alloc_l0c",
                 allocation.buffer->call, wanted.isOpaque() ? std::vector{wanted} : std::vector<Value>()});
        }
    }

    void addGemm(const Operation& gemm) {
        for (const bool isA : {true, false}) {
            const Value flag = transposeOf(draft_.in, gemm, isA ? "A" : "B");
            for (const bool transposed : {false, true}) {
                if (flag.isOpaque() || (flag.asInt() == 1) == transposed) {
                    constexpr Phrase kReasons[2][2] = {
                        {"it is operand B of the gemm", "it is the transposed operand B of the gemm"},
                        {"it is operand A of the gemm", "it is the transposed operand A of the gemm"}};
                    addUse(gemm, gemm.operand(isA ? "A" : "B"), isA ? Rank::GemmA : Rank::GemmB,
                           isA == transposed ? Layout::MajorMn : Layout::MajorK, kReasons[isA][transposed],
                           {&flag, flag.isOpaque() ? 1U : 0U});
                }
            }
        }
        for (const std::string_view role : {"SFA", "SFB", "sfa", "sfb"}) {
            if (const Operand* scales = gemm.operand(role); scales != nullptr && poolOf(*scales->part.buffer) == kL1) {
                addUse(gemm, scales, Rank::Scales, Layout::ScaleFactor, "it holds the scales of the gemm");
            }
        }
    }

    void addCopy(const Operation& copy) {
        const Operand* source = copy.operand("src");
        const Operand* target = copy.operand("dst");
        if (target == nullptr) {
            return;
        }
        const PoolId from = source != nullptr ? poolOf(*source->part.buffer) : kNoPool;
        const PoolId to = poolOf(*target->part.buffer);
        if (from == kL1 && target->part.buffer->scope.ends_with(".sf")) {
            addUse(copy, source, Rank::Scales, Layout::ScaleFactor, "it is copied to a scale-factor handle");
        } else if (from == kL1 && (to == kL0A || to == kL0B)) {
            addUse(copy, source, Rank::L1Copy, Layout::MajorK,
                   to == kL0A ? Phrase("it is copied to L0A") : Phrase("it is copied to L0B"));
            addUse(copy, target, Rank::L0Copy, Layout::MajorK, "it is filled from L1");
            addUse(copy, copy.operand("scale"), Rank::Scales, Layout::ScaleFactor, "it holds the scales of the copy");
        } else if (to == kL1 && (source == nullptr || source->part.buffer->scope == "global")) {
            addUse(copy, target, Rank::L1Copy, Layout::MajorK, "it is filled from global memory");
        }
    }

    /// The shape with each run-time extent at its limit; nothing if one has none, or if no pool is that large.
    std::optional<std::vector<Extent>> largestShape(const Buffer& buffer) const {
        constexpr double kMostElements = 1 << 24;
        std::vector<Extent> shape;
        std::int64_t elements = 1;
        for (const Value extent : buffer.shape) {
            const double most = Ranges(draft_.launch).of(extent).high;
            if (most < 0 || most * static_cast<double>(elements) > kMostElements) {
                return std::nullopt;
            }
            shape.push_back({.value = std::max<std::int64_t>(static_cast<std::int64_t>(most), 1)});
            elements *= shape.back().value;
        }
        return shape;
    }

    /// Footprint::slotBits of a size that is known only at run time.
    std::int64_t mostBits(const Allocation& allocation, const std::vector<Candidate>& candidates,
                          const Facts& facts) const {
        std::int64_t most = 0;
        for (const Candidate& candidate : candidates) {
            const std::optional<std::vector<Extent>> shape = largestShape(*candidate.carrier);
            const Measured measured = shape ? measureWith(allocation, candidate, facts, *shape) : Measured{};
            if (!shape || measured.footprint.certainty != Certainty::Known || !measured.refusal.empty()) {
                return 0;
            }
            most = std::max(most, measured.footprint.slotBits);
        }
        return most;
    }

    static Measured measureWith(const Allocation& allocation, const Candidate& candidate, const Facts& facts) {
        return measureWith(allocation, candidate, facts, extentsOf(*candidate.carrier));
    }

    static Measured measureWith(const Allocation& allocation, const Candidate& candidate, const Facts& facts,
                                std::vector<Extent> shape) {
        const Buffer& carrier = *candidate.carrier;
        const LaidOut laidOut{.shape = std::move(shape),
                              .elementBits = bitsOf(carrier),
                              .layout = candidate.layout.value_or(Layout::None),
                              .kAlign = candidate.kAlign.asInt().value_or(1),
                              .inUb = poolOf(carrier) == kUb,
                              .manualVersions = facts.manualVersions.value_or(Value()).asInt().value_or(0)};
        Measured measured = measureAt(laidOut, allocation.buffer->call->position());
        const bool manualIsUnknown = laidOut.inUb && facts.manualVersions.value_or(Value()).isOpaque();
        if ((!candidate.layout || manualIsUnknown) && measured.footprint.certainty == Certainty::Known) {
            measured.footprint.certainty = Certainty::Unknown;
        }
        return measured;
    }

    static void decide(const Allocation& allocation, std::vector<Candidate>& candidates, Facts& facts) {
        candidates.push_back({.carrier = allocation.buffer});
        std::ranges::stable_sort(candidates, {}, &Candidate::rank);
        const Rank certain =
            std::ranges::find_if(candidates, [](const Candidate& one) { return one.doubts.empty(); })->rank;

        // Views of one storage may each have a layout; the storage must hold the largest.
        const Candidate* chosen = nullptr;
        Measured best;
        std::vector<std::pair<const Candidate*, Measured>> doubtful;
        for (const Candidate& candidate : candidates) {
            if (candidate.rank > certain) {
                break;
            }
            Measured measured = measureWith(allocation, candidate, facts);
            if (!candidate.doubts.empty()) {
                doubtful.emplace_back(&candidate, std::move(measured));
            } else if (chosen == nullptr ||
                       (best.refusal.empty() && best.footprint.certainty == Certainty::Known &&
                        (measured.footprint.certainty != Certainty::Known || !measured.refusal.empty() ||
                         measured.footprint.slotBits > best.footprint.slotBits))) {
                chosen = &candidate;
                best = std::move(measured);
            }
        }
        facts.layout = chosen->layout.value_or(Layout::None);
        facts.footprint = std::move(best.footprint);
        facts.refusal = std::move(best.refusal);
        facts.layoutSource = chosen->source;
        facts.unknowns = chosen->carrier->shape;
        facts.unknowns.insert(facts.unknowns.end(),
                              {chosen->carrier->dtype, chosen->kAlign, facts.manualVersions.value_or(Value())});
        if (chosen->source != nullptr) {
            // Numbered, since Chinese puts the line elsewhere after a clause than after a noun.
            facts.footprint.layoutReason = Message("{0} on line {1}", chosen->reason, chosen->source->line);
        }
        if (chosen->carrier->isView) {
            fitDeclared(allocation, *chosen, facts);
        }
        for (const auto& [candidate, measured] : doubtful) {
            facts.layout = facts.layout == Layout::None ? candidate->layout.value_or(Layout::None) : facts.layout;
            if (facts.footprint.certainty == Certainty::Known &&
                (measured.footprint.slotBits != facts.footprint.slotBits || !measured.refusal.empty() ||
                 measured.footprint.certainty != Certainty::Known)) {
                facts.footprint.certainty = Certainty::Unknown;
                facts.unknowns.insert(facts.unknowns.end(), candidate->doubts.begin(), candidate->doubts.end());
            }
        }
    }

    /// The views of one storage must agree on its size; and of a Cube matrix, on the width of its elements.
    /// `candidates` is sorted.
    static void checkViews(const Allocation& allocation, const std::vector<Candidate>& candidates, Facts& facts) {
        const Buffer& own = *allocation.buffer;
        const bool isCube = poolOf(own) != kUb && poolOf(own) != kSs;
        std::vector<const Buffer*> seen;
        const Buffer* first = nullptr;
        std::int64_t firstBits = 0;
        for (const Candidate& candidate : allocation.views.empty() ? std::span<const Candidate>() : candidates) {
            const Buffer& view = *candidate.carrier;
            if (!facts.refusal.empty() ||
                std::ranges::any_of(seen, [&](const Buffer* other) { return looksAlike(*other, view); })) {
                continue;
            }
            seen.push_back(&view);
            const Footprint size = measureWith(allocation, candidate, facts).footprint;
            // A Cube storage with no layout of its own takes that of a view.
            if (!candidate.doubts.empty() || size.certainty != Certainty::Known ||
                (isCube && candidate.rank == Rank::None)) {
                continue;
            }
            if (const Buffer* other = isCube ? ofAnotherWidth(own, view, facts) : nullptr) {
                facts.refusal =
                    Message("{} has elements of {} bits, and {} of {}; a view of a matrix must keep their width",
                            view.phrase(), bitsOf(view), other->phrase(), bitsOf(*other));
            } else if (first != nullptr && size.slotBits != firstBits) {
                facts.refusal =
                    Message("it takes {} as {}, and {} as {}; its views must have equal padded sizes",
                            formatSize(firstBits / 8), first->phrase(), formatSize(size.slotBits / 8), view.phrase());
            }
            first = &view;
            firstBits = size.slotBits;
        }
    }

    /// The storage itself, or a view that is used; null if there is none.
    static const Buffer* ofAnotherWidth(const Buffer& own, const Buffer& matrix, const Facts& facts) {
        const auto differs = [&](const Buffer& other) {
            return other.allocation == own.allocation && bitsOf(other) > 0 && bitsOf(other) != bitsOf(matrix);
        };
        for (const Use& use : facts.uses) {
            for (const Operand& operand : use.operation->operands) {
                if (differs(*operand.part.buffer)) {
                    return operand.part.buffer;
                }
            }
        }
        return differs(own) ? &own : nullptr;
    }

    /// A layout on a view of a part of the storage does not shrink it.
    static void fitDeclared(const Allocation& allocation, const Candidate& chosen, Facts& facts) {
        const Footprint declared = measureWith(allocation, {.carrier = allocation.buffer}, facts).footprint;
        facts.footprint.layoutReason = Message("{}, through the view {} ({})", facts.footprint.layoutReason,
                                               chosen.carrier->phrase(), formatShape(extentsOf(*chosen.carrier)));
        facts.footprint.certainty =
            declared.certainty != Certainty::Known ? declared.certainty : facts.footprint.certainty;
        facts.footprint.dataBits = declared.dataBits;
        facts.footprint.slotBits = std::max(facts.footprint.slotBits, declared.slotBits);
    }

    Draft& draft_;
    std::vector<std::vector<Candidate>> candidates_;
};

}  // namespace

void chooseLayouts(Draft& draft) {
    LayoutChooser(draft).run();
}

}  // namespace tileplan::tilelang
