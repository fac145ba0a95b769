#include "support/error.hpp"

#include <utility>

namespace clport {

std::string to_string(const Place& place) {
    std::string text = place.file;
    if (place.line > 0)
        text += ":" + std::to_string(place.line);
    if (place.line > 0 && place.column > 0)
        text += ":" + std::to_string(place.column);
    return text;
}

InputError::InputError(Place place, const std::string& cause)
    : std::runtime_error(place.file.empty() ? cause : to_string(place) + ": " + cause), place_(std::move(place)),
      cause_(cause) {}

} // namespace clport
