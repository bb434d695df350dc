#include <QComboBox>
#include <QTest>
#include <array>
#include <map>
#include <random>

#include <fmt/ranges.h>

#include "planner_core/formats/plan_file.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"

using namespace tileplan;
using test::Editor;
namespace fs = std::filesystem;

namespace {

using Pins = std::map<std::string, Bytes>;

Pins pinsOf(const Edits& edits) {
    Pins pins;
    for (const auto& [name, edit] : edits) {
        pins[name] = edit.offset.value_or(-1);
    }
    return pins;
}

/// Plays a user and the programs around them, and keeps its own account of where the user's pins must be. The file has
/// two kernels with the same buffers; the user works on the first, which has the larger ones.
class FileMonkey {
public:
    FileMonkey(Editor& editor, unsigned seed) : e_(editor), random_(seed) { e_.openText("k.py", sourceText()); }

    /// Returns what it did.
    const char* act() {
        struct Deed {
            const char* name;
            void (FileMonkey::*run)();
        };
        static constexpr std::array kDeeds{Deed{"pin", &FileMonkey::pin},
                                           Deed{"pin", &FileMonkey::pin},
                                           Deed{"pin", &FileMonkey::pin},
                                           Deed{"save", &FileMonkey::save},
                                           Deed{"write", &FileMonkey::write},
                                           Deed{"rename", &FileMonkey::rename},
                                           Deed{"answer", &FileMonkey::answer},
                                           Deed{"answer", &FileMonkey::answer},
                                           Deed{"reopen", &FileMonkey::reopen},
                                           Deed{"switch branch", &FileMonkey::switchBranch},
                                           Deed{"spoil", &FileMonkey::spoilForAMoment},
                                           Deed{"change the plan", &FileMonkey::changePlan}};
        const Deed& deed = kDeeds.at(below(kDeeds.size()));
        (this->*deed.run)();
        return deed.name;
    }

    /// Empty if all is as it must be.
    QString fault() const {
        if (e_.document.kernel().name != shownName_ || e_.block("a").bytes != kSize) {
            return "another kernel is shown";
        }
        if (pinsOf(e_.document.edits()) != edits_) {
            return ui::qs(fmt::format("the edits are {}, and the user's {}", pinsOf(e_.document.edits()), edits_));
        }
        if (test::readBytes(source()) != sourceText()) {
            return "the source is not what was written";
        }
        if (planPins_ && pinsOf(openProject(plan()).edits) != *planPins_) {
            return "the plan file is not what was saved";
        }
        if (isWaiting() != (e_.lookFor("whichKernel") != nullptr)) {
            return "the question which kernel is meant is missing, or needless";
        }
        const bool safe = planPins_ ? *planPins_ == edits_ : shownPins() == shownSourcePins_;
        return safe || e_.window.isWindowModified() ? "" : "unsaved edits count as saved";
    }

private:
    static constexpr Bytes kSize = 16 * kKiB;

    std::size_t below(std::size_t limit) { return random_() % limit; }
    fs::path source() const { return e_.folder.path() / "k.py"; }
    fs::path plan() const { return e_.folder.path() / "p.tileplan"; }
    bool isWaiting() const { return shownName_ != names_[0]; }

    std::string sourceText() const {
        const std::string pins = fmt::format("a: {}, b: {}", sourcePins_.at("a"), sourcePins_.at("b"));
        return test::replaced(test::pairedKernel(names_[0], 4), "a: 0, b: 32768", pins) +
               test::pairedKernel(names_[1], 2);
    }

    Pins shownPins() const {
        Pins pins = shownSourcePins_;
        for (auto& [buffer, offset] : pins) {
            offset = edits_.contains(buffer) ? edits_.at(buffer) : offset;
        }
        return pins;
    }

    /// The two buffers have a half of the pool each, so that every plan is accepted.
    Bytes somePlace(const std::string& buffer) { return (below(6) + (buffer == "a" ? 0 : 6)) * kSize; }

    void changeSource() {
        test::writeBytes(source(), sourceText());
        e_.press("F5");
        shownSourcePins_ = isWaiting() ? shownSourcePins_ : sourcePins_;
    }

    void pin() {
        const std::string buffer = below(2) == 0 ? "a" : "b";
        const Bytes offset = somePlace(buffer);
        Pins edits = edits_;
        edits[buffer] = offset;
        // To put it back where the source has it is how a user drops an edit.
        if (offset == shownSourcePins_.at(buffer)) {
            edits.erase(buffer);
        }
        // Back at what was saved, the editor may take the other's change at any moment.
        if (offset != shownPins().at(buffer) && !(changedOutside_ && edits == pinsBeforeChange_)) {
            e_.pinAt(buffer, offset);
            edits_ = edits;
        }
        begun_ = begun_ || !edits_.empty();
    }

    void save() {
        if (planPins_) {
            e_.press("Ctrl+S");
        } else {
            e_.press("Ctrl+Shift+S");
            e_.pickFile(plan());
        }
        finishSave();
    }

    void finishSave() {
        begun_ = true;
        if (e_.lookFor("planConflict") == nullptr) {
            // Saved without a question, which fault() allows only if nobody else's change was there.
            planPins_ = changedOutside_ ? planPins_ : edits_;
        } else if (below(2) == 0) {
            e_.click("cancel");
        } else {
            e_.click("overwrite");
            planPins_ = edits_;
            changedOutside_ = false;
        }
    }

    void write() {
        if (isWaiting() || shownPins() == sourcePins_) {
            return;
        }
        const bool savesToo = planPins_ && e_.window.isWindowModified();
        e_.press("Ctrl+Shift+W Return");
        shownSourcePins_ = sourcePins_ = shownPins();
        if (savesToo) {
            finishSave();
        } else if (!planPins_) {
            edits_.clear();
        }
    }

    void rename() {
        // Back to the name that the editor waits for, now and then.
        const std::size_t which = below(2);
        names_.at(which) = which == 0 && isWaiting() && below(2) == 0 ? shownName_ : "k" + std::to_string(++serial_);
        shownName_ = begun_ ? shownName_ : names_[0];
        changeSource();
    }

    void answer() {
        if (isWaiting()) {
            e_.find<QComboBox>("candidates")->setCurrentText(ui::qs(names_[0]));
            e_.click("moveEdits");
            shownName_ = names_[0];
            shownSourcePins_ = sourcePins_;
        }
    }

    void reopen() {
        if (planPins_ && !e_.window.isWindowModified() && !isWaiting()) {
            e_.press("Ctrl+O");
            e_.pickFile(plan());
        }
    }

    /// The other branch may have just the user's pins.
    void switchBranch() {
        sourcePins_ = below(2) == 0 ? shownPins() : Pins{{"a", somePlace("a")}, {"b", somePlace("b")}};
        changeSource();
    }

    void spoilForAMoment() {
        if (below(2) == 0) {
            fs::remove(source());
        } else {
            test::writeBytes(source(), "<<<<<<< HEAD\n");
        }
        e_.press("F5");
        changeSource();
    }

    /// With an edit that no earlier version had.
    void changePlan() {
        if (!planPins_ || isWaiting()) {
            return;
        }
        const bool edited = e_.window.isWindowModified();
        pinsBeforeChange_ = changedOutside_ ? pinsBeforeChange_ : *planPins_;
        Project project = openProject(plan());
        project.edits["other" + std::to_string(++serial_)] = {.setsOffset = true, .offset = 0};
        test::writeBytes(plan(), formatPlanFile(project, plan()));
        planPins_ = pinsOf(project.edits);
        changedOutside_ = edited;
        edits_ = edited ? edits_ : *planPins_;
        e_.press("F5");
    }

    Editor& e_;
    std::mt19937 random_;
    int serial_ = 0;
    std::array<std::string, 2> names_{"forward", "backward"};
    std::string shownName_ = names_[0];
    Pins sourcePins_{{"a", 0}, {"b", 6 * kSize}};
    /// While the editor waits, those from before.
    Pins shownSourcePins_ = sourcePins_;
    Pins edits_;
    /// Nothing until there is a plan file.
    std::optional<Pins> planPins_;
    bool changedOutside_ = false;
    Pins pinsBeforeChange_;
    /// The user has done something.
    bool begun_ = false;
};

}  // namespace

/// TILEPLAN_MONKEY_SEED and TILEPLAN_MONKEY_STEPS give other and longer runs.
class FileMonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void noEditIsLostOrMoved() {
        const int asked = qEnvironmentVariableIntValue("TILEPLAN_MONKEY_STEPS");
        for (int run = 0; run < 3; ++run) {
            Editor e;
            FileMonkey monkey(e, static_cast<unsigned>(3 * qEnvironmentVariableIntValue("TILEPLAN_MONKEY_SEED") + run));
            QStringList done;
            for (int step = 0; step < (asked > 0 ? asked : 50); ++step) {
                done.append(monkey.act());
                const QString fault = monkey.fault();
                QVERIFY2(fault.isEmpty(), qPrintable(fault + ", after: " + done.join(", ")));
            }
        }
    }

private:
    test::PrivateSettings settings_;
};

TILEPLAN_SUITE(FileMonkeyTest)
#include "file_monkey_test.moc"
