#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clport {

/// 32 hexadecimal digits, the same on every machine.
std::string hash_of(std::string_view bytes);

/// Hashes many texts with one start, without reading that again for each.
class HashPrefix {
public:
    explicit HashPrefix(std::string_view start);

    /// The same as hash_of(start + rest).
    std::string hash_with(std::string_view rest) const;

private:
    std::shared_ptr<void> state_;
};

} // namespace clport
