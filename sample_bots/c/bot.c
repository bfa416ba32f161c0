/* A Swoop bot in C: it sheds its highest ordinary rank. On Debian:
 *   apt install libzmq3-dev libjansson-dev
 *   cc -O2 -o bot bot.c -lzmq -ljansson && arena check .
 */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

static int is_swoop[15]; /* by rank */

static int number(json_t *of, const char *key) { return json_integer_value(json_object_get(of, key)); }

static int is(json_t *of, const char *key, const char *word) {
    return !strcmp(json_string_value(json_object_get(of, key)), word);
}

static int score(json_t *move) {
    if (!is(move, "kind", "play")) return is(move, "kind", "flip") ? -2 : -3;
    int rank = number(move, "rank");
    return is_swoop[rank] ? -1 : 3 * rank + number(move, "hand") + 3 * number(move, "face_up");
}

static json_t *answer(json_t *request) {
    int id = number(request, "id");
    size_t i;
    json_t *item, *best = NULL;
    if (is(request, "type", "hello")) {
        json_t *ranks = json_object_get(json_object_get(request, "rules"), "swoop_ranks");
        json_array_foreach(ranks, i, item) is_swoop[json_integer_value(item)] = 1;
        return json_pack("{ss si}", "type", "ready", "id", id);
    }
    if (!is(request, "type", "turn")) return json_pack("{ss si}", "type", "bye", "id", id);
    json_array_foreach(json_object_get(request, "legal"), i, item)
        if (!best || score(item) > score(best)) best = item;
    return json_pack("{ss si sO}", "type", "move", "id", id, "move", best);
}

int main(void) {
    const char *endpoint = getenv("ARENA_ENDPOINT");
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_REP);
    if (!endpoint || zmq_bind(socket, endpoint)) return perror("ARENA_ENDPOINT"), 1;
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    for (;;) {
        if (zmq_msg_recv(&frame, socket, 0) < 0) continue; /* a pause may interrupt the wait */
        json_t *request = json_loadb(zmq_msg_data(&frame), zmq_msg_size(&frame), 0, NULL);
        json_t *reply = answer(request);
        char *text = json_dumps(reply, JSON_COMPACT);
        while (zmq_send(socket, text, strlen(text), 0) < 0 && zmq_errno() == EINTR) {}
        free(text), json_decref(reply), json_decref(request);
    }
}
