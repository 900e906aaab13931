// Inlined functions for which gcc writes no linkage name.
#define INLINE inline __attribute__((always_inline))

volatile int flour;

namespace farm
{
namespace
{
struct Sieve {
    INLINE void shake(int grain)
    {
        flour += grain;
        __asm__ volatile("stone%=: nop" : : : "memory");
    }
};
} // namespace

static INLINE void sift(int grain)
{
    Sieve().shake(grain);
    flour += 2;
}

__attribute__((noinline)) void harvest(int grain)
{
    struct Local {
        __attribute__((noinline)) static void work(int amount)
        {
            flour = amount;
            sift(amount);
        }
    };
    Local::work(grain);
    flour += 3;
}
} // namespace farm

int main(int count, char **)
{
    farm::harvest(count);
}
