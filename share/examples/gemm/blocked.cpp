// N, BN, BK, TM and TN are macros. BK x BN of b stay in the cache, and TM x TN of c in registers.
static_assert(BN % TN == 0, "a block must be made of whole tiles");

template <int Rows, int Columns>
static void add_tile(const float* a, const float* b, float* c, int terms, bool is_first) {
  float sums[Rows][Columns];
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Columns; ++j) sums[i][j] = is_first ? 0 : c[i * N + j];
  for (int k = 0; k < terms; ++k)
#pragma GCC unroll 16
    for (int i = 0; i < Rows; ++i)
#pragma omp simd
      for (int j = 0; j < Columns; ++j) sums[i][j] += a[i * N + k] * b[k * N + j];
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Columns; ++j) c[i * N + j] = sums[i][j];
}

template <int Rows>
static void add_rows(const float* a, const float* b, float* c, int width, int terms,
                     bool is_first) {
  int j = 0;
  for (; j + TN <= width; j += TN) add_tile<Rows, TN>(a, b + j, c + j, terms, is_first);
  for (; j < width; ++j) add_tile<Rows, 1>(a, b + j, c + j, terms, is_first);
}

extern "C" void gemm(const float* a, const float* b, float* c) {
  for (int left = 0; left < N; left += BN) {
    for (int k = 0; k < N; k += BK) {
      const int width = left + BN < N ? BN : N - left, terms = k + BK < N ? BK : N - k;
      const float* block = b + k * N + left;
      int i = 0;
      for (; i + TM <= N; i += TM)
        add_rows<TM>(a + i * N + k, block, c + i * N + left, width, terms, k == 0);
      for (; i < N; ++i) add_rows<1>(a + i * N + k, block, c + i * N + left, width, terms, k == 0);
    }
  }
}
