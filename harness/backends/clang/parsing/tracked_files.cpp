#include "analyzer/tracked_files.hpp"

#include "support/files.hpp"

namespace clport {

llvm::ErrorOr<llvm::vfs::Status> TrackedFiles::status(const llvm::Twine& path) {
    if (auto found = ProxyFileSystem::status(path))
        return found;
    // Clang never asks for a file in a folder that is missing. Claiming the folder makes it name the file, whose
    // absence is what a cached answer depends on.
    return llvm::vfs::Status(path, llvm::vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                             llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_all);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> TrackedFiles::openFileForRead(const llvm::Twine& path) {
    const std::string name = path.str();
    if (name.starts_with(memory_folder))
        return std::make_error_code(std::errc::no_such_file_or_directory);
    const auto found = ProxyFileSystem::status(name);
    if (!found || !found->isRegularFile()) {
        absent_.insert(name);
        return std::make_error_code(std::errc::no_such_file_or_directory);
    }
    read_.insert(name);
    if (found->getSize() > max_text_file_size)
        return std::make_error_code(std::errc::file_too_large);
    return ProxyFileSystem::openFileForRead(name);
}

} // namespace clport
