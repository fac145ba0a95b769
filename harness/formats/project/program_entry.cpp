#include "formats/project/program_entry.hpp"

#include "formats/case/case_values.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/embedded/stated_pieces.hpp"
#include "formats/options/options.hpp"
#include "formats/options/requirements.hpp"
#include "formats/project/host_side.hpp"
#include "formats/rules/rule_texts.hpp"
#include "formats/target/targets.hpp"
#include "platform/files/glob.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::size_t max_variants = 4096;
constexpr std::size_t max_programs = 250'000;

struct Variant {
    Strings name_parts;
    Options options;
    Strings requirements;
    std::vector<StatedText> stated_requirements;
};

fs::path folder_of(const TomlValue& value) {
    return fs::path(value.place().file).parent_path();
}

Options read_options(const TomlValue& table) {
    const auto value = table.find("options");
    if (!value)
        return {};
    return parse_option_string(join(value->strings(), " "), folder_of(*value), value->place());
}

std::string macro_value(const TomlValue& value) {
    return literal_text(value.is_boolean() ? read_literal(value) : read_number(value));
}

std::vector<Variant> crossed(const std::vector<Variant>& variants, const std::vector<Variant>& choices,
                             const TomlValue& where) {
    if (choices.empty())
        where.fail(fmt::format("'{}' is empty, so the program would never be checked", where.key()));
    if (variants.size() * choices.size() > max_variants)
        where.fail(fmt::format("the program has more than the limit of {} variants", max_variants));
    std::vector<Variant> all;
    for (const Variant& variant : variants) {
        for (const Variant& choice : choices) {
            Variant& both = all.emplace_back(variant);
            append(both.name_parts, choice.name_parts);
            append(both.options, choice.options);
            append(both.requirements, choice.requirements);
            append(both.stated_requirements, choice.stated_requirements);
        }
    }
    return all;
}

std::vector<Variant> listed_variants(const TomlValue& list) {
    std::vector<Variant> variants;
    for (const TomlValue& table : list.one_or_more()) {
        table.allow_only({"name", "options", "requires"});
        const Strings name{table.at("name").string()};
        if (std::ranges::count(variants, name, &Variant::name_parts) > 0)
            table.at("name").fail(fmt::format("two variants are named '{}'", name[0]));
        Variant& variant = variants.emplace_back(Variant{name, read_options(table)});
        variant.requirements = read_requirements(table, "requires", variant.stated_requirements);
    }
    return variants;
}

std::vector<Variant> matrix_variants(const TomlValue& macro) {
    std::vector<Variant> variants;
    for (const TomlValue& value : macro.one_or_more()) {
        const std::string definition = macro.key() + "=" + macro_value(value);
        variants.push_back({{definition}, parse_options({"-D" + definition}, {}, value.place()), {}});
    }
    return variants;
}

std::vector<Variant> read_variants(const TomlValue& entry) {
    std::vector<Variant> variants(1);
    if (const auto list = entry.find("variants"); list && !list->one_or_more().empty())
        variants = crossed(variants, listed_variants(*list), *list);
    if (const auto matrix = entry.find("matrix")) {
        for (const TomlValue& macro : matrix->members())
            variants = crossed(variants, matrix_variants(macro), macro);
    }
    return variants;
}

When read_when(const TomlValue& table, std::vector<StatedText>& stated) {
    table.allow_only({"has", "vendor", "type", "options"});
    const auto type = table.find("type");
    return {read_requirements(table, "has", stated), table.string("vendor"),
            type ? type->one_of({"cpu", "gpu", "accelerator", "custom"}) : "", read_options(table)};
}

Strings existing_paths(const TomlValue& table, std::string_view key) {
    Strings paths;
    for (const TomlValue& value : table.list(key))
        paths.push_back(value.existing_path());
    return paths;
}

/// What all of an entry's programs share.
Program read_shared(const TomlValue& entry) {
    Program program;
    program.name = entry.string("name");
    for (const TomlValue& value : entry.list("prelude"))
        program.preludes.push_back(embedded::existing_piece(value));
    if (const auto holes = entry.find("holes")) {
        for (const TomlValue& hole : holes->members())
            program.holes[hole.key()] = macro_value(hole);
    }
    program.ignored_includes = entry.strings("ignore_includes");
    program.options.include = existing_paths(entry, "include");
    append(program.options, read_options(entry));
    program.requirements = read_requirements(entry, "requires", program.stated_requirements);
    for (const TomlValue& table : entry.list("when"))
        program.when.push_back(read_when(table, program.stated_requirements));
    program.targets = read_targets(entry);
    program.host = read_host_side(entry);
    program.expected_rules = read_rule_ids(entry, "expect");
    return program;
}

/// The sources of each of an entry's programs.
std::vector<Strings> read_sources(const TomlValue& entry, const Program& shared, Project& project) {
    const bool is_each = entry.find("each").has_value();
    if (is_each == entry.find("sources").has_value()) {
        entry.fail("a [[program]] takes either 'each', for one program per file, or 'sources', for one program joined "
                   "from several");
    }
    const Strings excluded = entry.strings("exclude");
    std::vector<Strings> programs;
    for (const fs::path& file : read_patterns(entry, is_each ? "each" : "sources")) {
        const auto excludes = [&](const std::string& pattern) { return glob_matches(pattern, folder_of(entry), file); };
        if (contains(shared.preludes, file.string()) || std::ranges::any_of(excluded, excludes)) {
            project.left_out.insert(file);
            continue;
        }
        for (const std::string& piece :
             embedded::is_named_host_file(file) ? embedded::programs_in(file) : Strings{file}) {
            if (is_each || programs.empty())
                programs.emplace_back();
            programs.back().push_back(piece);
        }
    }
    if (programs.empty())
        entry.at(is_each ? "each" : "sources").fail("no file is left to check, after 'exclude' and 'prelude'");
    return programs;
}

} // namespace

std::vector<Target> read_targets(const TomlValue& table) {
    std::vector<Target> targets;
    for (const TomlValue& name : table.list("targets"))
        append(targets, load_targets(name.string(), folder_of(name), name.place()));
    return targets;
}

std::vector<fs::path> read_patterns(const TomlValue& table, std::string_view key) {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    for (const TomlValue& pattern : table.list(key)) {
        const std::vector<fs::path> matched = embedded::names_string(pattern)
                                                  ? std::vector<fs::path>{embedded::existing_piece(pattern)}
                                                  : glob(pattern.string(), folder_of(pattern));
        if (matched.empty()) {
            pattern.fail(fmt::format("'{}' matches no file; paths are relative to this file, and are written with /",
                                     pattern.string()));
        }
        std::ranges::copy_if(matched, std::back_inserter(files),
                             [&](const fs::path& file) { return seen.insert(file).second; });
    }
    return files;
}

void read_program_entry(const TomlValue& entry, Project& project) {
    Strings keys{"name",   "each",     "sources",  "exclude", "prelude", "include", "ignore_includes", "options",
                 "matrix", "variants", "requires", "targets", "expect",  "when",    "origins",         "holes"};
    append(keys, host_side_keys());
    entry.allow_only(keys);

    const Program shared = read_shared(entry);
    project.left_out.insert(shared.preludes.begin(), shared.preludes.end());
    const std::vector<Variant> variants = read_variants(entry);
    const std::vector<Strings> all_sources = read_sources(entry, shared, project);
    if (project.programs.size() + all_sources.size() * variants.size() > max_programs)
        entry.fail(
            fmt::format("with their variants, the project has more than the limit of {} programs", max_programs));
    for (const Strings& sources : all_sources) {
        for (const Variant& variant : variants) {
            Program& program = project.programs.emplace_back(shared);
            embedded::set_sources(program, sources);
            program.variant = join(variant.name_parts, ",");
            append(program.options, variant.options);
            append(program.requirements, variant.requirements);
            append(program.stated_requirements, variant.stated_requirements);
        }
    }
    if (const auto origins = entry.find("origins")) {
        for (const TomlValue& origin : origins->members())
            project.origins[normal_path(origin.key(), folder_of(origin))] = origin.path();
    }
}

void change_program(const TomlValue& entry, Program& program) {
    append(program.options, read_options(entry));
    append(program.requirements, read_requirements(entry, "requires", program.stated_requirements));
    for (const TomlValue& table : entry.list("when"))
        program.when.push_back(read_when(table, program.stated_requirements));
    if (entry.find("targets"))
        program.targets = read_targets(entry);
    append(program.expected_rules, read_rule_ids(entry, "expect"));
}

} // namespace clport
