// expect: AC ok
#include "answer.h"
static void wake(int number) { (void)number; }
int main(void) {
    char byte;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL), ualarm(200000, 0);
    if (read(0, &byte, 1) < 0) answer();
}
