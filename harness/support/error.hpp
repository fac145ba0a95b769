#pragma once

#include <stdexcept>
#include <string>

namespace clport {

/// Lines and columns count from 1, and columns in bytes. 0 means "not known".
struct Place {
    std::string file;
    int line = 0;
    int column = 0;

    bool operator==(const Place&) const = default;
};

/// "file:line:column", without the parts that are not known.
std::string to_string(const Place& place);

/// Bad usage or input, which ends the program with status 2. A fault in a kernel is a finding, never an exception.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : InputError({}, cause) {}
    InputError(Place place, const std::string& cause);

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    Place place_;
    std::string cause_;
};

} // namespace clport
