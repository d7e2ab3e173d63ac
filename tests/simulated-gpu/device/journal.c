// Writes down what the GPUs ran and gave, as a line of JSON each, for the tests to hold a profile against.
#include "device.h"

#include <fcntl.h>
#include <inttypes.h>

enum { MAX_COUNTERS = 64, MAX_VALUES = 1024 };

// The reading that the command processor is in the middle of.
static struct counter_values {
    struct counter_name name;
    size_t count;
    uint64_t values[MAX_VALUES];
} reading[MAX_COUNTERS];
static size_t counters_read;

struct line {
    FILE *stream;
    char *text;
    size_t size;
};

static void begin_line(struct line *line, const char *kind) {
    line->stream = open_memstream(&line->text, &line->size);
    fprintf(line->stream, "{\"kind\": \"%s\", \"pid\": %d", kind, getpid());
}

// One write for a line, so that processes can share the file, and one that is killed loses nothing.
static void end_line(struct line *line) {
    fputs("}\n", line->stream);
    fclose(line->stream);
    int file = open(settings()->journal, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    if (file < 0 || write(file, line->text, line->size) != (ssize_t)line->size) {
        perror(settings()->journal);
        abort();
    }
    close(file);
    free(line->text);
}

void journal_kernel(const struct gpu *gpu, const struct kernel_run *run) {
    if (!settings()->journal) return;
    struct line line;
    begin_line(&line, "kernel");
    fprintf(line.stream, ", \"serial\": %" PRIu64 ", \"gpu\": %u", run->serial, gpu->index);
    fprintf(line.stream, ", \"waves\": %" PRIu64 ", \"samples\": %u", run->waves, run->samples);
    fprintf(line.stream, ", \"traced_waves\": %u", run->traced_waves);
    fprintf(line.stream, ", \"start_ns\": %" PRIu64 ", \"duration_ns\": %" PRIu64, run->start_ns, run->duration_ns);
    end_line(&line);
}

void journal_copy(uint64_t bytes, uint64_t start_ns, uint64_t duration_ns) {
    if (!settings()->journal) return;
    struct line line;
    begin_line(&line, "copy");
    fprintf(line.stream, ", \"bytes\": %" PRIu64, bytes);
    fprintf(line.stream, ", \"start_ns\": %" PRIu64 ", \"duration_ns\": %" PRIu64, start_ns, duration_ns);
    end_line(&line);
}

static bool is_same(struct counter_name one, struct counter_name other) {
    return one.block == other.block && one.slot == other.slot && one.event == other.event;
}

void journal_value(struct counter_name name, uint64_t value) {
    if (!settings()->journal) return;
    struct counter_values *counter = reading;
    while (counter < reading + counters_read && !is_same(counter->name, name)) counter++;
    if (counter == reading + counters_read) {
        if (++counters_read > MAX_COUNTERS) not_simulated("a reading of more counters than", MAX_COUNTERS);
        counter->name = name;
        counter->count = 0;
    }
    if (counter->count == MAX_VALUES) not_simulated("a counter with more instances than", MAX_VALUES);
    counter->values[counter->count++] = value;
}

static void print_counter(FILE *stream, const struct counter_values *counter) {
    fprintf(stream, "{\"block\": \"%s\", \"event\": %u", counter->name.block, counter->name.event);
    fprintf(stream, ", \"accumulated\": %s, \"values\": [", counter->name.is_accumulated ? "true" : "false");
    for (size_t i = 0; i < counter->count; i++) fprintf(stream, "%s%" PRIu64, i ? "," : "", counter->values[i]);
    fputs("]}", stream);
}

void journal_reading(uint64_t last_kernel, uint64_t kernels) {
    if (!counters_read) return;
    struct line line;
    begin_line(&line, "reading");
    fprintf(line.stream, ", \"serial\": %" PRIu64 ", \"kernels\": %" PRIu64 ", \"counters\": [", last_kernel, kernels);
    for (size_t i = 0; i < counters_read; i++) {
        if (i) fputs(", ", line.stream);
        print_counter(line.stream, &reading[i]);
    }
    fputs("]", line.stream);
    end_line(&line);
    counters_read = 0;
}

void journal_refusal(unsigned ioctl_number) {
    if (!settings()->journal) return;
    struct line line;
    begin_line(&line, "refusal");
    fprintf(line.stream, ", \"ioctl\": %u", ioctl_number);
    end_line(&line);
}
