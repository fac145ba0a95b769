#pragma once

// What the files around a program show of how it is built. Each part is read when it is first needed, by any thread.

#include "engine/guess/reading/unit.hpp"
#include "formats/embedded/host/host_hints.hpp"
#include "model/programs/program.hpp"

#include <map>
#include <memory>
#include <mutex>

namespace clport::guess {

/// A join of the host's, with its pieces found.
struct Join {
    Strings pieces;
    Place place;
    bool is_sum = false;
};

/// A piece that defines a name.
struct Provider {
    std::string piece;
    bool is_macro = false;
    bool has_kernels = false;
};

/// A place at which the host gives a macro a value.
struct MacroSetting {
    const embedded::HostHints* hints;
    const embedded::HostMacro* macro;
};

class Surroundings {
public:
    explicit Surroundings(std::vector<fs::path> files);

    std::shared_ptr<const Unit> unit(const std::string& piece) const;

    const std::vector<embedded::HostHints>& hints() const;
    const std::vector<Join>& joins() const;
    const std::vector<MacroSetting>& settings_of(const std::string& macro) const;
    const std::vector<Provider>& providers_of(std::string_view name) const;

    /// The folders from which `header` can be included, the nearest to `source` first.
    Strings folders_with(const std::string& header, const fs::path& source) const;

private:
    void read_hosts() const;
    void index_providers() const;
    std::string piece_named(const std::string& name, const fs::path& host) const;

    std::vector<fs::path> files_;
    mutable std::multimap<std::string, fs::path> by_stem_;

    mutable std::mutex units_mutex_;
    mutable std::map<std::string, std::shared_ptr<const Unit>> units_;
    mutable std::once_flag hosts_read_;
    mutable std::vector<embedded::HostHints> hints_;
    mutable std::vector<Join> joins_;
    mutable std::map<std::string, std::vector<MacroSetting>> settings_;
    mutable std::once_flag providers_indexed_;
    mutable std::map<std::string, std::vector<Provider>, std::less<>> providers_;
};

/// How many folders lie on the way.
std::size_t steps_between(const fs::path& from, const fs::path& to);

/// The folder in which an installed PyOpenCL keeps `header`; empty if there is none. No Python is run.
std::string runtime_folder_with(const std::string& header);

} // namespace clport::guess
