#include "base/workers.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct Batch {
    WorkerTask task;
    void *context;
    size_t count, started, finished;
    struct Batch *older;
} Batch;

struct Workers {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Batch *newest;
    unsigned count, spawned, numbered;
    bool stopping;
    pthread_t threads[WORKERS_LIMIT];
};

static _Thread_local unsigned this_worker;

/* A waiting thread helps only with batches newer than its own: an older one may be long. */
static Batch *batch_to_help(Workers *workers, const Batch *own)
{
    for (Batch *batch = workers->newest; batch != own; batch = batch->older)
        if (batch->started < batch->count)
            return batch;
    return NULL;
}

/* Called with the lock held. */
static void run_one_or_wait(Workers *workers, Batch *batch)
{
    if (!batch) {
        pthread_cond_wait(&workers->changed, &workers->lock);
        return;
    }
    size_t index = batch->started++;
    pthread_mutex_unlock(&workers->lock);
    batch->task(batch->context, index, this_worker);
    pthread_mutex_lock(&workers->lock);
    if (++batch->finished == batch->count)
        pthread_cond_broadcast(&workers->changed);
}

static void *serve(void *argument)
{
    Workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    this_worker = ++workers->numbered;
    while (!workers->stopping)
        run_one_or_wait(workers, batch_to_help(workers, NULL));
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_new(unsigned count)
{
    Workers *workers = NEW(Workers);
    workers->count = CLAMP(count, 1, WORKERS_LIMIT);
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    return workers;
}

void workers_free(Workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    for (unsigned i = 0; i < workers->spawned; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

unsigned workers_count(const Workers *workers)
{
    return workers->count;
}

void workers_run(Workers *workers, size_t count, WorkerTask task, void *context)
{
    if (count <= 1 || workers->count == 1) {
        for (size_t i = 0; i < count; i++)
            task(context, i, this_worker);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    Batch own = {task, context, count, 0, 0, workers->newest};
    workers->newest = &own;
    /* If the system refuses a thread, those that exist do the work. */
    for (size_t i = 1; i < count && workers->spawned + 1 < workers->count; i++)
        if (pthread_create(&workers->threads[workers->spawned], NULL, serve, workers) == 0)
            workers->spawned++;
    pthread_cond_broadcast(&workers->changed);

    while (own.finished < count)
        run_one_or_wait(workers, own.started < count ? &own : batch_to_help(workers, &own));

    Batch **link = &workers->newest;
    while (*link != &own)
        link = &(*link)->older;
    *link = own.older;
    pthread_mutex_unlock(&workers->lock);
}
