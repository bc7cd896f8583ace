#include "analysis/signals/holdup.h"

/* Of all the added waiting, and in threads. */
#define VICTIM_SHARE 0.25
#define FEWEST_VICTIMS 0.5
#define FEWEST_HOLDERS 0.25
#define FULL_POOL 0.85
#define ROOMY_POOL 0.65

static Level held_level(const Scene *scene, unsigned holds)
{
    return scene_level(scene, SIGNAL_HELD, (Criteria){.holds = holds});
}

static bool has_victims(const Scene *scene, Hold hold)
{
    double excess = level_excess(held_level(scene, hold));
    return excess >= FEWEST_VICTIMS &&
           excess >= VICTIM_SHARE * level_excess(held_level(scene, APPLICATION_HOLDS));
}

/* The work that the victims wait for. */
typedef struct {
    Signal signal;
    Criteria criteria;
    Level level;
} Holders;

/* `site` narrows them to those that came through the victims' code; it may be NULL. */
static Holders find_holders(const Scene *scene, Hold victims, const FunctionId *site)
{
    /* Whoever has a connection may in turn wait for a lock or a result. */
    unsigned holds = victims == HELD_FOR_POOL ? APPLICATION_HOLDS & ~HELD_FOR_POOL
                                              : HELD_IN_OWN_CALL | HELD_FOR_RESULT;
    Holders held = {SIGNAL_HELD, {.holds = holds & ~victims, .function = site}},
            running = {SIGNAL_RUNNING, {.function = site}};
    held.level = scene_level(scene, held.signal, held.criteria);
    running.level = scene_level(scene, running.signal, running.criteria);
    return level_excess(held.level) >= level_excess(running.level) ? held : running;
}

static PoolUse use_by(const Scene *scene, Holders holders, double *usual_use)
{
    Evidence clues = {0};
    scene_select(&clues, scene, holders.signal, holders.criteria);
    PoolUse use =
        pool_use(scene->inquest, scene->subject, &clues, scene->times.items, scene->times.count);
    *usual_use =
        pool_use(scene->inquest, scene->subject, &clues, scene->rest.items, scene->rest.count).use;
    free(clues.items);
    return use;
}

/* Whether the threads that do the added work have no time left. */
static bool workers_are_used_up(const Scene *scene)
{
    Holders workers = find_holders(scene, HELD_FOR_RESULT, NULL);
    double usual_use;
    PoolUse use = use_by(scene, workers, &usual_use);
    bool is_awaited = has_victims(scene, HELD_FOR_RESULT);
    return use.use >= FULL_POOL && usual_use < ROOMY_POOL &&
           (is_awaited || (use.size > 1 && workers.signal == SIGNAL_HELD && scene->rest.count));
}

bool holdup_is_for_pool(const Scene *scene)
{
    return has_victims(scene, HELD_FOR_POOL) ||
           (!has_victims(scene, HELD_FOR_LOCK) && workers_are_used_up(scene));
}

static Suspects accuse(const Scene *scene, Holders holders)
{
    return level_excess(holders.level) >= FEWEST_HOLDERS
               ? scene_blame(scene, holders.signal, holders.criteria)
               : (Suspects){.count = 0};
}

Suspects holdup_holders(const Scene *scene, Hold victims)
{
    return scene->rest.count ? accuse(scene, find_holders(scene, victims, NULL))
                             : (Suspects){.count = 0};
}

static void tell_level(Finding *finding, const Scene *scene, Level level, const char *doing)
{
    phrase(&finding->details, scene->inquest->dataset, "On average {level} threads {string}",
           level.during, doing);
    scene_phrase_usual(&finding->details, scene, "{level}", level.usual);
    buffer_string(&finding->details, ". ");
}

static void tell_peer(Finding *finding, const Scene *scene, Holders holders)
{
    static const char *const fields[] = {"host", "path"};
    FunctionId culprit = finding_culprit(finding);
    Evidence calls = {0};
    scene_select(&calls, scene, holders.signal,
                 (Criteria){.activities = ACTIVITY_BIT(ACTIVITY_IO), .function = &culprit});
    for (size_t i = 0; i < LENGTH(fields); i++) {
        Text value = main_value(scene->inquest, &calls, fields[i]);
        if (value.size)
            phrase(&finding->details, scene->inquest->dataset, "That code waits for {text}. ",
                   value);
    }
    free(calls.items);
}

static void explain_victims(Finding *finding, const Scene *scene, Hold hold)
{
    Inquest *inquest = scene->inquest;
    Evidence victims = {0};
    scene_select(&victims, scene, SIGNAL_HELD, (Criteria){.holds = hold});
    Suspects sites = leading_sites(inquest, &victims);
    /* Without other times to compare with, only their code tells holders from other work. */
    bool is_narrowed = !scene->rest.count && sites.count;
    Holders holders = find_holders(scene, hold, is_narrowed ? sites.functions : NULL);
    Suspects suspects = accuse(scene, holders);
    suspects_append(&finding->suspects, &suspects, 2);

    phrase_threads(&finding->what, inquest, &victims);
    buffer_string(&finding->what, hold == HELD_FOR_POOL ? " queue for a pool" : " wait for a lock");
    finding_name_culprit(finding, inquest->dataset,
                         hold == HELD_FOR_POOL ? ", whose holders are in " : ", probably held in ");
    tell_level(finding, scene, held_level(scene, hold), "wait");
    if (suspects.count) {
        if (sites.count)
            phrase(&finding->details, inquest->dataset, "They wait in {function}. ",
                   sites.functions[0]);
        tell_level(finding, scene,
                   scene_level(
                       scene, holders.signal,
                       (Criteria){.holds = holders.criteria.holds, .function = suspects.functions}),
                   holders.signal == SIGNAL_HELD ? "are blocked in the holders' code"
                                                 : "run the holders' code");
        tell_peer(finding, scene, holders);
    } else if (hold == HELD_FOR_POOL) {
        buffer_string(&finding->details,
                      "No holder is seen at work: they may not have given back what they took. ");
    }
    suspects_append(&finding->suspects, &sites, SUSPECT_LIMIT);
    if (!suspects.count)
        finding_name_culprit(finding, inquest->dataset, " in ");
    free(victims.items);
}

static void explain_own_calls(Finding *finding, const Scene *scene)
{
    const Dataset *dataset = scene->inquest->dataset;
    Holders workers = find_holders(scene, HELD_FOR_RESULT, NULL);
    if (level_excess(workers.level) < FEWEST_HOLDERS)
        workers = (Holders){SIGNAL_HELD, {.holds = APPLICATION_HOLDS}};
    finding->suspects = scene_blame(scene, workers.signal, workers.criteria);
    Evidence clues = {0};
    scene_select(&clues, scene, workers.signal, workers.criteria);
    if (finding->kind == FINDING_POOL_EXHAUSTION) {
        double usual_use;
        PoolUse use = use_by(scene, workers, &usual_use);
        phrase(&finding->what, dataset, "the pool {text} has no free thread",
               dataset->pools.items[use.pool]);
        finding_name_culprit(finding, dataset, "; they are in ");
        phrase(&finding->details, dataset,
               "Its {count} {thread is|threads are} busy {share} of the time", (double)use.size,
               use.use);
        scene_phrase_usual(&finding->details, scene, "{share}", usual_use);
        buffer_string(&finding->details, ". ");
    } else {
        phrase_threads(&finding->what, scene->inquest, &clues);
        buffer_string(&finding->what, " spend far longer waiting");
        finding_name_culprit(finding, dataset, " in ");
    }
    workers.criteria.function = finding->suspects.count ? finding->suspects.functions : NULL;
    tell_level(finding, scene, scene_level(scene, workers.signal, workers.criteria), "are there");
    tell_peer(finding, scene, workers);
    free(clues.items);
}

void holdup_explain(Finding *finding, const Scene *scene)
{
    finding->profile = finding->suspects_profile = scene->inquest->tables[SIGNAL_HELD];
    finding->harm = level_excess(held_level(scene, APPLICATION_HOLDS)) * scene->seconds;
    finding->kind = holdup_is_for_pool(scene)           ? FINDING_POOL_EXHAUSTION
                    : has_victims(scene, HELD_FOR_LOCK) ? FINDING_LOCK_CONTENTION
                                                        : FINDING_SHIFT;
    if (has_victims(scene, HELD_FOR_POOL))
        explain_victims(finding, scene, HELD_FOR_POOL);
    else if (finding->kind == FINDING_LOCK_CONTENTION)
        explain_victims(finding, scene, HELD_FOR_LOCK);
    else
        explain_own_calls(finding, scene);
}
