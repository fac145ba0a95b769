#include "formats/case/case_values.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clport {
namespace {

/// In the order of Contents::Kind, after `none`.
const Strings contents_keys{"values", "fill", "range", "random", "file", "bytes"};
/// In the order of Expectation::Reference, after `contents`.
const Strings reference_keys{"numpy", "python", "cpp", "kernel", "device"};
const Strings tolerance_keys{"ulp", "abs", "rel", "nmse"};

Strings joined(Strings first, const Strings& second) {
    append(first, second);
    return first;
}

std::ptrdiff_t position(const Strings& keys, const std::string& key) {
    return std::ranges::find(keys, key) - keys.begin();
}

/// The one of `keys` that the table has, if any.
std::optional<TomlValue> one_key_of(const TomlValue& table, const Strings& keys) {
    std::optional<TomlValue> found;
    for (const TomlValue& member : table.members()) {
        if (!contains(keys, member.key()))
            continue;
        if (found)
            member.fail(fmt::format("'{}' and '{}' cannot be given together", found->key(), member.key()));
        found = member;
    }
    return found;
}

Literal read_pair(const TomlValue& value, std::string_view form) {
    if (!value.is_array() || value.elements().size() != 2)
        value.fail(fmt::format("'{}' takes two numbers, as {}", value.key(), form));
    return {.kind = Literal::Kind::list, .items = read_sizes(value), .place = value.place()};
}

Contents read_contents(const TomlValue& value) {
    using Kind = Contents::Kind;
    const auto kind = static_cast<Kind>(1 + position(contents_keys, value.key()));
    if (kind == Kind::range || kind == Kind::random)
        return {kind, read_pair(value, kind == Kind::range ? "[start, step]" : "[low, high]")};
    if (kind == Kind::file || kind == Kind::bytes)
        return {kind, {.kind = Literal::Kind::text, .text = value.existing_path().string(), .place = value.place()}};
    return {kind, read_literal(value)};
}

void read_choice(const TomlValue& table, std::string_view key, const Strings& choices, std::string& into) {
    if (const auto value = table.find(key))
        into = value->one_of(choices);
}

void read_image(const TomlValue& table, Argument& argument) {
    table.allow_only({"size", "order", "channel"});
    argument.image_size = read_sizes(table.at("size"));
    Image& image = argument.image.emplace();
    read_choice(table, "order", channel_orders(), image.order);
    read_choice(table, "channel", channel_types(), image.channel);
}

Sampler read_sampler(const TomlValue& table) {
    table.allow_only({"normalized", "addressing", "filter"});
    Sampler sampler;
    if (const auto normalized = table.find("normalized"))
        sampler.normalized = normalized->boolean();
    read_choice(table, "addressing", addressing_modes(), sampler.addressing);
    read_choice(table, "filter", filter_modes(), sampler.filter);
    if (!sampler.normalized && contains(sampler.addressing, "REPEAT"))
        table.fail("a sampler that repeats needs normalized = true");
    return sampler;
}

void read_data(const TomlValue& table, const std::vector<Literal>& point, Argument& argument) {
    if (const auto source = one_key_of(table, joined(contents_keys, {"within"}))) {
        if (source->key() == "within")
            argument.within = read_name(*source, point);
        else
            argument.contents = read_contents(*source);
    }
    for (const char* other : {"count", "type", "within"})
        one_key_of(table, {"image", other});
    if (const auto image = table.find("image"))
        read_image(*image, argument);
    if (const auto count = table.find("count"))
        argument.count = read_number(*count);
    if (const auto type = table.find("type"))
        argument.type = read_name(*type, point);
    if (const auto offset = table.find("byte_offset")) {
        if (!argument.within)
            offset->fail("'byte_offset' needs 'within'");
        argument.byte_offset = read_number(*offset);
    }
}

Tolerance read_tolerance(const TomlValue& table) {
    const auto bound = [&](std::string_view key) -> std::optional<double> {
        const auto value = table.find(key);
        if (value && !(value->number() >= 0 && std::isfinite(value->number())))
            value->fail(fmt::format("'{}' must be finite, and at least 0", key));
        return value ? std::optional(value->number()) : std::nullopt;
    };
    return {bound("ulp"), bound("abs"), bound("rel"), bound("nmse")};
}

void read_reference(const TomlValue& source, const std::vector<Literal>& point, Expectation& expectation) {
    using Reference = Expectation::Reference;
    if (contains(contents_keys, source.key())) {
        expectation.contents = read_contents(source);
        return;
    }
    expectation.reference = static_cast<Reference>(1 + position(reference_keys, source.key()));
    if (expectation.reference == Reference::python || expectation.reference == Reference::cpp)
        expectation.function = read_function(source);
    else if (expectation.reference == Reference::kernel)
        expectation.launch.kernel = read_name(source, point);
    else
        expectation.text = source.string();
}

} // namespace

Literal read_literal(const TomlValue& value) {
    Literal literal{.key = value.key(), .place = value.place()};
    if (value.is_array() || value.is_table()) {
        literal.kind = value.is_array() ? Literal::Kind::list : Literal::Kind::table;
        for (const TomlValue& item : value.is_array() ? value.elements() : value.members())
            literal.items.push_back(read_literal(item));
    } else if (value.is_string()) {
        literal.kind = Literal::Kind::text;
        literal.text = value.string();
    } else if (value.is_boolean()) {
        literal.number = value.boolean() ? 1 : 0;
    } else if (value.is_integer()) {
        literal.number = static_cast<Number>(value.integer());
    } else {
        literal.kind = Literal::Kind::real;
        literal.number = value.number();
    }
    return literal;
}

Literal read_number(const TomlValue& value) {
    if (!value.is_string())
        value.number();
    return read_literal(value);
}

Literal read_name(const TomlValue& value, const std::vector<Literal>& point) {
    std::string text = value.string();
    for (const Literal& choice : point)
        text = replace_all(text, "{" + choice.key + "}", literal_text(choice));
    return {.kind = Literal::Kind::text, .text = text, .place = value.place()};
}

std::vector<Literal> read_sizes(const std::optional<TomlValue>& value) {
    std::vector<Literal> sizes;
    for (const TomlValue& size : value ? value->one_or_more() : std::vector<TomlValue>{})
        sizes.push_back(read_number(size));
    if (value && (sizes.empty() || sizes.size() > 3))
        value->fail(fmt::format("'{}' takes one to three sizes", value->key()));
    return sizes;
}

Function read_function(const TomlValue& value) {
    const std::string text = value.string();
    // A C++ name may hold "::".
    const std::size_t colon = text.find(':', text.rfind('.', text.rfind(':')));
    if (colon == std::string::npos || colon + 1 == text.size())
        value.fail(fmt::format("'{}' takes a file and a function, as \"ref.{}:name\"", value.key(),
                               value.key() == "cpp" ? "cpp" : "py"));
    const Place place = value.place();
    const fs::path file = normal_path(text.substr(0, colon), fs::path(place.file).parent_path());
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        value.fail(fmt::format("'{}' does not exist; paths are relative to this file", text.substr(0, colon)));
    return {file.string(), text.substr(colon + 1), place};
}

std::string literal_text(const Literal& literal) {
    if (literal.kind == Literal::Kind::text)
        return literal.text;
    if (literal.kind == Literal::Kind::integer)
        return std::to_string(static_cast<std::int64_t>(literal.number));
    const std::string text = fmt::to_string(static_cast<double>(literal.number));
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

Argument read_argument(const TomlValue& entry, const std::vector<Literal>& point) {
    static const Strings keys = joined(contents_keys, words("count type within byte_offset image sampler null"));
    Argument argument{.name = entry.key(), .place = entry.place()};
    if (!entry.is_table() || std::ranges::none_of(keys, [&](const auto& key) { return entry.find(key).has_value(); })) {
        argument.form = Argument::Form::plain;
        argument.contents = {Contents::Kind::fill, read_literal(entry)};
        return argument;
    }
    try {
        entry.allow_only(keys);
    } catch (const InputError& error) {
        throw InputError(error.place(), error.cause() + " (a struct's fields can go in values = { ... })");
    }
    if (const auto sampler = entry.find("sampler")) {
        entry.allow_only({"sampler"});
        argument.form = Argument::Form::sampler;
        argument.sampler = read_sampler(*sampler);
    } else if (const auto null = entry.find("null"); null && null->boolean()) {
        entry.allow_only({"null"});
        argument.form = Argument::Form::null;
    } else {
        read_data(entry, point, argument);
    }
    return argument;
}

Expectation read_expectation(const TomlValue& entry, const std::vector<Literal>& point) {
    Strings sources = joined(contents_keys, reference_keys);
    std::erase(sources, "random");
    if (!entry.is_table())
        entry.fail(fmt::format("an expectation is a table, such as {} = {{ values = [...] }}", entry.key()));
    Strings keys = joined(joined(sources, tolerance_keys), words("variants slice unordered type"));
    entry.allow_only(entry.find("kernel") ? joined(keys, {"global", "local"}) : keys);
    const auto source = one_key_of(entry, sources);
    if (!source)
        entry.fail(fmt::format("'{}' has nothing to compare with; give one of {}", entry.key(), join(sources, ", ")));

    Expectation expectation{.name = entry.key(), .place = entry.place(), .tolerance = read_tolerance(entry)};
    read_reference(*source, point, expectation);
    expectation.launch.global = read_sizes(entry.find("global"));
    expectation.launch.local = read_sizes(entry.find("local"));
    if (const auto variants = entry.find("variants")) {
        for (const TomlValue& variant : variants->members()) {
            variant.allow_only(tolerance_keys);
            expectation.variant_tolerances.emplace_back(variant.key(), read_tolerance(variant));
        }
    }
    if (const auto slice = entry.find("slice"))
        expectation.slice = read_pair(*slice, "[start, stop]").items;
    if (const auto unordered = entry.find("unordered"))
        expectation.is_unordered = unordered->boolean();
    if (const auto type = entry.find("type"))
        expectation.type = read_name(*type, point);
    return expectation;
}

void change_comparison(const TomlValue& compare, Expectation& expectation) {
    if (std::ranges::any_of(tolerance_keys, [&](const std::string& key) { return compare.find(key).has_value(); }))
        expectation.tolerance = read_tolerance(compare);
    if (const auto unordered = compare.find("unordered"))
        expectation.is_unordered = unordered->boolean();
    if (const auto type = compare.find("type"))
        expectation.type = read_name(*type, {});
}

} // namespace clport
