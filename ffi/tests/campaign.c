/* Hosts a campaign of any game through bosswright.h, in two processes:
 *
 *   campaign begin PACK FIGHT PARTY    starts with its own party and suspends the fight
 *   campaign finish PACK FIGHT PARTY   resumes it, fights on until a level is gained, saves and loads
 *
 * PARTY is JSON, and must be strong enough to win FIGHT. Files go in the current folder. */

#define _GNU_SOURCE
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bosswright.h"

#define MAX_FIGHTS 50
#define SMALL_STACK (128 * 1024)
#define CHECK(holds, about) check(holds, #holds, __LINE__, about)

static const char *pack, *fight, *party;

static void check(int holds, const char *what, int line, const char *about) {
    if (!holds) {
        fprintf(stderr, "campaign.c:%d: %s does not hold of:\n%.4000s\n", line, what, about);
        exit(1);
    }
}

static int has(const char *text, const char *part) { return strstr(text, part) != NULL; }

/* The reply is the last line. */
static const char *reply_of(const char *lines) {
    const char *start = lines + strlen(lines) - 1;
    while (start > lines && start[-1] != '\n') start--;
    return start;
}

/* Sends a request that must succeed. */
static const char *ask(bw_session *session, const char *format, ...) {
    char *request;
    va_list arguments;
    va_start(arguments, format);
    CHECK(vasprintf(&request, format, arguments) >= 0, format);
    va_end(arguments);
    const char *lines = bw_request(session, request);
    free(request);
    CHECK(has(reply_of(lines), "{\"ok\":true"), lines);
    return lines;
}

static void refused(bw_session *session, const char *request, const char *why) {
    const char *lines = bw_request(session, request);
    CHECK(has(lines, "{\"ok\":false") && has(lines, why), lines);
}

static bw_session *loaded(void) {
    bw_session *session = bw_new();
    ask(session, "{\"op\":\"load\",\"pack\":\"%s\"}", pack);
    return session;
}

static bw_session *started(void) {
    bw_session *session = loaded();
    ask(session, "{\"op\":\"start\",\"fight\":\"%s\",\"party\":%s,\"seed\":7}", fight, party);
    return session;
}

/* Plays to the end, and gives a copy of every event. */
static char *win(bw_session *session) {
    const char *lines = ask(session, "{\"op\":\"play\"}");
    CHECK(has(reply_of(lines), "\"outcome\":\"victory\""), lines);
    return strdup(ask(session, "{\"op\":\"log\"}"));
}

static void bad_requests_get_errors(void) {
    bw_session *session = bw_new();
    refused(NULL, "{}", "session is null");
    refused(session, NULL, "request is null");
    refused(session, "", "JSON");
    refused(session, "{\"op\":\"\xff\"}", "JSON");
    refused(session, "{\"op\":\"fights\"}", "send `load` first");
    refused(session, "{\"op\":\"load\",\"pack\":\"no such pack\"}", "no pack");
    ask(session, "{\"op\":\"load\",\"pack\":\"%s\"}", pack);
    /* Luau raises its errors as C++ exceptions. */
    refused(session, "{\"op\":\"eval\",\"lua\":\"error('boom')\"}", "boom");
    refused(session, bw_request(session, "{\"op\":\"fights\"}"), "bad request");
    bw_free(session);
    bw_free(NULL);
}

static void *win_and_free(void *session) {
    char *log = win(session);
    bw_free(session);
    return log;
}

static void sessions_on_threads_are_independent(void) {
    pthread_t threads[2];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, SMALL_STACK);
    bw_session *sessions[] = {started(), started()};
    for (int i = 0; i < 2; i++) CHECK(pthread_create(&threads[i], &small, win_and_free, sessions[i]) == 0, "");
    char *own = win_and_free(started());
    for (int i = 0; i < 2; i++) {
        void *other;
        pthread_join(threads[i], &other);
        CHECK(strcmp(own, other) == 0, other);
        free(other);
    }
    free(own);
    pthread_attr_destroy(&small);
}

static void begin(void) {
    bad_requests_get_errors();
    sessions_on_threads_are_independent();
    bw_session *session = started();
    ask(session, "{\"op\":\"auto\",\"hold\":true}");
    const char *lines = ask(session, "{\"op\":\"suspend\",\"file\":\"fight.suspended\"}");
    CHECK(has(lines, "\"outcome\":null"), lines);
    char *log = win_and_free(session);
    FILE *file = fopen("unbroken.log", "w");
    CHECK(file && fputs(log, file) >= 0 && fclose(file) == 0, "unbroken.log");
    free(log);
}

/* The opening `hud` event of `actor` gives this level. */
static void opens_at_level(const char *lines, const char *actor, int level) {
    char key[128];
    snprintf(key, sizeof key, "\"actor\":\"%s\"", actor);
    const char *hud = strstr(lines, "{\"event\":\"hud\"");
    const char *own = hud ? strstr(hud, key) : NULL;
    const char *field = own ? strstr(own, "\"level\":") : NULL;
    CHECK(field && atoi(field + strlen("\"level\":")) == level, lines);
}

static void finish(void) {
    bw_session *session = loaded();
    ask(session, "{\"op\":\"resume\",\"file\":\"fight.suspended\"}");
    char *log = win(session), *unbroken = NULL;
    size_t size = 0;
    FILE *file = fopen("unbroken.log", "r");
    CHECK(file && getline(&unbroken, &size, file) > 0 && fclose(file) == 0, "unbroken.log");
    CHECK(strcmp(log, unbroken) == 0, log);
    free(unbroken);

    int fights = 1;
    for (; !has(log, "\"level_up\""); fights++) {
        CHECK(fights < MAX_FIGHTS, log);
        free(log);
        ask(session, "{\"op\":\"start\",\"fight\":\"%s\",\"carry\":true,\"rest\":true,\"seed\":%d}", fight, fights);
        log = win(session);
    }
    const char *gain = log;
    for (const char *next; (next = strstr(gain + 1, "{\"event\":\"level_up\""));) gain = next;
    char actor[64];
    int level;
    CHECK(sscanf(strstr(gain, "\"actor\""), "\"actor\":\"%63[^\"]\",\"level\":%d", actor, &level) == 2, gain);
    free(log);

    ask(session, "{\"op\":\"save\",\"file\":\"campaign.json\"}");
    const char *lines = ask(session, "{\"op\":\"campaign\"}");
    const char *data = strstr(lines, "\"campaign\":"), *end = NULL;
    for (const char *next = data; (next = strstr(next + 1, ",\"round\":"));) end = next;
    char *campaign = strndup(data, (size_t)(end - data));
    bw_free(session);

    session = loaded();
    opens_at_level(ask(session, "{\"op\":\"start\",\"fight\":\"%s\",\"save\":\"campaign.json\"}", fight), actor, level);
    opens_at_level(ask(session, "{\"op\":\"start\",\"fight\":\"%s\",%s}", fight, campaign), actor, level);
    free(campaign);
    bw_free(session);
    printf("%s reached level %d in fight %d, and has it in the save\n", actor, level, fights);
}

int main(int count, char **words) {
    CHECK(count == 5, "campaign begin|finish PACK FIGHT PARTY");
    pack = words[2], fight = words[3], party = words[4];
    if (strcmp(words[1], "begin") == 0) begin(); else finish();
    return 0;
}
