#pragma once

#include "protocol/analysis.hpp"

#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace clport {

/// The folder of the files that exist only in memory.
inline constexpr std::string_view memory_folder = "/<clport>";

/// The disk as Clang sees it. It notes what was read and what was missed, and refuses what is not a plain file of a
/// sane size, such as a pipe.
class TrackedFiles : public llvm::vfs::ProxyFileSystem {
public:
    TrackedFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

    Dependencies dependencies() const;

private:
    std::set<std::string> read_;
    std::set<std::string> absent_;
    std::vector<std::unique_ptr<llvm::vfs::InMemoryFileSystem>> holders_;
};

} // namespace clport
