#include "ui/document/selection.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "ui/document/document.h"

namespace tileplan::ui {

Selection::Selection(Document& document, QObject* parent) : QObject(parent), document_(document) {
    connect(&document, &Document::opened, this, [this] {
        pool_ = kNoPool;
        problem_ = -1;
        take({});
    });
    connect(&document, &Document::kernelChanged, this, &Selection::findStoragesAgain);
    connect(&document, &Document::planChanged, this, [this] {
        endPreview(Preview::Proposal);
        endPreview(Preview::Glance);
        findProblemAgain();
    });
    connect(&document, &Document::lateProblemsChanged, this, &Selection::findProblemAgain);
}

void Selection::select(std::vector<StorageId> storages) {
    if (storages != storages_) {
        problem_ = -1;
        take(std::move(storages));
    }
}

void Selection::selectProblem(int index, std::vector<StorageId> storages) {
    if (index < 0 || index >= std::ssize(document_.outcome().diagnostics)) {
        return;
    }
    problem_ = index;
    diagnostic_ = document_.outcome().diagnostics[static_cast<std::size_t>(index)];
    if (diagnostic_.pool != kNoPool) {
        pool_ = diagnostic_.pool;
    }
    take(storages.empty() ? diagnostic_.storages : std::move(storages));
    emit problemSelected(index);
}

void Selection::selectPool(PoolId pool) {
    pool_ = pool;
    emit changed();
}

void Selection::showPreview(Preview kind, const std::vector<Change>& changes) {
    RulerPreview preview{.plan = applyChanges(document_.kernel(), document_.plan(), changes), .arrows = true};
    preview.outcome = solve(document_.kernel(), preview.plan);
    preview.comparison = document_.comparisonFor(preview.outcome);
    (kind == Preview::Glance ? glance_ : proposal_) = std::move(preview);
    emit previewChanged();
}

void Selection::endPreview(Preview kind) {
    if (std::optional<RulerPreview>& preview = kind == Preview::Glance ? glance_ : proposal_) {
        preview.reset();
        emit previewChanged();
    }
}

void Selection::take(std::vector<StorageId> storages) {
    storages_ = std::move(storages);
    names_.clear();
    for (const StorageId id : storages_) {
        const Storage& storage = document_.kernel().storages[static_cast<std::size_t>(id)];
        names_.push_back(storage.name);
        if (storage.pool != kNoPool) {
            pool_ = storage.pool;
        }
    }
    emit changed();
}

void Selection::findStoragesAgain() {
    const Kernel& kernel = document_.kernel();
    std::unordered_map<std::string_view, StorageId> ids;
    for (const Storage& storage : kernel.storages) {
        ids.emplace(storage.name, static_cast<StorageId>(&storage - kernel.storages.data()));
    }
    std::vector<StorageId> found;
    for (const std::string& name : names_) {
        if (const auto entry = ids.find(name); entry != ids.end()) {
            found.push_back(entry->second);
        }
    }
    if (pool_ >= std::ssize(kernel.pools)) {
        pool_ = kNoPool;
    }
    problem_ = -1;
    glance_.reset();
    proposal_.reset();
    take(std::move(found));
}

void Selection::findProblemAgain() {
    if (problem_ < 0) {
        return;
    }
    const std::vector<Diagnostic>& all = document_.outcome().diagnostics;
    const auto same = std::ranges::find_if(all, [this](const Diagnostic& other) {
        return other.code == diagnostic_.code && other.where == diagnostic_.where &&
               (other.code != Code::MissingWait || other.steps == diagnostic_.steps) &&
               std::ranges::is_permutation(other.storages, diagnostic_.storages);
    });
    const int index = same == all.end() ? -1 : static_cast<int>(same - all.begin());
    if (index != problem_) {
        problem_ = index;
        emit changed();
    }
}

}  // namespace tileplan::ui
