// N, BM, BN, BK, TM and TN are macros. A block makes BM x BN of the answer, and a thread TM x TN.
static_assert(BM % TM == 0 && BN % TN == 0, "a block must be made of whole tiles");

constexpr int across = BN / TN, down = BM / TM, threads = across * down;
constexpr bool is_whole = N % BM == 0 && N % BN == 0 && N % BK == 0;

// A thread takes up to four rows or columns in a row, so that neighbours read neighbouring banks.
template <int Tile, int Threads>
__device__ int place(int thread, int index) {
  constexpr int run = Tile % 4 == 0 ? 4 : Tile % 2 == 0 ? 2 : 1;
  return (index / run * Threads + thread) * run + index % run;
}

__device__ float element(const float* matrix, int row, int column) {
  return is_whole || (row < N && column < N) ? matrix[row * N + column] : 0;
}

extern "C" __global__ void __launch_bounds__(threads)
    gemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
  __shared__ __align__(16) float a_block[BK][BM + 4];
  __shared__ __align__(16) float b_block[BK][BN];
  const int top = blockIdx.y * BM, left = blockIdx.x * BN;
  const int x = threadIdx.x % across, y = threadIdx.x / across;

  // The next blocks travel to registers while these are being multiplied.
  constexpr int a_loads = (BM * BK + threads - 1) / threads;
  constexpr int b_loads = (BK * BN + threads - 1) / threads;
  float a_next[a_loads], b_next[b_loads];
  const auto each = [](int loads, int size, auto step) {
#pragma unroll
    for (int load = 0; load < loads; ++load)
      if (const int at = load * threads + threadIdx.x; size % threads == 0 || at < size)
        step(load, at);
  };
  const auto fetch = [&](int k) {
    each(a_loads, BM * BK,
         [&](int i, int at) { a_next[i] = element(a, top + at / BK, k + at % BK); });
    each(b_loads, BK * BN,
         [&](int i, int at) { b_next[i] = element(b, k + at / BN, left + at % BN); });
  };

  float sums[TM][TN] = {};
  fetch(0);
  for (int k = 0; k < N; k += BK) {
    each(a_loads, BM * BK, [&](int i, int at) { a_block[at % BK][at / BK] = a_next[i]; });
    each(b_loads, BK * BN, [&](int i, int at) { b_block[at / BN][at % BN] = b_next[i]; });
    __syncthreads();
    if (k + BK < N) fetch(k + BK);
#pragma unroll
    for (int d = 0; d < BK; ++d)
#pragma unroll
      for (int i = 0; i < TM; ++i)
#pragma unroll
        for (int j = 0; j < TN; ++j)
          sums[i][j] += a_block[d][place<TM, down>(y, i)] * b_block[d][place<TN, across>(x, j)];
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < TM; ++i)
#pragma unroll
    for (int j = 0; j < TN; ++j) {
      const int row = top + place<TM, down>(y, i), column = left + place<TN, across>(x, j);
      if (is_whole || (row < N && column < N)) c[row * N + column] = sums[i][j];
    }
}
