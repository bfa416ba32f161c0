/* It answers each request with the first legal move. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        int id = atoi(strstr(line, "\"id\":") + 5);
        char *legal = strstr(line, "\"legal\":[");
        if (legal)
            printf("{\"type\":\"move\",\"id\":%d,\"move\":%.*s}\n", id,
                   (int)strcspn(legal + 9, "}") + 1, legal + 9);
        else
            printf("{\"type\":\"ready\",\"id\":%d}\n", id);
        fflush(stdout);
    }
}
