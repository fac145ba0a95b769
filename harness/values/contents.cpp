#include "values/contents.hpp"

#include "values/npy_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace clport {
namespace {

using Kind = Contents::Kind;

bool is_number(const Literal& literal) {
    return literal.kind != Literal::Kind::list && literal.kind != Literal::Kind::table;
}

void require_fit(Scalar scalar, Number value, const Place& place) {
    if (!fits(scalar, value))
        throw InputError(place, fmt::format("{} cannot hold {}", name_of(scalar), number_text(scalar, value)));
}

/// Turns written values into lanes.
class Flattener {
public:
    explicit Flattener(const Scope& scope) : scope_(scope) {}

    /// Any number of whole elements, nested in any way.
    std::vector<Number> elements(const Literal& literal, const ValueType& type) const {
        std::vector<Number> found;
        add(literal, type, lanes_of(type), found);
        return found;
    }

    /// Exactly `count` elements, for all of whose lanes one number may stand.
    std::vector<Number> exactly(std::uint64_t count, const Literal& literal, const ValueType& type) const {
        const std::uint64_t size = count * lane_count(type);
        if (is_number(literal)) {
            const Number value = evaluate(literal, scope_).value;
            for (const Lane& lane : lanes_of(type))
                require_fit(lane.scalar, value, literal.place);
            return std::vector(size, value);
        }
        std::vector<Number> found = elements(literal, type);
        if (found.size() != size) {
            throw InputError(literal.place, fmt::format("{} {} needed here, and there are {}", counted(size, "number"),
                                                        size == 1 ? "is" : "are", found.size()));
        }
        return found;
    }

private:
    void add(const Literal& literal, const ValueType& type, const std::vector<Lane>& lanes,
             std::vector<Number>& found) const {
        if (is_number(literal)) {
            found.push_back(evaluate(literal, scope_).value);
            require_fit(lanes[(found.size() - 1) % lanes.size()].scalar, found.back(), literal.place);
        } else if (literal.kind == Literal::Kind::table) {
            add_fields(literal, type, found);
        } else {
            const std::size_t before = found.size();
            for (const Literal& item : literal.items)
                add(item, type, lanes, found);
            if (const std::size_t size = found.size() - before; size % lanes.size() != 0) {
                throw InputError(literal.place, fmt::format("this list has {}, and each {} takes {}",
                                                            counted(size, "number"), type.name, lanes.size()));
            }
        }
    }

    void add_fields(const Literal& table, const ValueType& type, std::vector<Number>& found) const {
        if (!is_struct(type))
            throw InputError(table.place, fmt::format("{} is no struct, so it has no fields", type.name));
        Strings names;
        for (const Member& member : type.members)
            names.push_back(member.name);
        for (const Literal& field : table.items) {
            if (!contains(names, field.key))
                throw InputError(field.place, unknown_name("field", field.key, names));
        }
        for (const Member& member : type.members) {
            const auto field = std::ranges::find(table.items, member.name, &Literal::key);
            if (field != table.items.end())
                append(found, exactly(element_count(member), *field, member.type));
            else
                found.resize(found.size() + element_count(member) * lane_count(member.type));
        }
    }

    const Scope& scope_;
};

NpyFile open_file(const Contents& contents) {
    return {contents.literal.text, contents.literal.place};
}

std::uint64_t count_numbers(const NpyFile& file, const ValueType& type) {
    const std::vector<std::uint64_t>& shape = file.header().shape;
    if (type.components == 3 && shape.size() > 1 && shape.back() == 4) {
        file.fail(fmt::format("its rows have 4 numbers, and each {} takes 3; if they are padded, name it in 'bytes'",
                              type.name));
    }
    return file.number_count();
}

std::uint64_t count_bytes(const NpyFile& file, const ValueType& type) {
    const NpyType& item = file.header().type;
    if (item.has_fields && is_struct(type) && item.size != type.size)
        file.fail(fmt::format("its records have {} bytes, and {} has {}", item.size, type.name, type.size));
    return file.header().data_size;
}

} // namespace

TypedContents::TypedContents(const Contents& contents, ValueType type, const Scope& scope, std::uint64_t seed)
    : contents_(&contents), type_(std::move(type)), seed_(seed) {
    switch (contents.kind) {
    case Kind::none:
        stated_ = {0};
        break;
    case Kind::values:
        stated_ = Flattener(scope).elements(contents.literal, type_);
        size_ = size_of_lanes(stated_.size());
        break;
    case Kind::fill:
        stated_ = Flattener(scope).exactly(1, contents.literal, type_);
        break;
    case Kind::range:
    case Kind::random:
        read_bounds(scope);
        break;
    case Kind::file:
        size_ = size_of_lanes(count_numbers(open_file(contents), type_));
        break;
    case Kind::bytes:
        size_ = count_bytes(open_file(contents), type_);
        break;
    case Kind::packed:
        size_ = contents.literal.text.size();
        break;
    }
}

void TypedContents::read_bounds(const Scope& scope) {
    const Literal& pair = contents_->literal;
    for (const Literal& bound : pair.items) {
        stated_.push_back(evaluate(bound, scope).value);
        if (!std::isfinite(stated_.back()))
            throw InputError(bound.place, "a finite number is needed here");
        // A step may be negative whatever the type.
        const bool is_step = contents_->kind == Kind::range && stated_.size() == 2;
        for (const Lane& lane : lanes_of(type_))
            require_fit(lane.scalar, is_step ? std::fmod(stated_.back(), Number{1}) : stated_.back(), bound.place);
    }
    if (contents_->kind == Kind::random && stated_.at(0) > stated_.at(1))
        throw InputError(pair.place, "'random' takes the low bound first");
}

std::uint64_t TypedContents::size_of_lanes(std::uint64_t lanes) const {
    const std::uint64_t each = lane_count(type_);
    if (lanes % each != 0) {
        throw InputError(contents_->literal.place, fmt::format("this holds {}, and each {} takes {}",
                                                               counted(lanes, "number"), type_.name, each));
    }
    return lanes / each * type_.size;
}

Numbers TypedContents::numbers(std::uint64_t count) const {
    const std::uint64_t size = count * lane_count(type_);
    switch (contents_->kind) {
    case Kind::range:
        return counting(stated_[0], stated_[1], type_, size);
    case Kind::random:
        return random_numbers(stated_[0], stated_[1], seed_, type_, size);
    case Kind::file:
        return open_file(*contents_).numbers();
    case Kind::bytes:
        return open_file(*contents_).numbers_as(type_);
    case Kind::packed:
        return numbers_in(std::as_bytes(std::span(contents_->literal.text)), type_);
    default:
        return repeated(stated_, size);
    }
}

void TypedContents::write(Bytes into) const {
    if (contents_->kind == Kind::bytes) {
        open_file(*contents_).read(0, into);
    } else if (contents_->kind == Kind::packed) {
        std::memcpy(into.data(), contents_->literal.text.data(), into.size());
    } else if (contents_->kind == Kind::fill) {
        pack(numbers(1), type_, into);
        for (std::size_t done = type_.size; done < into.size(); done *= 2)
            std::memcpy(&into[done], into.data(), std::min(done, into.size() - done));
    } else if (const auto misfit = pack(numbers(into.size() / type_.size), type_, into)) {
        throw InputError(contents_->literal.place,
                         fmt::format("this holds {}, which {} cannot", number_text(type_.scalar, *misfit), type_.name));
    }
}

} // namespace clport
