/* Qualcomm's built-ins, of which Clang declares none. The values of the constants are placeholders. */

#ifdef cl_qcom_reqd_sub_group_size
#define qcom_reqd_sub_group_size(size) annotate(size)
#endif

#ifdef cl_qcom_dot_product8
int __attribute__((overloadable)) qcom_dot8_acc(uint signed_bytes, uint unsigned_bytes, int sum);
int __attribute__((overloadable)) qcom_udot8_acc(uint bytes, uint other_bytes, int sum);
#endif

#ifdef cl_qcom_subgroup_shuffle
#define CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM 0
#define CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM 1
#define CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM 2

#define CLPORT_SHUFFLE(name, type) type __attribute__((overloadable)) name(type value, uint by, int width, type fallback);
#define CLPORT_SHUFFLES(type)                                                                                          \
    CLPORT_SHUFFLE(qcom_sub_group_shuffle_up, type)                                                                    \
    CLPORT_SHUFFLE(qcom_sub_group_shuffle_down, type)                                                                  \
    CLPORT_SHUFFLE(qcom_sub_group_shuffle_rotate_up, type)                                                             \
    CLPORT_SHUFFLE(qcom_sub_group_shuffle_rotate_down, type)                                                           \
    CLPORT_SHUFFLE(qcom_sub_group_shuffle_xor, type)

CLPORT_SHUFFLES(char)
CLPORT_SHUFFLES(uchar)
CLPORT_SHUFFLES(short)
CLPORT_SHUFFLES(ushort)
CLPORT_SHUFFLES(int)
CLPORT_SHUFFLES(uint)
CLPORT_SHUFFLES(long)
CLPORT_SHUFFLES(ulong)
CLPORT_SHUFFLES(float)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CLPORT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

#undef CLPORT_SHUFFLES
#undef CLPORT_SHUFFLE
#endif
