#include "values/npy_file.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clport {
namespace {

/// Where a Fortran-ordered array keeps the item that has `position` in C order.
std::uint64_t fortran_position(std::uint64_t position, const std::vector<std::uint64_t>& shape) {
    std::uint64_t stored = 0;
    for (auto extent = shape.rbegin(); extent != shape.rend(); position /= *extent++)
        stored = stored * *extent + position % *extent;
    return stored;
}

} // namespace

NpyFile::NpyFile(const fs::path& file, Place place) : name_(file.filename().string()), place_(std::move(place)) {
    try {
        file_ = std::make_shared<RandomAccessFile>(file);
    } catch (const std::system_error& error) {
        fail(error.code().message());
    }
    std::string start(max_npy_header_size, '\0');
    start.resize(read_some(0, std::as_writable_bytes(std::span(start))));
    try {
        header_ = parse_npy_header(start);
    } catch (const std::invalid_argument& error) {
        fail(error.what());
    }
    const auto held = file_->size() - header_.data_offset;
    if (held < header_.data_size)
        fail(fmt::format("it is cut short: it holds {} of its array's {} bytes", held, header_.data_size));
}

void NpyFile::fail(const std::string& cause) const {
    throw InputError(place_, fmt::format("cannot use {}: {}", name_, cause));
}

std::size_t NpyFile::read_some(std::uint64_t position, Bytes into) const {
    try {
        return file_->read(position, into);
    } catch (const std::system_error& error) {
        fail(error.code().message());
    }
}

void NpyFile::read(std::uint64_t offset, Bytes into) const {
    if (read_some(header_.data_offset + offset, into) < into.size())
        fail("it is cut short");
}

Scalar NpyFile::scalar() const {
    switch (header_.type.kind) {
    case 'V':
        fail("it holds records, not plain numbers; name it in 'bytes'");
    case 'c':
        return {ScalarKind::floating, header_.type.size / 2};
    case 'f':
        return {ScalarKind::floating, header_.type.size};
    case 'i':
        return {ScalarKind::signed_integer, header_.type.size};
    default:
        return {ScalarKind::unsigned_integer, header_.type.size};
    }
}

std::uint64_t NpyFile::number_count() const {
    return header_.data_size / scalar().size;
}

NpyFile::ItemReader NpyFile::items_in_c_order() const {
    const std::uint64_t size = header_.type.size;
    if (!header_.is_fortran_order)
        return [file = *this, size](std::uint64_t first, Bytes into) { file.read(first * size, into); };
    // Neighbours lie far apart in such a file, so it is read at once.
    const auto all = std::make_shared<std::vector<std::byte>>(header_.data_size);
    read(0, *all);
    return [all, size, shape = header_.shape](std::uint64_t item, Bytes into) {
        for (std::size_t at = 0; at < into.size(); at += size)
            std::memcpy(&into[at], &(*all)[fortran_position(item++, shape) * size], size);
    };
}

Numbers NpyFile::numbers() const {
    const auto read = [items = items_in_c_order(), type = header_.type, part = scalar()](std::uint64_t first,
                                                                                         std::span<Number> into) {
        const std::size_t parts = type.size / part.size;
        const std::size_t skipped = first % parts;
        std::vector<std::byte> bytes((skipped + into.size() + parts - 1) / parts * type.size);
        items(first / parts, bytes);
        std::byte* next = bytes.data() + skipped * part.size;
        for (Number& number : into) {
            if (type.is_big_endian)
                std::reverse(next, next + part.size);
            number = load(part, next);
            next += part.size;
        }
    };
    return {number_count(), read};
}

Numbers NpyFile::numbers_as(const ValueType& type) const {
    const std::uint64_t lanes = lane_count(type);
    return {header_.data_size / type.size * lanes,
            [file = *this, type, lanes](std::uint64_t first, std::span<Number> into) {
                std::vector<std::byte> bytes((first % lanes + into.size() + lanes - 1) / lanes * type.size);
                file.read(first / lanes * type.size, bytes);
                numbers_in(bytes, type).read(first % lanes, into);
            }};
}

void save_npy(const fs::path& file, ConstBytes bytes, const ValueType& type) {
    const Scalar scalar = is_struct(type) ? Scalar{} : type.scalar;
    const std::uint64_t columns = is_struct(type) ? type.size : type.components;
    std::vector<std::uint64_t> shape{bytes.size() / type.size};
    if (columns > 1)
        shape.push_back(columns);
    std::string content = npy_header(name_of(scalar.kind).front(), scalar.size, shape);
    content.reserve(content.size() + bytes.size());
    for (std::uint64_t element = 0; element < shape.front(); ++element)
        content.append(reinterpret_cast<const char*>(&bytes[element * type.size]), columns * scalar.size);
    write_atomically(file, content);
}

} // namespace clport
