#include "values/npy_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>

namespace clport {

NpyFile::NpyFile(const fs::path& file, Place place)
    : name_(file.filename().string()), place_(std::move(place)),
      descriptor_(std::make_shared<Descriptor>(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))) {
    if (!*descriptor_)
        fail(std::generic_category().message(errno));
    std::string start(max_npy_header_size, '\0');
    start.resize(read_some(0, std::as_writable_bytes(std::span(start))));
    try {
        header_ = parse_npy_header(start);
    } catch (const std::invalid_argument& error) {
        fail(error.what());
    }
    const auto held = static_cast<std::uint64_t>(lseek(descriptor_->get(), 0, SEEK_END)) - header_.data_offset;
    if (held < header_.data_size)
        fail(fmt::format("it is cut short: it holds {} of its array's {} bytes", held, header_.data_size));
}

void NpyFile::fail(const std::string& cause) const {
    throw InputError(place_, fmt::format("cannot use {}: {}", name_, cause));
}

std::size_t NpyFile::read_some(std::uint64_t position, Bytes into) const {
    std::size_t done = 0;
    while (done < into.size()) {
        const ssize_t size =
            pread(descriptor_->get(), &into[done], into.size() - done, static_cast<off_t>(position + done));
        if (size < 0)
            fail(std::generic_category().message(errno));
        if (size == 0)
            break;
        done += static_cast<std::size_t>(size);
    }
    return done;
}

void NpyFile::read(std::uint64_t offset, Bytes into) const {
    if (read_some(header_.data_offset + offset, into) < into.size())
        fail("it is cut short");
}

void NpyFile::read_items(std::uint64_t first, Bytes into) const {
    const std::size_t size = header_.item_size;
    if (!header_.is_fortran_order) {
        read(first * size, into);
        return;
    }
    for (std::size_t at = 0; at < into.size(); at += size) {
        std::uint64_t rest = first++;
        std::uint64_t stored = 0;
        for (auto extent = header_.shape.rbegin(); extent != header_.shape.rend(); rest /= *extent++)
            stored = stored * *extent + rest % *extent;
        read(stored * size, into.subspan(at, size));
    }
}

Numbers NpyFile::numbers() const {
    const std::size_t parts = header_.kind == 'c' ? 2 : 1;
    const bool is_integer = header_.kind != 'f' && header_.kind != 'c';
    const Scalar scalar{!is_integer           ? ScalarKind::floating
                        : header_.kind == 'i' ? ScalarKind::signed_integer
                                              : ScalarKind::unsigned_integer,
                        header_.item_size / parts};
    return {header_.data_size / scalar.size,
            [file = *this, scalar, parts](std::uint64_t first, std::span<Number> into) {
                const std::size_t skipped = first % parts;
                std::vector<std::byte> bytes((skipped + into.size() + parts - 1) / parts * file.header_.item_size);
                file.read_items(first / parts, bytes);
                std::byte* next = bytes.data() + skipped * scalar.size;
                for (Number& number : into) {
                    if (file.header_.is_big_endian)
                        std::reverse(next, next + scalar.size);
                    number = load(scalar, next);
                    next += scalar.size;
                }
            }};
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
