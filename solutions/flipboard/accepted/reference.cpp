// The flip board, solved with a binary counter that counts down.
//
//     v < v v v ... v v
//     > a > s s ... s G
//     < ^ ^ < < ... < <
//
// Each of the 18 switches `s` is a bit, lowest first: 1 shows "down" and 0 shows "right", and the
// other arrow is on its back. The ball rolls right over the zeros, flipping them to ones, and
// leaves the first one downwards, flipping it to zero. That subtracts 1. With the way back, a lap
// costs four presses: right, down, left, up. At zero, one more press reaches the goal.
//
// So a counter that starts at n takes 4n + 1 presses. The start `a` adds the other 0 to 3: its
// front is a detour of that length, and its back shows "right". At most 19 cells depend on k.
#include <cstdio>

const char DOWN = '1', LEFT = '2', UP = '3', RIGHT = '4';
const int BITS = 18;  // 4 * 2^18 is more than 1,000,000

void print_face(char start, const char *switches) {
    std::printf("1211111111111111111111\n"
                "4%c4%s0\n"
                "2332222222222222222222\n",
                start, switches);
}

void print_board(int k) {
    const int laps = (k - 1) / 4;
    const char detours[] = {RIGHT, LEFT, DOWN, UP};
    char front[BITS + 1] = {}, back[BITS + 1] = {};
    for (int place = 0; place < BITS; place++) {
        const bool bit = laps >> place & 1;
        front[place] = bit ? DOWN : RIGHT;
        back[place] = bit ? RIGHT : DOWN;
    }
    print_face(detours[(k - 1) % 4], front);
    print_face(RIGHT, back);
}

int main() {
    std::puts("3 22");
    print_board(1);
    std::puts("2 2");
    std::fflush(stdout);  // without this, the judge never sees the board and never sends k

    int k;
    if (std::scanf("%d", &k) != 1) return 1;
    print_board(k);
}
