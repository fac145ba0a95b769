#pragma once

#include "capture/format/tally.hpp"
#include "tools/record/destination.hpp"
#include "tools/record/inspector.hpp"
#include "tools/record/replay.hpp"

namespace clport {

/// Turns a capture into a project.
class Recording {
public:
    /// Works out the programs, and writes nothing yet.
    Recording(const Capture& capture, const Strings& command);

    std::size_t program_count() const { return programs_.size(); }

    void write(Destination& destination, const Tally& tally);
    /// Runs each written case on the device that gave it, and marks those that give other values there.
    void replay(Destination& destination);

    /// Such as "2 programs and 5 launches".
    std::string counts() const;
    /// One sentence for each thing that was left out or marked.
    const Strings& notes() const { return notes_; }

private:
    struct NamedProgram {
        std::string name;
        RecordedProgram program;
    };
    struct WrittenCase {
        std::string file;
        RecordedCase content;
        CapturedDevice device;
    };

    void add_program(const CapturedProgram& captured, const UserFiles& user_files);
    void write_case(const CapturedLaunch& launch, const NamedProgram& program, Destination& destination);
    void note_miss(const std::string& file, const Miss& miss, Destination& destination);
    void write_project_file(Destination& destination) const;
    /// The table of the user's files that the programs came from, by which a check notices that they have changed.
    std::string recorded_from_text(const fs::path& folder) const;

    const Capture& capture_;
    const Strings& command_;
    const std::vector<CapturedKernel> kernels_;
    Inspector inspector_;
    std::vector<NamedProgram> programs_;
    /// By a captured program's id, and by a recorded one's fingerprint, the index in `programs_`.
    std::map<std::string, std::size_t> index_of_;
    std::set<std::string> program_names_;
    std::map<std::string, int> launch_numbers_;
    std::vector<WrittenCase> cases_;
    /// The sources whose strings seem to hold what no file gave.
    Strings hosts_;
    Strings notes_;
};

} // namespace clport
