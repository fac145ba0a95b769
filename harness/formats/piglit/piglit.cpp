#include "formats/piglit/piglit.hpp"

#include "formats/options/options.hpp"
#include "formats/piglit/piglit_argument.hpp"
#include "formats/piglit/piglit_sections.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

std::vector<Literal> read_sizes(const PiglitSection& test, std::string_view key, bool defaults_to_one) {
    const auto dimensions = static_cast<std::size_t>(test.small_number("dimensions", 1, 1, 3));
    const PiglitEntry* entry = test.find(key);
    if (entry == nullptr)
        return std::vector(defaults_to_one ? dimensions : 0, Literal{.number = 1, .place = test.place});
    if (lower(entry->value) == "null" && key != "global_size")
        return {};
    std::vector<Literal> sizes;
    for (const std::string& word : words(entry->value))
        sizes.push_back(piglit_integer(word, entry->place));
    if (sizes.size() < dimensions)
        throw InputError(entry->place, fmt::format("'{}' needs {}", key, counted(dimensions, "number")));
    sizes.resize(dimensions);
    return sizes;
}

Case read_subtest(PiglitSection test, const PiglitSection& config, Case subtest, std::uint64_t& room) {
    subtest.name = test.text("name");
    test.entries.insert(test.entries.begin(), config.entries.begin(), config.entries.end());
    const PiglitEntry* kernel = test.find("kernel_name");
    if (kernel == nullptr)
        throw InputError(test.place, "the subtest has no 'kernel_name'");
    if (subtest.name.empty())
        subtest.name = kernel->value;
    subtest.program.place = test.place;
    subtest.piglit.value().comparison_must_fail = test.is_set("expect_test_fail");
    subtest.steps = {{.kernel = {.kind = Literal::Kind::text, .text = kernel->value, .place = kernel->place},
                      .global = read_sizes(test, "global_size", true),
                      .local = read_sizes(test, "local_size", true),
                      .offset = read_sizes(test, "global_offset", false)}};
    // Inputs first, since an output adds to the input of its index.
    for (const std::string key : {"arg_in", "arg_out"}) {
        for (const PiglitEntry& entry : test.entries) {
            if (entry.key == key)
                add_piglit_argument(entry.value, key == "arg_out", entry.place, subtest, room);
        }
    }
    return subtest;
}

Program read_program(const PiglitSection& config, const fs::path& file) {
    Program program{.sources = {file.string()}};
    if (const PiglitEntry* source = config.find("program_source_file"))
        program.sources = {normal_path(replace_all(source->value, "\"", ""), file.parent_path()).string()};
    if (const PiglitEntry* options = config.find("build_options")) {
        program.options =
            parse_options(split_command_line(options->value, options->place), file.parent_path(), options->place);
    }
    program.requirements =
        words(config.text("require_device_extensions") + " " + config.text("require_platform_extensions"));
    if (config.is_set("need_image_support"))
        program.requirements.emplace_back("__opencl_c_images");
    return program;
}

} // namespace

std::optional<PiglitTest> parse_piglit_test(std::string_view text, const fs::path& file) {
    const std::vector<PiglitSection> sections = piglit_sections(text, file);
    if (sections.empty())
        return std::nullopt;
    const PiglitSection& config = sections.front();
    PiglitTest test{read_program(config, file), {}, config.is_set("expect_build_fail")};
    const PiglitConditions conditions{config.small_number("clc_version_min", 0, 0, 99),
                                      config.small_number("clc_version_max", 0, 0, 99), config.text("platform_regex"),
                                      config.text("device_regex"), test.is_invalid_on_purpose};
    if (conditions.oldest >= 20)
        test.program.requirements.push_back(fmt::format("c>={}.{}", conditions.oldest / 10, conditions.oldest % 10));
    const Case build_only{
        .file = file.string(), .name = "build", .program = {.place = config.place}, .piglit = conditions};
    std::uint64_t room = max_piglit_bytes;
    if (test.is_invalid_on_purpose && sections.size() > 1)
        throw InputError(sections[1].place, "a program that must not build can have no [test]");
    for (std::size_t at = 1; at < sections.size(); ++at)
        test.cases.push_back(read_subtest(sections[at], config, build_only, room));
    if (test.cases.empty())
        test.cases.push_back(build_only);
    return test;
}

std::optional<PiglitTest> read_piglit_test(const fs::path& file) {
    return parse_piglit_test(read_text(file), normal_path(file));
}

} // namespace clport
