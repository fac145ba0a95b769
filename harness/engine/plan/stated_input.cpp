#include "engine/plan/stated_input.hpp"

#include "engine/compile.hpp"
#include "formats/options/known_names.hpp"
#include "model/rules.hpp"
#include "support/command_line.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

const Strings language_options =
    words("-cl-std=CL1.2 -cl-std=CL1.1 -cl-std=CL1.0  -cl-std=CL2.0 -cl-std=CL3.0 -cl-std=CL3.1 -cl-std=CL{c_version} "
          "-cl-std=CLC++ -cl-std=CLC++1.0 -cl-std=CLC++2021");

Finding stated_finding(const std::string& rule, const Job& job, const Place& place, std::string message) {
    return {.rule = rule,
            .severity = rule_facts(rule).severity,
            .place = place.file.empty() ? Place{job.program->sources.back()} : place,
            .message = std::move(message)};
}

bool is_known_feature(const std::string& name, const Job& job) {
    const auto lists = [&](const Target& target) {
        return contains(target.extensions.value_or(Strings()), name) ||
               contains(target.features.value_or(Strings()), name);
    };
    return name == "images" || name.starts_with("c>=") || contains(known_features(), name) ||
           std::ranges::any_of(*job.program_targets, lists) ||
           std::ranges::any_of(*job.all_devices, lists, &Device::target);
}

/// Empty for none. Vendors number their extensions, and copy each other's names, and neither is a slip.
std::string feature_slipped_from(const std::string& name) {
    const std::string prefix = name.substr(0, name.find('_', 3) + 1);
    Strings candidates = known_features();
    if (std::ranges::any_of(candidates, [&](const std::string& known) { return known.starts_with(prefix); }))
        std::erase_if(candidates, [&](const std::string& known) { return !known.starts_with(prefix); });
    const std::string meant = name_slipped_from(name, candidates);
    const auto stem = [](const std::string& text) { return text.substr(0, text.find_last_not_of("0123456789") + 1); };
    const bool is_standard = prefix == "cl_khr_" || prefix.starts_with("__");
    return !is_standard && stem(meant) == stem(name) ? "" : meant;
}

/// The right spelling of an option; empty if it is right, or near none.
std::string option_slipped_from(const std::string& option) {
    const std::string name = option.substr(0, option.find('='));
    if (name == "-cl-std") {
        // Clang's drivers take the language in either case.
        const bool is_right = !name_slipped_from(option, language_options, 0).empty();
        const bool has_no_language = option.starts_with("-cl-std=CL2.");
        return is_right          ? ""
               : has_no_language ? "-cl-std=CL2.0"
                                 : name_slipped_from(option, language_options, option.size() + 16);
    }
    // Short options are all near each other.
    constexpr std::size_t shortest = 6;
    if (name.size() < shortest || contains(standard_options(), name) || contains(vendors_options(), name))
        return "";
    if (option.starts_with("-cl-std"))
        return name_slipped_from(option, language_options, option.size());
    const std::string meant = name_slipped_from(name, standard_options());
    return meant.empty() ? name_slipped_from(name, vendors_options()) : meant;
}

/// The options of a string that are neither -I, -D nor -U, nor another's value.
Strings flags_in(const StatedText& stated) {
    Strings flags = split_command_line(stated.text, stated.place);
    std::erase_if(flags, [](const std::string& word) {
        return word.size() < 2 || word[0] != '-' || contains("IDU", {&word[1], 1});
    });
    return flags;
}

bool is_unknown_option(const std::string& flag) {
    return !contains(standard_options(), flag.substr(0, flag.find('='))) && option_slipped_from(flag).empty() &&
           vendors_of_option(flag).empty();
}

/// With those of every `when`, whether or not it matches.
std::vector<StatedText> all_stated_options(const Program& program) {
    std::vector<StatedText> all = program.options.stated;
    for (const When& when : program.when)
        append(all, when.options.stated);
    return all;
}

void add_slips(const Job& job, std::vector<Finding>& findings) {
    for (const auto& [name, place] : job.program->stated_requirements) {
        if (const std::string meant = is_known_feature(name, job) ? "" : feature_slipped_from(name); !meant.empty())
            findings.push_back(stated_finding("misspelt-requirement", job, place,
                                              fmt::format("no device has '{}'; did you mean '{}'?", name, meant)));
    }
    for (const StatedText& stated : all_stated_options(*job.program)) {
        for (const std::string& flag : flags_in(stated)) {
            if (const std::string meant = option_slipped_from(flag); !meant.empty())
                findings.push_back(
                    stated_finding("misspelt-option", job, stated.place,
                                   fmt::format("no driver knows the option '{}'; did you mean '{}'?", flag, meant)));
        }
    }
}

void add_foreign_options(const Job& job, const StatedText& stated, std::vector<Finding>& findings) {
    const Target& target = *job.target;
    const auto is_own = [&](const std::string& vendor) { return is_from_vendor(target, vendor); };
    const bool has_known_options = std::ranges::any_of(vendors_with_known_options(), is_own);
    const bool is_standard = !target.vendor && target.extensions;
    for (const std::string& flag : flags_in(stated)) {
        const Strings vendors = option_slipped_from(flag).empty() ? vendors_of_option(flag) : Strings();
        if (!vendors.empty() && (has_known_options || is_standard) && std::ranges::none_of(vendors, is_own)) {
            findings.push_back(stated_finding(
                "vendor-option", job, stated.place,
                fmt::format("the option {} is not standard, and other drivers than those of {} may refuse it", flag,
                            in_prose(vendors))));
            findings.back().hint = fmt::format("move it to a [[program.when]] with vendor = \"{}\"", vendors.front());
            findings.back().severity = has_known_options ? Severity::warning : Severity::advice;
        } else if (has_known_options && is_unknown_option(flag)) {
            findings.push_back(
                stated_finding("vendor-option", job, stated.place,
                               fmt::format("the option {} is not standard, nor one that this vendor documents", flag)));
        }
    }
}

void add_spellings(const Job& job, const StatedText& stated, std::vector<Finding>& findings) {
    const auto add = [&](bool is_refused_here, const std::string& message, const std::string& hint) {
        if (!is_refused_here && (job.target->vendor || job.device))
            return;
        Finding& finding = findings.emplace_back(stated_finding("option-spelling", job, stated.place, message));
        finding.severity = is_refused_here ? Severity::warning : Severity::advice;
        finding.hint = hint;
    };
    if (contains(trim(stated.text), "  "))
        add(is_from_vendor(*job.target, "apple"), "the options have two spaces in a row, which Apple's driver refuses",
            "join them with single spaces");
    const Strings parts = words(stated.text);
    const Strings arguments = split_command_line(stated.text, stated.place);
    const auto value_at = [](const Strings& all, std::size_t at) {
        return all[at].size() == 2 && at + 1 < all.size() ? all[at + 1] : all[at];
    };
    for (std::size_t at = 0; at < parts.size(); ++at) {
        if (parts[at].starts_with("-I") &&
            (value_at(parts, at).find_first_of("\"'") != std::string::npos || value_at(parts, at).ends_with('\\'))) {
            add(job.device && job.device->quirks.refuses_quoted_includes,
                "an -I is quoted or holds a space, which PoCL 3 refuses",
                "pass a folder that needs no quotes, as by a link or a relative path");
            break;
        }
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (arguments[at].starts_with("-D") && contains(value_at(arguments, at), " ")) {
            add(false, "a -D has a quoted value with a space, on which rusticl 22 crashes",
                "leave the spaces out, or put a #define before the source");
            break;
        }
    }
}

} // namespace

std::vector<Finding> stated_input_findings(const Job& job) {
    std::vector<Finding> findings;
    add_slips(job, findings);
    if (skip_reason(*job.program, *job.target).empty()) {
        for (const StatedText& stated : options_for(*job.program, *job.target).stated) {
            add_foreign_options(job, stated, findings);
            add_spellings(job, stated, findings);
        }
    }
    std::erase_if(findings,
                  [&](const Finding& finding) { return !contains(rule_facts(finding.rule).stages, job.check.stage); });
    return findings;
}

Strings notes_on_stated_input(const Plan& plan) {
    Strings notes;
    const auto add = [&](Place place, const std::string& name) {
        place.file = place.file.empty() ? "the command line" : relative_name(place.file, plan.subjects.root);
        add_once(notes,
                 fmt::format("{}: clport does not know '{}', and takes it for a vendor's", to_string(place), name));
    };
    const Program* previous = nullptr;
    for (const Job& job : plan.jobs) {
        if (std::exchange(previous, job.program.get()) == job.program.get())
            continue;
        for (const auto& [name, place] : job.program->stated_requirements) {
            if (!is_known_feature(name, job) && feature_slipped_from(name).empty())
                add(place, name);
        }
        for (const StatedText& stated : all_stated_options(*job.program)) {
            for (const std::string& flag : flags_in(stated)) {
                if (is_unknown_option(flag))
                    add(stated.place, flag);
            }
        }
    }
    return notes;
}

} // namespace clport
