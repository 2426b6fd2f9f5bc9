// expect: ILE sleeping
#include "answer.h"
int main(void) { answer(), sleep(100); }
