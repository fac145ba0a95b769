/* Intel's built-ins that Clang does not declare. It has those of cl_intel_subgroups and cl_intel_subgroups_short. */

#define CLPORT_BLOCK(name, type, width, space)                                                                         \
    type##width __attribute__((overloadable)) intel_sub_group_block_read##name##width(const space type* from);         \
    void __attribute__((overloadable)) intel_sub_group_block_write##name##width(space type* to, type##width value);
#define CLPORT_BLOCKS(name, type, space)                                                                               \
    CLPORT_BLOCK(name, type, , space)                                                                                  \
    CLPORT_BLOCK(name, type, 2, space)                                                                                 \
    CLPORT_BLOCK(name, type, 4, space)                                                                                 \
    CLPORT_BLOCK(name, type, 8, space)
#define CLPORT_SHUFFLES(type)                                                                                          \
    type __attribute__((overloadable)) intel_sub_group_shuffle(type value, uint from);                                 \
    type __attribute__((overloadable)) intel_sub_group_shuffle_down(type value, type next, uint by);                   \
    type __attribute__((overloadable)) intel_sub_group_shuffle_up(type previous, type value, uint by);                 \
    type __attribute__((overloadable)) intel_sub_group_shuffle_xor(type value, uint mask);

#ifdef cl_intel_subgroups_char
CLPORT_BLOCKS(_uc, uchar, __global)
CLPORT_BLOCK(_uc, uchar, 16, __global)
CLPORT_SHUFFLES(char)
CLPORT_SHUFFLES(uchar)
#endif

#ifdef cl_intel_subgroups_long
CLPORT_BLOCKS(_ul, ulong, __global)
#endif

#ifdef cl_intel_subgroup_local_block_io
CLPORT_BLOCKS(, uint, __local)
CLPORT_BLOCKS(_uc, uchar, __local)
CLPORT_BLOCKS(_us, ushort, __local)
CLPORT_BLOCKS(_ui, uint, __local)
CLPORT_BLOCKS(_ul, ulong, __local)
#endif

#ifdef cl_intel_split_work_group_barrier
void __attribute__((overloadable)) intel_work_group_barrier_arrive(cl_mem_fence_flags flags);
void __attribute__((overloadable)) intel_work_group_barrier_wait(cl_mem_fence_flags flags);
#endif

#undef CLPORT_SHUFFLES
#undef CLPORT_BLOCKS
#undef CLPORT_BLOCK
