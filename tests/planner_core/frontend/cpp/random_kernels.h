#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Random kernels that compute the sizes of their buffers. None has undefined behaviour.
namespace tileplan::test {

/// Stands in for the vendor's header when a kernel is really run, and defines what tileplan does not see.
inline constexpr std::string_view kUnseenCode = R"(
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>
#define __global__
namespace AscendC {
template <int = 0> struct TBuf {};
struct TPipe { void InitBuffer(TBuf<>&, uint32_t bytes) { printf("%u ", bytes); } };
}
extern uint32_t shared;
uint32_t* kept;
void Mutate(uint32_t& x) { x = x * 3 + 1; }
void MutateAt(uint32_t* x) { *x += 5; }
void Look(const uint32_t&) {}
void Keep(uint32_t& x) { kept = &x; }
void Poke() { if (kept) *kept += 9; }
void Share() { shared += 11; }
void Fail(uint32_t x) { if (x % 2) throw 1; }
template <class F> void Apply(F f) { f(); }
template <class T> void Grow(T& t) { t.x += 13; }
template <class T> void Follow(const T& t) { *t.to += 17; }
struct Handle { uint32_t& r; Handle(uint32_t& x) : r(x) {} void Set(uint32_t x) { r = x; } ~Handle() { ++r; } };
using tiny_t = uint8_t;
void declared(uint32_t& x, uint32_t y) { x += y + 1; }
void declaredAt(void* x) { *(uint32_t*)x ^= 21; }
uint32_t& declaredPick(uint32_t& x, uint32_t& y) { return x < y ? x : y; }
)";

/// What all kernels of a file share.
inline constexpr std::string_view kSeenCode = R"(
#include "kernel_operator.h"
using namespace AscendC;
void declared(uint32_t& x, uint32_t y);
void declaredAt(void* x);
uint32_t& declaredPick(uint32_t& x, uint32_t& y);
uint32_t shared;
struct Two { uint32_t x, y; };
struct Nest { Two in; uint32_t row[3]; uint32_t x = 7, twice = x * 2; };
struct Bits { uint32_t low : 3; int32_t mid : 5; uint32_t high : 20; };
struct Ref { uint32_t& r; };
struct Link { uint32_t* to; };
union Pun { uint32_t a; uint32_t b; uint8_t bytes[4]; };
struct Guard { uint32_t& r; uint32_t by; ~Guard() { r = r * 2 + by; } };
struct Guards { Guard first, second; ~Guards() { if (first.by % 2) return; first.r += 1; } };
struct Base {
    uint32_t x = 1;
    Base(uint32_t start) : x(start + step()) {}
    virtual uint32_t step() const { return 2; }
    virtual ~Base() {}
    void run() { x += step(); }
};
struct Derived : Base {
    uint32_t x = 5;
    using Base::Base;
    uint32_t step() const override { return x + Base::step(); }
};
struct Third : Derived {
    uint32_t* out;
    Third(uint32_t* to) : Derived(*to), out(to) { run(); }
    uint32_t step() const override { return 40; }
    ~Third() { *out += Base::x; }
};
struct Wide : Two { uint32_t z; };
struct Left { uint32_t n = 3; };
struct Right { uint32_t n = 4; };
struct Both : Left, Right {};
struct Counted {
    uint32_t x;
    Counted(uint32_t start = 6) : x(start) {}
    Counted(const Counted& other) : x(other.x + 1) {}
    Counted& operator=(const Counted& other) { x = other.x + 2; return *this; }
    Counted& operator+=(uint32_t by) { x += by; return *this; }
    operator uint32_t() const { return x; }
    auto adder() { return [this](uint32_t by) { x += by; }; }
    auto frozen() const { return [*this] { return x; }; }
};
struct Holder { Counted one, more[2]; };
struct Self { uint32_t x = 1; uint32_t* at = &x; };
enum class Small : uint8_t {};
uint32_t bump(uint32_t& x) { return x += 3; }
uint32_t halve(uint32_t& x) { return x /= 2; }
uint32_t spend(uint32_t x) { x += 4; return x; }
uint32_t& larger(uint32_t& x, uint32_t& y) { if (x > y) return x; return y; }
void both(uint32_t& x, const uint32_t& y) { x += 1; x += y; }
void fill(uint32_t* at, uint32_t count, uint32_t value) { while (count--) *at++ = value++; }
uint32_t digits(uint32_t x) { return x < 10 ? 1 : 1 + digits(x / 10); }
void check(uint32_t& x) { x += 1; if (x % 2) throw x; x += 2; }
Two split(uint32_t x) { Two two{x / 7, x % 7}; return two; }
Guard guardOf(uint32_t& x) { return {x, 1}; }
auto counter(uint32_t from) { return [from]() mutable { return from += 2; }; }
template <class... T> void raise(T&... all) { ((all += 1), ...); }
)";

/// Writes kernels that take one unknown, `u`, and allocate kBuffers buffers named b0, b1 and so on.
class RandomKernel {
public:
    static constexpr int kBuffers = 4;

    explicit RandomKernel(std::uint32_t seed) : random_(seed), name_("k" + std::to_string(seed)) {}

    const std::string& name() const { return name_; }

    std::string text() {
        std::string body = expand(
            "uint32_t a = $K, b = $K, c = $K; uint32_t row[4] = {$K, $K}; Two two{$K, $K}; uint32_t* p = &a;\n"
            "uint8_t u8 = 200; int8_t i8 = -7; int16_t i16 = 300; uint64_t u64 = $K; Bits bits{};\n");
        for (std::size_t count = 2 + below(5); count > 0; --count) {
            body += statement();
        }
        body += "TPipe pipe; TBuf<> b0, b1, b2, b3;\n";
        for (int i = 0; i < kBuffers; ++i) {
            body += "pipe.InitBuffer(b" + std::to_string(i) + ", " + expand(i == 0 ? "$E" : "$W") + ");\n";
        }
        return "namespace in_" + name_ + expand(" { uint32_t global = $K; }\n") + "__global__ void " + name_ +
               "(uint32_t u) {\nusing namespace in_" + name_ + ";\n" + body + "}\n";
    }

private:
    // $L is a variable to write, $W one that was written, $G one that lives as long as the kernel, $N a narrow one, $E
    // a number, $C a condition, $K a constant, $T a type, $B a block, and $V a name that is new for each statement.
    // After a `@` comes another name for a variable, which later statements may use.
    static constexpr std::string_view kPlain[] = {
        "$L = $E;",
        "$L += $E;",
        "$L *= $E;",
        "$L ^= $E;",
        "$L++;",
        "$L = --$L;",
        "$N = $E; $L = $N;",
        "u8 += $E; $L = u8;",
        "i8 /= $K + 1u; $L = i8;",
        "i16 >>= 2; $L = i16;",
        "u8 /= -3; $L = u8;",
        "u64 = u64 * $E - $K; $L = u64 >> 20;",
        "bits.low += $E; $L = bits.low++;",
        "$L = (bits.mid = $E);",
        "{ Bits $V{$E, int32_t($E), $E}; $L = $V.low + $V.mid + $V.high; }",
        "{ bool $V = $E; $V += 1; $L = $V; }",
        "uint32_t& $V = $L; $V += $E;@$V",
        "const uint32_t& $V = $L; $L = $E; $L = $V;",
        "{ const uint32_t& $V = uint32_t($L); $W += 1; $L = $V; }",
        "{ const uint64_t& $V = $L; $W += 1; $L = $V; }",
        "uint32_t* $V = &$L; *$V = $E;@*$V",
        "Ref $V{$L}; Ref $V_ = $V; $V_.r += $E;@$V.r",
        "($C ? $L : $L) = $E;",
        "uint32_t& $V = $C ? $L : $L; $W = $E; $V += 1;@$V",
        "larger($L, $L) += $E;",
        "(a++, $L) += 2;",
        "{ uint32_t* $V = row + $E % 3; $V[1] = $E; $L = *$V++; $L = $V - row; }",
        "fill(row + 1, $E % 4, $E);",
        "for (uint32_t& $V : row) $V += $E;",
        "for (uint32_t $V : {$E, $E}) $L += $V;",
        "{ uint32_t $V[2][2] = {{$E}, {$E, $E}}; $V[$E % 2][1] = $E; for (auto& r : $V) for (auto x : r) c += x; }",
        "std::swap($L, $L);",
        "$L = std::exchange($L, $E);",
        "$L = std::max<uint32_t>(i8, $E);",
        "$L = std::min($E, $E);",
        "$L = bump($L);",
        "$L = spend($L);",
        "both($L, $L);",
        "raise($L, $L);",
        "$L = digits($E);",
        "$C && bump($L);",
        "$L = $C || halve($L);",
        "$L = $C ? bump($L) : $E;",
        "{ uint32_t (*$V)(uint32_t&) = $C ? bump : &halve; $L = $V($L); }",
        "{ void (*$V)(uint32_t&) = [](uint32_t& x) { x += 8; }; (*$V)($L); }",
        "{ Two $V = two; $V.x += $E; two = $V; $V.y = 1; }",
        "two = {two.y, two.x};",
        "two = split($E);",
        "auto& [$V, $V_] = two; $V_ = $E;@$V",
        "auto [$V, $V_] = two; $V_ += 1; $L = $V_;@$V",
        "auto [$V, $V_] = split($E);@$V_",
        "Nest $V{{$E}, {$E}, $E}; if ($C) $V.row[2] = $E; $L = $V.row[2] + $V.in.y + $V.twice;@$V.in.x",
        "{ Two $V{}; if ($C) $V.y = $E; $L = $V.y; }",
        "{ Two $V[2] = {}; $V[$E % 2].x = $E; $L = $V[0].x; }",
        "{ uint32_t $V; if ($C) $V = $E; else $V = $K; $L = $V; }",
        "{ Wide $V{{$E, $E}, $E}; two = $V; Wide $V_{{1, 2}, 3}; (Two&)$V = $V_; $L = $V.z + $V.x; }",
        "{ Derived $V($E); $V.run(); $L = $V.Base::x; Base $V_ = $V; $V_.run(); $L = $V_.x + $V.x; }",
        "{ Base $V($E); Derived $V_($E); Base& r = $C ? $V : $V_; r.run(); $L = r.x; }",
        "{ Third $V(&$L); }",
        "{ Base* $V = new Third(&$L); $V->run(); delete $V; }",
        "{ Counted $V($E); Counted $V_ = $V; $V = $V_; $V += $E; $L = $V; }",
        "{ Holder $V; if ($C) $V.more[1].x = $E; Holder $V_ = $V; $V = $V_; $L = $V.one + $V.more[1]; }",
        "{ Counted $V($E); auto f = $V.frozen(); $V.adder()($E); $L = f() + $V.x; }",
        "{ Self $V; Self $V_ = $V; *$V_.at = $E; $L = $V.x + 2 * $V_.x; }",
        "{ Guard $V{$L, $E}; Guard $V_{$L, $K}; $B }",
        "{ Guards $V{{$L, $E}, {$L, $K}}; }",
        "{ Guard $V = guardOf($L); $W += 1; }",
        "for (int $V = 0; $V < 3; ++$V) { Guard g{$L, 1}; if ($C) continue; if ($C) break; $B }",
        "{ auto $V = [=] { return $E; }; $L = $E; $L = $V(); }",
        "{ auto $V = [&](auto by) { $L += by; }; $B $V($E); }",
        "{ auto $V = [n = $E, &r = $L]() mutable { r += n++; }; $V(); auto $V_ = $V; $V(); $V_(); }",
        "{ auto $V = counter($E); $V(); $L = $V(); }",
        "[&] { if ($C) return; $B }();",
        "[=]() mutable { $L += 1; [&] { $L += 2; }(); }();",
        "for (int $V = 0; $V < 2; ++$V) { static uint32_t n = $K; n += $E; $L = n; }",
        "for (int $V = 0; $V < 2; ++$V) if ($C) { static uint32_t n = $E; $L = ++n; }",
        "if ($C) $B",
        "if ($C) $B else $B",
        "if (uint32_t $V = $E % 3) $L = $V;",
        "for (uint32_t $V = $E % 4; $V > 0; --$V) $B",
        "{ uint32_t $V = $E % 3; while (uint32_t left = $V--) $L += left; }",
        "{ uint32_t $V = 0; do { $B } while (++$V < $E % 3); }",
        "switch ($E % 4) { case 0: $B case 1: $B break; default: $L = $E; }",
        "{ { Guard g{$L, 2}; if ($C) goto $V; } $B $V:; }",
        "try { $L = $E; if ($C) throw 1; $B } catch (int) { $B }",
        "try { check($L); $L += 1; } catch (uint32_t x) { $L = x; }",
        "try { Guard g{$L, 3}; try { check($L); } catch (char) { $L = 0; } $B } catch (...) {}",
        "{ uint32_t* $V = new uint32_t($E); *$V += 1; $L = *$V; delete $V; }",
        "p = &$G;",
        "if ($C) p = &$G;",
        "{ uint32_t** $V = &p; *$V = &$G; **$V += 1; }",
    };

    /// What tileplan does not see, or does not follow.
    static constexpr std::string_view kDoubtful[] = {
        "Mutate($L);",
        "MutateAt(&$L);",
        "Look($L);",
        "Keep($G); $W = $K; Poke();",
        "Poke();",
        "Grow(two);",
        "shared = $E; Share(); $L = shared;",
        "Apply([&] { $L += 1; });",
        "Apply([] { global += 1; });",
        "{ Link $V{&$L}; Follow($V); }",
        "declared($L, $W);",
        "declaredAt(&$L);",
        "{ uint32_t& $V = declaredPick($L, $L); $W = $K; $V = $K; }",
        "{ Handle $V($L); $W = $K; $V.Set($K); $L = $W; $W = $K; }",
        "{ tiny_t $V = $E; $L = $V; $V = $E; $L = $V; }",
        "std::tie($L, $L) = std::make_tuple($E, $E);",
        "{ std::function<void()> $V = [&] { $L += 1; }; $W = $K; $V(); }",
        "{ auto $V = std::ref($L); $W = $K; $V.get() = $K; }",
        "{ uint32_t $V = $E; memcpy(&$L, &$V, 4); }",
        "try { $L = $K; Fail($E); $W = $K; } catch (...) {}",
        "{ Pun $V; $V.a = $E; $V.b = $E; $L = $V.a; }",
        "{ unsigned char* $V = (unsigned char*)&$L; $W = $K; $V[1] = 1; }",
        "{ uintptr_t $V = (uintptr_t)&$L; $W = $K; *(uint32_t*)$V = $K; }",
        "{ uint32_t Two::*$V = &Two::y; two.*$V = $E; }",
        "{ Base $V($E); ($V.*&Base::run)(); $L = $V.x; }",
        "{ float $V = $E % 100; $L = $V * 1.5f; }",
        "{ uint32_t $V = $E % 100; $V *= 1.5; $L = $V; }",
        "$L = (unsigned __int128)$E << 70 >> 68;",
        "{ Both $V; $V.Left::n = $E; $L = $V.Right::n; }",
        "Guard{$L, 1};",
        "$L = ({ $L += 1; $E; });",
        "{ int $V_ = 0; $V: $L += 1; if (++$V_ < 3) goto $V; }",
        "for (uint32_t $V = 0; $V < 3000; ++$V) $L += $V;",
    };

    static constexpr std::string_view kNumbers[] = {
        "$K",
        "$K",
        "$R",
        "$R",
        "$R",
        "$W",
        "$W",
        "static_cast<uint32_t>($N)",
        "($E + $E)",
        "($E - $E)",
        "($E * $E)",
        "($E & $E)",
        "($E >> $K % 32)",
        "($E / ($E | 1))",
        "static_cast<uint32_t>($T($E))",
        "static_cast<uint32_t>($T($E) / 3)",
        "static_cast<uint32_t>($T($E) >> 1)",
        "static_cast<uint32_t>($T($E) % 5)",
        "static_cast<uint32_t>(-int64_t($E) / 2)",
        "static_cast<uint32_t>(~uint8_t($E))",
        "static_cast<uint32_t>(Small($E))",
        "($C ? $E : $E)",
    };
    static constexpr std::string_view kConditions[] = {
        "($E < $E)",   "($E % 2 == 0)", "($T($E) < $T($E))", "($T($E) >= 0)",
        "(!($E % 3))", "($C && $C)",    "(p == &a)",         "(u % 2 == 1)",
    };
    static constexpr std::string_view kTypes[] = {"int8_t",  "uint8_t", "int16_t",  "uint16_t",
                                                  "int32_t", "int64_t", "uint64_t", "bool"};
    static constexpr std::string_view kConstants[] = {"0u",  "1u",   "2u",    "7u",     "32u",
                                                      "64u", "200u", "1000u", "70000u", "4000000000u"};
    static constexpr std::string_view kNarrow[] = {"u8", "i8", "i16", "u64", "bits.low", "bits.mid"};
    static constexpr std::string_view kLasting[] = {"a", "b", "c", "row[1]", "two.x", "two.y", "global"};

    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::string pick(std::span<const std::string_view> choices) { return std::string(choices[below(choices.size())]); }

    std::string variable() {
        const std::size_t choice = below(10);
        if (choice < 4 && !aliases_.empty()) {
            return aliases_[below(aliases_.size())];
        }
        return choice == 4 ? "(*p)" : choice == 5 ? (below(2) == 0 ? "row[b % 4]" : "row[u % 4]") : pick(kLasting);
    }

    std::string statement() {
        const std::string form = below(8) == 0 ? pick(kDoubtful) : pick(kPlain);
        const std::size_t at = form.find('@');
        const std::string name = "v" + std::to_string(++names_);
        const std::string text = expand(form.substr(0, at), name);
        if (at != std::string::npos) {
            aliases_.push_back("(" + expand(form.substr(at + 1), name) + ")");
        }
        return text + "\n";
    }

    std::string block() {
        const std::size_t aliases = aliases_.size();
        const std::vector<std::string> written = written_;
        std::string text = depth_ > 2 ? expand("$L += $K;") : statement();
        text += depth_ <= 2 && below(2) == 0 ? statement() : "";
        aliases_.resize(aliases);
        written_ = written;
        return "{ " + text + "}";
    }

    std::string part(char letter) {
        switch (letter) {
            case 'L':
                return written_.emplace_back(variable());
            case 'G':
                return written_.emplace_back(pick(kLasting));
            case 'W':
                // Mostly one of the last.
                return written_.empty() ? "a" : written_[written_.size() - 1 - below(1 + below(written_.size()))];
            case 'R':
                return variable();
            case 'N':
                return pick(kNarrow);
            case 'E':
                return expand(depth_ > 2 || below(2) == 0 ? (below(2) == 0 ? "$K" : "$R") : "(" + pick(kNumbers) + ")");
            case 'C':
                return expand(depth_ > 3 ? "(a < b)" : pick(kConditions));
            case 'K':
                return pick(kConstants);
            case 'T':
                return pick(kTypes);
            default:
                return block();
        }
    }

    std::string expand(const std::string& form, const std::string& name = {}) {
        ++depth_;
        std::string text;
        for (std::size_t i = 0; i < form.size(); ++i) {
            text += form[i] != '$' ? std::string(1, form[i]) : form[++i] == 'V' ? name : part(form[i]);
        }
        --depth_;
        return text;
    }

    std::mt19937 random_;
    std::string name_;
    std::vector<std::string> aliases_;
    std::vector<std::string> written_;
    int names_ = 0;
    int depth_ = 0;
};

}  // namespace tileplan::test
