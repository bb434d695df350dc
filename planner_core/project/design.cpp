#include "planner_core/project/design.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python/syntax.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/hardware/dtype.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan {

namespace {

/// Names become variables in exported code, so they keep to what Python and C++ both take.
bool isIdentifier(std::string_view name) {
    const auto isAscii = [](unsigned char letter) { return letter < 0x80; };
    return std::ranges::all_of(name, isAscii) && py::isIdentifier(name) && name != "T";
}

struct DesignMap final : SourceMap {
    std::vector<StorageText> texts(std::size_t /*storages*/) const override { return all; }

    std::vector<StorageText> all;
};

/// Builds the kernel of one design for one request.
class Builder {
public:
    Builder(const Design& design, const ReadRequest& request) : dialect_(dialectNamed(design.dialect)) {
        kernel_.name = design.name;
        kernel_.dialect = design.dialect;
        kernel_.target = chooseTarget(dialect_.name(), dialect_.targets(), request.target);
        kernel_.policy = &dialect_.policy();
        kernel_.pools = dialect_.pools(kernel_.target, design.simt);
        addParameters(design, request);
        if (std::ssize(design.buffers) > kMaxStorages) {
            throw InputError(Message("a design has at most {} buffers", formatGrouped(kMaxStorages)));
        }
        const auto map = std::make_shared<DesignMap>();
        kernel_.sourceMap = map;
        for (const DesignBuffer& buffer : design.buffers) {
            map->all.push_back({.count = buffer.versions, .dtype = buffer.dtype});
            claim(buffer.name, "buffer");
            try {
                addBuffer(buffer);
            } catch (const InputError& error) {
                throw InputError(Message("buffer {}: {}", buffer.name, error.message()));
            }
        }
        markKnobs(design);
    }

    Kernel take() { return std::move(kernel_); }

private:
    void markKnobs(const Design& design) {
        std::set<std::string> used;
        for (const DesignBuffer& buffer : design.buffers) {
            std::ranges::move(namesIn(join(buffer.shape, " ") + " " + buffer.versions),
                              std::inserter(used, used.end()));
        }
        for (Parameter& parameter : kernel_.parameters) {
            parameter.isKnob = used.contains(parameter.name) && numberOf(parameter);
        }
    }

    void claim(const std::string& name, Phrase kind) {
        if (!isIdentifier(name)) {
            throw InputError(Message("'{}' cannot name a {}: use letters, digits and _, and no keyword", name, kind));
        }
        if (!names_.insert(name).second) {
            throw InputError(Message("the name {} is taken already", name));
        }
    }

    void addParameters(const Design& design, const ReadRequest& request) {
        for (const DesignParameter& parameter : design.parameters) {
            claim(parameter.name, "parameter");
            const auto given = request.defines.find(parameter.name);
            const bool isGiven = given != request.defines.end();
            values_[parameter.name] = isGiven ? given->second : parameter.value;
            kernel_.parameters.push_back({parameter.name, values_[parameter.name], isGiven ? "given" : "default"});
        }
        for (const auto& [name, value] : request.defines) {
            if (values_.contains(name)) {
                continue;
            }
            if (!request.ignoreUnusedDefines) {
                throw InputError(Message("the design has no parameter '{}'", name));
            }
            kernel_.unusedDefines.push_back(name);
        }
    }

    std::int64_t positive(const std::string& expression, Phrase field) const {
        std::int64_t value = 0;
        try {
            value = py::evaluateInteger(expression, values_);
        } catch (const InputError& error) {
            throw InputError(Message("{} '{}': {}", field, expression, error.message()));
        }
        if (value < 1) {
            throw InputError(Message("{} '{}' comes to {}, and must be at least 1", field, expression, value));
        }
        return value;
    }

    DataType dataType(const std::string& text) const {
        const auto parameter = values_.find(text);
        const std::string name = unquoted(parameter == values_.end() ? text : parameter->second);
        if (const std::optional<DataType> type = findDataType(name)) {
            return *type;
        }
        throw InputError(Message("dtype '{}' is not known", name));
    }

    Choice choiceOf(const DesignBuffer& buffer) const {
        if (buffer.versions.empty()) {
            return {};
        }
        const std::int64_t count = positive(buffer.versions, "versions");
        if (count > kMaxVersions) {
            throw InputError(Message("versions '{}' is past the limit of {}", buffer.versions, kMaxVersions));
        }
        return {.versions = static_cast<int>(count)};
    }

    void addBuffer(const DesignBuffer& buffer) {
        const DataType type = dataType(buffer.dtype);
        Storage storage{.name = buffer.name,
                        .pool = kernel_.findPool(buffer.pool),
                        .dtype = type.name,
                        .elementBits = type.bits,
                        .ownership = {.owned = true, .reason = "a loop that is yet to be written"}};
        if (storage.pool == kNoPool) {
            throw InputError(Message("pool '{}' is not one of {} on {}", buffer.pool, kernel_.dialect, kernel_.target));
        }
        if (buffer.shape.empty()) {
            throw InputError("shape has no axis");
        }
        for (const std::string& axis : buffer.shape) {
            storage.shape.push_back({.value = positive(axis, "shape"), .expression = axis});
        }
        storage.residence = buffer.pool == "UB" ? buffer.residence : Residence::Common;

        const Measured measured =
            dialect_.measureIn(kernel_.pools[storage.pool], {storage.shape, type.bits, buffer.layout});
        storage.footprint = measured.footprint;
        storage.footprint.layoutReason = storage.footprint.layout.empty() ? "" : "the design says so";
        if (!measured.refusal.empty()) {
            kernel_.findings.push_back(
                {{.code = Code::InvalidLayout,
                  .pool = storage.pool,
                  .storages = {static_cast<StorageId>(kernel_.storages.size())},
                  .message = Message("{} ({}): {}", buffer.name, formatShape(storage.shape), measured.refusal)}});
        }
        kernel_.sourcePlan.choices.push_back(choiceOf(buffer));
        kernel_.storages.push_back(std::move(storage));
    }

    const Dialect& dialect_;
    Kernel kernel_;
    Defines values_;
    std::set<std::string> names_;
};

class DesignProgram final : public Program {
public:
    explicit DesignProgram(Design design) : design_(std::move(design)) {}

    const SourceFile* source() const override { return nullptr; }

    std::vector<KernelEntry> kernels(const ReadRequest& /*request*/, const std::stop_token& /*stop*/) const override {
        return {{design_.name}};
    }

    std::shared_ptr<const Kernel> read(const ReadRequest& request, const std::stop_token& /*stop*/) const override {
        return std::make_shared<const Kernel>(Builder(design_, request).take());
    }

    Rewrite rewrite(const Kernel& /*kernel*/, const Plan& /*plan*/, const WriteOptions& /*options*/) const override {
        return {.obstacles = {translated("A design has no source to write to. Export its code instead.")}};
    }

private:
    Design design_;
};

}  // namespace

std::shared_ptr<const Program> designProgram(Design design) {
    return std::make_shared<const DesignProgram>(std::move(design));
}

}  // namespace tileplan
