#include "engine/plan.hpp"

#include "engine/fragments.hpp"
#include "engine/selection.hpp"
#include "input/folder_scan.hpp"
#include "input/options.hpp"
#include "input/source_text.hpp"
#include "input/struct_finder.hpp"
#include "input/targets.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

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
    Planner(const Settings& settings, Plan& plan) : settings_(settings), plan_(plan) {
        for (const std::string& name : settings.targets)
            append(chosen_targets_, load_targets(name, fs::current_path()));
        StructFinder finder;
        for (const Subject& subject : plan.subjects.all) {
            const Program& program = subject.program;
            has_layout_.push_back(wants(Stage::layout, subject) &&
                                  (!program.host.files.empty() || finder.may_have_struct(program)));
        }
    }

    bool needs_devices() const {
        const auto needs = [&](const Subject& subject) {
            return wants(Stage::build, subject) || (wants(Stage::run, subject) && !subject.cases.empty());
        };
        return contains(has_layout_, true) || std::ranges::any_of(plan_.subjects.all, needs);
    }

    void add_jobs() {
        for (const Device& device : plan_.devices.devices)
            devices_.push_back(std::make_shared<const Device>(device));
        for (std::size_t index = 0; index < plan_.subjects.all.size(); ++index)
            add_jobs_of(index);
    }

private:
    bool wants(Stage stage, const Subject& subject) const {
        return contains(settings_.stages, stage) && (stage == Stage::run || !subject.is_invalid_on_purpose);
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
        job.check.on = job.target->name;
        job.check.id = fmt::format("{}:{}@{}", name_of(stage), job.check.group, printable(job.check.on));
        // A target that was saved from a device has that device's id for a name.
        if (stage == Stage::layout && job.device &&
            std::ranges::count(*job.program_targets, job.check.on, &Target::name) > 0)
            job.check.id += "~2";
        plan_.jobs.push_back(std::move(job));
    }

    static PlannedJob on_device(PlannedJob job, const std::shared_ptr<const Device>& device) {
        job.device = device;
        job.target = {device, &device->target};
        return job;
    }

    static std::string in_brackets(const std::string& variant) { return variant.empty() ? "" : "[" + variant + "]"; }

    PlannedJob program_job(std::size_t index) {
        const Program& program = plan_.subjects.all[index].program;
        PlannedJob job;
        job.subject = index;
        job.program = std::make_shared<const Program>(program);
        job.program_targets = targets_of(plan_.subjects.all[index]);
        Check& check = job.check;
        check.subject = shown(program.sources.back());
        check.program = program.name.empty() ? check.subject : program.name;
        check.variant = program.variant;
        check.group = unique_group((program.name.empty() ? "" : program.name + ":") + check.subject +
                                   in_brackets(program.variant));
        return job;
    }

    PlannedJob case_job(PlannedJob job, const Case& one) {
        Program program = *job.program;
        append(program.options, one.options);
        append(program.requirements, one.requirements);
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
        PlannedJob job = program_job(index);
        for (const Stage stage : {Stage::lint, Stage::layout}) {
            for (const Target& target : *job.program_targets) {
                job.target = {job.program_targets, &target};
                if (stage == Stage::lint ? wants(stage, subject) : static_cast<bool>(has_layout_[index]))
                    add(job, stage);
            }
        }
        std::vector<PlannedJob> cases;
        for (const Case& one : subject.cases) {
            if (wants(Stage::run, subject))
                cases.push_back(case_job(job, one));
        }
        for (const auto& device : devices_) {
            if (has_layout_[index])
                add(on_device(job, device), Stage::layout);
            if (wants(Stage::build, subject))
                add(on_device(job, device), Stage::build);
            for (const PlannedJob& one : cases)
                add(on_device(one, device), Stage::run);
        }
    }

    const Settings& settings_;
    Plan& plan_;
    std::vector<Target> chosen_targets_;
    std::vector<bool> has_layout_;
    std::vector<std::shared_ptr<const Device>> devices_;
    std::map<const Project*, Targets> project_targets_;
    std::map<std::string, int> group_uses_;
};

} // namespace

bool is_input(const fs::path& file, const Plan& plan) {
    const auto is_it = [&](const std::string& input) {
        std::error_code ignored;
        return fs::equivalent(file, input, ignored);
    };
    const auto reads_it = [&](const Subject& subject) {
        const Program& program = subject.program;
        return std::ranges::any_of(program.sources, is_it) || std::ranges::any_of(program.preludes, is_it) ||
               std::ranges::any_of(program.host.files, is_it);
    };
    return is_kernel_file(file) || lower(file.extension().string()) == ".toml" ||
           std::ranges::any_of(plan.subjects.all, reads_it);
}

Plan make_plan(const Settings& settings, Cache& cache) {
    Plan plan{.subjects = find_subjects(settings.paths)};
    apply_command_line(plan.subjects.all, settings);
    if (settings.stages != std::vector{Stage::run})
        remove_fragments(plan.subjects.all, settings, cache);

    Planner planner(settings, plan);
    if (!settings.no_devices && planner.needs_devices())
        plan.devices = find_devices(settings);
    planner.add_jobs();
    if (!settings.only.empty())
        keep_only(plan, settings.only);
    if (settings.shard)
        keep_shard(plan, *settings.shard);
    return plan;
}

} // namespace clport
