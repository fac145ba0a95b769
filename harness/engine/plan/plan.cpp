#include "engine/plan/plan.hpp"

#include "engine/guess/discovery.hpp"
#include "engine/plan/bare_kernels.hpp"
#include "engine/plan/fragments.hpp"
#include "engine/plan/selection.hpp"
#include "engine/stage.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/options/options.hpp"
#include "formats/source/source_text.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

using Targets = std::shared_ptr<const std::vector<Target>>;

Strings existing_files(const Strings& paths, std::string_view option) {
    Strings files;
    for (const std::string& path : paths) {
        refuse_stream(path);
        if (std::error_code ignored; !fs::is_regular_file(path, ignored))
            throw InputError({path}, fmt::format("{} names no file that exists", option));
        files.push_back(normal_path(path));
    }
    return files;
}

void apply_command_line(std::vector<Subject>& subjects, const Settings& settings) {
    const Strings preludes = existing_files(settings.preludes, "--prelude");
    const Strings host_files = existing_files(settings.host_files, "--host");
    std::erase_if(subjects, [&](const Subject& subject) {
        return subject.cases.empty() && contains(preludes, subject.program.sources.back());
    });
    for (Subject& subject : subjects) {
        Program& program = subject.program;
        append(program.options, settings.options);
        Strings all = preludes;
        for (const std::string& prelude : program.preludes)
            add_once(all, prelude);
        program.preludes = all;
        for (const std::string& file : host_files)
            add_once(program.host.files, file);
    }
}

class Planner {
public:
    Planner(const Settings& settings, Plan& plan) : settings_(settings), plan_(plan), bare_kernels_(plan.subjects) {
        for (const std::string& name : settings.targets)
            append(chosen_targets_, load_targets(name, fs::current_path()));
        stages_.resize(plan.subjects.all.size());
        for (const StageDefinition* stage : stage_definitions()) {
            if (contains(settings.stages, stage->stage))
                offer(*stage);
        }
    }

    bool needs_devices() const {
        return std::ranges::any_of(stages_, [](const auto& stages) {
            return std::ranges::any_of(stages,
                                       [](const StageDefinition* stage) { return stage->device_ability != nullptr; });
        });
    }

    void add_jobs() {
        devices_ = std::make_shared<const std::vector<Device>>(plan_.devices.devices);
        for (std::size_t index = 0; index < plan_.subjects.all.size(); ++index)
            add_jobs_of(index);
    }

private:
    static bool checks_program(const StageDefinition& stage, const Subject& subject) {
        return stage.checks_programs && !subject.is_invalid_on_purpose;
    }

    /// Whether an opt-in stage is wanted for the subject; nothing where nobody says.
    std::optional<bool> opt_in(const Subject& subject) const {
        if (settings_.no_devices || settings_.simulate == false)
            return false;
        if (settings_.is_advisory)
            return std::nullopt;
        if (settings_.simulate == true || settings_.stages.size() == 1)
            return true;
        return subject.project != nullptr ? subject.project->simulate : std::nullopt;
    }

    /// Gives the stage to each subject that has something for it.
    void offer(const StageDefinition& stage) {
        const auto filter = stage.make_filter ? stage.make_filter() : nullptr;
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            const Subject& subject = plan_.subjects.all[index];
            if (stage.is_opt_in && opt_in(subject) == false)
                continue;
            const bool makes_up_launches = stage.makes_up_launches && bare_kernels_.may_be_in(subject);
            if ((checks_program(stage, subject) || (stage.checks_cases && !subject.cases.empty()) ||
                 makes_up_launches) &&
                (!filter || filter(subject.program)))
                stages_[index].push_back(&stage);
            if (makes_up_launches)
                with_bare_kernels_.insert(index);
        }
    }

    std::string shown(const std::string& file) const { return relative_name(file, plan_.subjects.root); }

    /// Ids are UTF-8, so that they come back unchanged from JSON.
    std::string unique_group(const std::string& name) {
        const std::string group = replace_all(printable(name), "\n", "\\n");
        const int use = ++group_uses_[group];
        return use == 1 ? group : fmt::format("{}~{}", group, use);
    }

    /// Different targets of one name, as from a dump of two like cards, get different names.
    Target registered(Target target) {
        const std::string name = target.name;
        for (int number = 2;; ++number) {
            const auto same = std::ranges::find(plan_.targets, target.name, &Target::name);
            if (same == plan_.targets.end())
                return plan_.targets.emplace_back(target);
            if (Json(*same) == Json(target))
                return target;
            target.name = fmt::format("{} ({})", name, number);
        }
    }

    Targets registered(const std::vector<Target>& targets) {
        std::vector<Target> distinct;
        for (const Target& target : targets) {
            Target named = registered(target);
            if (std::ranges::count(distinct, named.name, &Target::name) == 0)
                distinct.push_back(std::move(named));
        }
        return std::make_shared<const std::vector<Target>>(std::move(distinct));
    }

    Targets targets_of(const Subject& subject) {
        if (!subject.program.targets.empty())
            return registered(subject.program.targets);
        Targets& known = project_targets_[subject.project];
        if (known)
            return known;
        if (!chosen_targets_.empty())
            return known = registered(chosen_targets_);
        const bool project_chooses = subject.project != nullptr && !subject.project->targets.empty();
        return known = registered(project_chooses ? subject.project->targets : default_targets());
    }

    void add(PlannedJob job, Stage stage) {
        job.check.stage = stage;
        job.check.is_advisory = definition_of(stage).is_opt_in && !opt_in(plan_.subjects.all[job.subject]);
        job.check.on = job.target->name;
        job.check.id = fmt::format("{}:{}@{}", name_of(stage), job.check.group, printable(job.check.on));
        // A target that was saved from a device has that device's id for a name.
        if (definition_of(stage).uses_targets && job.device &&
            std::ranges::count(*job.program_targets, job.check.on, &Target::name) > 0)
            job.check.id += "~2";
        plan_.jobs.push_back(std::move(job));
    }

    static std::string in_brackets(const std::string& variant) { return variant.empty() ? "" : "[" + variant + "]"; }

    PlannedJob program_job(std::size_t index) {
        const Program& program = plan_.subjects.all[index].program;
        PlannedJob job;
        job.subject = index;
        job.all_devices = devices_;
        job.program = std::make_shared<const Program>(program);
        job.program_targets = targets_of(plan_.subjects.all[index]);
        Check& check = job.check;
        check.subject = shown(program.sources.back());
        check.program = program.name.empty() ? check.subject : program.name;
        check.variant = program.variant;
        check.group = unique_group((program.name.empty() ? "" : program.name + ":") +
                                   embedded::piece_name(check.subject, program.string) + in_brackets(program.variant));
        return job;
    }

    PlannedJob case_job(PlannedJob job, const Case& one) {
        Program program = *job.program;
        append(program.options, one.options);
        append(program.requirements, one.requirements);
        append(program.stated_requirements, one.stated_requirements);
        job.program = std::make_shared<const Program>(std::move(program));
        job.test_case = std::make_shared<const Case>(one);
        Check& check = job.check;
        check.subject = shown(one.file);
        const std::string file_name = fs::path(one.file).filename();
        const std::string stem = file_name.substr(0, file_name.find('.'));
        check.case_name = one.name.empty() ? stem : one.name;
        check.group =
            unique_group(check.subject + (check.case_name == stem ? "" : "#" + one.name) + in_brackets(check.variant));
        return job;
    }

    void add_jobs_of(std::size_t index) {
        const Subject& subject = plan_.subjects.all[index];
        const std::vector<const StageDefinition*>& stages = stages_[index];
        const PlannedJob whole = program_job(index);
        std::vector<PlannedJob> cases;
        if (std::ranges::any_of(stages, &StageDefinition::checks_cases)) {
            for (const Case& one : subject.cases)
                cases.push_back(case_job(whole, one));
        }
        bool has_case_jobs = false;
        const auto add_all = [&](const StageDefinition& stage, const std::shared_ptr<const Target>& target,
                                 const std::shared_ptr<const Device>& device) {
            const auto add_one = [&](PlannedJob job) {
                job.target = target;
                job.device = device;
                add(std::move(job), stage.stage);
            };
            if (checks_program(stage, subject))
                add_one(whole);
            if (stage.makes_up_launches && with_bare_kernels_.contains(index))
                add_one(bare_kernels_.completed(whole, subject));
            if (stage.checks_cases)
                std::ranges::for_each(cases, add_one);
            has_case_jobs |= stage.checks_cases;
        };
        for (const StageDefinition* stage : stages) {
            for (const Target& target : *whole.program_targets) {
                if (stage->uses_targets)
                    add_all(*stage, {whole.program_targets, &target}, nullptr);
            }
        }
        for (const Device& device : *devices_) {
            for (const StageDefinition* stage : stages) {
                if (stage->device_ability != nullptr && device.abilities.*stage->device_ability)
                    add_all(*stage, {devices_, &device.target}, {devices_, &device});
            }
        }
        if (has_case_jobs)
            return;
        for (const PlannedJob& one : cases)
            plan_.unplanned_cases.push_back(one.check.group);
    }

    const Settings& settings_;
    Plan& plan_;
    BareKernels bare_kernels_;
    /// The subjects for which launches are made up.
    std::set<std::size_t> with_bare_kernels_;
    std::vector<Target> chosen_targets_;
    /// For each subject, the stages that have something to check in it.
    std::vector<std::vector<const StageDefinition*>> stages_;
    std::shared_ptr<const std::vector<Device>> devices_;
    std::map<const Project*, Targets> project_targets_;
    std::map<std::string, int> group_uses_;
};

} // namespace

Plan make_plan(Request& request, const Focus& focus) {
    const Settings& settings = request.settings();
    Plan plan{.subjects = find_subjects(settings.paths)};
    apply_command_line(plan.subjects.all, settings);
    if (focus)
        focus(plan.subjects);
    guess::discover_programs(plan.subjects, request);
    if (std::ranges::any_of(settings.stages, [](Stage stage) {
            return definition_of(stage).checks_programs || definition_of(stage).makes_up_launches;
        }))
        remove_fragments(plan.subjects, request);

    Planner planner(settings, plan);
    if (!settings.no_devices && planner.needs_devices())
        plan.devices = find_devices(settings.device_selectors, request);
    planner.add_jobs();
    plan.is_partial = !settings.only.empty() || settings.shard;
    if (plan.is_partial)
        plan.unplanned_cases.clear();
    if (!settings.only.empty())
        keep_only(plan, settings.only);
    if (settings.shard)
        keep_shard(plan, *settings.shard);
    return plan;
}

} // namespace clport
