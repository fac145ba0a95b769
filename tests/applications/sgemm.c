// A matrix product through CLBlast, which generates its kernels' source at run time.
#include "host.h"

#include <clblast_c.h>

int main(void) {
    const size_t n = 48;
    open_device();
    cl_mem c = ramp(n * n, 0, 0);
    OK(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 0.3f,
                    ramp(n * n, -999.9f, 0), 0, n, ramp(n * n, -1234.5f, 0), 0, n, 0.7f, c, 0, n, &queue, NULL));
    print_floats(c);
    return 0;
}
