#pragma once

#include <QList>
#include <QStringList>

class QFontMetrics;

// Shortening names so that they can still be told apart.
namespace tileplan::ui {

/// Indices of characters in a name.
using TellingPlaces = QList<qsizetype>;

/// For each name, the places at which another name that begins like it goes on otherwise.
QList<TellingPlaces> tellingPlaces(const QStringList& names);

/// The name within `width`. It keeps what lies nearest to its ends and to those places.
QString elidedAround(const QString& name, const TellingPlaces& places, const QFontMetrics& metrics, int width);

}  // namespace tileplan::ui
