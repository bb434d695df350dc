"""Each call replaces the default of `cols`."""
import tilelang.ascend.language as T


def scale(rows, cols=256):
    @T.prim_func
    def main(X: T.Tensor((1024, 1024), "float32")):
        with T.Kernel(1) as bx:
            a = T.alloc_shared((rows, cols), "float32")
            b = T.alloc_shared((rows, cols), "float32")
            T.annotate_buffer_versions({a: 1, b: 1})
            T.annotate_buffer_offsets({a: 0, b: 32768})
            T.copy(X[0, 0], a)
            T.copy(a, b)
            T.copy(b, X[0, 0])

    return main


scale(4, cols=1024)
scale(8, cols=512)
