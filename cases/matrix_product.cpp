// The reference of matrix_product.case.toml: the definition, in double.
void matrix_product(unsigned rows, unsigned columns, unsigned inner, const double* a, const double* b, double* c) {
    for (unsigned row = 0; row < rows; ++row) {
        for (unsigned column = 0; column < columns; ++column) {
            double sum = 0;
            for (unsigned k = 0; k < inner; ++k)
                sum += a[row * inner + k] * b[k * columns + column];
            c[row * columns + column] = sum;
        }
    }
}
