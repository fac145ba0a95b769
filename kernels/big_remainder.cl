// The remainders of one big integer by many 64-bit divisors, as trial division needs them.
// The integer is `limb_count` limbs of 64 bits, the least significant first. No divisor may be 0.
__kernel void big_remainder(__global const ulong* limbs, uint limb_count, __global const ulong* divisors,
                            __global ulong* remainders) {
    const ulong divisor = divisors[get_global_id(0)];
    ulong rest = 0;
    for (uint limb = limb_count; limb > 0; --limb) {
        const ulong bits = limbs[limb - 1];
        for (int bit = 63; bit >= 0; --bit) {
            // Doubling can need a 65th bit. The subtraction then wraps round to the right value.
            const bool carries = (rest >> 63) != 0;
            rest = (rest << 1) | ((bits >> bit) & 1);
            if (carries || rest >= divisor)
                rest -= divisor;
        }
    }
    remainders[get_global_id(0)] = rest;
}
