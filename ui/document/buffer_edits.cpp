#include "ui/document/buffer_edits.h"

#include <algorithm>

#include "planner_core/base/offset_expression.h"
#include "planner_core/base/text.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

QString applyOne(const Session& session, const Change& change, const QString& title) {
    const Message refusal = refusalOf(session.document.kernel(), change);
    if (refusal.empty()) {
        session.document.apply({change}, title);
    }
    return qs(refusal);
}

QString reviseAndSelect(const Session& session, const Project& project, const QString& title,
                        const std::vector<std::string>& names) {
    QString error = session.document.reviseDesign(project, title);
    if (error.isEmpty()) {
        std::vector<StorageId> ids;
        ids.reserve(names.size());
        for (const std::string& name : names) {
            ids.push_back(session.document.kernel().findStorage(name));
        }
        std::erase(ids, kNoStorage);
        session.selection.select(std::move(ids));
    }
    return error;
}

template <typename Named>
auto findNamed(Named& all, const std::string& name) {
    return std::ranges::find_if(all, [&](const auto& one) { return one.name == name; });
}

}  // namespace

QString typeOffset(const Session& session, StorageId storage, const QString& text) {
    const QString name = qs(session.storage(storage).name);
    if (session.choice(storage).locked) {
        return whyImmovable(session.document.situation(), storage);
    }
    if (text.trimmed().isEmpty()) {
        return applyOne(session, {Change::Kind::Free, storage}, Ui::tr("Free %1").arg(name));
    }
    try {
        const Bytes offset = parseOffset(text.toStdString());
        return applyOne(session, {Change::Kind::Pin, storage, offset},
                        Ui::tr("Pin %1 at %2").arg(name, addressText(offset, session.format())));
    } catch (const InputError& error) {
        return qs(error.message());
    }
}

bool takesCount(const Kernel& kernel, StorageId storage) {
    return kernel.policy->abilities().versions
               ? refusalOf(kernel, {Change::Kind::Versions, storage, 1}).empty()
               : kernel.sourcePlan.choices[storage].versions && !textsOf(kernel)[storage].countParameter.empty();
}

QString declareVersions(const Session& session, StorageId storage, int versions) {
    if (const std::string name = textsOf(session.document.kernel())[storage].countParameter; !name.empty()) {
        return versions > UINT8_MAX
                   ? Ui::tr("A queue has at most %1 slots.").arg(UINT8_MAX)
                   : setParameter(session.document, name, versions == 0 ? "" : std::to_string(versions));
    }
    const QString name = qs(session.storage(storage).name);
    return applyOne(session, {Change::Kind::Versions, storage, versions},
                    versions == 0
                        ? Ui::tr("Leave the count of %1 open").arg(name)
                        : plural(versions, Ui::tr("Use %1 version of %2"), Ui::tr("Use %1 versions of %2")).arg(name));
}

QString setParameter(Document& document, const std::string& name, const std::string& value, int gesture) {
    const QString title =
        value.empty() ? Ui::tr("Reset %1").arg(qs(name)) : Ui::tr("Set %1 to %2").arg(qs(name), qs(value));
    if (!document.isDesign()) {
        ReadRequest request = document.request();
        if (value.empty()) {
            request.defines.erase(name);
        } else {
            request = withValue(document.kernel(), std::move(request), name, value);
        }
        document.setRequest(std::move(request), title, gesture);
        return {};
    }
    Project project = document.project();
    project.request.defines.erase(name);
    std::vector<DesignParameter>& parameters = project.design->parameters;
    const auto found = findNamed(parameters, name);
    if (value.empty()) {
        parameters.erase(found, found == parameters.end() ? found : found + 1);
    } else if (found != parameters.end()) {
        found->value = value;
    } else {
        parameters.push_back({name, value});
    }
    return document.reviseDesign(project, value.empty() ? Ui::tr("Remove %1").arg(qs(name)) : title, gesture);
}

int designIndexOf(const Document& document, StorageId storage) {
    if (!document.isDesign() || storage == kNoStorage) {
        return -1;
    }
    const std::vector<DesignBuffer>& buffers = document.reading()->design->buffers;
    const auto found = findNamed(buffers, document.kernel().storages[static_cast<std::size_t>(storage)].name);
    return found == buffers.end() ? -1 : static_cast<int>(found - buffers.begin());
}

std::string unusedName(const Design& design, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; findNamed(design.buffers, name) != design.buffers.end() ||
                         findNamed(design.parameters, name) != design.parameters.end();
         ++number) {
        name = wanted + "_" + std::to_string(number);
    }
    return name;
}

DesignBuffer asEdited(DesignBuffer buffer, const Edits& edits) {
    if (const auto edit = edits.find(buffer.name); edit != edits.end() && edit->second.setsVersions) {
        buffer.versions = edit->second.versions ? std::to_string(*edit->second.versions) : "";
    }
    return buffer;
}

QString addBuffer(const Session& session, const DesignBuffer& buffer, std::optional<Bytes> offset,
                  const std::vector<DesignParameter>& parameters) {
    Project project = session.document.project();
    for (const DesignParameter& parameter : parameters) {
        if (findNamed(project.design->parameters, parameter.name) == project.design->parameters.end()) {
            project.design->parameters.push_back(parameter);
        }
    }
    project.design->buffers.push_back(buffer);
    project.edits.erase(buffer.name);
    if (offset) {
        project.edits[buffer.name] = {.setsOffset = true, .offset = offset};
    }
    return reviseAndSelect(session, project, Ui::tr("Add %1").arg(qs(buffer.name)), {buffer.name});
}

QString replaceBuffer(const Session& session, int index, const DesignBuffer& buffer) {
    Project project = session.document.project();
    const DesignBuffer old = std::exchange(project.design->buffers[static_cast<std::size_t>(index)], buffer);
    if (auto node = project.edits.extract(old.name); node && old.pool == buffer.pool) {
        node.mapped().setsVersions = false;
        node.mapped().versions.reset();
        if (node.mapped() != Edit{}) {
            project.edits[buffer.name] = node.mapped();
        }
    }
    return reviseAndSelect(session, project, Ui::tr("Edit %1").arg(qs(buffer.name)), {buffer.name});
}

QString duplicateSelected(const Session& session) {
    Project project = session.document.project();
    std::vector<DesignBuffer>& buffers = project.design->buffers;
    std::vector<std::string> copies;
    for (const StorageId id : session.selection.storages()) {
        const auto original = findNamed(buffers, session.storage(id).name);
        if (original == buffers.end()) {
            continue;
        }
        DesignBuffer copy = asEdited(*original, project.edits);
        copy.name = unusedName(*project.design, copy.name);
        copies.push_back(copy.name);
        buffers.insert(original + 1, std::move(copy));
    }
    return reviseAndSelect(
        session, project,
        Ui::tr("Duplicate %1").arg(subjectOf(session.document.kernel(), session.selection.storages())), copies);
}

QString removeSelected(const Session& session) {
    Project project = session.document.project();
    for (const StorageId id : session.selection.storages()) {
        const std::string& name = session.storage(id).name;
        std::erase_if(project.design->buffers, [&](const DesignBuffer& buffer) { return buffer.name == name; });
        project.edits.erase(name);
    }
    return session.document.reviseDesign(
        project, Ui::tr("Remove %1").arg(subjectOf(session.document.kernel(), session.selection.storages())));
}

QString reorderCurrent(const Session& session, int step) {
    Project project = session.document.project();
    std::vector<DesignBuffer>& buffers = project.design->buffers;
    const int index = designIndexOf(session.document, session.selection.current());
    if (index < 0) {
        return Ui::tr("Select a buffer of the design first.");
    }
    const auto moved = buffers.begin() + index;
    for (int other = index + step; other >= 0 && other < std::ssize(buffers); other += step) {
        if (const auto neighbour = buffers.begin() + other; neighbour->pool == moved->pool) {
            const QString title = (step < 0 ? Ui::tr("Allocate %1 before %2") : Ui::tr("Allocate %1 after %2"))
                                      .arg(qs(moved->name), qs(neighbour->name));
            std::iter_swap(moved, neighbour);
            return session.document.reviseDesign(project, title);
        }
    }
    return (step < 0 ? Ui::tr("%1 is already the first in %2.") : Ui::tr("%1 is already the last in %2."))
        .arg(qs(moved->name), qs(moved->pool));
}

}  // namespace tileplan::ui
