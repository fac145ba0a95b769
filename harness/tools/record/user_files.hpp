#pragma once

#include "capture/format/capture.hpp"

#include <map>
#include <set>

namespace clport {

/// A run of a source's lines.
struct SourcePiece {
    /// The bytes of `origin`, where there is one.
    std::string content;
    /// The user's file that these lines came from; empty for generated ones.
    std::string origin;
};

/// The user's files that recorded sources may have been read from: those under the application's working, include
/// and executable's folders, and under the paths in its command line.
class UserFiles {
public:
    UserFiles(const std::vector<CapturedProgram>& programs, const Strings& command);

    /// `source` cut into the files that it holds whole, on lines of their own, and the generated lines between them.
    /// Line ends and a raw string's delimiters around a file do not count as differences.
    std::vector<SourcePiece> split(const std::string& source) const;

    /// The host's sources with a string that defines one of these kernels.
    Strings hosts_defining(const Strings& kernels) const;

private:
    struct Candidate {
        SourcePiece file;
        std::string text;
    };

    void search(const fs::path& root);
    void consider(const fs::path& file);
    void consider_host(const fs::path& file);

    std::set<std::uintmax_t> source_sizes_;
    std::set<fs::path> visited_;
    std::uintmax_t bytes_read_ = 0;
    /// The longest first, and among equals the likeliest.
    std::vector<Candidate> candidates_;
    std::uintmax_t host_bytes_read_ = 0;
    std::map<std::string, Strings> hosts_by_kernel_;
};

} // namespace clport
