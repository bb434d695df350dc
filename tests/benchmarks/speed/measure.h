#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace tileplan::bench {

/// In milliseconds.
inline constexpr double kFrame = 1000.0 / 60;

/// Wall-clock milliseconds.
double timeOf(const std::function<void()>& work);
double percentile(std::vector<double> samples, double share);

/// Runs the two in turn `rounds` times, so that both meet the same load, and gives each one's median.
std::pair<double, double> sideBySide(int rounds, const std::function<void()>& first,
                                     const std::function<void()>& second);

/// Runs a program to its end. Throws unless it exits with a verdict.
void run(const std::filesystem::path& program, const std::vector<std::string>& arguments);

/// One line of the result table.
void report(const std::string& what, const std::string& figures, double ratio, const std::string& goal, bool met);

/// The path of a kernel of the size that authors write.
std::string usualKernel();

enum class Pins { Few, AllOnOneAddress };

/// A TileLang kernel whose UB buffers b0, b1, … fill two thirds of the pool, each allocated on a line of its own.
std::string kernelOf(int buffers, Pins pins);

void measureCore();
void measurePrograms();
void measureGrowth();
void measureStart();
/// `folder` is an unpacked bundle.
void measureStartOfBundle(const std::string& folder);
void measureDrags();
void measureSizes();
void measureFolders();
/// These take any kernel.
void measureDragIn(const std::string& file, const std::string& buffer);
void measureCheckOf(const std::string& file);
void measureSizesOf(const std::string& file, const std::string& knob);
void measureLongDay();

}  // namespace tileplan::bench
