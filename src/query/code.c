#include "query/code.h"

#include "base/key_map.h"
#include "model/function_pattern.h"

/* Whole stacks must agree this well on what calls a function. */
#define AGREEMENT 0.9
enum { TRIED_FRAMES = 8, FETCH_AHEAD = 8 };

#define GENERATED_CLASSES "*$$* *$Proxy* *$HibernateProxy* *$MockitoMock* *LambdaForm$*"
#define GLUE_CLASSES                                                                               \
    GENERATED_CLASSES                                                                              \
    " "                                                                                            \
    "java/lang/invoke/* java/lang/reflect/* jdk/internal/reflect/* "                               \
    "jdk/internal/vm/Continuation "                                                                \
    "java/lang/VirtualThread* "                                                                    \
    "java/util/concurrent/ThreadP* java/util/concurrent/Executors$* "                              \
    "java/util/concurrent/locks/* "                                                                \
    "jdk/internal/misc/Unsafe "                                                                    \
    "java/lang/Throwable java/lang/Error java/lang/Exception java/lang/RuntimeException"
/* In the platform's classes. */
#define GLUE_NAMES "run runWith runWorker call *anagedBlock compensatedBlock wait wait0 sleep*"
#define PLATFORM_CLASSES                                                                           \
    "java/* javax/* jakarta/* jdk/* sun/* com/sun/* kotlin/* kotlinx/* scala/* clojure/* groovy/*"
#define LIBRARY_CLASSES                                                                            \
    "org/springframework/* org/apache/* org/eclipse/* org/quartz/* org/hibernate/* org/jboss/* "   \
    "org/wildfly/* "                                                                               \
    "org/glassfish/* org/xnio/* org/h2/* org/hsqldb/* org/postgresql/* org/mariadb/* "             \
    "org/sqlite/* org/jooq/* "                                                                     \
    "org/mybatis/* org/jdbi/* org/slf4j/* org/aspectj/* org/codehaus/* org/yaml/* org/json/* "     \
    "org/bson/* "                                                                                  \
    "org/junit/* org/testng/* org/gradle/* org/openjdk/jmh/* org/bouncycastle/* org/redisson/* "   \
    "org/ehcache/* "                                                                               \
    "org/infinispan/* org/elasticsearch/* org/opensearch/* org/rocksdb/* org/xerial/* "            \
    "org/thymeleaf/* "                                                                             \
    "org/asynchttpclient/* org/agrona/* org/jctools/* org/joda/* org/graalvm/* org/objectweb/* "   \
    "org/reactivestreams/* "                                                                       \
    "io/netty/* io/vertx/* io/grpc/* io/undertow/* io/quarkus/* io/micronaut/* io/micrometer/* "   \
    "io/helidon/* "                                                                                \
    "io/ktor/* io/javalin/* io/dropwizard/* io/smallrye/* io/agroal/* io/lettuce/* io/r2dbc/* "    \
    "io/reactivex/* "                                                                              \
    "io/opentelemetry/* io/prometheus/* io/github/resilience4j/* io/aeron/* io/confluent/* "       \
    "com/google/* com/fasterxml/* com/zaxxer/* com/mchange/* com/mysql/* com/mongodb/* "           \
    "com/microsoft/sqlserver/* "                                                                   \
    "com/alibaba/druid/* com/alibaba/fastjson* com/amazonaws/* com/datastax/* "                    \
    "com/github/benmanes/* com/github/luben/* "                                                    \
    "com/hazelcast/* com/lmax/* com/netflix/hystrix/* com/rabbitmq/* com/codahale/* "              \
    "com/ctc/wstx/* com/linecorp/armeria/* "                                                       \
    "com/twitter/finagle/* com/esotericsoftware/* com/datadog/* software/amazon/* "                \
    "tools/jackson/* oracle/* "                                                                    \
    "ch/qos/* reactor/* akka/* play/* zio/* cats/* okhttp3/* okio/* retrofit2/* feign/* redis/* "  \
    "net/bytebuddy/* "                                                                             \
    "net/jpountz/* net/sf/* javassist/* freemarker/* datadog/* one/profiler/*"
#define HELPER_NAMES                                                                               \
    "<clinit> lambda$* access$* $anonfun$* sleep* pause nap park* spin spinFor burn burnCpu "      \
    "busyWait"

/* The commonest of the application's functions to call another one, however far down. */
typedef struct {
    uint32_t stack, depth; /* where that was seen */
    FunctionId caller;
    uint32_t lead, agreeing, seen;
} Donor;

struct Code {
    const Dataset *dataset;
    uint8_t *ranks;     /* by function, plus one; 0 until it is asked for */
    uint32_t *chain_of; /* by stack, plus one; the same */
    VEC(Chain) chains;
    FunctionId *sites; /* by stack; NULL until they are asked for */
    Donor *donors;     /* by function; NULL until a stack needs one */
};

Code *code_new(const Dataset *dataset)
{
    Code *code = NEW(Code);
    *code = (Code){dataset, NEW_ARRAY(uint8_t, dataset->functions.count),
                   NEW_ARRAY(uint32_t, dataset->stacks.count)};
    return code;
}

void code_free(Code *code)
{
    free(code->ranks);
    free(code->chain_of);
    free(code->chains.items);
    free(code->donors);
    free(code->sites);
    free(code);
}

/* Whether a class is the named one, is nested in it, or lies in or under the package of that name.
 */
static bool is_under(Text owner, Text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (i == owner.size || owner.data[i] != (name.data[i] == '.' ? '/' : name.data[i]))
            return false;
    return name.size == owner.size || owner.data[name.size] == '/' || owner.data[name.size] == '$';
}

static CodeRank rank_of_class(Text owner, const TextList *corrections)
{
    for (size_t i = corrections->count; i-- && !text_fits(owner, GENERATED_CLASSES);) {
        Text name = corrections->items[i];
        bool is_denied = text_starts_with(name, "!");
        if (is_under(owner, text_slice(name, is_denied, name.size)))
            return is_denied ? CODE_LIBRARY : CODE_APPLICATION;
    }
    return text_fits(owner, GLUE_CLASSES)       ? CODE_GLUE
           : text_fits(owner, PLATFORM_CLASSES) ? CODE_PLATFORM
           : text_fits(owner, LIBRARY_CLASSES)  ? CODE_LIBRARY
                                                : CODE_APPLICATION;
}

static CodeRank rank_of_method(CodeRank of_class, Text name)
{
    if (of_class == CODE_APPLICATION)
        return text_fits(name, HELPER_NAMES) ? CODE_HELPER : of_class;
    return of_class == CODE_PLATFORM && text_fits(name, GLUE_NAMES) ? CODE_GLUE : of_class;
}

/* Functions are sorted by owner, so a class is ranked once. */
static void rank_with_siblings(Code *code, FunctionId id)
{
    const Function *all = code->dataset->functions.items, own = all[id];
    if (own.role != ROLE_JAVA) {
        bool is_known = own.role == ROLE_NATIVE && !text_fits(own.name, "*unknown*");
        code->ranks[id] = 1 + (is_known ? CODE_NATIVE : CODE_GLUE);
        return;
    }
    CodeRank rank = rank_of_class(own.owner, &code->dataset->application);
    while (id && text_equal(all[id - 1].owner, own.owner))
        id--;
    for (; id < code->dataset->functions.count && text_equal(all[id].owner, own.owner); id++)
        if (all[id].role == ROLE_JAVA)
            code->ranks[id] = 1 + rank_of_method(rank, all[id].name);
}

CodeRank code_rank(Code *code, FunctionId function)
{
    if (!code->ranks[function])
        rank_with_siblings(code, function);
    return (CodeRank)(code->ranks[function] - 1);
}

static FunctionId function_at(const Code *code, Stack stack, uint32_t depth)
{
    return code->dataset->frames.items[stack.frames[depth]].function;
}

bool stack_is_truncated(const Dataset *dataset, uint32_t stack)
{
    Function root =
        dataset->functions
            .items[dataset->frames.items[dataset->stacks.items[stack].frames[0]].function];
    return root.role == ROLE_MARKER && text_is(root.name, "[truncated]");
}

static void vote(Donor *donor, Donor ballot, bool is_recount)
{
    if (is_recount) {
        donor->seen++;
        donor->agreeing += donor->caller == ballot.caller;
    } else if (!donor->lead) {
        *donor = ballot;
    } else if (donor->caller == ballot.caller) {
        donor->lead++;
    } else {
        donor->lead--;
    }
}

/* Boyer and Moore's vote finds a majority, and a recount tells its size. Each node of the stacks'
 * tree votes once. */
static void find_donors(Code *code)
{
    const Dataset *dataset = code->dataset;
    code->donors = NEW_ARRAY(Donor, dataset->functions.count);
    VEC(uint32_t) caller_ends = {0}; /* by depth: the depth after the last such caller, or 0 */
    for (int is_recount = 0; is_recount <= 1; is_recount++) {
        for (uint32_t id = 0; id < dataset->stacks.count; id++) {
            Stack stack = dataset->stacks.items[id];
            caller_ends.count = LESSER(caller_ends.count, stack.shared);
            for (uint32_t depth = (uint32_t)caller_ends.count; depth < stack.depth; depth++) {
                FunctionId function = function_at(code, stack, depth);
                uint32_t end = depth ? caller_ends.items[depth - 1] : 0;
                if (code_rank(code, function) >= CODE_HELPER)
                    end = depth + 1;
                else if (end)
                    vote(&code->donors[function],
                         (Donor){id, end, function_at(code, stack, end - 1), .lead = 1},
                         is_recount);
                VEC_PUSH(&caller_ends, end);
            }
        }
    }
    free(caller_ends.items);
}

static CodeRank highest_rank(Code *code, Stack stack)
{
    CodeRank highest = CODE_GLUE;
    for (uint32_t depth = stack.depth; depth-- && highest < CODE_HELPER;)
        highest = GREATER(highest, code_rank(code, function_at(code, stack, depth)));
    return LESSER(highest, CODE_HELPER);
}

Stack code_completion(Code *code, uint32_t id)
{
    Stack stack = code->dataset->stacks.items[id];
    if (!stack_is_truncated(code->dataset, id) || highest_rank(code, stack) == CODE_HELPER)
        return (Stack){0};
    if (!code->donors)
        find_donors(code);
    for (uint32_t depth = 1; depth < LESSER(stack.depth, TRIED_FRAMES); depth++) {
        const Donor *donor = &code->donors[function_at(code, stack, depth)];
        if (donor->seen && donor->agreeing >= AGREEMENT * donor->seen)
            return (Stack){code->dataset->stacks.items[donor->stack].frames, donor->depth};
    }
    return (Stack){0};
}

static Chain make_chain(Code *code, uint32_t id)
{
    Stack stack = code_completion(code, id);
    stack = stack.depth ? stack : code->dataset->stacks.items[id];
    Chain chain = {.count = 0};
    CodeRank least = GREATER(highest_rank(code, stack), CODE_NATIVE);
    for (uint32_t depth = stack.depth; depth-- && chain.count < CHAIN_LIMIT;) {
        FunctionId function = function_at(code, stack, depth);
        if (code_rank(code, function) >= least && !chain_has(&chain, function))
            chain.functions[chain.count++] = function;
    }
    return chain;
}

const Chain *code_chain(Code *code, uint32_t stack)
{
    if (!code->chain_of[stack]) {
        Chain chain = make_chain(code, stack);
        VEC_PUSH(&code->chains, chain);
        code->chain_of[stack] = (uint32_t)code->chains.count;
    }
    return &code->chains.items[code->chain_of[stack] - 1];
}

/* A stack's site so far, from its root on. */
typedef struct {
    FunctionId site, innermost;
    CodeRank rank; /* of the innermost */
} Trail;

static const Trail NO_TRAIL = {NO_ID, NO_ID, CODE_NATIVE};

static inline Trail follow(Code *code, Trail trail, FunctionId function)
{
    CodeRank rank = code_rank(code, function);
    if (rank < LESSER(trail.rank, CODE_HELPER) || function == trail.innermost)
        return trail;
    /* A lambda's method may be far up, where it says nothing of this stack. */
    bool has_better = rank == CODE_HELPER && trail.rank == CODE_APPLICATION;
    return (Trail){has_better ? trail.innermost : function, function, rank};
}

FunctionId code_site(Code *code, uint32_t stack)
{
    const Chain *chain = code_chain(code, stack);
    Trail trail = NO_TRAIL;
    for (uint32_t k = LESSER(chain->count, 2); k--;)
        trail = follow(code, trail, chain->functions[k]);
    return trail.site;
}

const FunctionId *code_sites(Code *code)
{
    const Dataset *dataset = code->dataset;
    if (code->sites)
        return code->sites;
    code->sites = NEW_ARRAY(FunctionId, dataset->stacks.count);
    VEC(Trail) trails = {0};
    VEC_PUSH(&trails, NO_TRAIL);
    for (uint32_t id = 0; id < dataset->stacks.count; id++) {
        Stack stack = dataset->stacks.items[id];
        stack_prefetch(dataset->stacks.items[LESSER(id + FETCH_AHEAD, dataset->stacks.count - 1)]);
        for (trails.count = LESSER(trails.count, stack.shared + 1); trails.count <= stack.depth;) {
            Trail next = follow(code, trails.items[trails.count - 1],
                                function_at(code, stack, (uint32_t)trails.count - 1));
            VEC_PUSH(&trails, next);
        }
        Trail last = trails.items[stack.depth];
        bool is_cut = last.rank < CODE_HELPER && trails.items[1].site == NO_ID &&
                      stack_is_truncated(dataset, id);
        code->sites[id] = is_cut ? code_site(code, id) : last.site;
    }
    free(trails.items);
    return code->sites;
}
