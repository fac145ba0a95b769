#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

#include <map>
#include <unordered_map>

namespace clport {

/// The lines of the files that findings point at. Each file is read once.
class SourceLines {
public:
    /// Empty for a file that cannot be read.
    const std::vector<std::string_view>& of(const std::string& file);
    /// Empty where there is no such line.
    std::string_view at(const std::string& file, int line);
    /// How many earlier lines of the file read the same, apart from white space.
    int repetition(const std::string& file, int line);

    /// Whether the line holds "clport:". It takes no longer for a line with thousands of findings.
    bool speaks_to_clport(const std::string& file, int line);

private:
    struct File {
        std::string text;
        std::vector<std::string_view> lines;
        std::vector<int> repetitions;
        std::map<int, bool> speaks_to_clport;
    };

    std::map<std::string, File> files_;
};

/// `text` without any white space.
std::string squeezed(std::string_view text);

} // namespace clport
