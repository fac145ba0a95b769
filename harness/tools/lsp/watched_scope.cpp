#include "tools/lsp/watched_scope.hpp"

#include "formats/embedded/pieces.hpp"
#include "formats/embedded/stated_pieces.hpp"
#include "formats/source/source_text.hpp"
#include "model/json.hpp"

namespace clport::lsp {
namespace {

constexpr Clock::duration pause_in_typing = std::chrono::milliseconds(700);
/// A keystroke has to wait for a survey's scan, so a slow one takes a pause of this many times its length.
constexpr int pauses_per_survey = 10;
/// Diagnostics are sent after each batch.
constexpr std::size_t batch_size = 16;

bool is_configuration(const fs::path& file) {
    return lower(file.extension().string()) == ".toml";
}

Strings programs_held_by(const std::string& file) {
    try {
        return holds_programs(file) ? embedded::programs_in(file) : Strings();
    } catch (const InputError&) {
        // The survey says why.
        return {file};
    }
}

/// What a survey can change of a program without a change in any file that it uses.
std::string identity_of(const Program& program) {
    return json_text(Json::array({embedded::pieces_of(program), program.name, program.variant, program.options,
                                  program.holes, program.assumptions, program.lack}));
}

bool lacks_configuration(const Check& check) {
    return std::ranges::count(check.findings, "needs-configuration", &Finding::rule) > 0;
}

bool shares_struct(const Check& check) {
    return check.stage == Stage::layout && (!check.layouts.empty() || !check.findings.empty());
}

/// While it lives, the session sees the slice's texts.
class SliceScope {
public:
    SliceScope(Session& session, const Slice& slice) : session_(session), slice_(slice) {
        for (const auto& [file, text] : slice.texts)
            session.set_unsaved(file, text);
    }
    SliceScope(const SliceScope&) = delete;
    SliceScope& operator=(const SliceScope&) = delete;
    ~SliceScope() {
        for (const auto& [file, text] : slice_.texts)
            session_.set_unsaved(file,
                                 unsaved_text(file) != nullptr ? std::optional(*unsaved_text(file)) : std::nullopt);
    }

private:
    Session& session_;
    const Slice& slice_;
};

} // namespace

void WatchedScope::set_open_files(Strings files) {
    needs_survey_ |= !std::ranges::includes(open_files_, files);
    if (files != open_files_)
        survey_time_ = Clock::now();
    open_files_ = std::move(files);
}

void WatchedScope::renew(const std::string& file, const std::optional<std::string>& before) {
    const std::string after = before ? text_or_nothing(file) : "";
    for (std::size_t index = 0; index < known_.size(); ++index) {
        if (!uses(index, file))
            continue;
        Known& known = known_[index];
        std::optional<EarlierChecks> earlier = std::move(known.earlier);
        if (!earlier && known.age != Age::outdated)
            earlier.emplace(file, known.checks);
        if (before && earlier && earlier->edited().file == file)
            earlier->follow_edit(*before, after);
        else
            earlier.reset();
        known = {.was_edited = true, .checks = std::move(known.checks), .earlier = std::move(earlier)};
        // Their lines may have moved. Those in other files stay until the check, so that they do not flicker.
        for (Check& check : known.checks)
            drop_findings(check, [&](const Finding& finding) { return finding.place.file == file; });
    }
    needs_survey_ |= needs_survey_after_edit(file);
}

bool WatchedScope::needs_survey_after_edit(const std::string& file) const {
    if (mistake_ && mistake_->place().file == file)
        return true;
    if (is_configuration(file))
        return true;
    const auto held = held_.find(file);
    return held != held_.end() && held->second != programs_held_by(file);
}

void WatchedScope::await_pause() {
    survey_time_ = Clock::now() + std::max(pause_in_typing, pauses_per_survey * survey_.scan_length);
}

void WatchedScope::take(Change change, const std::string& file) {
    is_typing_ = change == Change::edited;
    if (change == Change::edited || change == Change::opened)
        latest_file_ = file;
    if (change == Change::saved)
        saved_files_.insert(file);
    else if (change == Change::edited)
        saved_files_.erase(file);
    if (!is_typing_)
        survey_time_ = Clock::now();
    else if (survey_time_ || std::ranges::any_of(known_, &Known::was_edited))
        await_pause();
    // Not every editor tells of the files that other programs write, and a target's file is no program's own.
    for (Known& known : known_) {
        if (!is_typing_ || is_configuration(file))
            known.age = std::max(known.age, Age::doubtful);
    }
}

std::optional<Task> WatchedScope::next_task() const {
    if (needs_survey_)
        return Task::needed_survey;
    if (!next_programs(Task::outdated_check).empty())
        return Task::outdated_check;
    if (survey_time_ && *survey_time_ <= Clock::now())
        return Task::routine_survey;
    for (const Task task : {Task::routine_check, Task::simulation}) {
        if (!next_programs(task).empty())
            return task;
    }
    return std::nullopt;
}

/// Those of the file that is being edited come first, and then those of other open files.
std::vector<std::size_t> WatchedScope::next_programs(Task task) const {
    std::map<int, std::vector<std::size_t>> by_rank;
    for (std::size_t index = 0; index < known_.size(); ++index) {
        const std::string& source = survey_.subject(index).program.sources.back();
        const bool is_due = task == Task::simulation       ? known_[index].wants_simulation
                            : task == Task::outdated_check ? known_[index].age == Age::outdated
                                                           : known_[index].age == Age::doubtful;
        if (is_due)
            by_rank[source == latest_file_ ? 0 : contains(open_files_, source) ? 1 : 2].push_back(index);
    }
    if (by_rank.empty())
        return {};
    auto& [rank, programs] = *by_rank.begin();
    // One user is enough for a first word on a header.
    const bool is_alone = task == Task::simulation || (rank > 0 && is_awaited(latest_file_));
    programs.resize(std::min(programs.size(), is_alone ? 1 : batch_size));
    return programs;
}

void WatchedScope::carry_out(Task task, const std::stop_token& stop) {
    if (task == Task::needed_survey || task == Task::routine_survey)
        survey(stop);
    else if (task == Task::simulation)
        simulate(next_programs(task).front(), stop);
    else
        check(next_programs(task), stop);
    if (task == Task::outdated_check && is_typing_ && survey_time_)
        await_pause();
}

Settings WatchedScope::settings_for(Stage stage) const {
    Settings settings = settings_;
    // As the only stage, the simulator would overrule the project file's `simulate`.
    settings.stages = {Stage::lint, stage};
    settings.no_devices = stage != Stage::simulate;
    return settings;
}

void WatchedScope::survey(const std::stop_token& stop) {
    try {
        for (const std::string& file : open_files_)
            held_[file] = programs_held_by(file);
        Survey found = survey_scope(scope_, open_files_, session_, settings_for(Stage::layout), stop,
                                    needs_survey_ ? &survey_ : nullptr);
        std::multimap<std::string, std::size_t> earlier;
        for (std::size_t index = 0; index < known_.size(); ++index)
            earlier.emplace(identity_of(survey_.subject(index).program), index);
        std::vector<Known> known(found.files.size());
        for (std::size_t index = 0; index < known.size(); ++index) {
            if (const auto same = earlier.extract(identity_of(found.subject(index).program))) {
                known[index] = std::move(known_[same.mapped()]);
                found.files[index].merge(survey_.files[same.mapped()]);
            }
        }
        survey_ = std::move(found);
        known_ = std::move(known);
        mistake_.reset();
    } catch (const std::exception& error) {
        mistake_ = as_input_error(error);
    }
    for (std::size_t index = 0; index < known_.size(); ++index) {
        known_[index].was_edited = false;
        if (known_[index].is_provisional)
            known_[index].age = std::max(known_[index].age, Age::doubtful);
        known_[index].wants_simulation |=
            settings_.simulate != false &&
            std::ranges::any_of(saved_files_, [&](const std::string& file) { return uses(index, file); });
    }
    simulator_survey_.reset();
    needs_survey_ = false;
    survey_time_.reset();
    if (!survey_.is_partial || mistake_)
        saved_files_.clear();
    else if (is_typing_)
        await_pause();
    else
        survey_time_ = Clock::now();
}

Checked WatchedScope::run_checks(const Plan& plan, Stage stage, const std::stop_token& stop) {
    Settings settings = settings_for(stage);
    // A half-typed text is never seen again.
    settings.no_cache |= is_typing_ && survey_time_;
    return check_programs(plan, session_, settings, stop);
}

bool WatchedScope::check_slice(std::size_t program, const std::stop_token& stop) {
    Known& known = known_[program];
    const Program& whole = survey_.subject(program).program;
    // Expectations and fingerprints are of the whole text.
    if (!is_typing_ || known.age != Age::outdated || !known.earlier || !whole.expected_rules.empty() ||
        !settings_.baseline.empty())
        return false;
    const std::optional<Slice> slice =
        slice_around(known.earlier->edited(), survey_.files[program], whole.options.macros);
    if (!slice)
        return false;
    Plan plan = part_of(survey_.plan, {program});
    std::erase_if(plan.jobs, [](const Job& job) { return job.check.stage != Stage::lint; });
    const SliceScope scope(session_, *slice);
    known.checks = known.earlier->renewed(*slice, run_checks(plan, Stage::layout, stop).by_program.front());
    known.age = Age::current;
    known.is_provisional = true;
    return true;
}

void WatchedScope::check(std::vector<std::size_t> programs, const std::stop_token& stop) {
    std::erase_if(programs, [&](std::size_t program) { return check_slice(program, stop); });
    if (programs.empty())
        return;
    // It takes a parse for each target to find that there is still no struct.
    const auto defers_layout = [&](std::size_t at) {
        const Known& known = known_[programs[at]];
        return is_typing_ && known.was_edited && survey_.subject(programs[at]).program.host.files.empty() &&
               std::ranges::none_of(known.checks, shares_struct);
    };
    Plan plan = part_of(survey_.plan, programs);
    std::erase_if(plan.jobs, [&](const PlannedJob& job) {
        return job.check.stage == Stage::layout && defers_layout(job.subject);
    });
    Checked checked = run_checks(plan, Stage::layout, stop);
    std::vector<std::vector<Check>>& checks = checked.by_program;
    // The compiler may have found a header that the text does not show.
    if (programs.size() == 1)
        survey_.files[programs.front()].merge(checked.compiled_files);
    for (std::size_t at = 0; at < programs.size(); ++at) {
        Known& known = known_[programs[at]];
        // The old guess does not fit the new text, and a new one may.
        if (known.was_edited && survey_.subject(programs[at]).may_be_guessed &&
            std::ranges::any_of(checks[at], lacks_configuration)) {
            needs_survey_ = true;
            continue;
        }
        known.is_provisional = defers_layout(at);
        known.earlier.reset();
        known.checks = std::move(checks[at]);
        known.age = Age::current;
    }
}

void WatchedScope::simulate(std::size_t program, const std::stop_token& stop) {
    const Program& wanted = survey_.subject(program).program;
    std::vector<Check> checks;
    try {
        if (!simulator_survey_)
            simulator_survey_ = survey_scope(scope_, open_files_, session_, settings_for(Stage::simulate), stop);
        const std::string identity = identity_of(wanted);
        for (std::size_t index = 0; index < simulator_survey_->files.size(); ++index) {
            if (identity_of(simulator_survey_->subject(index).program) == identity)
                append(checks,
                       run_checks(part_of(simulator_survey_->plan, {index}), Stage::simulate, stop).by_program.front());
        }
        std::erase_if(checks, [](const Check& check) { return check.stage != Stage::simulate && !check.id.empty(); });
    } catch (const std::exception& error) {
        checks = {failed_check(as_input_error(error), wanted.sources.back())};
    }
    known_[program].simulations = std::move(checks);
    known_[program].wants_simulation = false;
}

bool WatchedScope::is_awaited(const std::string& file) const {
    bool has_users = false;
    for (std::size_t index = 0; index < known_.size(); ++index) {
        if (uses(index, file) && known_[index].age != Age::outdated)
            return false;
        has_users |= uses(index, file);
    }
    return has_users || (needs_survey_ && contains(open_files_, file));
}

std::vector<Check> WatchedScope::checks() const {
    std::vector<Check> checks;
    for (const Known& known : known_) {
        append(checks, known.checks);
        append(checks, known.simulations);
    }
    if (!mistake_)
        return checks;
    if (!mistake_->place().file.empty())
        checks.push_back(failed_check(*mistake_, mistake_->place().file));
    for (const auto& [file, programs] : held_) {
        const auto has_it = [&file = file](const std::set<std::string>& files) { return files.contains(file); };
        if (!programs.empty() && contains(open_files_, file) && file != mistake_->place().file &&
            std::ranges::none_of(survey_.files, has_it))
            checks.push_back(failed_check(InputError(std::string("not checked: ") + mistake_->what()), file));
    }
    return checks;
}

std::vector<LayoutReport> WatchedScope::layouts(const std::string& file) const {
    std::vector<LayoutReport> layouts;
    for (std::size_t index = 0; index < known_.size(); ++index) {
        if (!uses(index, file) || known_[index].age == Age::outdated)
            continue;
        for (const Check& check : known_[index].checks)
            append(layouts, check.layouts);
    }
    return layouts;
}

} // namespace clport::lsp
