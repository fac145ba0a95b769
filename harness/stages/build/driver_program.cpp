#include "stages/build/driver_program.hpp"

#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// `#line 7 "a.cl"`, or the `# 7 "a.cl"` that a preprocessor leaves.
bool is_line_directive(std::string_view line) {
    if (!trim(line).starts_with('#'))
        return false;
    const Strings parts = words(trim(line).substr(1));
    return !parts.empty() && (parts[0] == "line" || parts[0].find_first_not_of("0123456789") == std::string::npos);
}

/// Some drivers honour #line in their logs and others do not, so none gets to see it.
void blank_line_directives(std::string& text) {
    for (const std::string_view line : lines(text)) {
        if (is_line_directive(line) && !contains(line, "/*") && !contains(line, "*/") && !line.ends_with('\\'))
            text.replace(line.data() - text.data(), line.size(), line.size(), ' ');
    }
}

bool needs_quoting(const std::string& option) {
    return option.find_first_of(" \t\"'\\") != std::string::npos;
}

std::string as_directive(const std::string& option) {
    if (option.starts_with("-U"))
        return fmt::format("#undef {}\n", option.substr(2));
    const std::size_t equals = option.find('=');
    const std::string value = equals == std::string::npos ? "1" : option.substr(equals + 1);
    return fmt::format("#define {} {}\n", option.substr(2, equals - 2), value);
}

bool is_drivers_own(const std::string& file) {
    const bool is_header = file.ends_with(".h");
    return file == "<built-in>" || file == "<command line>" || file == "<scratch space>" ||
           (is_header && (!file.starts_with('/') || file.starts_with("/usr/") || contains(file, "/pocl/") ||
                          contains(file, "opencl-c")));
}

/// Every driver has its own name for the text that it was handed: no path, or that of a temporary file.
bool is_included_by_path(const std::string& file) {
    std::error_code absent;
    return file.ends_with(".h") || (file.starts_with('/') && !contains(file, "/tempfile") && fs::exists(file, absent));
}

} // namespace

DriverProgram driver_program(const Compilation& compilation, const Device& device, Workbench& bench) {
    const fs::path& scratch = bench.scratch();
    DriverProgram program{.source = compilation.source};
    blank_line_directives(program.source.text);
    Strings options;
    for (const std::string& folder : compilation.options.include) {
        // The name is the same in every run and every checkout, since a driver's cache is keyed on the options.
        const std::string link = "include-" + hash_of(relative_name(folder)).substr(0, 12);
        if (!fs::is_symlink(scratch / link))
            fs::create_directory_symlink(folder, scratch / link);
        program.folders[link] = folder;
        options.push_back("-I" + link);
    }

    std::string head = device.quirks.warns_of_vector_abi ? "#pragma clang diagnostic ignored \"-Wpsabi\"\n" : "";
    // OpenCL has no -U. Once one macro is a line, all later ones are, which keeps their order.
    bool as_lines = false;
    for (const std::string& macro : compilation.options.macros) {
        as_lines = as_lines || needs_quoting(macro) || macro.starts_with("-U");
        if (as_lines)
            head += as_directive(macro);
        else
            options.push_back(macro);
    }
    if (!head.empty())
        prepend_lines(program.source, head);

    append(options, compilation.options.flags);
    if (device.quirks.needs_unoptimised_code)
        add_once(options, "-cl-opt-disable");
    program.build = {device.address, program.source.text, join(options, " "), bench.request().number()};
    return program;
}

Place user_place(const DriverProgram& program, const Place& reported) {
    for (const auto& [link, folder] : program.folders) {
        if (const std::size_t at = reported.file.find(link + "/"); at != std::string::npos)
            return {normal_path(reported.file.substr(at + link.size() + 1), folder), reported.line, reported.column};
    }
    if (reported.file.empty() || is_drivers_own(reported.file))
        return {};
    if (is_included_by_path(reported.file))
        return reported;
    return original_place(program.source, reported.line, reported.column);
}

} // namespace clport
