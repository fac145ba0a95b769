#include "output/terminal/terminal.hpp"

#include "output/entries.hpp"
#include "output/terminal/layout_table.hpp"
#include "output/terminal/resources.hpp"
#include "platform/files/files.hpp"
#include "platform/installation.hpp"
#include "platform/terminal.hpp"

#include <fmt/format.h>

#include <set>
#include <span>
#include <tuple>

namespace clport {
namespace {

bool takes_escapes(std::FILE* out) {
    return is_terminal(out) && environment("TERM") != "dumb";
}

/// Blanks as wide as `text`, with its tabs.
std::string blanks_under(std::string_view text) {
    std::string blanks;
    for (const char c : one_line(text)) {
        if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80U)
            blanks += c == '\t' ? '\t' : ' ';
    }
    return blanks;
}

/// "on a and b", with the variants if every check has one.
std::string where(const Entry& entry) {
    Strings variants;
    for (const Check* check : entry.checks)
        add_once(variants, check->variant);
    std::string text = "on " + in_prose(entry.on);
    if (!contains(variants, ""))
        text += variants.size() > 3 ? fmt::format(", in {} variants", variants.size()) : ", as " + in_prose(variants);
    return text;
}

/// The open findings of one rule and severity, by place.
using Alike = std::vector<const Entry*>;

/// The least grave first.
std::vector<Alike> findings_by_gravity(const std::vector<Entry>& entries) {
    std::map<std::tuple<bool, Harm, int, std::string>, Alike> groups;
    for (const Entry& entry : entries) {
        const Finding& finding = entry.finding;
        if (entry.has_rule && is_open(entry))
            groups[{finding.severity != Severity::advice, harm_of(finding), -static_cast<int>(finding.severity),
                    finding.rule}]
                .push_back(&entry);
    }
    std::vector<Alike> all;
    all.reserve(groups.size());
    for (auto& [key, group] : groups)
        all.push_back(std::move(group));
    return all;
}

class FindingPrinter {
public:
    FindingPrinter(const Results& results, std::FILE* out)
        : results_(results), out_(out), has_colour_(takes_escapes(out) && environment("NO_COLOR").empty()) {}

    void print(const Entry& entry) const {
        const Finding& finding = entry.finding;
        const char* colour = finding.severity == Severity::error     ? "1;31"
                             : finding.severity == Severity::warning ? "1;35"
                                                                     : "1;36";
        fmt::print(out_, "{}: {} {} ({}) [{}]\n", painted("1", shown(finding.place)),
                   painted(colour, name_of(finding.severity) + ":"), one_line(finding.message), one_line(where(entry)),
                   one_line(finding.rule));
        print_excerpt(finding);
        print_notes(finding.notes);
    }

    /// For unexplained checks of one program or case, with one reason.
    void print_failure(const std::vector<const Check*>& checks) const {
        const Check& check = *checks.front();
        Strings on;
        for (const Check* one : checks)
            add_once(on, one->on);
        const std::string what = check.group == check.subject ? "" : " of " + check.group;
        fmt::print(out_, "{}: {} {} ({}{} on {})\n", painted("1", shown({check.subject})),
                   painted("1;31", name_of(check.status) + ":"), one_line(check.reason), name_of(check.stage),
                   one_line(what), one_line(in_prose(on)));
        const std::vector<std::string_view> log = lines(trim(check.log));
        for (std::size_t line = log.size() > 8 ? log.size() - 8 : 0; line < log.size(); ++line)
            fmt::print(out_, "      | {}\n", one_line(log[line]));
    }

    /// Faults that change results are never folded: each is its own story.
    void print_alike(const Alike& group, Detail detail, std::set<std::string>& tables) const {
        constexpr std::size_t most_unfolded = 8;
        constexpr std::size_t examples = 3;
        const bool is_folded =
            detail == Detail::folded && group.size() > most_unfolded && harm_of(group.front()->finding) != Harm::silent;
        for (const Entry* entry : std::span(group).first(is_folded ? examples : group.size())) {
            print(*entry);
            print_layouts(*entry, tables);
            const auto failed = std::ranges::find_if(entry->checks, is_failure, &Check::status);
            const Check& example = failed == entry->checks.end() ? *entry->checks.front() : **failed;
            if (example.stage >= Stage::run)
                print_repeat(example);
        }
        if (!is_folded)
            return;
        std::set<std::string_view> files;
        for (const Entry* entry : std::span(group).subspan(examples))
            files.insert(entry->finding.place.file);
        fmt::print(out_, "... and {} more [{}] in {}; --show-all shows them\n", group.size() - examples,
                   one_line(group.front()->finding.rule), counted(files.size(), "file"));
    }

    /// Shows the layouts of the struct that a fault's message starts with, once.
    void print_layouts(const Entry& entry, std::set<std::string>& shown) const {
        const std::string& message = entry.finding.message;
        for (const LayoutReport& report : entry.checks.front()->layouts) {
            if (!message.starts_with(report.name + ".") && !message.starts_with(report.name + " "))
                continue;
            const std::string table = layout_table(report);
            if (!shown.insert(table).second)
                continue;
            for (const std::string_view line : lines(table))
                fmt::print(out_, "{}\n", one_line(line));
        }
    }

    void print_repeat(const Check& check) const {
        fmt::print(out_, "      to repeat: {}\n", one_line(repeat_command(results_, check)));
    }

private:
    std::string painted(std::string_view code, const std::string& text) const {
        return has_colour_ ? fmt::format("\x1B[{}m{}\x1B[0m", code, text) : text;
    }

    std::string shown(Place place) const {
        place.file = place.file.empty() ? "clport" : relative_name(normal_path(place.file, normal_path(results_.root)));
        return one_line(to_string(place));
    }

    void print_excerpt(const Finding& finding) const {
        constexpr std::size_t reach = 100;
        const auto whole = source_line(results_, finding.place.file, finding.place.line);
        const std::size_t at = std::max(finding.place.column, 1) - 1;
        if (!whole || at > whole->size()) {
            for (const std::string_view line : lines(finding.hint))
                fmt::print(out_, "      | {}\n", one_line(line));
            return;
        }
        const std::size_t start = at > reach ? at - reach / 2 : 0;
        const std::string_view text = std::string_view(*whole).substr(start, 2 * reach);
        const std::size_t length = std::clamp<std::size_t>(finding.length, 1, reach);
        const std::vector<std::string_view> hint = lines(finding.hint);
        fmt::print(out_, "{:>5} | {}\n", finding.place.line, one_line(text));
        const std::string mark = "^" + std::string(length - 1, '~') + (hint.empty() ? "" : " " + one_line(hint[0]));
        fmt::print(out_, "      | {}{}\n", blanks_under(text.substr(0, at - start)), painted("1;32", mark));
        for (std::size_t line = 1; line < hint.size(); ++line)
            fmt::print(out_, "      | {}\n", one_line(hint[line]));
    }

    void print_notes(const std::vector<Note>& notes) const {
        std::set<std::string_view> printed;
        for (const Note& note : notes) {
            if (!printed.insert(note.message).second)
                continue;
            const std::size_t others = std::ranges::count(notes, note.message, &Note::message) - 1;
            fmt::print(out_, "{}: {} {}{}\n", painted("1", shown(note.place)), painted("1", "note:"),
                       one_line(note.message), others > 0 ? ", and in " + counted(others, "more place") : "");
        }
    }

    const Results& results_;
    std::FILE* out_;
    bool has_colour_;
};

} // namespace

std::string one_line(std::string_view text) {
    std::string line = replace_all(printable(text), "\n", " ");
    // GitHub Actions, Azure Pipelines and TeamCity take these for commands anywhere in a line.
    for (const std::string prefix : {"##", "##vso", "##teamcity"})
        line = replace_all(std::move(line), prefix + "[", prefix + "\\[");
    return trim(line).starts_with("::") ? "\\" + line : line;
}

void print_findings(const Results& results, const std::vector<Entry>& entries, Detail detail, std::FILE* out) {
    print_resources(results, detail, out);
    const FindingPrinter printer(results, out);
    std::set<std::string> tables;
    const std::vector<Alike> groups = findings_by_gravity(entries);
    const auto gravest =
        std::ranges::find(groups, Harm::silent, [](const Alike& group) { return harm_of(group.front()->finding); });
    std::for_each(groups.begin(), gravest, [&](const Alike& group) { printer.print_alike(group, detail, tables); });
    std::map<std::tuple<std::string, Stage, std::string>, std::vector<const Check*>> failures;
    for (const Check& check : results.checks) {
        if (is_unexplained(check, results.fail_on))
            failures[{check.group, check.stage, check.reason}].push_back(&check);
    }
    for (const auto& [key, checks] : failures)
        printer.print_failure(checks);
    std::for_each(gravest, groups.end(), [&](const Alike& group) { printer.print_alike(group, detail, tables); });
}

void print_error(const InputError& error) {
    Place place = error.place();
    place.file = place.file.empty() ? "clport" : relative_name(place.file);
    // Unlike fmt::print, it does not throw when stderr is what failed.
    std::fputs(fmt::format("{}: error: {}\n", one_line(to_string(place)), one_line(error.cause())).c_str(), stderr);
}

ProgressLine::ProgressLine() : is_shown_(takes_escapes(stderr)) {}

ProgressLine::~ProgressLine() {
    if (is_shown_)
        std::fputs("\r\x1B[K", stderr);
}

void ProgressLine::show(const Check& check, std::size_t done, std::size_t total) const {
    show_name(check.id, done, total);
}

void ProgressLine::show_name(const std::string& name, std::size_t done, std::size_t total) const {
    if (!is_shown_)
        return;
    const std::size_t width = terminal_width(stderr);
    fmt::print(stderr, "\r{:.{}}\x1B[K", fmt::format("[{}/{}] {}", done, total, one_line(name)), width - 1);
}

} // namespace clport
