#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/cmake_lists.h"
#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/frontend/cpp/variant.h"
#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// A template that is offered as a kernel, and for whose parameters nothing gives values.
struct OpenTemplate {
    std::string name;
    Place place;
    std::vector<std::string> missing;
};

/// A file, compiled for one target and one set of defines.
struct Compilation {
    Sources sources;
    Unit unit;
    DefinedNames names;
    BuildSettings build;
    /// Those of the compiler's command line.
    Defines macros;
    std::string target;
    /// The target that the build names, if it is none of ours.
    std::string foreignTarget;
    /// It has a `__global__` function.
    bool hasEntry = false;
    /// As Settler::isOutOfTime(). Other variants then take its repairs, and try no more.
    bool isOutOfTime = false;
    std::vector<OpenTemplate> openTemplates;
    /// For code that asks `#if` which core it runs on: the same, compiled for a cube core.
    std::shared_ptr<const Compilation> ofCube;

    /// For a Variant: the parts of it that made a difference. With no key, also the keys that its template takes.
    VariantUse asked;
    std::vector<TilingKey> legalKeys;
    /// The templates whose arguments the key has given.
    std::vector<Definition> keyedEntries;
};

bool isKernel(const std::vector<std::string>& annotations);

/// Throws InputError or Cancelled.
Compilation compile(const SourceFile& file, const ReadRequest& request, const std::stop_token& stop,
                    const Variant* variant = nullptr);

}  // namespace tileplan::ascend_c
