// The driver's events, on which the runtime sleeps until a signal changes.
#include "device.h"

#include <time.h>

// A signal event's id is its slot in a page of mailboxes. Other events have the ids above those.
enum { SIGNAL_EVENTS = 4096, EVENTS = 2 * SIGNAL_EVENTS, MS_PER_SECOND = 1000 };

struct event {
    bool exists, is_set, resets_itself;
    uint64_t age;  // grows each time that it is set, so that a waiter can tell what it has missed
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct event events[EVENTS];

int create_event(struct create_event_args *args) {
    bool is_signal = args->type == SIGNAL_EVENT;
    uint32_t id = is_signal ? 1 : SIGNAL_EVENTS;
    uint32_t limit = is_signal ? SIGNAL_EVENTS : EVENTS;

    pthread_mutex_lock(&lock);
    while (id < limit && events[id].exists) id++;
    if (id < limit) events[id] = (struct event){.exists = true, .resets_itself = args->resets_itself, .age = 1};
    pthread_mutex_unlock(&lock);
    if (id == limit) return ENOSPC;

    args->id = args->slot = args->trigger_data = id;
    args->page_offset = is_signal;  // any offset but 0 says that there is a page
    return 0;
}

static int change_event(uint32_t id, void (*change)(struct event *)) {
    pthread_mutex_lock(&lock);
    bool exists = id < EVENTS && events[id].exists;
    if (exists) change(&events[id]);
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&changed);
    return exists ? 0 : EINVAL;
}

static void destroy(struct event *event) {
    event->exists = false;
}

static void set(struct event *event) {
    event->is_set = true;
    event->age++;
}

static void reset(struct event *event) {
    event->is_set = false;
}

int destroy_event(uint32_t id) {
    return change_event(id, destroy);
}

int set_event(uint32_t id) {
    return change_event(id, set);
}

int reset_event(uint32_t id) {
    return change_event(id, reset);
}

// The event may be gone: a waiter that polls can see the signal's value, and destroy it, before the interrupt comes.
void raise_interrupt(uint32_t event_id) {
    set_event(event_id);
}

static bool gives_age(const struct awaited_event *awaited) {
    return awaited->id < SIGNAL_EVENTS && awaited->last_age;
}

static bool all_exist(const struct wait_events_args *args) {
    for (uint32_t i = 0; i < args->count; i++) {
        if (args->events[i].id >= EVENTS || !events[args->events[i].id].exists) return false;
    }
    return true;
}

static bool is_wait_over(const struct wait_events_args *args, const uint64_t *known_ages) {
    uint32_t ready = 0;
    for (uint32_t i = 0; i < args->count; i++) {
        const struct event *event = &events[args->events[i].id];
        ready += event->is_set || event->age != known_ages[i];
    }
    return args->waits_for_all ? ready == args->count : ready > 0;
}

static void consume_events(struct wait_events_args *args) {
    for (uint32_t i = 0; i < args->count; i++) {
        struct awaited_event *awaited = &args->events[i];
        struct event *event = &events[awaited->id];
        if (event->resets_itself) event->is_set = false;
        if (gives_age(awaited)) awaited->last_age = event->age;
    }
}

static struct timespec deadline_after(uint32_t ms) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t ns = now.tv_nsec + (uint64_t)ms * (NS_PER_SECOND / MS_PER_SECOND);
    return (struct timespec){now.tv_sec + ns / NS_PER_SECOND, ns % NS_PER_SECOND};
}

static int wait_with_lock(struct wait_events_args *args) {
    if (!args->count || !all_exist(args)) return EINVAL;
    uint64_t known_ages[args->count];
    for (uint32_t i = 0; i < args->count; i++) {
        const struct awaited_event *awaited = &args->events[i];
        known_ages[i] = gives_age(awaited) ? awaited->last_age : events[awaited->id].age;
    }

    struct timespec deadline = deadline_after(args->timeout_ms);
    while (!is_wait_over(args, known_ages)) {
        if (pthread_cond_timedwait(&changed, &lock, &deadline) == ETIMEDOUT) {
            args->result = WAIT_TIMED_OUT;
            return 0;
        }
        if (!all_exist(args)) return EIO;
    }
    consume_events(args);
    args->result = WAIT_COMPLETE;
    return 0;
}

int wait_for_events(struct wait_events_args *args) {
    if (args->count > 1) mark_as_signal_thread();
    pthread_mutex_lock(&lock);
    int error = wait_with_lock(args);
    pthread_mutex_unlock(&lock);
    return error;
}

void forget_events(void) {
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&changed, NULL);
    memset(events, 0, sizeof events);
}
