// expect: AC ok
#include "answer.h"
static void *work(void *unused) { return answer(), unused; }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_exit(NULL);
}
