#include "capture/format/header_search.hpp"

#include "support/c_text.hpp"
#include "support/command_line.hpp"

#include <map>
#include <set>

namespace clport {
namespace {

constexpr int max_macro_depth = 8;
constexpr std::size_t max_expansions = 256;

class HeaderSearch {
public:
    HeaderSearch(CapturedUnit& unit, const fs::path& folder) : unit_(unit), folders_{folder.string()} {
        const Strings arguments = option_words(unit.options);
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            std::string option = arguments[at];
            if ((option == "-I" || option == "-D") && at + 1 < arguments.size())
                option += arguments[++at];
            if (option.starts_with("-I"))
                add_once(folders_, normal_path(option.substr(2), folder).string());
            else if (const auto equals = option.find('='); option.starts_with("-D") && equals != std::string::npos)
                add_once(macros_[option.substr(2, equals - 2)], option.substr(equals + 1));
        }
    }

    void run() {
        scan(unit_.source, {});
        for (const CapturedFile& header : unit_.embedded)
            scan(header.content, {});
        for (const std::string& folder : folders_) {
            if (used_folders_.contains(folder))
                unit_.include.push_back(folder);
        }
    }

private:
    void scan(std::string_view text, const fs::path& own_folder) {
        if (text.starts_with(byte_order_mark))
            text.remove_prefix(byte_order_mark.size());
        for (const std::string_view line : lines(text)) {
            if (const auto [name, value] = defined_macro(line); !name.empty())
                add_once(macros_[name], value.starts_with('(') ? value.substr(value.find(')') + 1) : value);
            const std::string_view operand = include_operand(line);
            if (const std::string name(included_name(operand)); !name.empty())
                follow(name, operand.starts_with('"') ? own_folder : fs::path());
            else if (!operand.empty())
                follow_computed(std::string(operand), own_folder);
        }
    }

    /// Tries every word that the operand's macros can give, as in `#include STRING(FOLDER/name.h)`.
    void follow_computed(const std::string& operand, const fs::path& own_folder) {
        Strings expansions;
        expand("", operand, 0, expansions);
        for (std::string& text : expansions) {
            std::replace_if(
                text.begin(), text.end(),
                [](char c) {
                    return contains("\"<>(),", {&c, 1});
                },
                '\n');
            for (const std::string_view name : lines(text))
                follow(std::string(trim(name)), own_folder);
        }
    }

    /// Adds `done` followed by each reading of `rest`, since a macro may have a definition in each branch.
    void expand(const std::string& done, const std::string& rest, int depth, Strings& expansions) const {
        if (expansions.size() >= max_expansions)
            return;
        for (auto start = rest.begin(); start != rest.end() && depth < max_macro_depth;) {
            start = std::find_if(start, rest.end(), is_identifier_character);
            const auto end = std::find_if_not(start, rest.end(), is_identifier_character);
            if (const auto macro = macros_.find({start, end}); macro != macros_.end()) {
                for (const std::string& value : macro->second)
                    expand(done + std::string(rest.begin(), start), value + std::string(end, rest.end()), depth + 1,
                           expansions);
                return;
            }
            start = end;
        }
        expansions.push_back(done + rest);
    }

    void follow(const std::string& name, const fs::path& own_folder) {
        const auto is_named = [&](const CapturedFile& header) { return header.path == name; };
        if (fs::path(name).is_absolute()) {
            take(normal_path(name, "/"));
            return;
        }
        if (!own_folder.empty() && take(normal_path(name, own_folder)))
            return;
        if (std::any_of(unit_.embedded.begin(), unit_.embedded.end(), is_named))
            return;
        for (const std::string& folder : folders_) {
            if (take(normal_path(name, folder))) {
                used_folders_.insert(folder);
                return;
            }
        }
    }

    /// Whether the file exists.
    bool take(const fs::path& file) {
        if (std::error_code unreadable; !fs::is_regular_file(file, unreadable))
            return false;
        if (seen_.insert(file).second) {
            const std::string content = read_bytes(file);
            unit_.headers.push_back({file.string(), content});
            scan(content, file.parent_path());
        }
        return true;
    }

    CapturedUnit& unit_;
    /// Drivers search the working folder first.
    Strings folders_;
    std::set<std::string> used_folders_;
    std::set<fs::path> seen_;
    std::map<std::string, Strings> macros_;
};

} // namespace

Strings option_words(const std::string& options) {
    // Drivers group words by double quotes, and leave a character constant such as -DMARK='x' as it is.
    std::string escaped = options;
    for (std::size_t at = 0; (at = escaped.find("='", at)) != std::string::npos; at += 2) {
        if (const std::size_t close = at + (escaped[at + 2] == '\\' ? 4 : 3); escaped.find('\'', at + 2) == close)
            escaped.insert(close + 1, "\"").insert(at + 1, "\"");
    }
    try {
        return split_command_line(escaped);
    } catch (const InputError&) {
        return words(options);
    }
}

void capture_headers(CapturedUnit& unit, const fs::path& folder) {
    HeaderSearch(unit, folder).run();
}

std::pair<std::string, std::string> defined_macro(std::string_view line) {
    line = directive_operand(line, "define");
    const auto end = std::find_if_not(line.begin(), line.end(), is_identifier_character);
    return {{line.begin(), end}, std::string(trim({end, line.end()}))};
}

} // namespace clport
