#include "formats/piglit/piglit_sections.hpp"

#include "formats/piglit/piglit_argument.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

const std::string source_heading = "[program source]";
const std::string launch_keys = "name kernel_name expect_test_fail dimensions global_size local_size global_offset";
const Strings test_keys = words(launch_keys + " arg_in arg_out");
const Strings config_keys = words(launch_keys + " clc_version_min clc_version_max platform_regex device_regex "
                                                "require_platform_extensions require_device_extensions "
                                                "need_image_support build_options expect_build_fail "
                                                "program_source_file");

std::string_view without_comment(std::string_view line) {
    return trim(line.substr(0, line.find('#')));
}

/// The heading that a line is, without the spaces that may pad its name; empty for other lines.
std::string heading_of(std::string_view line) {
    line = without_comment(line);
    const bool is_heading = line.starts_with('[') && line.ends_with(']');
    return is_heading ? fmt::format("[{}]", trim(line.substr(1, line.size() - 2))) : "";
}

bool starts_section(std::string_view line) {
    const std::string heading = heading_of(line);
    return heading == "[config]" || heading == "[test]";
}

/// A file's lines, each on its side. The source ends where a [config] or a [test] starts.
struct Sides {
    std::vector<std::pair<int, std::string_view>> configuration;
    std::vector<std::string_view> source;
    bool has_source = false;
};

Sides sides_of(std::string_view text, int line_number) {
    Sides sides;
    bool is_source = false;
    for (const std::string_view line : lines(text)) {
        if (heading_of(line) == source_heading) {
            is_source = sides.has_source = true;
        } else if (is_source && !starts_section(line)) {
            sides.source.push_back(line);
        } else {
            is_source = false;
            sides.configuration.emplace_back(line_number, line);
        }
        ++line_number;
    }
    return sides;
}

/// Lines without their comments, joined where one ends in a backslash. Each is an entry with a value alone.
std::vector<PiglitEntry> logical_lines(const Sides& sides, const std::string& file) {
    std::vector<PiglitEntry> found;
    bool continues = false;
    for (const auto& [number, whole] : sides.configuration) {
        const std::string_view line = without_comment(whole);
        if (!continues && !line.empty())
            found.push_back({.place = {file, number, 1}});
        continues = line.ends_with('\\');
        if (!line.empty())
            found.back().value.append(line.substr(0, line.size() - (continues ? 1 : 0))).push_back(' ');
    }
    return found;
}

/// The configuration first, and then each subtest.
std::vector<PiglitSection> read_sections(const Sides& sides, const Place& start) {
    std::vector<PiglitSection> sections{{start}};
    std::optional<std::size_t> current;
    for (const PiglitEntry& line : logical_lines(sides, start.file)) {
        const std::string_view whole = trim(line.value);
        const std::size_t colon = whole.find(':');
        if (starts_section(whole)) {
            current = heading_of(whole) == "[config]" ? 0 : sections.size();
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
    const bool is_test = contains(block, "[config]") || std::ranges::any_of(lines(block), starts_section);
    return is_test ? block : std::string_view();
}

} // namespace

const PiglitEntry* PiglitSection::find(std::string_view key) const {
    const auto found = std::ranges::find(entries.rbegin(), entries.rend(), key, &PiglitEntry::key);
    return found != entries.rend() ? &*found : nullptr;
}

std::string PiglitSection::text(std::string_view key) const {
    return find(key) != nullptr ? find(key)->value : "";
}

bool PiglitSection::is_set(std::string_view key) const {
    return find(key) != nullptr && piglit_boolean(find(key)->value, find(key)->place);
}

int PiglitSection::small_number(std::string_view key, int absent, int least, int most) const {
    const PiglitEntry* entry = find(key);
    const Number value = entry != nullptr ? piglit_integer(entry->value, entry->place).number : absent;
    if (entry != nullptr && (value < least || value > most))
        throw InputError(entry->place, fmt::format("'{}' must be from {} to {}", key, least, most));
    return static_cast<int>(value);
}

std::vector<PiglitSection> piglit_sections(std::string_view text, const fs::path& file) {
    const std::string_view block = configuration_in(text, file);
    if (block.empty())
        return {};
    const auto first_line = static_cast<int>(1 + std::count(text.data(), block.data(), '\n'));
    const Sides sides = sides_of(block, first_line);
    std::vector<PiglitSection> sections = read_sections(sides, {file.string(), first_line, 1});
    const PiglitSection& config = sections.front();
    if (file.extension() == ".program_test" && config.find("program_source_file") == nullptr && !sides.has_source)
        throw InputError(config.place, "the test has neither 'program_source_file' nor a [program source] section");
    return sections;
}

std::string piglit_source(const std::string& text) {
    std::string source = text;
    std::ranges::replace_if(
        source, [](char c) { return c != '\n' && c != '\r'; }, ' ');
    for (const std::string_view line : sides_of(text, 1).source)
        source.replace(static_cast<std::size_t>(line.data() - text.data()), line.size(), line);
    return source;
}

} // namespace clport
