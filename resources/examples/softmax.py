"""A softmax over rows, in tilelang-ascend. Its offsets were worked out by hand for block_m = 32."""

import tilelang
import tilelang.language as T

pass_configs = {tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC: True}


@tilelang.jit(out_idx=[1], pass_configs=pass_configs)
def softmax(rows, width):
    block_m = 32
    assert block_m % 16 == 0, "each of the two vector cores takes a multiple of 8 rows"
    assert width % 16 == 0, "each row starts at a multiple of 32 B"
    half = block_m // 2

    @T.prim_func
    def main(X: T.Tensor((rows, width), "float16"), Y: T.Tensor((rows, width), "float16")):
        with T.Kernel(T.ceildiv(rows, block_m), is_npu=True) as (cid, vid):
            x = T.alloc_ub((half, width), "float16")
            wide = T.alloc_ub((half, width), "float")
            spread = T.alloc_ub((half, width), "float")
            top = T.alloc_ub((half, 1), "float")
            total = T.alloc_ub((half, 1), "float")
            y = T.alloc_ub((half, width), "float16")

            T.annotate_address({
                x: 0,
                y: 0,  # x is done with by then
                wide: 8192,
                spread: 24576,
                top: 40960,
                total: 41024,
            })

            with T.Scope("V"):
                first = cid * block_m + vid * half
                T.copy(X[first : first + half, :], x)
                T.tile.cast(wide, x, "CAST_NONE", half * width)
                T.reduce_max(wide, top, dim=-1)
                T.tile.broadcast(spread, top)
                T.tile.sub(wide, wide, spread)
                T.tile.exp(wide, wide)
                T.reduce_sum(wide, total, dim=-1)
                T.tile.broadcast(spread, total)
                T.tile.div(wide, wide, spread)
                T.tile.cast(y, wide, "CAST_RINT", half * width)
                T.copy(y, Y[first : first + half, :])

    return main


if __name__ == "__main__":
    print(softmax(3072, 256).get_kernel_source())
