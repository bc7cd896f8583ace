#include "analysis/signals/survey.h"

#define BACKGROUND_SHARE 0.2

static void classify_threads(Survey *survey)
{
    static const char *const collectors[] = {"GC Thread#",  "GC task thread", "ParGC Thread",
                                             "Gang worker", "VM Thread",      NULL};
    static const char *const concurrent[] = {"G1 ",     "ZWorker",    "ZDriver",
                                             "XWorker", "Shenandoah", NULL};
    static const char *const other_jvm_threads[] = {"C1 Compiler", "C2 Compiler",    "JVMCI",
                                                    "JFR ",        "Async-profiler", NULL};
    const Dataset *dataset = survey->dataset;
    for (uint32_t i = 0; i < dataset->threads.count; i++) {
        Text own = dataset->threads.items[i].name;
        survey->is_collector[i] = text_starts_with_any(own, collectors);
        survey->collects_concurrently[i] = text_starts_with_any(own, concurrent);
        survey->is_application[i] = !survey->is_collector[i] && !survey->collects_concurrently[i] &&
                                    !text_starts_with_any(own, other_jvm_threads);
    }
}

static void find_background(Survey *survey)
{
    const Thread *threads = survey->dataset->threads.items;
    size_t count = survey->dataset->threads.count;
    Evidence all = evidence_of_all(survey->dataset, survey->running);
    double *weights = NEW_ARRAY(double, survey->dataset->pools.count), total = 0;
    for (size_t i = 0; i < all.count; i++) {
        double weight = survey->is_application[all.items[i].thread] ? all.items[i].weight : 0;
        weights[threads[all.items[i].thread].pool] += weight;
        total += weight;
    }
    for (size_t i = 0; i < count; i++)
        survey->is_background[i] =
            survey->is_application[i] && weights[threads[i].pool] < BACKGROUND_SHARE * total;
    free(weights);
    free(all.items);
}

static void add_profiles(Survey *survey, const TableList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const Table *profile = survey->profiles[list->items[i].kind] = &list->items[i];
        for (size_t s = 0; !kind_is_supplement(profile->kind) && s < profile->segments.count; s++)
            survey->rows_per_ms[dataset_source_of(survey->dataset, profile->segments.items[s])] +=
                (double)profile->segments.items[s]->count;
    }
}

Survey survey_make(const Dataset *dataset, Workers *workers)
{
    size_t count = dataset->threads.count;
    Survey survey = {
        dataset,
        workers,
        code_new(dataset),
        .is_application = NEW_ARRAY(bool, count),
        .is_collector = NEW_ARRAY(bool, count),
        .collects_concurrently = NEW_ARRAY(bool, count),
        .is_background = NEW_ARRAY(bool, count),
    };
    survey.rows_per_ms = NEW_ARRAY(double, dataset->sources.count);
    add_profiles(&survey, &dataset->profiles);
    add_profiles(&survey, &dataset->context);
    for (size_t i = 0; i < dataset->sources.count; i++)
        survey.rows_per_ms[i] /= (double)ranges_length(&dataset->sources.items[i].recorded_ms) + 1;
    for (TableKind kind = PROFILE_CPU; kind <= PROFILE_WALL && !survey.running; kind++)
        survey.running = survey.profiles[kind];
    classify_threads(&survey);
    if (survey.running && survey.running->kind != PROFILE_WALL)
        find_background(&survey);
    return survey;
}

Contrast *survey_contrast(Survey *survey, const Table *profile)
{
    const Dataset *dataset = survey->dataset;
    Contrast **contrast = &survey->contrasts[profile->kind];
    if (*contrast)
        return *contrast;
    *contrast = contrast_new(dataset, survey->code, survey->is_application);
    Evidence all = evidence_of_all(dataset, profile);
    contrast_set_usual(*contrast, &all, (double)GREATER(dataset_recorded_ms(dataset), 1));
    free(all.items);
    return *contrast;
}

void survey_release(Survey *survey)
{
    for (size_t i = 0; i < LENGTH(survey->contrasts); i++)
        contrast_free(survey->contrasts[i]);
    code_free(survey->code);
    free(survey->is_application);
    free(survey->is_collector);
    free(survey->collects_concurrently);
    free(survey->is_background);
    free(survey->rows_per_ms);
}
