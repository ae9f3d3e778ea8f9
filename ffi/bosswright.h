/* Bosswright as a C library. docs/embedding.md describes the requests, and docs/protocol.schema.json defines them.
 *
 * Sessions are independent of each other. One may be used from any thread, but by only one thread at a time.
 * No panic or exception leaves these functions. */

#ifndef BOSSWRIGHT_H
#define BOSSWRIGHT_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bw_session bw_session;

/* A session with no packs: its first request is {"op": "load", "pack": ...}. NULL if the system has no thread to
 * give it. */
bw_session *bw_new(void);

/* Carries out one request, a JSON object in UTF-8. Gives JSON Lines: the events that it brought about, and then its
 * reply. The text is the session's, and lasts until the next bw_request or bw_free of that session.
 *
 * It is never NULL: a NULL argument or a bad request gets a reply whose "ok" is false. */
const char *bw_request(bw_session *session, const char *json);

/* Ends a session. NULL is ignored. */
void bw_free(bw_session *session);

#ifdef __cplusplus
}
#endif

#endif
