#include "backends/clang/flow/trace/local_memory.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

using Kind = Touch::Kind;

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

bool conflicts(const Touch& earlier, const Touch& later) {
    // Two conditions on data may exclude each other, and two indices from data may never meet.
    if (earlier.item == later.item || !(earlier.is_sure || later.is_sure) || (earlier.is_sample && later.is_sample))
        return false;
    if (earlier.kind != later.kind)
        return true;
    return later.kind == Kind::write && earlier.identity != later.identity && earlier.item != Touch::copier;
}

bool is_same_sort(const Touch& left, const Touch& right) {
    return left.kind == right.kind && left.is_sure == right.is_sure && left.is_sample == right.is_sample;
}

/// Several work-items wrote one value, as all rows of a group may load one table. Each may then read its own copy.
bool is_written_by_many(llvm::ArrayRef<Touch> touches) {
    const auto is_write = [](const Touch& touch) { return touch.kind == Kind::write && !touch.is_sample; };
    const auto* first = llvm::find_if(touches, is_write);
    return llvm::any_of(touches, [&](const Touch& other) { return is_write(other) && other.item != first->item; });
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

void LocalMemory::add_race(const VarDecl& object, std::int64_t offset, const Touch& earlier, const Touch& later) {
    constexpr std::size_t most_races = 32;
    std::vector<Race>& races = observations_.races;
    const auto is_known = [&](const Race& race) {
        return race.later.site == later.site && race.earlier.site == earlier.site;
    };
    // Made-up values of two arguments need not go together.
    if (std::popcount((earlier.guesses | later.guesses) & ~guessed_group) > 1 || llvm::any_of(races, is_known))
        return;
    if (races.size() == most_races) {
        observations_.note_gap("it has more races than the 32 that are kept");
        return;
    }
    const CallExpr* weak = earlier.weak_barriers < weak_barriers_.size() ? weak_barriers_.back() : nullptr;
    races.push_back({&object, offset, earlier, later, weak, interval_});
}

bool LocalMemory::are_ordered_in_sub_group(const Touch& earlier, const Touch& later) const {
    return earlier.sub_group_barriers < sub_group_barriers_ && earlier.item != Touch::copier &&
           earlier.item / sub_group_size_ == later.item / sub_group_size_;
}

void LocalMemory::touch_cell(const VarDecl& variable, Object& object, std::int64_t cell, const Touch& touch) {
    auto& touches = object.cells[cell];
    const auto has_own_copy = [&] { return touch.kind == Kind::read && is_written_by_many(touches); };
    int alike = 0;
    for (const Touch& earlier : touches) {
        if (conflicts(earlier, touch) && !(earlier.kind == Kind::write && has_own_copy()) &&
            !are_ordered_in_sub_group(earlier, touch))
            add_race(variable, cell * object.grain, earlier, touch);
        observations_.has_collision |= touch.kind == Kind::write && earlier.kind == Kind::write &&
                                       earlier.item != touch.item && !earlier.is_sample && !touch.is_sample;
        if (is_same_sort(earlier, touch))
            alike += earlier.item == touch.item ? 2 : 1;
    }
    if (alike < 2) {
        touches.push_back(touch);
        touches.back().weak_barriers = weak_barriers_.size();
        touches.back().sub_group_barriers = sub_group_barriers_;
    }
    if (touch.kind != Kind::read)
        object.written.insert(cell);
}

void LocalMemory::touch(const VarDecl& variable, std::int64_t offset, std::int64_t size, const Touch& touch) {
    Object& object = object_of(variable);
    observations_.guesses |= touch.guesses;
    has_copies_ |= touch.item == Touch::copier;
    if (offset < 0 || offset > object.size - size) {
        observations_.leaves_array |= touch.is_sure && !touch.is_sample;
        return;
    }
    const bool is_whole = size <= largest_local_memory && offset % object.grain == 0 && size % object.grain == 0;
    object.is_blurred |= touch.kind != Kind::read && (touch.is_sample || !is_whole);
    for (std::int64_t at = offset; is_whole && at < offset + size; at += object.grain)
        touch_cell(variable, object, at / object.grain, touch);
}

void LocalMemory::blur(const VarDecl* object) {
    (object != nullptr ? object_of(*object).is_blurred : is_blurred_) = true;
}

void LocalMemory::count_without_atomic(const VarDecl& object, std::int64_t offset, Touch first, int second_item) {
    first.weak_barriers = weak_barriers_.size();
    Touch second = first;
    second.item = second_item;
    add_race(object, offset, first, second);
}

void LocalMemory::barrier() {
    const auto is_plain_read = [](const Touch& touch) {
        return touch.kind == Kind::read && touch.is_sure && !touch.is_sample;
    };
    for (auto& [variable, object] : objects_) {
        for (auto& [cell, touches] : object.cells) {
            observations_.reads_unwritten |= !is_blurred_ && !object.is_blurred && !object.written.contains(cell) &&
                                             llvm::any_of(touches, is_plain_read);
            if (has_copies_)
                llvm::erase_if(touches, [](const Touch& touch) { return touch.item != Touch::copier; });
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
        for (auto& [cell, touches] : object.cells)
            llvm::erase_if(touches, [](const Touch& touch) { return touch.item == Touch::copier; });
    }
}

} // namespace clport::flow
