// Right, but takes all N walks: up to 10^7 walks of 2000 steps each.
#include <cstdio>

static int sign[1000][1000];

int main() {
    int height, width, walks, r = 0, c = 0;
    std::scanf("%d %d %d", &height, &width, &walks);
    for (int i = 0; i < height * width; i++) std::scanf("%d", &sign[i / width][i % width]);
    while (walks--) {
        for (r = c = 0; r < height && c < width;) {
            sign[r][c] ^= 1;
            (sign[r][c] ? r : c)++;
        }
    }
    std::printf("%d %d\n", r + 1, c + 1);
}
