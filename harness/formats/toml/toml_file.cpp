#include "formats/toml/toml_file.hpp"

#include "model/json.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

namespace clport {

struct TomlValue::Document {
    fs::path file;
    toml::table table;
    /// Whether bytes that are not UTF-8 were replaced, which does no harm in a comment.
    bool has_replacements = false;
};

namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

std::string as_utf8(std::string_view text) {
    return Json::parse(json_text(text)).get<std::string>();
}

const toml::node& node_of(const void* pointer) {
    return *static_cast<const toml::node*>(pointer);
}

Place place_in(const fs::path& file, const toml::source_region& region) {
    return {file.string(), static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
}

} // namespace

TomlValue::TomlValue(std::shared_ptr<const Document> document, const void* node, std::string key)
    : document_(std::move(document)), node_(node), key_(std::move(key)) {}

TomlValue TomlValue::read(const fs::path& file) {
    return parse(read_text(file), file);
}

TomlValue TomlValue::parse(std::string_view text, const fs::path& file) {
    const std::string utf8 = as_utf8(text);
    try {
        auto document = std::make_shared<const Document>(Document{normal_path(file), toml::parse(utf8), utf8 != text});
        const toml::node* top = &document->table;
        return {std::move(document), top, ""};
    } catch (const toml::parse_error& error) {
        throw InputError(place_in(normal_path(file), error.source()),
                         fmt::format("this is not valid TOML: {}", error.description()));
    }
}

Place TomlValue::place() const {
    return place_in(document_->file, node_of(node_).source());
}

void TomlValue::fail(const std::string& cause) const {
    throw InputError(place(), cause);
}

void TomlValue::expect(bool is_right, std::string_view kind) const {
    if (is_right)
        return;
    std::ostringstream actual;
    actual << node_of(node_).type();
    fail(fmt::format("'{}' takes {} here, and this value's type is {}", key_, kind, actual.str()));
}

bool TomlValue::is_string() const {
    return node_of(node_).is_string();
}

bool TomlValue::is_integer() const {
    return node_of(node_).is_integer();
}

bool TomlValue::is_boolean() const {
    return node_of(node_).is_boolean();
}

bool TomlValue::is_array() const {
    return node_of(node_).is_array();
}

bool TomlValue::is_table() const {
    return node_of(node_).is_table();
}

std::string TomlValue::string() const {
    expect(is_string(), "a string in quotes");
    const std::string& text = node_of(node_).as_string()->get();
    if (document_->has_replacements && contains(text, replacement_character))
        fail(fmt::format("the value of '{}' is not UTF-8; save the file as UTF-8", key_));
    return text;
}

std::string TomlValue::one_of(const Strings& choices) const {
    std::string text = string();
    if (!contains(choices, text))
        fail(unknown_name(key_, text, choices));
    return text;
}

std::int64_t TomlValue::integer(std::int64_t minimum) const {
    expect(is_integer(), "an integer");
    const std::int64_t value = node_of(node_).as_integer()->get();
    if (value < minimum)
        fail(fmt::format("'{}' must be at least {}", key_, minimum));
    return value;
}

double TomlValue::number() const {
    expect(node_of(node_).is_number(), "a number");
    return is_integer() ? static_cast<double>(integer()) : node_of(node_).as_floating_point()->get();
}

bool TomlValue::boolean() const {
    expect(is_boolean(), "true or false");
    return node_of(node_).as_boolean()->get();
}

fs::path TomlValue::path() const {
    return normal_path(string(), document_->file.parent_path());
}

fs::path TomlValue::existing_path() const {
    fs::path found = path();
    if (std::error_code ignored; !fs::exists(found, ignored)) {
        fail(fmt::format("'{}' does not exist; paths are relative to this file{}", string(),
                         contains(string(), "\\") ? ", and are written with /" : ""));
    }
    return found;
}

std::vector<TomlValue> TomlValue::elements() const {
    expect(is_array(), "an array in [ ]");
    std::vector<TomlValue> found;
    for (const toml::node& element : *node_of(node_).as_array())
        found.push_back({document_, &element, key_});
    return found;
}

std::vector<TomlValue> TomlValue::one_or_more() const {
    return is_array() ? elements() : std::vector{*this};
}

Strings TomlValue::strings() const {
    Strings found;
    for (const TomlValue& element : one_or_more())
        found.push_back(element.string());
    return found;
}

std::vector<TomlValue> TomlValue::members() const {
    expect(is_table(), "a table");
    std::vector<TomlValue> found;
    for (const auto& [key, value] : *node_of(node_).as_table())
        found.push_back({document_, &value, std::string(key.str())});
    std::ranges::stable_sort(found, {}, [](const TomlValue& value) {
        const auto begin = node_of(value.node_).source().begin;
        return std::pair(begin.line, begin.column);
    });
    return found;
}

void TomlValue::allow_only(const Strings& keys) const {
    expect(is_table(), "a table");
    for (const auto& [key, value] : *node_of(node_).as_table()) {
        if (!contains(keys, key.str()))
            throw InputError(place_in(document_->file, key.source()), unknown_name("key", key.str(), keys));
    }
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
    expect(is_table(), "a table");
    const toml::node* value = node_of(node_).as_table()->get(key);
    return value != nullptr ? std::optional(TomlValue(document_, value, std::string(key))) : std::nullopt;
}

TomlValue TomlValue::at(std::string_view key) const {
    const auto value = find(key);
    if (!value)
        fail(fmt::format("the key '{}' is missing", key));
    return *value;
}

std::vector<TomlValue> TomlValue::list(std::string_view key) const {
    const auto value = find(key);
    return value ? value->one_or_more() : std::vector<TomlValue>{};
}

Strings TomlValue::strings(std::string_view key) const {
    const auto value = find(key);
    return value ? value->strings() : Strings{};
}

std::string TomlValue::string(std::string_view key) const {
    const auto value = find(key);
    return value ? value->string() : "";
}

std::string toml_comment(std::string_view text) {
    return "# " + replace_all(printable(text), "\n", " ") + "\n";
}

std::string toml_string(std::string_view text) {
    const toml::value<std::string> value{std::string(text)};
    std::ostringstream out;
    out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string toml_strings(const Strings& items) {
    Strings quoted;
    for (const std::string& item : items)
        quoted.push_back(toml_string(item));
    return "[" + join(quoted, ", ") + "]";
}

} // namespace clport
