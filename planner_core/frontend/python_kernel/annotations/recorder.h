#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

namespace tileplan::annotations {

/// Watches the evaluation of one launch, and notes where its buffers get their names and where its annotations stand.
class Recorder {
public:
    /// The reader's own number, from 0, for the storage that a buffer, a view or a scale-factor handle stands for.
    /// Negative for any other value, slices included.
    using Identify = std::function<int(py::Value)>;

    /// `tree` is the file that may be written, and `launch` the call that starts the launch.
    Recorder(std::shared_ptr<const py::Tree> tree, const py::Node* launch, Identify identify);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Inside the call that allocates `buffer`, once Identify knows it.
    void allocated(py::Interpreter& in, py::Value buffer);
    /// Inside each annotation call, whatever its argument is. `function` is like "annotate_buffer_offsets".
    void annotated(py::Interpreter& in, AnnotationKind subject, std::string_view function, py::Value map);
    /// After each statement inside the launch.
    void executed(py::Interpreter& in, const py::Node& statement);

    /// Kernel::sourceMap. `storages` gives, for each of the reader's numbers, its index in Kernel::storages or
    /// kNoStorage. Needs no Interpreter, and is called once.
    std::shared_ptr<const SourceMap> finish(std::span<const StorageId> storages);

private:
    class Notes;
    std::unique_ptr<Notes> notes_;
};

}  // namespace tileplan::annotations
