#include "backends/clang/flow/trace/races.hpp"

#include <clang/AST/Attr.h>

namespace clport::flow {

using namespace clang;

namespace {

constexpr std::int64_t steps_per_trace = 40'000;
constexpr std::int64_t steps_per_kernel = 300'000;

/// For one, two and three dimensions. The first is cheap to trace, and shows most kernels to be free of races.
const std::array<std::vector<GroupShape>, 3> usual_shapes{{
    {{64}, {256}, {128}, {512}, {1024}, {32}, {16}, {8}, {4}},
    {{8, 8},
     {16, 16},
     {32, 8},
     {32, 32},
     {16, 8},
     {8, 16},
     {32, 4},
     {64, 4},
     {16, 4},
     {4, 16},
     {8, 32},
     {64, 1},
     {1, 64},
     {4, 4},
     {2, 2}},
    {{4, 4, 4}, {8, 8, 4}, {8, 8, 8}, {8, 8, 1}, {16, 16, 1}, {32, 4, 1}, {64, 1, 1}, {1, 1, 64}, {2, 2, 2}},
}};

/// A group often has the shape of one of its local arrays.
std::vector<GroupShape> array_shapes(Functions& functions, const FunctionDecl& kernel, std::size_t dimensions) {
    std::vector<GroupShape> shapes;
    for (const VarDecl* variable : functions.body(kernel).unset_variables) {
        std::vector<std::int64_t> extents;
        const ConstantArrayType* array =
            is_local(variable->getType()) ? functions.ast().getAsConstantArrayType(variable->getType()) : nullptr;
        for (; array != nullptr; array = functions.ast().getAsConstantArrayType(array->getElementType()))
            extents.insert(extents.begin(),
                           static_cast<std::int64_t>(array->getSize().getLimitedValue(most_items + 1)));
        if (extents.size() == dimensions && llvm::all_of(extents, [](std::int64_t extent) { return extent >= 2; }))
            llvm::copy(extents, shapes.emplace_back().begin());
    }
    return shapes;
}

std::vector<GroupShape> shapes_to_try(Functions& functions, const FunctionDecl& kernel) {
    if (const auto required = required_shape(kernel))
        return {*required};
    const unsigned asked = std::max(functions.effects(*kernel.getBody()).local_dimensions, 1U);
    std::vector<std::size_t> dimensions;
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        if ((asked >> dimension & 1U) != 0)
            dimensions.push_back(dimension);
    }
    std::vector<GroupShape> sizes = usual_shapes.at(dimensions.size() - 1);
    const std::vector<GroupShape> arrays = array_shapes(functions, kernel, dimensions.size());
    sizes.insert(sizes.begin() + 2, arrays.begin(), arrays.end());
    std::vector<GroupShape> shapes;
    for (const GroupShape& size : sizes) {
        GroupShape shape{1, 1, 1};
        for (std::size_t index = 0; index < dimensions.size(); ++index)
            shape.at(dimensions[index]) = size.at(index);
        add_once(shapes, shape);
    }
    return shapes;
}

std::vector<std::int64_t> sub_group_sizes_to_try(const Effects& effects, const FunctionDecl& kernel) {
    if (const auto* required = kernel.getAttr<OpenCLIntelReqdSubGroupSizeAttr>())
        return {std::max<std::int64_t>(required->getSubGroupSize(), 1)};
    if (!effects.uses_sub_groups)
        return {wavefront};
    return {32, 64, 128, 16};
}

struct Result {
    Launch launch;
    Observations seen;

    bool fits() const { return !seen.leaves_array && !seen.reads_unwritten && !seen.has_ended_early; }
    bool is_clean() const { return seen.races.empty(); }
    bool is_convincing() const {
        const auto is_guessed = [](const Race& race) { return (race.earlier.guesses | race.later.guesses) != 0; };
        return fits() && !seen.has_collision && !llvm::all_of(seen.races, is_guessed);
    }
};

class Search {
public:
    Search(Functions& functions, const FunctionDecl& kernel, std::int64_t sub_group_size)
        : functions_(functions), kernel_(kernel), sub_group_size_(sub_group_size),
          largest_in_step_(functions.effects(*kernel.getBody()).counts_sub_groups ? sub_group_size : 0) {}

    /// Why the verdict of `run` does not cover all of the kernel; empty if it does.
    const std::string& gap() const { return gap_; }

    std::optional<ShownRaces> run() {
        bool has_skipped_large = false;
        std::vector<GroupShape> shapes = shapes_to_try(functions_, kernel_);
        std::ranges::stable_partition(shapes, [&](const GroupShape& shape) {
            return shapes.size() == 1 || Launch{shape}.size() > largest_in_step_;
        });
        for (const GroupShape& shape : shapes) {
            const bool is_too_large = llvm::any_of(shape, [](std::size_t size) { return size > most_items; }) ||
                                      Launch{shape}.size() > static_cast<std::int64_t>(most_items);
            if (is_too_large)
                continue;
            if (budget_for({shape}) <= 0 && Launch{shape}.size() <= wavefront) {
                gap_ = "its limit of steps ran out before it found a work-group size that suits the kernel";
                return convincing_races();
            }
            if (budget_for({shape}) <= 0) {
                has_skipped_large = true;
                continue;
            }
            if (is_cleared_by({shape, sub_group_size_}))
                return std::nullopt;
            // An argument that is part of an index may be the group's size, twice that, or a small radius.
            const Guesses varied = results_.back().seen.guesses & ~guessed_group;
            if (varied != 0 && (is_cleared_by({shape, sub_group_size_, *std::ranges::max_element(shape), varied}) ||
                                is_cleared_by({shape, sub_group_size_, small_argument, varied})))
                return std::nullopt;
        }
        const auto convincing = convincing_races();
        return convincing ? convincing : races_of_every_launch(has_skipped_large);
    }

private:
    /// Small groups are the most likely to be free of races, so large ones must not use up their budget.
    std::int64_t& budget_for(const Launch& launch) { return launch.size() > wavefront ? large_budget_ : small_budget_; }

    bool is_cleared_by(const Launch& launch) {
        Tracer tracer(functions_, launch, steps_per_trace);
        const Result& result = results_.emplace_back(Result{launch, tracer.run(kernel_)});
        budget_for(launch) -=
            (steps_per_trace - tracer.budget_left()) * std::max<std::int64_t>(launch.size() / wavefront, 1);
        const bool is_small = launch.size() < wavefront || launch.size() <= largest_in_step_;
        gap_ = result.seen.gap;
        return result.fits() && result.is_clean() && !result.seen.skips_for_size &&
               !has_convincing_race_at(is_small ? INT64_MAX : launch.size());
    }

    /// A clean trace of 64 x 1 does not outweigh a race in one of 8 x 8.
    bool has_convincing_race_at(std::int64_t size) const {
        return llvm::any_of(
            results_, [&](const Result& result) { return result.is_convincing() && result.launch.size() <= size; });
    }

    std::optional<ShownRaces> convincing_races() {
        const auto found = std::ranges::find_if(results_, &Result::is_convincing);
        if (found != results_.end())
            gap_ = found->seen.gap;
        return found != results_.end() ? std::optional(ShownRaces{found->launch, found->seen.races}) : std::nullopt;
    }

    /// Where no size suits, the kernel may read unwritten elements that it then ignores.
    std::optional<ShownRaces> races_of_every_launch(bool has_skipped_large) {
        if (results_.empty()) {
            gap_ = "its work-groups have more than the 1024 work-items that can be traced";
            return std::nullopt;
        }
        const bool any_fits = std::ranges::any_of(results_, &Result::fits);
        std::erase_if(results_,
                      [&](const Result& result) { return any_fits ? !result.fits() : result.seen.leaves_array; });
        const auto fewest =
            std::ranges::min_element(results_, {}, [](const Result& result) { return result.seen.races.size(); });
        if (fewest == results_.end() || (has_skipped_large && !any_fits && !fewest->is_clean())) {
            gap_ = "none of the work-group sizes that it tried suits the kernel's local arrays";
            return std::nullopt;
        }
        gap_ = fewest->seen.gap;
        if (fewest->is_clean())
            return std::nullopt;
        return ShownRaces{fewest->launch, fewest->seen.races};
    }

    Functions& functions_;
    const FunctionDecl& kernel_;
    std::int64_t sub_group_size_;
    /// A kernel that counts sub-groups is meant for groups larger than this too.
    std::int64_t largest_in_step_;
    std::vector<Result> results_;
    std::string gap_;
    std::int64_t small_budget_ = steps_per_kernel;
    std::int64_t large_budget_ = steps_per_kernel;
};

} // namespace

std::optional<ShownRaces> find_races(Functions& functions, const FunctionDecl& kernel) {
    const auto is_shared = [](const VarDecl* variable) { return is_local(type_of_local(*variable)); };
    const bool has_local_memory =
        llvm::any_of(kernel.parameters(), is_shared) || llvm::any_of(functions.body(kernel).unset_variables, is_shared);
    // A kernel that never asks for an id is run as a single work-item.
    if (!has_local_memory || !functions.effects(*kernel.getBody()).asks_id)
        return std::nullopt;
    std::optional<ShownRaces> first;
    for (const std::int64_t size : sub_group_sizes_to_try(functions.effects(*kernel.getBody()), kernel)) {
        Search search(functions, kernel, size);
        auto shown = search.run();
        if (!search.gap().empty() && (!shown || !first))
            functions.gave_up(kernel, search.gap());
        if (!shown)
            return std::nullopt;
        if (!first)
            first = std::move(shown);
    }
    return first;
}

} // namespace clport::flow
