#include "tests/support/paired_kernel.h"

namespace tileplan::test {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

std::string pairedKernel(const std::string& name, int rows) {
    return replaced(R"(import tilelang.ascend.language as T

def SIGNATURE:
    @T.prim_func
    def main(X: T.Tensor((1024, 1024), "float32")):
        with T.Kernel(1) as bx:
            a = T.alloc_shared((rows, 1024), "float32")
            b = T.alloc_shared((rows, 1024), "float32")
            T.annotate_buffer_versions({a: 1, b: 1})
            T.annotate_buffer_offsets({a: 0, b: 32768})
            T.copy(X[0, 0], a)
            T.copy(X[0, 0], b)
            T.copy(a, X[0, 0])
            T.copy(b, X[0, 0])
    return main
)",
                    "SIGNATURE", name + "(rows=" + std::to_string(rows) + ")");
}

}  // namespace tileplan::test
