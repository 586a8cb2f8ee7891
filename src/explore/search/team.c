/* Several searchers on one program. One that has work gives the last way of its shallowest fork to
 * one that has none, as a path which that one follows. So each task is a stretch of the order in
 * which a single searcher would go, and the results are put together in that order. */
#include "explore/search/searcher.h"

#include "base/lock.h"
#include "base/parallel.h"

enum { ENDS_BETWEEN_TALKS = 128 };

struct Team {
    const ExploreOptions *options;
    Registry *registry;
    const Prologue *prologue;
    Division *division;

    GMutex lock;
    GCond has_news;
    /* Of Task. Those from `next_task` on have no searcher yet. */
    GPtrArray *tasks;
    unsigned next_task;
    unsigned busy;
    unsigned idle;
    bool is_abandoned;
    GError *error;
    /* The first so far, and the path to it. */
    Finding *finding;
    GArray *finding_path;
    uint64_t executions;
    double share;
};

static uint32_t take_way(Searcher *searcher)
{
    for (Fork *fork = &searcher->forks[searcher->fork_count - 1];
         fork->index < fork->end && !searcher->is_over; fork->index++) {
        if (!searcher->division || division_enters(searcher))
            return fork->index;
    }
    searcher->fork_count--;
    return NO_INDEX;
}

uint32_t fork_first(Searcher *searcher, uint32_t count)
{
    if (!count)
        team_note_end(searcher);
    if (count < 2)
        return count ? 0 : NO_INDEX;
    uint32_t depth = searcher->fork_count++;
    if (depth == searcher->fork_capacity) {
        searcher->fork_capacity = 2 * depth + 64;
        searcher->forks = g_renew(Fork, searcher->forks, searcher->fork_capacity);
    }
    const GArray *path = searcher->task->path;
    Fork *fork = &searcher->forks[depth];
    *fork = (Fork){0, count, (depth ? fork[-1].share : 1) / count};
    /* A path can only lead astray once the registry is outdated, and then nothing counts. */
    if (depth < path->len) {
        fork->index = MIN(g_array_index(path, uint32_t, depth), count - 1);
        fork->end = fork->index + 1;
    }
    if (searcher->division && searcher->fork_count == searcher->division->depth)
        fork->share *= searcher->division->shard.count;
    return take_way(searcher);
}

uint32_t fork_next(Searcher *searcher, uint32_t count)
{
    if (count == 1)
        return NO_INDEX;
    searcher->forks[searcher->fork_count - 1].index++;
    return take_way(searcher);
}

static GArray *path_to(const Searcher *searcher, uint32_t depth)
{
    GArray *path = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < depth; i++)
        g_array_append_val(path, searcher->forks[i].index);
    return path;
}

/* A path comes before those that go on from it. */
static int compare_paths(const GArray *left, const GArray *right)
{
    for (unsigned i = 0; i < MIN(left->len, right->len); i++) {
        uint32_t one = g_array_index(left, uint32_t, i), other = g_array_index(right, uint32_t, i);
        if (one != other)
            return one < other ? -1 : 1;
    }
    return (int)left->len - (int)right->len;
}

static bool is_past_finding(const Team *team, const GArray *path)
{
    return team->finding && compare_paths(path, team->finding_path) > 0;
}

static void add_task(Team *team, GArray *path)
{
    Task *task = g_new0(Task, 1);
    task->path = path;
    g_ptr_array_add(team->tasks, task);
}

static void task_free(void *task)
{
    g_array_unref(((Task *)task)->path);
    g_clear_pointer(&((Task *)task)->cut_path, g_array_unref);
    g_free(task);
}

static void give_away(Searcher *searcher)
{
    for (uint32_t depth = 0; depth < searcher->fork_count; depth++) {
        Fork *fork = &searcher->forks[depth];
        if (fork->index + 1 < fork->end) {
            fork->end--;
            add_task(searcher->team, g_array_append_val(path_to(searcher, depth), fork->end));
            g_cond_signal(&searcher->team->has_news);
            return;
        }
    }
}

static void talk(Searcher *searcher)
{
    Team *team = searcher->team;
    const ExploreOptions *options = team->options;
    LOCK_FOR_SCOPE(&team->lock);
    team->executions += searcher->unreported_executions;
    team->share += searcher->unreported_share;
    searcher->unreported_executions = searcher->ends = 0;
    searcher->unreported_share = 0;
    team->is_abandoned |=
        registry_is_outdated(team->registry) || g_get_monotonic_time() > options->run.deadline;
    searcher->is_over |= team->is_abandoned || is_past_finding(team, searcher->task->path);
    if (!searcher->is_over && team->idle > team->tasks->len - team->next_task)
        give_away(searcher);
    if (options->show_progress)
        options->show_progress(team->executions, team->share, options->context);
}

void team_note_end(Searcher *searcher)
{
    if (searcher->fork_count)
        searcher->unreported_share += searcher->forks[searcher->fork_count - 1].share;
    if (++searcher->ends == ENDS_BETWEEN_TALKS)
        talk(searcher);
}

void team_note_cut(Searcher *searcher, const Action *cut)
{
    if (searcher->task->cut_path)
        return;
    searcher->task->cut = *cut;
    searcher->task->cut_path = path_to(searcher, searcher->fork_count);
}

void team_report(Searcher *searcher, Finding *finding)
{
    Team *team = searcher->team;
    if (team->options->confirm && !team->options->confirm(finding, team->options->context)) {
        finding_free(finding);
        return;
    }
    LOCK_FOR_SCOPE(&team->lock);
    g_autoptr(GArray) path = path_to(searcher, searcher->fork_count);
    if (searcher->is_over || is_past_finding(team, path)) {
        finding_free(finding);
    } else {
        finding_free(team->finding);
        g_clear_pointer(&team->finding_path, g_array_unref);
        team->finding = finding;
        division_note_finding(searcher);
        team->finding_path = g_steal_pointer(&path);
    }
    searcher->is_over = true;
}

void team_abandon(Searcher *searcher)
{
    LOCK_FOR_SCOPE(&searcher->team->lock);
    searcher->is_over = searcher->team->is_abandoned = true;
}

void searcher_renew_checker(Searcher *searcher)
{
    GError *error = NULL;
    Checker *checker =
        checker_new(searcher->options->model, searcher->registry, searcher->history, &error);
    if (checker) {
        g_clear_pointer(&searcher->checker, checker_free);
        searcher->checker = checker;
        searcher->facts = checker_facts(checker);
        searcher->facts.defers_axioms |= searcher->options->confirm != NULL;
    }
    if (!checker || registry_is_outdated(searcher->registry))
        team_abandon(searcher);
    LOCK_FOR_SCOPE(&searcher->team->lock);
    if (error && !searcher->team->error)
        searcher->team->error = g_steal_pointer(&error);
    g_clear_error(&error);
}

/* NULL once there will be no more. */
static Task *take_task(Team *team, bool has_finished_one)
{
    LOCK_FOR_SCOPE(&team->lock);
    team->busy -= has_finished_one;
    team->idle++;
    while (team->next_task == team->tasks->len && team->busy)
        g_cond_wait(&team->has_news, &team->lock);
    team->idle--;
    if (team->next_task == team->tasks->len || team->is_abandoned) {
        team->next_task = team->tasks->len;
        g_cond_broadcast(&team->has_news);
        return NULL;
    }
    team->busy++;
    return team->tasks->pdata[team->next_task++];
}

static void *work(size_t index, void *context)
{
    Team *team = context;
    Searcher searcher = {team->options, team->registry, team, take_task(team, false),
                         team->division};
    (void)index;
    if (!searcher.task)
        return NULL;
    searcher.states = state_cache_new(team->prologue);
    searcher.history = history_new(searcher.states, registry_thread(team->registry, 0));
    searcher.renumbered = g_new(uint32_t, HISTORY_CAPACITY);
    searcher.predecessors = g_new(uint32_t, HISTORY_CAPACITY);
    searcher_renew_checker(&searcher);
    for (; searcher.task; searcher.task = take_task(team, true)) {
        searcher.is_over = !searcher.checker;
        searcher.next_stamp = 1;
        if (inspect_thread(&searcher, 0))
            search_onwards(&searcher);
    }
    g_clear_pointer(&searcher.checker, checker_free);
    history_free(searcher.history);
    state_cache_free(searcher.states);
    g_free(searcher.renumbered);
    g_free(searcher.predecessors);
    g_free(searcher.pending.events);
    g_free(searcher.forks);
    return NULL;
}

static void take_nothing(size_t index, void *result, void *context)
{
    (void)index, (void)result, (void)context;
}

static int compare_tasks(const void *left, const void *right)
{
    return compare_paths((*(Task *const *)left)->path, (*(Task *const *)right)->path);
}

static void gather(Team *team, Exploration *exploration)
{
    g_ptr_array_sort(team->tasks, compare_tasks);
    for (unsigned i = 0; i < team->tasks->len; i++) {
        Task *task = team->tasks->pdata[i];
        if (is_past_finding(team, task->path))
            break;
        exploration->executions += task->executions;
        exploration->blocked += task->blocked;
        if (!exploration->cut_path) {
            exploration->cut = task->cut;
            exploration->cut_path = g_steal_pointer(&task->cut_path);
        }
    }
    exploration->finding = team->finding;
    exploration->finding_path = team->finding_path;
    exploration->has_timed_out = team->is_abandoned && !team->finding;
}

/* `team` has its first four fields. */
static bool search(Team team, Exploration *exploration, GError **error)
{
    const ExploreOptions *options = team.options;
    team.tasks = g_ptr_array_new_with_free_func(task_free);
    g_mutex_init(&team.lock);
    g_cond_init(&team.has_news);
    add_task(&team, g_array_new(false, false, sizeof(uint32_t)));
    if (options->observe)
        options->observe(NULL, options->context);
    parallel_in_order(options->jobs, options->jobs, work, take_nothing, &team);
    exploration_clear(exploration);
    gather(&team, exploration);
    g_ptr_array_unref(team.tasks);
    g_cond_clear(&team.has_news);
    g_mutex_clear(&team.lock);
    if (team.error)
        g_propagate_error(error, team.error);
    return !team.error;
}

/* The registry is not restarted after the survey, so what that has allocated has one address in all
 * the shards. `*shard` becomes the whole if this one then learns something. */
static bool explore_once(const ExploreOptions *options, Registry *registry, Shard *shard,
                         Exploration *exploration, GError **error)
{
    registry_restart(registry);
    g_autoptr(Prologue) prologue = prologue_run(&options->run, registry);
    if (shard->count < 2)
        return search((Team){options, registry, prologue}, exploration, error);
    Division division = {*shard};
    ExploreOptions survey = {options->run, options->model, 1,
                             .uses_symmetry = options->uses_symmetry};
    while (division_deepen(&division)) {
        if (!search((Team){&survey, registry, prologue, &division}, exploration, error))
            return false;
        if (registry_is_outdated(registry) || exploration->has_timed_out) {
            exploration->executions = exploration->blocked = 0;
            return true;
        }
    }
    registry_freeze(registry);
    if (!search((Team){options, registry, prologue, &division}, exploration, error))
        return false;
    exploration->is_partial = true;
    exploration->division = hash_step(division.digest, division.depth);
    if (registry_is_outdated(registry))
        *shard = (Shard){0};
    return true;
}

bool explore(const ExploreOptions *options, Registry *registry, Exploration *exploration,
             GError **error)
{
    registry_forget_cuts(registry);
    Shard shard = options->shard;
    do {
        if (!explore_once(options, registry, &shard, exploration, error))
            return false;
    } while (registry_is_outdated(registry) && g_get_monotonic_time() <= options->run.deadline);
    if (registry_is_outdated(registry)) {
        exploration_clear(exploration);
        exploration->has_timed_out = true;
    }
    return true;
}

void exploration_clear(Exploration *exploration)
{
    finding_free(exploration->finding);
    g_clear_pointer(&exploration->finding_path, g_array_unref);
    g_clear_pointer(&exploration->cut_path, g_array_unref);
    *exploration = (Exploration){0};
}
