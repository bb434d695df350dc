#pragma once

#include <QString>

#include "ui/document/session.h"

// What the table, the inspector and the menus all do to buffers. Each is one undo step, and returns why it could not
// be done: empty if it was.
namespace tileplan::ui {

/// Pins at an offset as it was typed. Nothing typed frees the buffer.
QString typeOffset(const Session& session, StorageId storage, const QString& text);
/// Whether its count can be edited: in the plan, or as the slots of a queue.
bool takesCount(const Kernel& kernel, StorageId storage);
/// 0 leaves the count to the scheduler, or to the source.
QString declareVersions(const Session& session, StorageId storage, int versions);

/// An empty `value` takes back the one that was given. For source, a failure comes later as requestFailed().
/// `gesture` is as Document::setRequest() takes it.
QString setParameter(Document& document, const std::string& name, const std::string& value, int gesture = 0);

// For a design.

/// An index into Design::buffers; -1 if the storage is none of them.
int designIndexOf(const Document& document, StorageId storage);
/// `wanted`, or that with a number if the design has a buffer or a parameter of that name.
std::string unusedName(const Design& design, const std::string& wanted);
/// The buffer with the count that an edit has put over its own.
DesignBuffer asEdited(DesignBuffer buffer, const Edits& edits);
/// Adds the buffer last and selects it. The design gets those of `parameters` that it lacks.
QString addBuffer(const Session& session, const DesignBuffer& buffer, std::optional<Bytes> offset = {},
                  const std::vector<DesignParameter>& parameters = {});
/// Its pin follows a change of name, but not one of pool.
QString replaceBuffer(const Session& session, int index, const DesignBuffer& buffer);
QString duplicateSelected(const Session& session);
QString removeSelected(const Session& session);
/// Moves the current buffer past its neighbour in the same pool: `step` is -1 for earlier, 1 for later.
QString reorderCurrent(const Session& session, int step);

}  // namespace tileplan::ui
