#include "inspect/diagnose/assignor_fit.h"
#include "assignors/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int64_t TIMEOUT_NS = 10000000000;

/* Mixed subscriptions cost the assignors a bit for each member and topic. */
static const int64_t MAX_MIXED_CELLS = 100000000;

/* The real group as an assignor sees it. Topics keep their indexes, and those that the group no
 * longer consumes have no subscriber. */
typedef struct {
    const RealGroup *real;
    AbWorkspace *workspace;
    GStringChunk *ids;
    AbGroup group;
    AbTopic *topics;
    AbMember *members;
    AbSet *sets;
    int32_t *layout;
    int32_t *nobody;
    int32_t *result;
} Model;

static void build_members(Model *model)
{
    const RealGroup *real = model->real;
    model->members = g_new(AbMember, real->member_count);
    for (int32_t m = 0; m < real->member_count; m++) {
        const RealMember *listed = m < real->named_members ? &real->members[m] : NULL;
        const char *id = listed ? listed->id : "~";
        /* Ids must be distinct, and members that no table names, being idle, rank last. */
        if (!listed || member_id_kind(id) == ID_REDACTED) {
            g_autofree char *numbered = g_strdup_printf("%s %06d", id, m);
            id = g_string_chunk_insert(model->ids, numbered);
        }
        model->members[m] = (AbMember){.id = id,
                                       .instance = listed ? listed->instance : NULL,
                                       .rack = AB_NO_RACK,
                                       .generation = 1};
    }
}

static int32_t *new_unowned(int32_t count)
{
    int32_t *owner = g_new(int32_t, count);
    for (int32_t p = 0; p < count; p++) {
        owner[p] = AB_NOBODY;
    }
    return owner;
}

/* The model borrows the MemberSets until it is given others. */
static void model_subscribe(Model *model, const GArray *sets)
{
    for (guint s = 0; s < sets->len; s++) {
        const MemberSet *set = member_set_at(sets, s);
        model->sets[s] = (AbSet){(int32_t *)(void *)set->topics->data, (int32_t)set->topics->len};
        for (guint m = 0; m < set->members->len; m++) {
            model->members[index_at(set->members, m)].subscription = (int32_t)s;
        }
    }
    model->group.subscriptions = model->sets;
    model->group.subscription_count = (int32_t)sets->len;
}

/* Fills in the rest from `real`, all but the subscriptions. */
static void model_build(Model *model)
{
    const RealGroup *real = model->real;
    model->ids = g_string_chunk_new(1024);
    model->topics = g_new(AbTopic, real->topic_count);
    for (int32_t t = 0; t < real->topic_count; t++) {
        model->topics[t] = (AbTopic){real->topics[t].name, real->topics[t].size, 0};
    }
    int32_t partitions = ab_number_partitions(model->topics, real->topic_count);
    build_members(model);
    model->sets = g_new(AbSet, real->member_count);
    model->layout = new_unowned(partitions);
    model->nobody = new_unowned(partitions);
    model->result = new_unowned(partitions);
    for (int32_t r = 0; r < real->row_count; r++) {
        const RealPartition *row = &real->rows[r];
        model->layout[model->topics[row->topic].first + row->number] =
            real->has_targets ? row->target : row->owner;
    }
    model->group = (AbGroup){.topics = model->topics,
                             .topic_count = real->topic_count,
                             .partition_count = partitions,
                             .members = model->members,
                             .member_count = real->member_count,
                             .claimant = model->nobody};
}

static void model_clear(Model *model)
{
    g_string_chunk_free(model->ids);
    g_free(model->topics);
    g_free(model->members);
    g_free(model->sets);
    g_free(model->layout);
    g_free(model->nobody);
    g_free(model->result);
}

static bool is_affordable(const RealGroup *group)
{
    return (int64_t)group->member_count * group->topic_count <= MAX_MIXED_CELLS;
}

static bool assign(Model *model, const AbAssignor *assignor, const AbMember *members,
                   const int32_t *claimant)
{
    AbGroup group = model->group;
    group.members = members;
    group.claimant = claimant;
    AbCall call = {.group = &group,
                   .owner = model->result,
                   .workspace = model->workspace,
                   .timeout_ns = TIMEOUT_NS};
    return ab_assign(assignor, &call) == AB_OK;
}

/* An assignor could have made the layout if, with that layout as history, it leaves it as it is. */
static Fit try_order(Model *model, const AbAssignor *assignor, const AbMember *members)
{
    if (!assign(model, assignor, members, model->layout)) {
        return FIT_UNKNOWN;
    }
    size_t bytes = model->group.partition_count * sizeof(int32_t);
    return memcmp(model->result, model->layout, bytes) == 0 ? FIT_YES : FIT_NO;
}

/* Tries the members in the order in which they first appear in a run of partitions. */
static Fit try_order_of_appearance(Model *model, const AbAssignor *assignor, int32_t first,
                                   int32_t count)
{
    int32_t member_count = model->group.member_count;
    g_autofree AbMember *members = g_memdup2(model->members, member_count * sizeof(AbMember));
    for (int32_t m = 0; m < member_count; m++) {
        members[m].instance = NULL;
    }
    g_autoptr(GPtrArray) ranks = g_ptr_array_new_with_free_func(g_free);
    for (int32_t p = first; p < first + count; p++) {
        int32_t owner = model->layout[p];
        if (owner != AB_NOBODY && !members[owner].instance) {
            g_ptr_array_add(ranks, g_strdup_printf("%06u", ranks->len));
            members[owner].instance = ranks->pdata[ranks->len - 1];
        }
    }
    return try_order(model, assignor, members);
}

/* Every client's range cuts each topic into one run of partitions for each member. They differ in
 * which members get the longer runs. */
static bool is_cut_into_runs(const Model *model)
{
    const AbGroup *group = &model->group;
    g_autofree int32_t *run = g_new(int32_t, group->member_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        const int32_t *owner = model->layout + model->topics[t].first;
        memset(run, 0, group->member_count * sizeof *run);
        for (int32_t p = 0; model->real->topics[t].consumed && p < model->topics[t].partitions;
             p++) {
            if (run[owner[p]]++ > 0 && owner[p - 1] != owner[p]) {
                return false;
            }
        }
        int32_t shortest = INT32_MAX;
        int32_t longest = 0;
        for (int32_t m = 0; m < group->member_count; m++) {
            shortest = ab_subscribes(group, m, t) ? MIN(shortest, run[m]) : shortest;
            longest = MAX(longest, run[m]);
        }
        if (longest - 1 > shortest) {
            return false;
        }
    }
    return true;
}

static Fit judge_fit(Model *model, const Deployment *deployment, const AbAssignor *assignor)
{
    if (!deployment_may_run(deployment, assignor)) {
        return FIT_NO;
    }
    if (has_trait(assignor, TRAIT_COPARTITIONS) && !deployment_is_modelled(deployment, assignor) &&
        is_affordable(model->real)) {
        return is_cut_into_runs(model) ? FIT_YES : FIT_NO;
    }
    Fit fit = try_order(model, assignor, model->members);
    if (fit != FIT_NO) {
        return fit;
    }
    /* Range shows its order in the largest topic, and round-robin from the first partition on. */
    const AbTopic *largest = NULL;
    for (int32_t t = 0; t < model->group.topic_count; t++) {
        bool larger = !largest || model->topics[t].partitions > largest->partitions;
        largest = model->real->topics[t].consumed && larger ? &model->topics[t] : largest;
    }
    bool fits =
        (largest && try_order_of_appearance(model, assignor, largest->first, largest->partitions) ==
                        FIT_YES) ||
        try_order_of_appearance(model, assignor, 0, model->group.partition_count) == FIT_YES;
    return !fits ? FIT_NO : deployment->protocol == STATED_NOTHING ? FIT_YES : FIT_IN_ANOTHER_ORDER;
}

/* Sets each assignor's fit. Returns whether the one that the group reports may fit or, if it
 * reports none, whether any may. */
static bool judge_assignors(Model *model, const Deployment *deployment, AssignorFits *all)
{
    model_subscribe(model, all->subscriptions);
    bool any = false;
    for (guint f = 0; all->judged && f < all->assignors->len; f++) {
        AssignorFit *fit = assignor_fit_at(all, f);
        fit->fit = judge_fit(model, deployment, fit->assignor);
        any |=
            fit->fit != FIT_NO && (!deployment->reported || deployment->reported == fit->assignor);
    }
    return any;
}

static TopicSpread find_widest_topic(const Model *model)
{
    TopicSpread widest = {0};
    g_autofree int32_t *held = g_new0(int32_t, model->group.member_count);
    for (int32_t t = 0; t < model->group.topic_count; t++) {
        if (!model->real->topics[t].consumed) {
            continue;
        }
        const int32_t *owner = model->layout + model->topics[t].first;
        int32_t size = model->topics[t].partitions;
        int32_t holders = 0;
        for (int32_t p = 0; p < size; p++) {
            holders += owner[p] != AB_NOBODY && held[owner[p]]++ == 0;
        }
        TopicSpread spread = {t, 0, holders < model->group.member_count ? 0 : size};
        for (int32_t p = 0; p < size; p++) {
            if (owner[p] != AB_NOBODY && held[owner[p]]) {
                spread.most = MAX(spread.most, held[owner[p]]);
                spread.fewest = MIN(spread.fewest, held[owner[p]]);
                held[owner[p]] = 0;
            }
        }
        widest = spread.most - spread.fewest > widest.most - widest.fewest ? spread : widest;
    }
    return widest;
}

/* Copies of one application number their listeners alike. So each client id comes up more than
 * once, and always in the same set. */
static bool client_ids_tell_sets_apart(const RealGroup *group, const GArray *sets)
{
    g_autoptr(GHashTable) set_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint s = 0; s < sets->len; s++) {
        const MemberSet *set = member_set_at(sets, s);
        g_autoptr(GPtrArray) members = member_set_named(group, set);
        for (guint m = 0; m < members->len; m++) {
            const char *client = ((const RealMember *)members->pdata[m])->client;
            const MemberSet *known = g_hash_table_lookup(set_of, client);
            if (known && known != set) {
                return false;
            }
            g_hash_table_insert(set_of, (gpointer)client, (gpointer)set);
        }
    }
    return 2 * g_hash_table_size(set_of) <= (guint)group->named_members;
}

/* Whether members that share no topic are better explained by different subscriptions, although a
 * sticky assignor would leave them as they are. It would not have dealt out whole topics, unless
 * it is the coordinator's, which does. */
static bool look_like_listeners(const Model *model, const Deployment *deployment,
                                const AssignorFits *all, const GArray *apart)
{
    for (guint f = 0; f < all->assignors->len; f++) {
        const AssignorFit *fit = assignor_fit_at(all, f);
        if (fit->fit == FIT_YES && !has_trait(fit->assignor, TRAIT_KEEPS_CLAIMS)) {
            return false;
        }
    }
    bool may_deal_whole_topics =
        deployment->protocol == STATED_KIP848 ||
        (deployment->reported && has_trait(deployment->reported, TRAIT_KEEPS_CLAIMS));
    return all->widest.most - all->widest.fewest >= 2 &&
           (!may_deal_whole_topics || client_ids_tell_sets_apart(model->real, apart));
}

static bool try_subscriptions(Model *model, const Deployment *deployment, AssignorFits *all,
                              GArray *sets)
{
    g_array_unref(all->subscriptions);
    all->subscriptions = g_array_ref(sets);
    return judge_assignors(model, deployment, all);
}

/* Takes the simplest subscriptions that explain the layout. */
static void infer_subscriptions(Model *model, const Deployment *deployment, AssignorFits *all)
{
    const RealGroup *real = model->real;
    bool fits_alike = judge_assignors(model, deployment, all);
    if (!real->has_owners || real->rows_left_out || (real->rebalancing && !real->has_targets) ||
        deployment->assigns_itself || !is_affordable(real)) {
        return;
    }
    g_autoptr(GArray) alike = g_array_ref(all->subscriptions);
    g_autoptr(GArray) held = member_sets_as_held(real);
    g_autoptr(GArray) apart = member_sets_merge(real, held);
    bool listeners = apart->len > 1 && look_like_listeners(model, deployment, all, apart);
    if (held->len < 2 || (fits_alike && !listeners)) {
        return;
    }
    if (!(apart->len > 1 && try_subscriptions(model, deployment, all, apart)) &&
        !try_subscriptions(model, deployment, all, held)) {
        try_subscriptions(model, deployment, all, listeners ? apart : alike);
    }
}

static void judge_layout(Model *model, const Deployment *deployment, AssignorFits *all)
{
    const RealGroup *real = model->real;
    model_subscribe(model, all->subscriptions);
    all->judged =
        real->has_owners && !real->rows_left_out && (!real->rebalancing || real->has_targets) &&
        ab_validate(&model->group, model->layout, AB_COMPLETE, model->workspace) == AB_OK &&
        ab_measure(&model->group, model->layout, model->workspace, &all->layout) == AB_OK;
    all->widest = find_widest_topic(model);
    GArray *stated = is_affordable(real) ? member_sets_as_stated(real) : NULL;
    all->stated = stated != NULL;
    if (stated) {
        try_subscriptions(model, deployment, all, stated);
        g_array_unref(stated);
    } else {
        infer_subscriptions(model, deployment, all);
    }
}

static double busiest_load(const Model *model)
{
    g_autofree double *load = g_new0(double, model->group.member_count);
    double busiest = 0;
    for (int32_t r = 0; r < model->real->row_count; r++) {
        const RealPartition *row = &model->real->rows[r];
        int32_t owner = model->result[model->topics[row->topic].first + row->number];
        if (owner != AB_NOBODY && !isnan(row->produced)) {
            load[owner] += row->produced;
            busiest = MAX(busiest, load[owner]);
        }
    }
    return isnan(model->real->produced) ? NAN : busiest;
}

static int most_first(const void *left, const void *right)
{
    return *(const int32_t *)right - *(const int32_t *)left;
}

static void start_afresh(Model *model, AssignorFit *fit)
{
    if (!assign(model, fit->assignor, model->members, model->nobody) ||
        ab_measure(&model->group, model->result, model->workspace, &fit->metrics) != AB_OK) {
        return;
    }
    fit->counts = g_new0(int32_t, model->group.member_count);
    for (int32_t p = 0; p < model->group.partition_count; p++) {
        if (model->result[p] != AB_NOBODY) {
            fit->counts[model->result[p]]++;
        }
    }
    qsort(fit->counts, model->group.member_count, sizeof(int32_t), most_first);
    fit->busiest = busiest_load(model);
}

static void clear_fit(gpointer fit)
{
    g_free(((AssignorFit *)fit)->counts);
}

/* The higher this is, the likelier it is that the group uses the assignor. */
static int likelihood(const AssignorFit *fit, const Deployment *deployment)
{
    bool fits = fit->fit >= FIT_IN_ANOTHER_ORDER;
    /* A sticky assignor fits any even layout, so its fit says less than another's. */
    bool telling = fits && !has_trait(fit->assignor, TRAIT_KEEPS_CLAIMS);
    bool is_default = fit->assignor == deployment->by_default;
    if (fit->assignor == deployment->reported) {
        return 5;
    }
    if (fits && fit->usable) {
        return is_default ? 4 : telling ? 3 : 2;
    }
    return is_default;
}

AssignorFits *assignor_fits_make(const RealGroup *group, const Deployment *deployment,
                                 AbWorkspace *workspace)
{
    AssignorFits *all = g_new0(AssignorFits, 1);
    all->assignors = g_array_new(FALSE, FALSE, sizeof(AssignorFit));
    g_array_set_clear_func(all->assignors, clear_fit);
    all->subscriptions = member_sets_alike(group);
    if (group->topic_count == 0 || group->member_count < 1) {
        return all;
    }
    for (const AbAssignor *const *assignor = ab_consumer_assignors(); *assignor; assignor++) {
        if ((*assignor)->kafka_class) {
            AssignorFit fit = {*assignor, deployment_can_use(deployment, *assignor),
                               .busiest = NAN};
            g_array_append_val(all->assignors, fit);
        }
    }
    Model model = {.real = group, .workspace = workspace};
    model_build(&model);
    judge_layout(&model, deployment, all);
    for (guint f = 0; f < all->assignors->len; f++) {
        AssignorFit *fit = assignor_fit_at(all, f);
        start_afresh(&model, fit);
        if (!all->in_use || likelihood(fit, deployment) > likelihood(all->in_use, deployment)) {
            all->in_use = fit;
        }
    }
    model_clear(&model);
    return all;
}

void assignor_fits_free(AssignorFits *fits)
{
    g_array_unref(fits->assignors);
    g_array_unref(fits->subscriptions);
    g_free(fits);
}

const AssignorFit *assignor_fits_with(const AssignorFits *fits, Trait trait)
{
    for (guint f = 0; f < fits->assignors->len; f++) {
        const AssignorFit *fit = assignor_fit_at(fits, f);
        if (fit->usable && fit->counts && has_trait(fit->assignor, trait)) {
            return fit;
        }
    }
    return NULL;
}
