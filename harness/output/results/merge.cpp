#include "output/results/merge.hpp"

#include "model/json.hpp"
#include "output/results/merge_coverage.hpp"
#include "platform/files/files.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace clport {
namespace {

std::string numbered(const std::string& name, std::size_t number) {
    return number == 1 ? name : fmt::format("{} ({})", name, number);
}

/// The folder that holds the roots of all parts.
fs::path common_root(const std::vector<Results>& parts) {
    fs::path common = normal_path(parts.front().root);
    for (const Results& part : parts) {
        while (*normal_path(part.root).lexically_relative(common).begin() == "..")
            common = common.parent_path();
    }
    return common;
}

/// Names the part's files as seen from `root`, so that equal names in two projects stay two files.
void move_root(Results& part, const fs::path& root) {
    const fs::path own = normal_path(part.root);
    if (own == root)
        return;
    const auto rename = [&](std::string& file) {
        if (!file.empty() && !file.starts_with('/'))
            file = relative_name(own / file, root);
    };
    const std::string prefix = relative_name(own, root) + "/";
    for (Check& check : part.checks) {
        rename(check.subject);
        check.group = prefix + check.group;
        check.id = prefix + check.id;
        for (Finding& finding : check.findings)
            for_each_place(finding, [&](Place& place) { rename(place.file); });
    }
    const auto rename_keys = [&](auto& by_file) {
        for (auto old = std::exchange(by_file, {}); !old.empty();) {
            auto item = old.extract(old.begin());
            rename(item.key());
            by_file.insert(std::move(item));
        }
    };
    for (KernelCoverage& kernel : part.kernels) {
        rename(kernel.file);
        if (kernel.made_up)
            rename_keys(kernel.made_up->unrun);
    }
    for (UncheckedCode& code : part.unchecked)
        rename(code.file);
    std::ranges::for_each(part.compiled_files, rename);
    for (std::string& group : part.unplanned_cases)
        group = prefix + group;
    rename_keys(part.sources);
}

/// What makes two of them the same, wherever their files were installed.
Json identity(Target target) {
    target.name = target.declarations = target.source = "";
    return target;
}

Json identity(const Device& device) {
    return Json::array({device.name, device.platform, device.vendor, device.type, device.version, device.driver_version,
                        identity(device.target)});
}

Json identity(Check check) {
    check.seconds = 0;
    check.origins.clear();
    check.id = check.command = check.folder = "";
    return check;
}

/// Adds `item` unless it is known, and gives its name among `known`.
template <class T>
std::string adopt(std::vector<T>& known, T item, std::string T::*name) {
    const std::string own = item.*name;
    for (std::size_t number = 1;; ++number) {
        item.*name = numbered(own, number);
        const auto namesake = std::ranges::find(known, item.*name, name);
        if (namesake == known.end())
            return known.emplace_back(std::move(item)).*name;
        if (identity(*namesake) == identity(item))
            return item.*name;
    }
}

class Merger {
public:
    explicit Merger(Results& merged) : merged_(merged) {}

    void add(Results part) {
        std::map<std::string, std::string> names;
        for (const Target& target : part.targets)
            names[target.name] = adopt(merged_.targets, target, &Target::name);
        for (const Device& device : part.devices)
            names[device.id] = adopt(merged_.devices, device, &Device::id);
        const std::size_t earlier = merged_.checks.size();
        for (Check& check : part.checks) {
            if (const auto name = names.find(check.on); name != names.end())
                check.on = name->second;
            add_check(std::move(check), earlier);
        }
        for (const DriverProblem& problem : part.driver_problems) {
            if (problems_.emplace(problem.driver, problem.cause).second)
                merged_.driver_problems.push_back(problem);
        }
        for (const std::string& absence : part.absent_devices)
            add_once(merged_.absent_devices, absence);
        append(merged_.merged_shards, part.merged_shards);
        merged_.rules.merge(part.rules);
        std::ranges::sort(part.compiled_files);
        merge_coverage(merged_, part);
        merged_.fail_on = std::max(merged_.fail_on, part.fail_on);
        for (const auto& [file, excerpt] : part.sources)
            add_source(file, excerpt);
    }

private:
    /// The first `earlier` checks came from other parts.
    void add_check(Check check, std::size_t earlier) {
        std::vector<std::size_t>& namesakes = by_id_[check.id];
        for (const std::size_t index : namesakes) {
            if (index >= earlier)
                break;
            if (Check& known = merged_.checks[index]; identity(known) == identity(check)) {
                for (const std::string& origin : check.origins)
                    add_once(known.origins, origin);
                return;
            }
        }
        namesakes.push_back(merged_.checks.size());
        const std::string own = check.id;
        for (std::size_t number = namesakes.size(); !ids_.insert(check.id).second; ++number)
            check.id = numbered(own, number);
        merged_.checks.push_back(std::move(check));
    }

    /// A file that two parts saw differently is shown by neither, since its lines would belie one of them.
    void add_source(const std::string& file, const std::map<std::string, std::string>& excerpt) {
        for (const auto& [number, text] : excerpt) {
            if (merged_.sources[file].try_emplace(number, text).first->second != text)
                disputed_.insert(file);
        }
        if (disputed_.contains(file))
            merged_.sources.erase(file);
    }

    Results& merged_;
    std::map<std::string, std::vector<std::size_t>> by_id_;
    std::set<std::string> ids_;
    std::set<std::pair<std::string, std::string>> problems_;
    std::set<std::string> disputed_;
};

} // namespace

Results merge(std::vector<Results> parts) {
    Results merged;
    if (parts.empty())
        return merged;
    const fs::path root = common_root(parts);
    merged.version = parts.front().version;
    merged.root = relative_name(root);
    Merger merger(merged);
    for (Results& part : parts) {
        move_root(part, root);
        merger.add(std::move(part));
    }
    return merged;
}

} // namespace clport
