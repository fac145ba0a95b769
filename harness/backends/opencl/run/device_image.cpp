#include "backends/opencl/run/device_memory.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::array<std::size_t, 3> origin{};

cl_image_desc describe(const Session& session, const Image& image) {
    cl_image_desc description{};
    description.image_type = constant_named(image.kind, image_kinds(), CL_MEM_OBJECT_IMAGE2D);
    const auto extent = [&](std::size_t axis, cl_device_info limit, std::string_view what) {
        require_within(image.size.at(axis), session.info<std::size_t>(limit), what);
        return image.size[axis];
    };
    const bool is_3d = image.kind == "3d";
    const cl_device_info widest = image.kind == "1d_buffer" ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                  : is_3d                   ? CL_DEVICE_IMAGE3D_MAX_WIDTH
                                                            : CL_DEVICE_IMAGE2D_MAX_WIDTH;
    description.image_width = extent(0, widest, "pixels in an image's row");
    if (!image.kind.starts_with("1d")) {
        description.image_height =
            extent(1, is_3d ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT, "rows in an image");
    }
    if (is_3d)
        description.image_depth = extent(2, CL_DEVICE_IMAGE3D_MAX_DEPTH, "slices in an image");
    if (image.kind.ends_with("array"))
        description.image_array_size = extent(image.size.size() - 1, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "image layers");
    return description;
}

cl_image_format supported_format(const Session& session, const Image& image, cl_mem_flags flags,
                                 cl_mem_object_type type) {
    const cl_image_format wanted{constant_named(image.order, channel_orders(), CL_R),
                                 constant_named(image.channel, channel_types(), CL_SNORM_INT8)};
    std::vector<cl::ImageFormat> formats;
    require_success(session.context.getSupportedImageFormats(flags, type, &formats), "clGetSupportedImageFormats");
    for (const cl::ImageFormat& format : formats) {
        if (format.image_channel_order == wanted.image_channel_order &&
            format.image_channel_data_type == wanted.image_channel_data_type)
            return wanted;
    }
    throw Unsupported(fmt::format("the device has no {} images of {} {}", image.kind, image.order, image.channel));
}

} // namespace

DeviceImage::DeviceImage(const Session& session, const ScriptBuffer& spec, Bytes contents, Stopwatch& watch)
    : session_(session) {
    if (session.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
        throw Unsupported("the device has no images");
    require_within(contents.size(), session.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), "bytes in one image");
    const Image& image = spec.image.value();
    const cl_mem_flags flags = spec.is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_image_desc description = describe(session, image);
    const cl_image_format format = supported_format(session, image, flags, description.image_type);
    cl_int code = CL_SUCCESS;
    if (image.kind == "1d_buffer") {
        storage_ = cl::Buffer(session.context, CL_MEM_READ_WRITE, contents.size(), nullptr, &code);
        require_success(code, "clCreateBuffer");
        description.buffer = storage_();
    }
    image_ = cl::Memory(clCreateImage(session.context(), flags, &format, &description, nullptr, &code), false);
    require_success(code, "clCreateImage");
    std::ranges::copy(image.size, region_.begin());
    require_success(clEnqueueWriteImage(session.queue(), image_(), CL_TRUE, origin.data(), region_.data(), 0, 0,
                                        contents.data(), 0, nullptr, &(*watch.event())()),
                    "clEnqueueWriteImage");
}

void DeviceImage::download(Bytes destination, Stopwatch& watch) {
    require_success(clEnqueueReadImage(session_.queue(), image_(), CL_TRUE, origin.data(), region_.data(), 0, 0,
                                       destination.data(), 0, nullptr, &(*watch.event())()),
                    "clEnqueueReadImage");
}

} // namespace clport
