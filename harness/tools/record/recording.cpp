#include "tools/record/recording.hpp"

#include "formats/source/source_text.hpp"
#include "formats/toml/toml_file.hpp"
#include "tools/record/choice.hpp"
#include "tools/record/joining.hpp"
#include "tools/record/left_out.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

bool is_taken_in(const CapturedProgram& part, const std::vector<CapturedProgram>& all) {
    return std::ranges::any_of(all, [&](const CapturedProgram& whole) {
        return !whole.is_part &&
               std::ranges::all_of(part.units, [&](const CapturedUnit& unit) { return contains(whole.units, unit); });
    });
}

std::string folder_of(const std::string& program) {
    return "programs/" + program;
}

} // namespace

Recording::Recording(const Capture& capture, const Strings& command)
    : capture_(capture), command_(command), kernels_(capture.kernels()) {
    const std::vector<CapturedProgram> all = capture.programs();
    notes_ = without_source(all, kernels_);
    if (all.empty())
        return;
    const UserFiles user_files(all, command);
    const CaptureSettings settings = capture.settings();
    for (const CapturedProgram& captured : all) {
        if (is_excluded(captured, kernels_, settings))
            add_once(notes_, "left out as excluded: " + program_title(captured, kernels_));
        else if (captured.made_from.empty() && (!captured.is_part || !is_taken_in(captured, all)))
            add_program(captured, user_files);
    }
}

void Recording::add_program(const CapturedProgram& captured, const UserFiles& user_files) {
    const bool failed = capture_.failed_to_build(captured.id);
    try {
        // Where the link failed, a clash may be the very fault.
        RecordedProgram program =
            failed ? lay_out(captured, user_files, {}).program : lay_out_joined(captured, user_files, inspector_);
        if (std::ranges::any_of(program.files, [](const auto& file) { return file.second.origin.empty(); }))
            append(hosts_, user_files.hosts_defining(kernels_of(captured, kernels_)));
        const auto [known, is_new] = index_of_.try_emplace(program.fingerprint(), programs_.size());
        if (is_new) {
            const std::string name = suggested_name(program, kernels_of(captured, kernels_));
            programs_.push_back({unique_name(name, program_names_), std::move(program)});
        }
        index_of_[captured.id] = known->second;
        if (failed)
            add_once(notes_, fmt::format("the program {} did not build in the application either",
                                         programs_[known->second].name));
    } catch (const std::runtime_error& error) {
        notes_.push_back(fmt::format("left out: {}, because {}", program_title(captured, kernels_), error.what()));
    }
}

void Recording::write(Destination& destination, const Tally& tally) {
    destination.remove_earlier_recording();
    for (const auto& [name, program] : programs_) {
        for (const auto& [file_name, file] : program.files)
            destination.write(folder_of(name) + "/" + file_name, file.content);
    }
    std::vector<CapturedLaunch> launches = capture_.launches();
    if (capture_.settings().keeps_smallest)
        launches = smallest_launches(
            launches, [&](const std::string& id) { return index_of_.contains(id) ? index_of_.at(id) : SIZE_MAX; });
    for (const CapturedLaunch& launch : launches) {
        if (const auto index = index_of_.find(launch.kernel.program); index != index_of_.end())
            write_case(launch, programs_[index->second], destination);
    }
    std::vector<CapturedKernel> kernels = kernels_;
    std::erase_if(kernels, [&](const CapturedKernel& kernel) { return !index_of_.contains(kernel.program); });
    append(notes_, launches_left_out(capture_.settings(), kernels, launches, tally));
    write_project_file(destination);
}

void Recording::write_case(const CapturedLaunch& launch, const NamedProgram& program, Destination& destination) {
    // Kernels of one name in several programs share one series of numbers, so that each case has a name of its own.
    const std::string kernel = plain_name(launch.kernel.name);
    const std::string name = fmt::format("{}-{}", kernel, ++launch_numbers_[lower(kernel)]);
    RecordedCase content = case_heading(launch, program.name);
    try {
        if (content.skip.empty()) {
            const DataWriter write_data = [&](const std::string& file, std::string_view bytes) {
                destination.write(fmt::format("cases/{}/{}", name, file), bytes);
                return fmt::format("{}/{}", name, file);
            };
            add_data(content, launch, inspector_.signature(program.program, launch),
                     read_bytes(capture_.data_file(launch), UINTMAX_MAX), write_data);
        }
    } catch (const CannotReplay& obstacle) {
        content.skip = obstacle.what();
    }
    if (!content.skip.empty())
        notes_.push_back(fmt::format("the launch {} is skipped: {}", name, content.skip));
    cases_.push_back({fmt::format("cases/{}.case.toml", name), content, launch.device});
    destination.write(cases_.back().file, content.text());
}

void Recording::replay(Destination& destination) {
    std::map<const Device*, Strings> files_by_device;
    for (const WrittenCase& written : cases_) {
        if (!written.content.skip.empty())
            continue;
        if (const Device* device = inspector_.installed(written.device))
            files_by_device[device].push_back(written.file);
        else
            add_once(notes_, fmt::format("no launch was tried again on {}, since 'clport devices' does not list it",
                                         written.device.name));
    }
    for (const auto& [device, files] : files_by_device) {
        std::map<std::string, Miss> misses;
        try {
            misses = replay_cases(destination.folder(), files, *device);
        } catch (const InputError& refusal) {
            // The recording stands, and so does the application's exit status.
            notes_.push_back(fmt::format("no launch was tried again on {}: {}", device->name, refusal.what()));
        }
        for (const auto& [file, miss] : misses)
            note_miss(file, miss, destination);
    }
    write_project_file(destination);
}

void Recording::note_miss(const std::string& file, const Miss& miss, Destination& destination) {
    const std::string name = fs::path(file).stem().stem().string();
    if (!miss.gave_other_values) {
        notes_.push_back(fmt::format("the launch {} does not pass on its own device: {}", name, miss.cause));
        return;
    }
    RecordedCase& content = std::ranges::find(cases_, file, &WrittenCase::file)->content;
    content.skip = "it does not repeat on its own device, so it may race or read what was never set";
    notes_.push_back(fmt::format("the launch {} is skipped: {}", name, content.skip));
    destination.write(file, content.text());
}

void Recording::write_project_file(Destination& destination) const {
    std::string text =
        toml_comment("Written by clport record, from: " + fs::path(command_.front()).filename().string());
    text += toml_comment(fmt::format("A later recording replaces this file and the cases. State your changes in {}.",
                                     changes_file_name));
    for (const std::string& note : notes_)
        text += toml_comment("- " + note);
    text += "\nformat = 1\n";
    for (const auto& [name, program] : programs_)
        text += "\n" + entry_text(program, name, folder_of(name));
    destination.write("clport.toml", text + recorded_from_text(destination.folder()));
}

std::string Recording::recorded_from_text(const fs::path& folder) const {
    std::set<std::string> files(hosts_.begin(), hosts_.end());
    for (const auto& [name, program] : programs_) {
        for (const auto& [file_name, file] : program.files)
            files.insert(file.origin);
    }
    // A script that holds kernels in its strings.
    for (const std::string& word : command_) {
        if (const std::string text = text_or_nothing(word);
            !contains(text, std::string(1, '\0')) && (has_word(text, "__kernel") || has_word(text, "kernel void")))
            files.insert(normal_path(word));
    }
    std::string text;
    for (const std::string& file : files) {
        // Within the working folder the name is relative, so that it holds in another checkout.
        const std::string name = relative_name(file).starts_with("..") || relative_name(folder).starts_with("..")
                                     ? file
                                     : relative_name(file, folder);
        if (std::error_code ignored; fs::is_regular_file(file, ignored) && printable(name) == name)
            text += fmt::format("{} = {}\n", toml_string(name), toml_string(hash_of_lines(file)));
    }
    return text.empty() ? "" : "\n[recorded_from]\n" + text;
}

std::string Recording::counts() const {
    const auto kept = std::ranges::count_if(cases_, [](const WrittenCase& one) { return one.content.skip.empty(); });
    return fmt::format("{} and {}", counted(programs_.size(), "program"), launches_in_words(kept));
}

} // namespace clport
