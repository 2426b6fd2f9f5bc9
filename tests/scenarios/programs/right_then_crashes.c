// expect: RE signal
#include "answer.h"
int main(void) { answer(), abort(); }
