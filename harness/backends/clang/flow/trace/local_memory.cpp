#include "backends/clang/flow/trace/local_memory.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

using Kind = LocalAccess::Kind;

constexpr std::int64_t largest_local_memory = 1 << 16;

std::int64_t grain_of(QualType type, const ASTContext& ast) {
    const QualType element = scalar_of(ast.getBaseElementType(type));
    std::int64_t grain = size_of(element, ast);
    if (const RecordDecl* record = element->getAsRecordDecl()) {
        for (const FieldDecl* field : record->fields())
            grain = std::gcd(grain, grain_of(field->getType(), ast));
    }
    return std::max<std::int64_t>(grain, 1);
}

bool conflicts(const LocalAccess& earlier, const LocalAccess& later) {
    // Two data-dependent conditions may be mutually exclusive, and two data-dependent indices may never be equal.
    if (earlier.item == later.item || !(earlier.is_certain || later.is_certain) ||
        (earlier.is_sample && later.is_sample))
        return false;
    if (earlier.kind != later.kind)
        return true;
    return later.kind == Kind::write && earlier.identity != later.identity && earlier.item != LocalAccess::copier;
}

bool is_same_class(const LocalAccess& left, const LocalAccess& right) {
    return left.kind == right.kind && left.is_certain == right.is_certain && left.is_sample == right.is_sample;
}

/// Several work-items wrote one value, as when all rows of a group load one table. Each then reads what it wrote
/// itself.
bool is_written_by_many(llvm::ArrayRef<LocalAccess> accesses) {
    const auto is_write = [](const LocalAccess& access) { return access.kind == Kind::write && !access.is_sample; };
    const auto* first = llvm::find_if(accesses, is_write);
    return llvm::any_of(accesses,
                        [&](const LocalAccess& other) { return is_write(other) && other.item != first->item; });
}

} // namespace

QualType type_of_local(const VarDecl& object) {
    return isa<ParmVarDecl>(object) ? object.getType()->getPointeeType() : object.getType();
}

LocalMemory::Object& LocalMemory::object_of(const VarDecl& variable) {
    const auto [entry, is_new] = objects_.try_emplace(&variable);
    if (is_new) {
        entry->second.grain = grain_of(type_of_local(variable), ast_);
        entry->second.size = isa<ParmVarDecl>(variable) ? largest_local_memory : size_of(variable.getType(), ast_);
    }
    return entry->second;
}

void LocalMemory::add_race(const VarDecl& object, std::int64_t offset, const LocalAccess& earlier,
                           const LocalAccess& later) {
    constexpr std::size_t most_races = 32;
    std::vector<Race>& races = observations_.races;
    const auto is_known = [&](const Race& race) {
        return race.later.site == later.site && race.earlier.site == earlier.site;
    };
    // The guessed values of two arguments may not be a valid combination.
    if (std::popcount((earlier.guesses | later.guesses) & ~guessed_group) > 1 || llvm::any_of(races, is_known))
        return;
    if (races.size() == most_races) {
        observations_.note_gap("it has more races than the 32 that are kept");
        return;
    }
    const CallExpr* weak = earlier.weak_barriers < weak_barriers_.size() ? weak_barriers_.back() : nullptr;
    races.push_back({&object, offset, earlier, later, weak, interval_});
}

bool LocalMemory::are_ordered_in_sub_group(const LocalAccess& earlier, const LocalAccess& later) const {
    return earlier.sub_group_barriers < sub_group_barriers_ && earlier.item != LocalAccess::copier &&
           earlier.item / sub_group_size_ == later.item / sub_group_size_;
}

void LocalMemory::access_cell(const VarDecl& variable, Object& object, std::int64_t cell, const LocalAccess& access) {
    auto& accesses = object.cells[cell];
    const auto has_own_copy = [&] { return access.kind == Kind::read && is_written_by_many(accesses); };
    int alike = 0;
    for (const LocalAccess& earlier : accesses) {
        if (conflicts(earlier, access) && !(earlier.kind == Kind::write && has_own_copy()) &&
            !are_ordered_in_sub_group(earlier, access))
            add_race(variable, cell * object.grain, earlier, access);
        observations_.has_collision |= access.kind == Kind::write && earlier.kind == Kind::write &&
                                       earlier.item != access.item && !earlier.is_sample && !access.is_sample;
        if (is_same_class(earlier, access))
            alike += earlier.item == access.item ? 2 : 1;
    }
    if (alike < 2) {
        accesses.push_back(access);
        accesses.back().weak_barriers = weak_barriers_.size();
        accesses.back().sub_group_barriers = sub_group_barriers_;
    }
    if (access.kind != Kind::read)
        object.written.insert(cell);
}

void LocalMemory::access(const VarDecl& variable, std::int64_t offset, std::int64_t size, const LocalAccess& access) {
    Object& object = object_of(variable);
    observations_.guesses |= access.guesses;
    has_copies_ |= access.item == LocalAccess::copier;
    if (offset < 0 || offset > object.size - size) {
        observations_.leaves_array |= access.is_certain && !access.is_sample;
        return;
    }
    const bool is_whole = size <= largest_local_memory && offset % object.grain == 0 && size % object.grain == 0;
    object.has_unknown_write |= access.kind != Kind::read && (access.is_sample || !is_whole);
    for (std::int64_t at = offset; is_whole && at < offset + size; at += object.grain)
        access_cell(variable, object, at / object.grain, access);
}

void LocalMemory::note_unknown_write(const VarDecl* object) {
    (object != nullptr ? object_of(*object).has_unknown_write : has_unknown_write_) = true;
}

void LocalMemory::count_without_atomic(const VarDecl& object, std::int64_t offset, LocalAccess first, int second_item) {
    first.weak_barriers = weak_barriers_.size();
    LocalAccess second = first;
    second.item = second_item;
    add_race(object, offset, first, second);
}

void LocalMemory::barrier() {
    const auto is_plain_read = [](const LocalAccess& access) {
        return access.kind == Kind::read && access.is_certain && !access.is_sample;
    };
    for (auto& [variable, object] : objects_) {
        for (auto& [cell, accesses] : object.cells) {
            observations_.reads_unwritten |= !has_unknown_write_ && !object.has_unknown_write &&
                                             !object.written.contains(cell) && llvm::any_of(accesses, is_plain_read);
            if (has_copies_)
                llvm::erase_if(accesses, [](const LocalAccess& access) { return access.item != LocalAccess::copier; });
        }
        if (!has_copies_)
            object.cells.clear();
    }
    ++interval_;
}

bool LocalMemory::has_accesses() const {
    return llvm::any_of(objects_, [](const auto& each) { return !each.second.cells.empty(); });
}

void LocalMemory::finish_copies() {
    if (!std::exchange(has_copies_, false))
        return;
    for (auto& [variable, object] : objects_) {
        for (auto& [cell, accesses] : object.cells)
            llvm::erase_if(accesses, [](const LocalAccess& access) { return access.item == LocalAccess::copier; });
    }
}

} // namespace clport::flow
