// Reads a tool's counter definitions. It scans for their keys, so block style, flow style and JSON all pass.
#include <ctype.h>

#include "sdk.h"

#define QUOTES "\"' "

struct definition {
    char name[128], block[16], event[24], expression[256];
    const char *architectures[8];  // those of this machine
    size_t architecture_count;
    bool described;
};

static struct counter *source_named(const struct definition *definition, const char *architecture, const char *name) {
    struct counter *source = counter_named(architecture, name);
    if (!source || source->derivation != RAW) violation("%s reads %s, which is not a raw counter", definition->name, name);
    return source;
}

static uint32_t selected(const char *expression, const char *dimension) {
    const char *found = strstr(expression, dimension);
    return found ? strtoul(found + strlen(dimension), NULL, 10) : UINT32_MAX;
}

static void derive(struct counter *counter, const struct definition *definition) {
    char bare[256], function[16], name[128], argument[160], *end = bare;
    for (const char *at = definition->expression; *at; at++) {
        if (*at != ' ') *end++ = *at;
    }
    *end = 0;
    if (sscanf(bare, "%15[a-z](%127[A-Za-z0-9_],%159[^)])", function, name, argument) != 3) {
        violation("cannot parse the expression of %s: %s", definition->name, definition->expression);
    }
    struct counter *source = source_named(definition, counter->architecture, name);
    counter->expression = strdup(definition->expression);
    counter->block = source->block;
    counter->source = source->source;
    if (!strcmp(function, "accumulate") && !strcmp(argument, "HIGH_RES")) {
        if (strcmp(source->block->name, "SQ")) violation("%s accumulates a counter outside the SQ block", definition->name);
        counter->derivation = ACCUMULATE;
    } else if (!strcmp(function, "reduce") && !strcmp(argument, "sum")) {
        counter->derivation = SUM;
    } else if (!strcmp(function, "select")) {
        counter->derivation = SELECT;
        counter->selected[XCC] = selected(argument, "DIMENSION_XCC=[");
        counter->selected[ENGINE] = selected(argument, "DIMENSION_SHADER_ENGINE=[");
        counter->selected[INSTANCE] = selected(argument, "DIMENSION_INSTANCE=[");
        if (counter->selected[XCC] != UINT32_MAX && gpu_of(counter->architecture)->model.xccs == 1) {
            violation("%s selects DIMENSION_XCC, which a GPU with one XCC lacks", definition->name);
        }
    } else {
        violation("the stand-in does not know the expression of %s: %s", definition->name, definition->expression);
    }
}

static void define(const struct definition *definition) {
    if (!definition->described) violation("%s has no description", definition->name);
    for (size_t index = 0; index < definition->architecture_count; index++) {
        struct counter counter = {.name = strdup(definition->name), .architecture = definition->architectures[index]};
        if (*definition->expression) {
            derive(&counter, definition);
        } else if (!(counter.block = block_named(definition->block)) || !isdigit(*definition->event) ||
                   atol(definition->event) > (fault("last_event") ? fault("last_event") : 511)) {
            violation("%s is an invalid event: block '%s', event '%s'", counter.name, definition->block, definition->event);
        }
        add_counter(counter);
    }
}

// Copies the scalar at `text`, and returns where it ends.
static const char *scalar(const char *text, char *value, size_t size) {
    text += strspn(text, " ");
    bool quoted = *text == '"' || *text == '\'';
    size_t length = quoted ? strcspn(text + 1, (char[]){*text, 0}) : strcspn(text, "}\n");
    // In flow style a comma ends a plain scalar, unless it is within an expression.
    if (!quoted && !memchr(text, '(', length) && memchr(text, ',', length)) length = strcspn(text, ",");
    snprintf(value, size, "%.*s", (int)length, text + quoted);
    return text + length + 2 * quoted;
}

void add_definitions(const char *yaml) {
    bool list_form = strstr(yaml, "rocprofiler-sdk") && strstr(yaml, "counters");
    // Appended definitions in the other version's form are ignored by 7.x, and fatal before it.
    if (installation()->rocm >= 700 && !list_form) return;
    if (installation()->rocm < 700 && list_form) violation("before ROCm 7.0, definitions are keyed by name");
    static struct definition found[4096];
    struct definition *current = NULL;
    char ignored[1];
    for (const char *at = yaml; *at;) {
        if (*at == '#') at += strcspn(at, "\n");
        size_t length = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
        if (!length) {
            at += *at != 0;
            continue;
        }
        // A counter's name may end in an index.
        if (isupper(*at) && at[length] == '[') length += strspn(at + length, "[]0123456789");
        if (!strncmp(at + length, "-strict", 7)) length += 7;
        char word[128];
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        at += length;
        at += strspn(at, QUOTES);
        bool is_key = *at == ':';
        at += is_key;
        if (is_key && (list_form ? !strcmp(word, "name") : isupper(*word))) {
            current = current ? current + 1 : found;
            if (current == found + LENGTH(found)) violation("too many definitions for the stand-in");
            *current = (struct definition){0};
            if (list_form) at = scalar(at, word, sizeof word);
            strcpy(current->name, word);
        } else if (!current) {
            continue;
        } else if (!strncmp(word, "gfx", 3)) {
            if (gpu_of(word)) current->architectures[current->architecture_count++ % 8] = gpu_of(word)->name;
        } else if (is_key && !strcmp(word, "description")) {
            current->described = true;
            at = scalar(at, ignored, sizeof ignored);
        } else if (is_key && !strcmp(word, "block")) {
            at = scalar(at, current->block, sizeof current->block);
        } else if (is_key && !strcmp(word, "event")) {
            at = scalar(at, current->event, sizeof current->event);
        } else if (is_key && !strcmp(word, "expression")) {
            at = scalar(at, current->expression, sizeof current->expression);
        }
    }
    // Events first: an expression may read one that is defined after it.
    for (int expressions = 0; expressions < 2; expressions++) {
        for (struct definition *definition = found; current && definition <= current; definition++) {
            if ((*definition->expression != 0) == expressions) define(definition);
        }
    }
}
