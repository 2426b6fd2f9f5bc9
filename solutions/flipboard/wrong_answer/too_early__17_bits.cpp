// The reference counter with one bit too few. It is right up to k = 524288.
#include <cstdio>

void print_board(int k) {
    for (int side = 0; side < 2; side++) {
        std::printf("121111111111111111111\n4%c4", side ? '4' : "4213"[(k - 1) % 4]);
        for (int place = 0; place < 17; place++) std::putchar("41"[((k - 1) / 4 >> place & 1) ^ side]);
        std::puts("0\n233222222222222222222");
    }
}

int main() {
    std::puts("3 21");
    print_board(1);
    std::puts("2 2");
    std::fflush(stdout);
    int k;
    if (std::scanf("%d", &k) == 1) print_board(k);
}
