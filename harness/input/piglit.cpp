#include "input/piglit.hpp"

#include "input/options.hpp"
#include "input/piglit_argument.hpp"

#include <fmt/format.h>

#include <span>

namespace clport {
namespace {

constexpr std::string_view source_heading = "[program source]";
const std::string launch_keys = "name kernel_name expect_test_fail dimensions global_size local_size global_offset";
const Strings test_keys = words(launch_keys + " arg_in arg_out");
const Strings config_keys = words(launch_keys + " clc_version_min clc_version_max platform_regex device_regex "
                                                "require_platform_extensions require_device_extensions "
                                                "need_image_support build_options expect_build_fail "
                                                "program_source_file");

struct Entry {
    std::string key;
    std::string value;
    Place place;
};

struct Section {
    Place place;
    std::vector<Entry> entries;

    /// The last one, since a later line overrides.
    const Entry* find(std::string_view key) const {
        const auto found = std::ranges::find(entries.rbegin(), entries.rend(), key, &Entry::key);
        return found != entries.rend() ? &*found : nullptr;
    }

    std::string text(std::string_view key) const { return find(key) != nullptr ? find(key)->value : ""; }

    bool is_set(std::string_view key) const {
        return find(key) != nullptr && piglit_boolean(find(key)->value, find(key)->place);
    }

    int small_number(std::string_view key, int absent, int least, int most) const {
        const Entry* entry = find(key);
        const Number value = entry != nullptr ? piglit_integer(entry->value, entry->place).number : absent;
        if (entry != nullptr && (value < least || value > most))
            throw InputError(entry->place, fmt::format("'{}' must be from {} to {}", key, least, most));
        return static_cast<int>(value);
    }
};

/// Lines without their comments, joined where one ends in a backslash. Each is an Entry with a value alone.
std::vector<Entry> logical_lines(std::string_view text, Place place) {
    std::vector<Entry> found;
    bool continues = false;
    for (std::string_view line : lines(text)) {
        line = trim(line.substr(0, line.find('#')));
        if (!continues && line == source_heading)
            break;
        if (!continues && !line.empty())
            found.push_back({.place = place});
        continues = line.ends_with('\\');
        if (!line.empty())
            found.back().value.append(line.substr(0, line.size() - (continues ? 1 : 0))).push_back(' ');
        ++place.line;
    }
    return found;
}

/// The configuration first, and then each subtest.
std::vector<Section> read_sections(std::string_view text, const Place& start) {
    std::vector<Section> sections{{start}};
    std::optional<std::size_t> current;
    for (const Entry& line : logical_lines(text, start)) {
        const std::string_view whole = trim(line.value);
        const std::size_t colon = whole.find(':');
        if (whole == "[config]" || whole == "[test]") {
            current = whole == "[config]" ? 0 : sections.size();
            sections.resize(std::max(sections.size(), *current + 1));
            sections[*current].place = line.place;
        } else if (whole.starts_with('[')) {
            throw InputError(line.place, unknown_name("section", whole, {"[config]", "[test]", "[program source]"}));
        } else if (!current || colon == std::string_view::npos) {
            throw InputError(line.place, "a piglit test has lines of 'key: value', under [config] or [test]");
        } else {
            const std::string key(trim(whole.substr(0, colon)));
            if (const Strings& known = current == 0U ? config_keys : test_keys; !contains(known, key))
                throw InputError(line.place, unknown_name("key", key, known));
            sections[*current].entries.push_back({key, std::string(trim(whole.substr(colon + 1))), line.place});
        }
    }
    return sections;
}

std::vector<Literal> read_sizes(const Section& test, std::string_view key, bool defaults_to_one) {
    const auto dimensions = static_cast<std::size_t>(test.small_number("dimensions", 1, 1, 3));
    const Entry* entry = test.find(key);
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

Case read_subtest(Section test, const Section& config, Case subtest, std::uint64_t& room) {
    subtest.name = test.text("name");
    test.entries.insert(test.entries.begin(), config.entries.begin(), config.entries.end());
    const Entry* kernel = test.find("kernel_name");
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
    for (const Entry& entry : test.entries) {
        if (entry.key.starts_with("arg_"))
            add_piglit_argument(entry.value, entry.key == "arg_out", entry.place, subtest, room);
    }
    return subtest;
}

Program read_program(const Section& config, const fs::path& file) {
    Program program{.sources = {file.string()}};
    if (const Entry* source = config.find("program_source_file"))
        program.sources = {normal_path(replace_all(source->value, "\"", ""), file.parent_path()).string()};
    if (const Entry* options = config.find("build_options")) {
        program.options =
            parse_options(split_command_line(options->value, options->place), file.parent_path(), options->place);
    }
    program.requirements =
        words(config.text("require_device_extensions") + " " + config.text("require_platform_extensions"));
    if (config.is_set("need_image_support"))
        program.requirements.emplace_back("__opencl_c_images");
    return program;
}

/// The part of a file that configures a test; empty if it has none.
std::string_view configuration_in(std::string_view text, const fs::path& file) {
    if (file.extension() == ".program_test")
        return text;
    // Doxygen's comments start in the same way.
    const std::size_t end = text.find("!*/");
    const std::size_t start = end == std::string_view::npos ? end : text.substr(0, end).rfind("/*!");
    if (start == std::string_view::npos)
        return {};
    const std::string_view block = text.substr(start + 3, end - start - 3);
    return contains(block, "[config]") || contains(block, "[test]") ? block : std::string_view();
}

} // namespace

std::optional<PiglitTest> parse_piglit_test(std::string_view text, const fs::path& file) {
    const std::string_view block = configuration_in(text, file);
    if (block.empty())
        return std::nullopt;
    const auto first_line = 1 + std::count(text.data(), block.data(), '\n');
    const std::vector<Section> sections = read_sections(block, {file.string(), static_cast<int>(first_line), 1});
    const Section& config = sections.front();
    if (file.extension() == ".program_test" && config.find("program_source_file") == nullptr &&
        !contains(text, source_heading))
        throw InputError(config.place, "the test has neither 'program_source_file' nor a [program source] section");

    PiglitTest test{read_program(config, file), {}, config.is_set("expect_build_fail")};
    const PiglitConditions conditions{config.small_number("clc_version_min", 0, 0, 99),
                                      config.small_number("clc_version_max", 0, 0, 99), config.text("platform_regex"),
                                      config.text("device_regex"), test.is_invalid_on_purpose};
    if (conditions.oldest >= 20)
        test.program.requirements.push_back(fmt::format("c>={}.{}", conditions.oldest / 10, conditions.oldest % 10));
    const Case build_only{
        .file = file.string(), .name = "build", .program = {.place = config.place}, .piglit = conditions};
    std::uint64_t room = max_piglit_bytes;
    for (std::size_t at = 1; at < sections.size() && !test.is_invalid_on_purpose; ++at)
        test.cases.push_back(read_subtest(sections[at], config, build_only, room));
    if (test.cases.empty())
        test.cases.push_back(build_only);
    return test;
}

std::optional<PiglitTest> read_piglit_test(const fs::path& file) {
    return parse_piglit_test(read_text(file), normal_path(file));
}

std::string piglit_source(std::string text) {
    std::size_t start = text.size();
    for (const std::string_view line : lines(text)) {
        if (trim(line.substr(0, line.find('#'))) == source_heading)
            start = std::min(start, static_cast<std::size_t>(line.data() - text.data()) + line.size());
    }
    std::ranges::replace_if(
        std::span(text).first(start), [](char c) { return c != '\n' && c != '\r'; }, ' ');
    return text;
}

} // namespace clport
