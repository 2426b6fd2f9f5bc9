// expect: AC ok
#include "answer.h"
int main(void) {
    if (fork() == 0) setsid(), sleep(100), _exit(0);
    answer();
}
