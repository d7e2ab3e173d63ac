// Makes a rare race common. With SIMULATED_GPU_PREEMPT=N, the runtime's signal thread loses the CPU after one unlock in
// N, as it may on a busy machine. That thread runs the SDK's handlers for finished kernels.
#include "device.h"

enum { PREEMPTION_US = 5000 };

static _Thread_local bool is_signal_thread;
static _Thread_local unsigned seed;

// It is the only thread that waits for several events at once.
void mark_as_signal_thread(void) {
    if (!is_signal_thread) seed = getpid();
    is_signal_thread = true;
}

EXPORTED int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    int result = NEXT(pthread_rwlock_unlock)(lock);
    unsigned one_in = is_signal_thread ? settings()->preempt_one_in : 0;
    if (one_in && rand_r(&seed) % one_in == 0) usleep(PREEMPTION_US);
    return result;
}
