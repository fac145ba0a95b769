#include "formats/piglit/piglit_argument.hpp"

#include "values/numbers.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

namespace clport {
namespace {

Literal text_literal(std::string text, const Place& place) {
    return {.kind = Literal::Kind::text, .text = std::move(text), .place = place};
}

Number real(const std::string& word, const Place& place) {
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (word.empty() || end != word.c_str() + word.size())
        throw InputError(place, fmt::format("'{}' is no number", word));
    return value;
}

/// One arg_in or arg_out: INDEX [buffer|image|sampler] TYPE[COUNT] VALUES... then pairs of a keyword and its value.
class ArgumentLine {
public:
    ArgumentLine(std::string_view text, const Place& place, std::uint64_t& room) : words_(words(text)), place_(place) {
        argument_.place = place;
        argument_.name = std::to_string(size_from(take(), 0));
        const std::string form = take();
        if (form == "sampler") {
            read_sampler();
            return;
        }
        const bool is_value = form != "buffer" && form != "image";
        read_type(is_value ? form : take(), form == "buffer");
        const auto end = std::find_if(words_.begin() + next_, words_.end(), [](const std::string& word) {
            return word == "tolerance" || word.starts_with("image_");
        });
        const std::span values(words_.begin() + next_, end);
        next_ = end - words_.begin();
        read_keywords(form == "image");
        read_values(values, room);
    }

    void add_input(Case& subtest) {
        if (has_tolerance_)
            fail("only an arg_out can have a tolerance");
        if (std::ranges::count(subtest.arguments, argument_.name, &Argument::name) > 0)
            fail(fmt::format("the input {} is given twice", argument_.name));
        subtest.arguments.push_back(std::move(argument_));
    }

    void add_output(Case& subtest) {
        if (argument_.contents.kind != Contents::Kind::packed || !(argument_.count || argument_.image))
            fail("an arg_out is a buffer or an image, with the values that are expected");
        if (std::ranges::count(subtest.expectations, argument_.name, &Expectation::name) > 0)
            fail(fmt::format("the output {} is given twice", argument_.name));
        subtest.expectations.push_back({.name = argument_.name,
                                        .place = place_,
                                        .contents = std::exchange(argument_.contents, {}),
                                        .tolerance = tolerance_,
                                        .type = text_literal(type_.name, place_)});
        const auto input = std::ranges::find(subtest.arguments, argument_.name, &Argument::name);
        if (input == subtest.arguments.end())
            subtest.arguments.push_back(std::move(argument_));
        else if (input->form == Argument::Form::null)
            *input = std::move(argument_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(place_, cause); }

    bool at_end() const { return next_ == std::ssize(words_); }

    const std::string& take() {
        if (at_end())
            fail("the argument ends too early");
        return words_[next_++];
    }

    /// In any case of letters.
    std::string take_one_of(const Strings& names) {
        const std::string& name = take();
        const auto found = std::ranges::find(names, lower(name), lower);
        if (found == names.end())
            fail(unknown_name("name", name, names));
        return *found;
    }

    std::uint64_t size_from(const std::string& word, std::uint64_t minimum) const {
        const Number size = piglit_integer(word, place_).number;
        if (size < minimum || size > max_piglit_bytes)
            fail(fmt::format("{} is not from {} to {}", word, minimum, max_piglit_bytes));
        return static_cast<std::uint64_t>(size);
    }

    void read_type(const std::string& word, bool has_count) {
        const std::size_t bracket = has_count ? word.find('[') : word.size();
        if (has_count && (bracket == std::string::npos || !word.ends_with(']')))
            fail("a buffer's type is followed by its length, as in int[4]");
        const auto type = builtin_type(word.substr(0, bracket));
        if (!type)
            fail(unknown_name("type", word.substr(0, bracket), builtin_type_names()));
        type_ = *type;
        argument_.type = text_literal(type_.name, place_);
        if (has_count) {
            count_ = size_from(word.substr(bracket + 1, word.size() - bracket - 2), 1);
            argument_.count = Literal{.number = static_cast<Number>(count_), .place = place_};
        }
    }

    void read_sampler() {
        argument_.form = Argument::Form::sampler;
        while (!at_end()) {
            const std::string key = take_one_of({"normalized_coords", "addressing_mode", "filter_mode"});
            if (key == "normalized_coords")
                argument_.sampler.normalized = piglit_boolean(take(), place_);
            else if (key == "addressing_mode")
                argument_.sampler.addressing = take_one_of(addressing_modes());
            else
                argument_.sampler.filter = take_one_of(filter_modes());
        }
    }

    void read_keywords(bool is_image) {
        static const Strings keys =
            words("tolerance image_type image_width image_height image_channel_order image_channel_data_type");
        Image image;
        std::map<std::string, std::uint64_t> sizes{{"image_width", 1}, {"image_height", 1}};
        while (!at_end()) {
            const std::string key = take_one_of(keys);
            if (key == "tolerance")
                read_tolerance();
            else if (key == "image_type")
                take_one_of({"2d"});
            else if (key == "image_channel_order")
                image.order = take_one_of(channel_orders());
            else if (key == "image_channel_data_type")
                image.channel = take_one_of(channel_types());
            else
                sizes[key] = size_from(take(), 1);
        }
        if (!is_image)
            return;
        argument_.image = image;
        for (const char* key : {"image_width", "image_height"}) {
            argument_.image_size.push_back({.number = static_cast<Number>(sizes[key]), .place = place_});
            count_ *= sizes[key];
        }
    }

    void read_tolerance() {
        const auto bound = static_cast<double>(real(take(), place_));
        if (!(bound >= 0 && std::isfinite(bound)))
            fail("a tolerance must be finite, and at least 0");
        has_tolerance_ = true;
        const bool is_ulp = !at_end() && words_[next_] == "ulp";
        next_ += is_ulp ? 1 : 0;
        tolerance_ = is_ulp ? Tolerance{.ulp = bound} : Tolerance{.abs = bound};
    }

    void read_values(std::span<const std::string> values, std::uint64_t& room) {
        const std::string first = values.empty() ? "" : lower(values.front());
        if (first == "null") {
            argument_.form = Argument::Form::null;
            // For a __local parameter, a value's type alone is a size.
            argument_.count = Literal{.number = static_cast<Number>(count_), .place = place_};
        }
        if (first == "null" || first == "random")
            return;
        if (count_ * type_.size > room)
            fail(fmt::format("the file's arguments hold more than {} MiB", max_piglit_bytes >> 20));
        room -= count_ * type_.size;
        const std::uint64_t size = count_ * type_.components;
        std::vector<Number> numbers;
        for (const std::string& word : values.subspan(first == "repeat" ? 1 : 0)) {
            const Number value = is_floating(type_.scalar) ? real(word, place_) : piglit_integer(word, place_).number;
            numbers.push_back(rounded(type_.scalar, value));
        }
        if (numbers.empty() || (first != "repeat" && numbers.size() != size))
            fail(fmt::format("the argument takes {}, and has {}", counted(size, "number"), numbers.size()));
        std::string bytes(count_ * type_.size, '\0');
        pack(repeated(std::move(numbers), size), type_, std::as_writable_bytes(std::span(bytes)));
        argument_.contents = {Contents::Kind::packed, text_literal(std::move(bytes), place_)};
    }

    Strings words_;
    std::ptrdiff_t next_ = 0;
    const Place& place_;
    Argument argument_;
    ValueType type_;
    std::uint64_t count_ = 1;
    Tolerance tolerance_{.abs = 0};
    bool has_tolerance_ = false;
};

} // namespace

Literal piglit_integer(const std::string& word, const Place& place) {
    const bool is_negative = word.starts_with('-');
    const char* digits = word.c_str() + (is_negative || word.starts_with('+') ? 1 : 0);
    char* end = nullptr;
    errno = 0;
    const auto magnitude = static_cast<Number>(std::strtoull(digits, &end, 0));
    if (*digits < '0' || *digits > '9' || end != word.c_str() + word.size() || errno == ERANGE)
        throw InputError(place, fmt::format("'{}' is no whole number of at most 64 bits", word));
    return {.number = is_negative ? 0 - magnitude : magnitude, .place = place};
}

bool piglit_boolean(const std::string& word, const Place& place) {
    if (!contains(Strings{"0", "1", "false", "true"}, word))
        throw InputError(place, fmt::format("'{}' is neither true nor false", word));
    return word == "1" || word == "true";
}

void add_piglit_argument(std::string_view text, bool is_output, const Place& place, Case& subtest,
                         std::uint64_t& room) {
    ArgumentLine line(text, place, room);
    if (is_output)
        line.add_output(subtest);
    else
        line.add_input(subtest);
}

} // namespace clport
