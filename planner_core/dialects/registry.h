#pragma once

#include "planner_core/dialects/dialect.h"

namespace tileplan {

const std::vector<const Dialect*>& allDialects();
/// Those that can state a layout, and so can be designed for and exported to. A new design is for the first.
std::vector<const Dialect*> pinningDialects();
/// Throws InputError, which lists the dialects, if there is none of that name.
const Dialect& dialectNamed(std::string_view name);

/// Parses a file in the named dialect, or else in whichever it is written. Throws InputError, ForeignFile or Cancelled.
std::shared_ptr<const Program> openProgram(SourceFile file, const std::stop_token& stop = {},
                                           std::string_view dialect = {});

bool isPythonName(const std::filesystem::path& file);
/// Whether a file of this name is in a language that some dialect is written in.
bool isSourceName(const std::filesystem::path& file);
/// False if no dialect for its language sees a sign of a kernel in the text.
bool mayHoldKernel(const std::filesystem::path& file, std::string_view text);
/// For an operator's folder, or a file in it that has no kernel: its kernels' files. Else just the path. May throw
/// InputError.
std::vector<std::filesystem::path> filesMeantBy(const std::filesystem::path& path, std::string_view target = {});

/// As Program::kernels, but throws InputError, naming the file, if there are none.
std::vector<KernelEntry> requireKernels(const Program& program, const ReadRequest& request,
                                        const std::stop_token& stop = {});

/// The name of the kernel that the request means. Throws InputError, naming the file, if it has no kernel, none of
/// that name, or several when the request names none.
std::string chooseKernel(const Program& program, ReadRequest request, const std::stop_token& stop = {});

/// As Program::read, after chooseKernel(). It reads one of the file's calls; check() judges them all.
std::shared_ptr<const Kernel> readKernel(const Program& program, ReadRequest request, const std::stop_token& stop = {});

}  // namespace tileplan
