/* Variables of many types, in many kinds of place. It is never run. */
#include <stddef.h>
#include <stdint.h>

#define APART __attribute__((noinline, used))

struct extent {
    int width;
    int height;
};

struct crate {
    long weight;
    struct extent size;
    union {
        int code;
        float ratio;
    };
    struct {
        short shelf;
        short slot;
    };
    unsigned fragile : 1;
    unsigned colour : 7;
    unsigned layers : 8;
    int counts[4];
    struct crate *next;
};

typedef struct {
    long first, second;
} pair;

enum side { LEFT = -1, RIGHT };

volatile long sink;
void (*volatile observe)(const void *);

APART long read_weight(const struct crate *c) { return c->weight; }
APART void write_height(struct crate *c, int height) { c->size.height = height; }
APART int read_slot(struct crate *c) { return c->slot; }
APART int read_third(struct crate *c) { return c->counts[2]; }
APART int read_layers(struct crate *c) { return c->layers; }
APART int read_colour(struct crate *c) { return c->colour; }
APART int read_union(struct crate *c) { return c->code; }
APART int read_indexed(struct crate *c, long index) { return c->counts[index]; }
APART int *take_address(struct crate *c) { return &c->size.height; }
APART void copy_size(struct crate *to, const struct crate *from) { to->size = from->size; }
APART void copy_pair(pair *to, const pair *from) { *to = *from; }
APART long read_next(struct crate *c) { return c->next->weight; }
APART long add_pair(pair both) { return both.first * both.second; }

APART void declares(size_t count, const char *const *names, int (*compare)(const void *, long, ...))
{
    static int calls;
    static __thread int depth;
    const char *words[4] = {0};
    int (*row)[3] = NULL;
    void (*handlers[2])(void) = {0};
    char *const volatile fixed = NULL;
    int8_t grid[2][3] = {{0}};
    enum side side = LEFT;
    struct crate crate = {0};
    pair *both = NULL;
    double ratio = 0;
    extern int elsewhere;
    sink = calls++ + depth++;
}

static inline __attribute__((always_inline)) void weigh(struct crate *item, int factor)
{
    const long scaled = item->weight * factor;
    observe(item);
    sink = scaled;
}

APART void ships(struct crate *cargo, long trips)
{
    const int offset = -4;
    const double rate = 1.5;
    long buffer[2] = {trips, offset * rate};
    observe(buffer);
    for (struct crate *each = cargo; each; each = each->next)
        weigh(each, 3);
    sink = 0;
}

int main(void)
{
    return 0;
}
