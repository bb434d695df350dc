#include "ui/base/elision.h"

#include <QFontMetrics>
#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace tileplan::ui {
namespace {

/// Of a longer name, only the start is looked at.
constexpr qsizetype kLongestName = 200;

std::vector<qsizetype> indicesBelow(qsizetype count) {
    std::vector<qsizetype> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

/// `group` are sorted names that begin alike.
void addPlaces(const QStringList& names, std::span<const qsizetype> group, QList<TellingPlaces>& places) {
    const QString& first = names[group.front()];
    const qsizetype common = std::ranges::mismatch(first, names[group.back()]).in1 - first.begin();
    if (first == names[group.back()] || common >= kLongestName) {
        return;
    }
    const auto letterOf = [&](qsizetype index) { return QStringView(names[index]).mid(common, 1); };
    for (auto rest = group; !rest.empty();) {
        const auto part =
            rest.first(std::ranges::upper_bound(rest, letterOf(rest.front()), {}, letterOf) - rest.begin());
        for (const qsizetype index : part) {
            places[index] << common;
        }
        addPlaces(names, part, places);
        rest = rest.subspan(part.size());
    }
}

}  // namespace

QList<TellingPlaces> tellingPlaces(const QStringList& names) {
    std::vector<qsizetype> order = indicesBelow(names.size());
    std::ranges::sort(order, {}, [&](qsizetype index) -> const QString& { return names[index]; });
    QList<TellingPlaces> places(names.size());
    if (!order.empty()) {
        addPlaces(names, order, places);
    }
    return places;
}

QString elidedAround(const QString& name, const TellingPlaces& places, const QFontMetrics& metrics, int width) {
    constexpr QChar kEllipsis(0x2026);
    if (name.size() > kLongestName || metrics.horizontalAdvance(name) <= width ||
        std::ranges::any_of(name, [](QChar letter) { return letter.isSurrogate(); })) {
        return metrics.elidedText(name, Qt::ElideMiddle, width);
    }
    // What follows a place says more than what the names have in common before it. The end counts least.
    const auto distanceOf = [&](qsizetype at) {
        qsizetype distance = std::min(at, 3 * (name.size() - at) + 6);
        for (const qsizetype place : places) {
            distance = std::min(distance, at >= place ? at - place : 2 * (place - at));
        }
        return distance;
    };
    std::vector<qsizetype> order = indicesBelow(name.size());
    std::ranges::stable_sort(order, std::greater(), distanceOf);
    std::vector<bool> isCut(name.size());
    QString text;
    for (const qsizetype cut : order) {
        isCut[cut] = true;
        text.clear();
        for (qsizetype at = 0; at < name.size(); ++at) {
            const bool isAlone = (at == 0 || !isCut[at - 1]) && (at + 1 == name.size() || !isCut[at + 1]);
            if (!isCut[at] || isAlone) {
                text += name[at];
            } else if (!text.endsWith(kEllipsis)) {
                text += kEllipsis;
            }
        }
        if (metrics.horizontalAdvance(text) <= width) {
            break;
        }
    }
    return text;
}

}  // namespace tileplan::ui
