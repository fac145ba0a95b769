typedef struct {
    float gain;
    int first;
} Settings;

inline T halved(T v) {
    return v * 0.5;
}

__kernel void gain(Settings settings, __global T* x) {
    const size_t i = settings.first + STEP * get_global_id(0);
    x[i] = halved(x[i]) * settings.gain;
}
