#pragma once

// Typed access to TOML files. Every mistake is an InputError at its line and column.

#include "platform/files/files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace clport {

/// A value in a TOML file, which it keeps alive.
class TomlValue {
public:
    /// The file's top table.
    static TomlValue read(const fs::path& file);
    /// As read, for text that is already at hand.
    static TomlValue parse(std::string_view text, const fs::path& file);

    /// The key that holds it, or holds its array.
    const std::string& key() const { return key_; }
    Place place() const;
    [[noreturn]] void fail(const std::string& cause) const;

    bool is_string() const;
    bool is_integer() const;
    bool is_boolean() const;
    bool is_array() const;
    bool is_table() const;

    std::string string() const;
    /// A string that is one of `choices`.
    std::string one_of(const Strings& choices) const;
    std::int64_t integer(std::int64_t minimum = INT64_MIN) const;
    /// An integer or a float.
    double number() const;
    bool boolean() const;
    /// A string, as an absolute path; a relative one starts at the file's folder.
    fs::path path() const;
    /// A path() that must exist.
    fs::path existing_path() const;

    /// An array's elements.
    std::vector<TomlValue> elements() const;
    /// An array's elements, or else the value itself: `include = "a"` means `include = ["a"]`.
    std::vector<TomlValue> one_or_more() const;
    Strings strings() const;

    /// A table's values, in the file's order.
    std::vector<TomlValue> members() const;
    /// Refuses a table's other keys, with the nearest known one.
    void allow_only(const Strings& keys) const;
    std::optional<TomlValue> find(std::string_view key) const;
    /// A table's value that must be there.
    TomlValue at(std::string_view key) const;
    /// one_or_more() of a table's value; empty without it.
    std::vector<TomlValue> list(std::string_view key) const;
    /// strings() of a table's value; empty without it.
    Strings strings(std::string_view key) const;
    /// string() of a table's value; empty without it.
    std::string string(std::string_view key) const;

private:
    struct Document;
    TomlValue(std::shared_ptr<const Document> document, const void* node, std::string key);
    void expect(bool is_right, std::string_view kind) const;

    std::shared_ptr<const Document> document_;
    /// A toml::node, which cannot be declared without the whole library.
    const void* node_;
    std::string key_;
};

/// A TOML string that holds `text`.
std::string toml_string(std::string_view text);
/// A whole line of comment that shows `text`.
std::string toml_comment(std::string_view text);
/// A TOML array of strings, on one line.
std::string toml_strings(const Strings& items);

} // namespace clport
