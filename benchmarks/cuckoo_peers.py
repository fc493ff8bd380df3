#!/usr/bin/env python3
"""Times the bucketed hash tables beside their peers and the hardware's limits.

    benchmarks/cuckoo_peers.py gpu    cuckoo_gpu.yaml, random reads and a copy
    benchmarks/cuckoo_peers.py cpu    cuckoo_cpu.yaml

The limits are in 1e9 reads or bytes a second.
"""

import numpy as np
from harness import Work, parse_arguments, run_study, shipped

# Four threads read each 64-byte line, as the table's lookups do.
RANDOM_READS = r"""
extern "C" __global__ void read(const uint4* lines, unsigned count, unsigned* sink) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (unsigned item = 0; item < 4; ++item) {
    unsigned bits = (thread / 4 * 4 + item) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE3Du;
    const uint4 part = __ldcg(lines + 4ull * __umulhi(bits, count) + thread % 4);
    sum += part.x ^ part.y ^ part.z ^ part.w;
  }
  if (sum == 1) *sink = sum;
}
"""


def print_gpu_limits() -> None:
    import cupy
    from cupyx.profiler import benchmark

    def rate(count: int, work: Work) -> float:
        seconds = np.median(benchmark(work, n_repeat=20, n_warmup=3).gpu_times)
        return float(count / seconds / 1e9)

    reads = 2**27
    words = cupy.random.randint(0, 2**31, 2**28, dtype=cupy.uint32)
    sink = cupy.empty_like(words)
    kernel = cupy.RawKernel(RANDOM_READS, "read")

    def random_reads(mebibytes: int) -> float:
        arguments = (words, np.uint32(mebibytes << 14), sink)
        return rate(reads, lambda: kernel((reads // 256,), (256,), arguments))

    for mebibytes in (8, 512, 1024):
        print(f"random 64-byte reads in {mebibytes} MiB: {random_reads(mebibytes):.1f}")
    copy = rate(2 * words.nbytes, lambda: cupy.copyto(sink, words))
    print(f"copy, read plus written: {copy:.0f}")


def main() -> None:
    device, runner = parse_arguments(__doc__)
    with run_study(runner, shipped(f"cuckoo_{device}")) as file:
        scratch = file["cases/scratch_bytes_per_key"][()]
        print("scratch bytes per key, by case:", *np.round(scratch, 1))
    if device == "gpu":
        print_gpu_limits()


if __name__ == "__main__":
    main()
