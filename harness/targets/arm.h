/* Arm's built-ins that Clang does not declare. */

#ifdef cl_arm_core_id
uint __attribute__((overloadable)) arm_get_core_id(void);
#endif
