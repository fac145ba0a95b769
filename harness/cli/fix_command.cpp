#include "cli/settings_arguments.hpp"
#include "output/terminal/terminal.hpp"
#include "platform/terminal.hpp"
#include "support/diff.hpp"
#include "tools/fix/fix.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

void print_diffs(const Fixes& fixes) {
    for (const auto& [file, fixed] : fixes.files) {
        const std::string diff = line_diff(relative_name(file), fixed.before, fixed.after);
        // A patch needs every byte as it is, and a terminal must not be steered by them.
        const std::string text = is_terminal(stdout) ? printable(replace_all(diff, "\r\n", "\n")) : diff;
        std::fwrite(text.data(), 1, text.size(), stdout);
    }
}

/// Gives whether all were written.
bool write_files(const Fixes& fixes) {
    for (const auto& [file, fixed] : fixes.files)
        require_writable(file);
    bool are_written = true;
    // It is printed last, since a reader such as `head` ends the program by closing its pipe.
    std::string text;
    try {
        for (const auto& [file, fixed] : fixes.files) {
            const bool is_written = write_fixed(file, fixed);
            text += fmt::format("{}: {}\n", one_line(relative_name(file)),
                                is_written ? counted(fixed.fixes, "change")
                                           : "left alone, since it changed meanwhile; run fix again");
            are_written &= is_written;
        }
    } catch (const InputError&) {
        fmt::print("{}", text);
        throw;
    }
    fmt::print("{}", text);
    return are_written;
}

void print_withheld(const Fixes& fixes) {
    for (auto [place, hint, reason] : fixes.withheld) {
        place.file = relative_name(place.file);
        fmt::print(stderr, "{}\n", one_line(fmt::format("{}: not applied: {} ({})", to_string(place), hint, reason)));
    }
}

int fix_files(const Settings& settings, bool only_prints) {
    Session session;
    const Fixes fixes = find_fixes(session, settings);
    if (only_prints)
        print_diffs(fixes);
    const bool is_done = only_prints || write_files(fixes);
    std::fflush(stdout);
    print_withheld(fixes);
    if (fixes.files.empty())
        fmt::print(stderr, "{}\n",
                   fixes.status == exit_skipped ? "Nothing was checked" : "There is nothing to fix safely");
    if (fixes.left > 0)
        fmt::print(stderr, "{} left for you; 'clport lint' shows each\n", counted(fixes.left, "finding"));
    if (fixes.status == exit_failed)
        fmt::print(stderr, "Some programs could not be linted; 'clport lint' tells why\n");
    return is_done ? fixes.status : exit_failed;
}

const CommandRegistration fix("fix", "Apply the fixes that have one evident answer",
                              {"clport fix --diff", "clport fix kernels/"}, [](Arguments& arguments) -> Action {
                                  const auto settings = std::make_shared<Settings>();
                                  const auto only_prints = std::make_shared<bool>();
                                  declare_program_arguments(arguments, *settings);
                                  arguments.flag("--diff", *only_prints, "Only print the changes, as a patch");
                                  return [=] { return fix_files(*settings, *only_prints); };
                              });

} // namespace
} // namespace clport
