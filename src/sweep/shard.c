/* A cost is only an estimate, and knows nothing of the assignor. So the seeds of each batch are
 * split equally, which is even whatever they really cost, and only those left over are dealt by
 * cost: to the shards with the least so far. */
#include "sweep/shard.h"

#include <stdlib.h>

#include "io/files.h"

typedef struct {
    int index;
    double cost;
    uint64_t lot;  /* Breaks ties, lest one shard get the same assignor every time. */
    int64_t seeds; /* Of the last batch. */
} Hand;

struct Dealer {
    const Config *config;
    Shard shard;
    BatchCursor cursor;
    uint64_t draws;
    Hand *hands; /* In the order in which they hold the last batch's seeds. */
};

bool shard_parse(const char *text, Shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    gint64 index = 0;
    gint64 count = 0;
    bool valid = g_strv_length(parts) == 2 &&
                 g_ascii_string_to_signed(parts[1], 10, 1, MAX_SHARDS, &count, NULL) &&
                 g_ascii_string_to_signed(parts[0], 10, 1, count, &index, NULL);
    *shard = (Shard){(int)index, (int)count};
    return valid || fail_input(error,
                               "--shard: expected I/N, such as 2/8, with I from 1 to N and N at "
                               "most %d, not \"%s\"",
                               MAX_SHARDS, text);
}

Dealer *dealer_new(const Config *config, Shard shard)
{
    Dealer *dealer = g_new(Dealer, 1);
    *dealer = (Dealer){.config = config, .shard = shard.count > 0 ? shard : (Shard){1, 1}};
    dealer->hands = g_new0(Hand, dealer->shard.count);
    for (int i = 0; i < dealer->shard.count; i++) {
        dealer->hands[i].index = i + 1;
    }
    return dealer;
}

void dealer_free(Dealer *dealer)
{
    g_free(dealer->hands);
    g_free(dealer);
}

static int compare_hands(const void *left, const void *right)
{
    const Hand *a = left;
    const Hand *b = right;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->lot > b->lot) - (a->lot < b->lot);
}

/* The next whole batch, with its seeds dealt. */
static Batch *deal(Dealer *dealer)
{
    Batch *batch = batch_next(dealer->config, &dealer->cursor);
    int count = dealer->shard.count;
    if (!batch) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        /* Knuth's 64-bit congruential generator, which never repeats. */
        dealer->draws = dealer->draws * 6364136223846793005U + 1442695040888963407U;
        dealer->hands[i].lot = dealer->draws;
    }
    qsort(dealer->hands, count, sizeof(Hand), compare_hands);
    for (int i = 0; i < count; i++) {
        Hand *hand = &dealer->hands[i];
        hand->seeds = batch->seed_count / count + (i < batch->seed_count % count);
        hand->cost += batch->seed_cost * (double)hand->seeds;
    }
    return batch;
}

Batch *dealer_next(Dealer *dealer)
{
    for (Batch *batch = NULL; (batch = deal(dealer)); batch_free(batch)) {
        const Hand *hand = dealer->hands;
        for (; hand->index != dealer->shard.index; hand++) {
            batch->first_seed += hand->seeds;
        }
        batch->seed_count = hand->seeds;
        if (dealer->shard.count > 1) {
            batch->deciding_seed = batch->first_seed;
        }
        if (batch_rows(batch) > 0) {
            batch->outcomes = g_renew(Outcome, batch->outcomes, batch_size(batch));
            return batch;
        }
    }
    return NULL;
}

void shard_census(const Config *config, Shard shard, Census *census)
{
    g_autoptr(Dealer) dealer = dealer_new(config, shard);
    census->runs = 0;
    census->cost = 0;
    for (Batch *batch = NULL; (batch = dealer_next(dealer)); batch_free(batch)) {
        census->runs += batch_rows(batch);
        census->cost += batch->seed_cost * (double)batch->seed_count;
    }
}

bool shard_write_order(const Config *config, int count, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SHARD_ORDER_NAME, NULL);
    g_autoptr(PendingFile) file = pending_file_open(path, error);
    g_autoptr(Dealer) dealer = dealer_new(config, (Shard){1, count});
    g_autoptr(GString) cell = g_string_new(NULL);
    bool written = file != NULL;
    for (Batch *batch = NULL; written && (batch = deal(dealer)); batch_free(batch)) {
        g_string_truncate(cell, 0);
        for (const Hand *hand = dealer->hands; hand < dealer->hands + count && hand->seeds > 0;
             hand++) {
            g_string_append_printf(cell, "%d,%lld\n", hand->index, (long long)hand->seeds);
        }
        for (guint i = 0; written && i < batch->cell_count; i++) {
            written = pending_file_write(file, cell, error);
        }
    }
    return written && pending_file_commit(file, error);
}
