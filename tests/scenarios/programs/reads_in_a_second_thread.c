// expect: AC ok
#include "answer.h"
static void *reader(void *unused) { return read_k(), unused; }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, reader, NULL);
    usleep(300000), say(FIRST), pthread_join(thread, NULL), say(SECOND);
}
