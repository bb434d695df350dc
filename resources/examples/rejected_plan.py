"""A gated feed-forward layer, silu(x @ gate) * (x @ up), whose plan the compiler rejects.

The pins were chosen for two stages. With three, gate_l1 runs into up_l1, and the SIMT block leaves no room for the
last pin in UB. Each problem has a fix, and "Make it fit" fixes them together.
"""

import tilelang.ascend.language as T


def gated_ffn(block_m=128, block_n=128, block_k=192, stages=3, dtype="bfloat16"):
    cores, m, n, k = 32, 4096, 6144, 3072
    step_k = 64
    rows = block_m // 2

    @T.prim_func
    def main(
        X: T.Tensor((m, k), dtype),
        Gate: T.Tensor((n, k), dtype),
        Up: T.Tensor((n, k), dtype),
        Out: T.Tensor((m, n), dtype),
    ):
        with T.Kernel(cores) as core:
            x_l1 = T.alloc_l1((block_m, block_k), dtype)
            gate_l1 = T.alloc_l1((block_n, block_k), dtype)
            up_l1 = T.alloc_l1((block_n, block_k), dtype)

            x_l0 = T.alloc_l0a((block_m, step_k), dtype)
            gate_l0 = T.alloc_l0b((block_n, step_k), dtype)
            up_l0 = T.alloc_l0b((block_n, step_k), dtype)
            gate_acc = T.alloc_l0c((block_m, block_n), "float32")
            up_acc = T.alloc_l0c((block_m, block_n), "float32")

            gate = T.alloc_shared((rows, block_n), "float32")
            up = T.alloc_shared((rows, block_n), "float32")
            hidden = T.alloc_shared((rows, block_n), dtype)

            T.annotate_buffer_versions({
                x_l1: stages,
                gate_l1: stages,
                up_l1: stages,
                gate: 2,
                up: 2,
                hidden: stages,
            })
            T.annotate_buffer_offsets({
                x_l1: 0,
                gate_l1: 256 * 1024,
                up_l1: 352 * 1024,
                gate: 0,
                hidden: 184 * 1024,
            })

            for bm, bn in T.Persistent([m // block_m, n // block_n], cores, core):
                for tile in T.Pipelined(k // block_k, num_stages=stages):
                    T.copy(X[bm * block_m, tile * block_k], x_l1)
                    T.copy(Gate[bn * block_n, tile * block_k], gate_l1)
                    T.copy(Up[bn * block_n, tile * block_k], up_l1)

                    for step in T.Pipelined(block_k // step_k, num_stages=2):
                        first = tile == 0 and step == 0
                        columns = slice(step * step_k, (step + 1) * step_k)
                        T.copy(x_l1[:, columns], x_l0)
                        T.copy(gate_l1[:, columns], gate_l0)
                        T.copy(up_l1[:, columns], up_l0)
                        T.gemm(x_l0, gate_l0, gate_acc, transpose_B=True, clear_accum=first)
                        T.gemm(x_l0, up_l0, up_acc, transpose_B=True, clear_accum=first)

                T.dual_copy(gate_acc, gate)
                T.dual_copy(up_acc, up)
                with T.SimtVF(threads=256):
                    for i, j in T.Parallel(rows, block_n):
                        hidden[i, j] = gate[i, j] * T.sigmoid(gate[i, j]) * up[i, j]
                T.dual_copy(hidden, Out[bm * block_m : (bm + 1) * block_m, bn * block_n : (bn + 1) * block_n])

    return main
